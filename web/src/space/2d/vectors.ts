// The arithmetic of vectors and rotations in the plane.
import { exact } from "./collision-calls.js";
import type { Angular, Rotation, Vec } from "./space.js";

/** The sum of two vectors. */
export const add = (a: Vec, b: Vec): Vec => ({ x: a.x + b.x, y: a.y + b.y });
/** The difference of two vectors. */
export const subtract = (a: Vec, b: Vec): Vec => ({ x: a.x - b.x, y: a.y - b.y });
/** A vector times a number. */
export const scale = (v: Vec, factor: number): Vec => ({ x: v.x * factor, y: v.y * factor });
/** The dot product. */
export const dot = (a: Vec, b: Vec): number => a.x * b.x + a.y * b.y;
/** The cross product, which in the plane is a number. */
export const cross = (a: Vec, b: Vec): Angular => a.x * b.y - a.y * b.x;

/** The turn that undoes `rotation`. */
export const inverse = (rotation: Rotation): Rotation => -rotation;
/** The turn by `b` and then by `a`. */
export const combine = (a: Rotation, b: Rotation): Rotation => a + b;
/** The vector `v`, turned. */
export function rotate(rotation: Rotation, v: Vec): Vec {
  const [cos, sin] = [exact.cos(rotation), exact.sin(rotation)];
  return { x: cos * v.x - sin * v.y, y: sin * v.x + cos * v.y };
}
