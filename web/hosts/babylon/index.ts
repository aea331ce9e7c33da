// The entry "babylon": a Physics V2 plug-in for Babylon.js, in place of Havok's.
export { TumblePlugin } from "./plugin.js";
export { init } from "tumble-physics/3d";
