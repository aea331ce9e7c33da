// What the entries with and without dynamics both export.
export type { Bits } from "./codecs.js";
export * from "./collision-api.js";
export { CollisionWorld } from "./collision-world.js";
export type { BodyEvents, Emitter, EventArguments, EventName, UserEvents } from "./events.js";
export type { Handle } from "./handle.js";
export {
  type Angular,
  dimensions,
  type LocalPose,
  type Pose,
  type PoseLike,
  type Position,
  type Rotation,
  type Vec,
} from "./space.js";
export { init, type InitOptions, memoryBytes, TumbleError, type WasmSource } from "./wire.js";

/** A mask that lets every category through. */
export const allCategories = 0xffffffffffffffffn;
