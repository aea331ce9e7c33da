// The entry "ballistics": aiming projectiles, and foreseeing their flight.
import { want } from "./wire.js";

export * from "./ballistics-api.js";

want("ballistics", new URL("./ballistics.wasm", import.meta.url));
