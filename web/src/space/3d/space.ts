// Vectors, rotations and poses in space.
import { checkPose, mismatch, real } from "./codecs.js";
import type { Pose, PoseLike } from "./pose.js";
import { claim, type Codec, stack, take } from "./wire.js";

/** How many dimensions the names of this entry have. */
export const dimensions = 3;

/** A direction or a relative quantity: an offset, a velocity, a force. Any object with these fields will do. */
export interface Vec {
  x: number;
  y: number;
  z: number;
}
/** A place in the world. The engine keeps it in double precision. */
export type Position = Vec;
/** An orientation, as a quaternion. The engine normalises what it is given. */
export interface Rotation {
  x: number;
  y: number;
  z: number;
  w: number;
}
/** An angular velocity, a torque or an angular impulse, as a vector along its axis. */
export type Angular = Vec;

/** @internal How many numbers a pose has. */
export const poseStride = 7;

/** @internal */
export const vecCodec: Codec<Vec> = {
  write(value) {
    const { x, y, z } = (value ?? {}) as Partial<Vec>;
    if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number")
      mismatch("{ x, y, z } with numbers", value);
    const at = claim(3);
    stack[at] = x;
    stack[at + 1] = y;
    stack[at + 2] = z;
  },
  read(out?: Vec) {
    // All is taken first, since a setter of `out` may call the engine.
    const x = take();
    const y = take();
    const z = take();
    if (!out) return { x, y, z };
    out.x = x;
    out.y = y;
    out.z = z;
    return out;
  },
  _flat: [3, real],
};

/** @internal */
export const angularCodec = vecCodec;

/** @internal */
export const rotationCodec: Codec<Rotation> = {
  write(value) {
    // Not through `vecCodec`, which would then meet more kinds of object and box their numbers.
    const { x, y, z, w } = (value ?? {}) as Partial<Rotation>;
    if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number" || typeof w !== "number")
      mismatch("a quaternion { x, y, z, w }", value);
    const at = claim(4);
    stack[at] = x;
    stack[at + 1] = y;
    stack[at + 2] = z;
    stack[at + 3] = w;
  },
  read(out?: Rotation) {
    const x = take();
    const y = take();
    const z = take();
    const w = take();
    if (!out) return { x, y, z, w };
    out.x = x;
    out.y = y;
    out.z = z;
    out.w = w;
    return out;
  },
};

const origin = { x: 0, y: 0, z: 0 };
const unturned = { x: 0, y: 0, z: 0, w: 1 };

/** @internal */
export const poseCodec: Codec<Pose> = {
  write(value) {
    checkPose(value);
    vecCodec.write((value as PoseLike).position ?? origin);
    rotationCodec.write((value as PoseLike).rotation ?? unturned);
  },
  read(out?: Pose) {
    if (!out) return { position: vecCodec.read(), rotation: rotationCodec.read() };
    const x = take();
    const y = take();
    const z = take();
    rotationCodec.read(out.rotation);
    out.position.x = x;
    out.position.y = y;
    out.position.z = z;
    return out;
  },
};
