// The entry "three": bodies and shapes from three.js objects, soft bodies as geometry, and debug drawing.
export * from "./three-bodies.js";
export * from "./three-lines.js";
export { type Fit, type MeshShape, shapeOf, shapesOf, type ShapesOptions } from "./three-shapes.js";
export * from "./three-soft.js";
