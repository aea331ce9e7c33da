// The arithmetic of vectors and rotations in space.
import type { Angular, Rotation, Vec } from "./space.js";

export { rotationFromAxisAngle } from "./collision-calls.js";

/** The sum of two vectors. */
export const add = (a: Vec, b: Vec): Vec => ({ x: a.x + b.x, y: a.y + b.y, z: a.z + b.z });
/** The difference of two vectors. */
export const subtract = (a: Vec, b: Vec): Vec => ({ x: a.x - b.x, y: a.y - b.y, z: a.z - b.z });
/** A vector times a number. */
export const scale = (v: Vec, factor: number): Vec => ({ x: v.x * factor, y: v.y * factor, z: v.z * factor });
/** The dot product. */
export const dot = (a: Vec, b: Vec): number => a.x * b.x + a.y * b.y + a.z * b.z;
/** The cross product. */
export const cross = (a: Vec, b: Vec): Angular => ({
  x: a.y * b.z - a.z * b.y,
  y: a.z * b.x - a.x * b.z,
  z: a.x * b.y - a.y * b.x,
});

/** The turn that undoes `rotation`. */
export const inverse = ({ x, y, z, w }: Rotation): Rotation => ({ x: -x, y: -y, z: -z, w });
/** The turn by `b` and then by `a`. */
export const combine = (a: Rotation, b: Rotation): Rotation => ({
  ...add(add(scale(b, a.w), scale(a, b.w)), cross(a, b)),
  w: a.w * b.w - dot(a, b),
});
/** The vector `v`, turned. */
export function rotate(rotation: Rotation, v: Vec): Vec {
  const twice = scale(cross(rotation, v), 2);
  return add(add(v, scale(twice, rotation.w)), cross(rotation, twice));
}
