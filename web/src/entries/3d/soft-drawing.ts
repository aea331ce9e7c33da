// What the entry "soft" has for drawing. The entry "three" has a geometry.
export * from "./soft-mesh.js";
