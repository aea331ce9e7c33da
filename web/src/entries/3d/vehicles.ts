// The entry "vehicles": the code of vehicles.
import { want } from "./wire.js";

want("vehicles", new URL("./vehicles.wasm", import.meta.url));
