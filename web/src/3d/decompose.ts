// The entry "decompose", which brings the code of `Shape.decomposed`.
import { want } from "./wire.js";

want("decompose", new URL("./decompose.wasm", import.meta.url));
