// Vectors, rotations and poses in the plane.
import { checkPose, mismatch, real } from "./codecs.js";
import type { Pose, PoseLike } from "./pose.js";
import { claim, type Codec, stack, take } from "./wire.js";

/** How many dimensions the names of this entry have. */
export const dimensions = 2;

/** A direction or a relative quantity: an offset, a velocity, a force. Any object with these fields will do. */
export interface Vec {
  x: number;
  y: number;
}
/** A place in the world. The engine keeps it in double precision. */
export type Position = Vec;
/** An orientation: the angle in radians, counter-clockwise. It reads back from -pi to pi. */
export type Rotation = number;
/** An angular velocity, a torque or an angular impulse, counter-clockwise. */
export type Angular = number;

/** @internal How many numbers a pose has. */
export const poseStride = 3;

/** @internal */
export const vecCodec: Codec<Vec> = {
  write(value) {
    const { x, y } = (value ?? {}) as Partial<Vec>;
    if (typeof x !== "number" || typeof y !== "number") mismatch("{ x, y } with numbers", value);
    const at = claim(2);
    stack[at] = x;
    stack[at + 1] = y;
  },
  read(out?: Vec) {
    // All is taken first, since a setter of `out` may call the engine.
    const x = take();
    const y = take();
    if (!out) return { x, y };
    out.x = x;
    out.y = y;
    return out;
  },
  _flat: [2, real],
};

/** @internal */
export const rotationCodec = real;
/** @internal */
export const angularCodec = real;

const origin = { x: 0, y: 0 };

/** @internal */
export const poseCodec: Codec<Pose> = {
  write(value) {
    checkPose(value);
    vecCodec.write((value as PoseLike).position ?? origin);
    real.write((value as PoseLike).rotation ?? 0);
  },
  read(out?: Pose) {
    const x = take();
    const y = take();
    const rotation = take();
    if (!out) return { position: { x, y }, rotation };
    out.position.x = x;
    out.position.y = y;
    out.rotation = rotation;
    return out;
  },
};
