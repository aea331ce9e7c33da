// The entry "portable": snapshots as bytes for another machine, and finding where two differ.
import "./contents.js";
import "./snapshots.js";

import { want } from "./wire.js";

export * from "./portable-api.js";

want("portable", new URL("./portable.wasm", import.meta.url), new URL("./portable-collision.wasm", import.meta.url));
