// The main entry: the whole API, with all its code.
export * from "./lean.js";
