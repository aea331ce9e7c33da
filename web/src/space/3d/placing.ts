// Between the pose of a body and the place of a 3D object.
import { checkFinite } from "./codecs.js";
import type { Pose } from "./pose.js";
import { poseStride, type Rotation, type Vec } from "./space.js";

/** What a game draws: a three.js object, or anything else with these fields. Its parent must lie as the world does. */
export interface Visual {
  readonly position: Vec;
  readonly quaternion: Rotation & { set?(x: number, y: number, z: number, w: number): unknown };
}

/** How the world lies among the objects. */
export interface ViewOptions {
  /** How many of the objects' units make one of the world's. Else 1. */
  scale?: number;
  /** Where the world's origin is, in the objects' units. */
  origin?: Vec;
}

/** @internal */
export const viewKeys = "scale origin";

/** Where an object sits on its body. */
export interface Anchor {
  /** Of the object's origin in the body's frame, in the world's units. */
  offset?: Vec;
  /** Of the object within the body. */
  rotation?: Rotation;
  /** Whether the object turns with the body. If not, its rotation is left alone and `offset` is along the world's axes. */
  turns?: boolean;
}

const zero = { x: 0, y: 0, z: 0 };
const unturned = { x: 0, y: 0, z: 0, w: 1 };

/** @internal A visual with its anchor. */
export class Mount {
  readonly _offset: Vec;
  readonly _rotation: Rotation;
  readonly _inverse: Rotation;
  readonly _turns: boolean;
  readonly _isPlain: boolean;

  constructor(
    readonly _visual: Visual,
    { offset = zero, rotation = unturned, turns = true }: Anchor,
  ) {
    const { x, y, z, w } = rotation;
    checkFinite("offset", offset.x, offset.y, offset.z);
    checkFinite("rotation", x, y, z, w);
    this._offset = { x: offset.x, y: offset.y, z: offset.z };
    this._rotation = { x, y, z, w };
    this._inverse = { x: -x, y: -y, z: -z, w };
    this._turns = turns;
    this._isPlain = turns && offset === zero && rotation === unturned;
  }
}

/** @internal */
export const newPose = (): Pose => ({ position: { x: 0, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 } });

/** @internal */
export function poseToValues({ position, rotation }: Pose, values: Float64Array): void {
  values[0] = position.x;
  values[1] = position.y;
  values[2] = position.z;
  values[3] = rotation.x;
  values[4] = rotation.y;
  values[5] = rotation.z;
  values[6] = rotation.w;
}

// Scratch, so that a frame makes no garbage.
const scratch = newPose();
const { position: arm, rotation: turn } = scratch;
const composed = new Float64Array(poseStride);

/** Sets `turn` to the turn by `b` and then by itself. */
function turnBy(b: Rotation): void {
  const { x, y, z, w } = turn;
  turn.x = w * b.x + x * b.w + y * b.z - z * b.y;
  turn.y = w * b.y + y * b.w + z * b.x - x * b.z;
  turn.z = w * b.z + z * b.w + x * b.y - y * b.x;
  turn.w = w * b.w - x * b.x - y * b.y - z * b.z;
}

/** Sets `arm` to the vector `v`, turned by `turn` or not. */
function findArm(v: Vec, turns: boolean): void {
  const { x, y, z, w } = turns ? turn : unturned;
  const twiceX = 2 * (y * v.z - z * v.y);
  const twiceY = 2 * (z * v.x - x * v.z);
  const twiceZ = 2 * (x * v.y - y * v.x);
  arm.x = v.x + w * twiceX + y * twiceZ - z * twiceY;
  arm.y = v.y + w * twiceY + z * twiceX - x * twiceZ;
  arm.z = v.z + w * twiceZ + x * twiceY - y * twiceX;
}

/* eslint-disable @typescript-eslint/no-non-null-assertion -- A default would box every double. */

