// Vectors, rotations and poses in space.
import { isObject, mismatch, real } from "./codecs.js";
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

/** Where something is in the world, and how it is turned. */
export interface Pose {
  /** Of its origin. */
  position: Position;
  /** About its origin. */
  rotation: Rotation;
}
/** Where something is within a body or a shape, and how it is turned. */
export type LocalPose = Pose;
/** A pose that may leave out either half. A body is one too. */
export type PoseLike = Partial<Readonly<Pose>>;

/** How many numbers a pose has. */
export const poseStride = 7;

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
    if (!out) return { x: take(), y: take(), z: take() };
    out.x = take();
    out.y = take();
    out.z = take();
    return out;
  },
  _flat: [3, real],
};

export const angularCodec = vecCodec;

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
    if (!out) return { x: take(), y: take(), z: take(), w: take() };
    out.x = take();
    out.y = take();
    out.z = take();
    out.w = take();
    return out;
  },
};

const origin = { x: 0, y: 0, z: 0 };
const unturned = { x: 0, y: 0, z: 0, w: 1 };

export const poseCodec: Codec<Pose> = {
  write(value) {
    if (!isObject(value) || "x" in value) mismatch("{ position, rotation }", value);
    vecCodec.write((value as PoseLike).position ?? origin);
    rotationCodec.write((value as PoseLike).rotation ?? unturned);
  },
  read(out?: Pose) {
    if (!out) return { position: vecCodec.read(), rotation: rotationCodec.read() };
    vecCodec.read(out.position);
    rotationCodec.read(out.rotation);
    return out;
  },
};
