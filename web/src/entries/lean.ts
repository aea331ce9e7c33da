// The entry "lean": the whole API, with the code of bodies, convex shapes, events, rays and overlaps.
import type { JointAxis } from "./addons-calls.js";

export type * from "./addons-api.js";
export * from "./core.js";
export * from "./dynamics-api.js";
export type * from "./ragdolls-api.js";
export type * from "./vehicles-api.js";
export { type MovedPoses, World } from "./world.js";

/** An axis of a six-axis joint that is held at 0. */
export const lockedAxis: Readonly<JointAxis> = { limits: { lower: 0, upper: 0 } };
