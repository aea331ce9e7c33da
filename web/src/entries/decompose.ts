// The entry "decompose", which brings the code of `Shape.polygon` in 2D and `Shape.decomposed` in 3D.
import "./shapes.js";

import { want } from "./wire.js";

want("decompose", new URL("./decompose.wasm", import.meta.url), new URL("./decompose-collision.wasm", import.meta.url));
