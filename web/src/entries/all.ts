// The entry "all": the main one and the large extras.
export * from "./ballistics.js";
export * from "./destruction.js";
export * from "./draw.js";
export * from "./index.js";
export * from "./liquid.js";
export * from "./portable.js";
export * from "./scene.js";
export * from "./soft.js";
