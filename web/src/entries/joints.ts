// The entry "joints": the code of joints.
import { want } from "./wire.js";

want("joints", new URL("./joints.wasm", import.meta.url));
