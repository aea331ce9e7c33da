// The entry "three": bodies and shapes from three.js objects, and debug drawing.
export * from "./three-bodies.js";
export * from "./three-lines.js";
export * from "./three-shapes.js";
