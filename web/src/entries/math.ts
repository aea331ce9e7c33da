// The entry "math": arithmetic on plain vectors. It is in double precision, and gives the same bits in every browser.
import type { Pose } from "./pose.js";
import type { Position, Vec } from "./space.js";
import { add, combine, dot, inverse, rotate, scale, subtract } from "./vectors.js";

export { interpolate, rotationBetween } from "./collision-calls.js";
export * from "./vectors.js";

/** The square of the length. */
export const lengthSquared = (v: Vec): number => dot(v, v);
/** The length. */
export const length = (v: Vec): number => Math.sqrt(dot(v, v));
/** How far apart two places are. */
export const distance = (a: Position, b: Position): number => length(subtract(a, b));
/** The vector of length 1 in the same direction. Zero stays zero. */
export const normalized = (v: Vec): Vec => scale(v, 1 / (length(v) || 1));

/** A point given in the frame of a pose, in the world's. */
export const worldPoint = (pose: Pose, local: Vec): Position => add(pose.position, rotate(pose.rotation, local));
/** A point given in the world's frame, in that of a pose. */
export const localPoint = (pose: Pose, world: Position): Vec =>
  rotate(inverse(pose.rotation), subtract(world, pose.position));
/** A direction given in the frame of a pose, in the world's. */
export const worldVector = (pose: Pose, local: Vec): Vec => rotate(pose.rotation, local);
/** A direction given in the world's frame, in that of a pose. */
export const localVector = (pose: Pose, world: Vec): Vec => rotate(inverse(pose.rotation), world);
/** The world pose of what lies at `local` within `outer`. */
export const worldPose = (outer: Pose, local: Pose): Pose => ({
  position: worldPoint(outer, local.position),
  rotation: combine(outer.rotation, local.rotation),
});
