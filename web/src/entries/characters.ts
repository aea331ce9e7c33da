// The entry "characters": the code of characters.
import { want } from "./wire.js";

want("characters", new URL("./characters.wasm", import.meta.url));
