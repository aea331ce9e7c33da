// The entry "decompose", which brings the code of `Shape.polygon` in 2D and `Shape.decomposed` in 3D.
import { want } from "./wire.js";

want("decompose", new URL("./decompose.wasm", import.meta.url));