/** Sets `turn` to the rotation of the pose that starts at `values[at]`. */
function findTurn(values: Float64Array, at: number): void {
  turn.x = values[at + 3]!;
  turn.y = values[at + 4]!;
  turn.z = values[at + 5]!;
  turn.w = values[at + 6]!;
}

/** @internal The world pose of what lies at `local` within the pose at `values[at]`. It is good until the next call. */
export function valuesWithin(values: Float64Array, at: number, local: Pose): Float64Array {
  findTurn(values, at);
  findArm(local.position, true);
  turnBy(local.rotation);
  arm.x += values[at]!;
  arm.y += values[at + 1]!;
  arm.z += values[at + 2]!;
  poseToValues(scratch, composed);
  return composed;
}

/* eslint-enable */

function copyRotation(from: Rotation, to: Visual["quaternion"]): void {
  // three.js updates an object's Euler angles at every change, so it gets just one.
  if (to.set) {
    to.set(from.x, from.y, from.z, from.w);
  } else {
    to.x = from.x;
    to.y = from.y;
    to.z = from.z;
    to.w = from.w;
  }
}

/** The scale and the origin of what is drawn. */
export abstract class View {
  /** @internal */
  private readonly _scale: number;
  /** @internal */
  private readonly _origin: Vec;

  /** @internal */
  constructor({ scale = 1, origin = zero }: ViewOptions) {
    if (!(scale > 0 && scale < Infinity)) throw new RangeError("scale must be positive and finite");
    checkFinite("origin", origin.x, origin.y, origin.z);
    this._scale = scale;
    this._origin = { x: origin.x, y: origin.y, z: origin.z };
  }

  /** Where a place in the world is drawn. */
  toView({ x, y, z }: Vec): Vec {
    const { _origin: origin, _scale: scale } = this;
    return { x: origin.x + x * scale, y: origin.y + y * scale, z: origin.z + z * scale };
  }

  /** The place in the world that is drawn at a point. */
  toWorld({ x, y, z }: Vec): Vec {
    const { _origin: origin, _scale: scale } = this;
    return { x: (x - origin.x) / scale, y: (y - origin.y) / scale, z: (z - origin.z) / scale };
  }

  /** @internal Puts a visual at the pose that starts at `values[at]`. */
  _place(mount: Mount, values: Float64Array, at: number): void {
    const { position, quaternion } = mount._visual;
    findTurn(values, at);
    findArm(mount._offset, mount._turns);
    /* eslint-disable @typescript-eslint/no-non-null-assertion -- A default would box every double. */
    position.x = this._origin.x + (values[at]! + arm.x) * this._scale;
    position.y = this._origin.y + (values[at + 1]! + arm.y) * this._scale;
    position.z = this._origin.z + (values[at + 2]! + arm.z) * this._scale;
    /* eslint-enable */
    if (!mount._turns) return;
    turnBy(mount._rotation);
    copyRotation(turn, quaternion);
  }

  /** @internal The same without an anchor. */
  _placePlain({ position, quaternion }: Visual, values: Float64Array, at: number): void {
    /* eslint-disable @typescript-eslint/no-non-null-assertion -- A default would box every double. */
    position.x = this._origin.x + values[at]! * this._scale;
    position.y = this._origin.y + values[at + 1]! * this._scale;
    position.z = this._origin.z + values[at + 2]! * this._scale;
    /* eslint-enable */
    findTurn(values, at);
    copyRotation(turn, quaternion);
  }

  /** @internal Changes `pose` to that of a body which carries the visual where it is. */
  _locate(mount: Mount, pose: Pose): void {
    const { position, quaternion } = mount._visual;
    copyRotation(quaternion, turn);
    turnBy(mount._inverse);
    if (mount._turns) copyRotation(turn, pose.rotation);
    findArm(mount._offset, mount._turns);
    pose.position.x = (position.x - this._origin.x) / this._scale - arm.x;
    pose.position.y = (position.y - this._origin.y) / this._scale - arm.y;
    pose.position.z = (position.z - this._origin.z) / this._scale - arm.z;
  }
}
