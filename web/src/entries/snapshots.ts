// The entry "snapshots": the code of `snapshot` and `restore`.
import { want } from "./wire.js";

want("snapshots", new URL("./snapshots.wasm", import.meta.url), new URL("./snapshots-collision.wasm", import.meta.url));
