// The entry "portable": snapshots as bytes for another machine, and finding where two differ.
import { want } from "./wire.js";

export * from "./portable-api.js";

want("portable", new URL("./portable.wasm", import.meta.url));
