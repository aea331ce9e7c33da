// The entry "queries": the code of shape casts, distances, penetrations, batches of rays, and queries on bare shapes.
import { want } from "./wire.js";

want("queries", new URL("./queries.wasm", import.meta.url), new URL("./queries-collision.wasm", import.meta.url));
