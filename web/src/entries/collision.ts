// The entry "collision": shapes, queries and overlap events, with no dynamics.
import { want } from "./wire.js";

export * from "./core.js";

want("collision", new URL("./collision.wasm", import.meta.url));
