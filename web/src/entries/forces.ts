// The entry "forces": the code of force generators and explosions.
import { want } from "./wire.js";

want("forces", new URL("./forces.wasm", import.meta.url));
