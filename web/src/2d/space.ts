// Vectors, rotations and poses in the plane.
import { isObject, mismatch, real } from "./codecs.js";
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
export const poseStride = 3;

export const vecCodec: Codec<Vec> = {
  write(value) {
    const { x, y } = (value ?? {}) as Partial<Vec>;
    if (typeof x !== "number" || typeof y !== "number") mismatch("{ x, y } with numbers", value);
    const at = claim(2);
    stack[at] = x;
    stack[at + 1] = y;
  },
  read(out?: Vec) {
    if (!out) return { x: take(), y: take() };
    out.x = take();
    out.y = take();
    return out;
  },
  _flat: [2, real],
};

export const rotationCodec = real;
export const angularCodec = real;

const origin = { x: 0, y: 0 };

export const poseCodec: Codec<Pose> = {
  write(value) {
    if (!isObject(value) || "x" in value) mismatch("{ position, rotation }", value);
    vecCodec.write((value as PoseLike).position ?? origin);
    real.write((value as PoseLike).rotation ?? 0);
  },
  read(out?: Pose) {
    if (!out) return { position: vecCodec.read(), rotation: take() };
    vecCodec.read(out.position);
    out.rotation = take();
    return out;
  },
};
