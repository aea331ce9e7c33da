// What the entries with and without dynamics both export.
export type { Bits } from "./codecs.js";
export * from "./collision-api.js";
export { CollisionWorld } from "./collision-world.js";
export type { BodyEvents, Emitter, EventArguments, EventName, JointEvents, UserEvents } from "./events.js";
export type { Handle, UserData, UserDataOf } from "./handle.js";
export { init, type InitOptions, type WasmSource } from "./loader.js";
export type { LocalPose, Pose, PoseLike } from "./pose.js";
export type { Copy, Filled } from "./results.js";
export { type Angular, dimensions, type Position, type Rotation, type Vec } from "./space.js";
export { memoryBytes, TumbleError } from "./wire.js";

/** A mask that lets every category through. */
export const allCategories = 0xffffffffffffffffn;
