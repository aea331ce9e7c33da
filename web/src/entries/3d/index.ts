// The main entry: all but the large extras.
export { Character, Force, Joint } from "./addons-api.js";
export * from "./lean.js";
export { Vehicle } from "./vehicles-api.js";
