// The entry "soft": ropes, cloth and soft solids, and meshes to draw them with.
export * from "./soft-api.js";
export * from "./soft-drawing.js";
