// The entry "liquid": liquids and sand.
export * from "./liquid-api.js";
