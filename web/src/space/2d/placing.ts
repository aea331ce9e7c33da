// Between the pose of a body and the place of a sprite.
import { checkFinite } from "./codecs.js";
import type { Pose } from "./pose.js";
import type { Vec } from "./space.js";

/** What a game draws: a PixiJS container, a Phaser game object, or anything else with these fields. */
export interface Visual {
  x: number;
  y: number;
  /** In radians, unless `degrees` is set. */
  rotation: number;
}

/** How the world lies on the screen. */
export interface ViewOptions {
  /** How many of the sprites' units make one of the world's. Else 1. */
  pixelsPerMeter?: number;
  /** The sprites' Y axis points down, so their angles run clockwise. Else it points up, as the world's. */
  yDown?: boolean;
  /** Where the world's origin is, in the sprites' units. */
  origin?: Vec;
  /** The sprites' rotation is in degrees, as Egret has it. */
  degrees?: boolean;
}

/** @internal */
export const viewKeys = "pixelsPerMeter yDown origin degrees";

/** Where a sprite sits on its body. */
export interface Anchor {
  /** Of the sprite's origin in the body's frame, in the world's units. */
  offset?: Vec;
  /** Of the sprite within the body, in radians and counter-clockwise. */
  rotation?: number;
  /** Whether the sprite turns with the body. If not, its rotation is left alone and `offset` is along the world's axes. */
  turns?: boolean;
}

/** @internal A visual with its anchor. */
export class Mount {
  readonly _x: number;
  readonly _y: number;
  readonly _angle: number;
  readonly _turns: boolean;
  readonly _isPlain: boolean;

  constructor(
    readonly _visual: Visual,
    { offset = { x: 0, y: 0 }, rotation = 0, turns = true }: Anchor,
  ) {
    checkFinite("offset", offset.x, offset.y);
    checkFinite("rotation", rotation);
    this._x = offset.x;
    this._y = offset.y;
    this._angle = rotation;
    this._turns = turns;
    this._isPlain = turns && offset.x === 0 && offset.y === 0 && rotation === 0;
  }
}

/** @internal */
export const newPose = (): Pose => ({ position: { x: 0, y: 0 }, rotation: 0 });

/** @internal */
export function poseToValues({ position, rotation }: Pose, values: Float64Array): void {
  values[0] = position.x;
  values[1] = position.y;
  values[2] = rotation;
}

const composed = new Float64Array(3);

/** @internal The values of a pose that is given within the one at `values[at]`. They are good until the next call. */
export function valuesWithin(values: Float64Array, at: number, { position, rotation }: Pose): Float64Array {
  /* eslint-disable @typescript-eslint/no-non-null-assertion -- A default would box every double. */
  const cos = Math.cos(values[at + 2]!);
  const sin = Math.sin(values[at + 2]!);
  composed[0] = values[at]! + cos * position.x - sin * position.y;
  composed[1] = values[at + 1]! + sin * position.x + cos * position.y;
  composed[2] = values[at + 2]! + rotation;
  /* eslint-enable */
  return composed;
}

/** The scale and the axes of what is drawn. */
export abstract class View {
  /** @internal */
  private readonly _scaleX: number;
  /** @internal */
  private readonly _scaleY: number;
  /** @internal */
  private readonly _scaleAngle: number;
  /** @internal */
  private readonly _origin: Vec;

  /** @internal */
  constructor({ pixelsPerMeter = 1, yDown = false, origin = { x: 0, y: 0 }, degrees = false }: ViewOptions) {
    if (!(pixelsPerMeter > 0 && pixelsPerMeter < Infinity))
      throw new RangeError("pixelsPerMeter must be positive and finite");
    checkFinite("origin", origin.x, origin.y);
    this._scaleX = pixelsPerMeter;
    this._scaleY = yDown ? -pixelsPerMeter : pixelsPerMeter;
    this._scaleAngle = (yDown ? -1 : 1) * (degrees ? 180 / Math.PI : 1);
    this._origin = { x: origin.x, y: origin.y };
  }

  /** Where a place in the world is drawn. */
  toView(position: Vec): Vec {
    return { x: this._origin.x + position.x * this._scaleX, y: this._origin.y + position.y * this._scaleY };
  }

  /** The place in the world that is drawn at a point, such as the pointer's. */
  toWorld(point: Vec): Vec {
    return { x: (point.x - this._origin.x) / this._scaleX, y: (point.y - this._origin.y) / this._scaleY };
  }

  /** @internal Puts a visual at the pose that starts at `values[at]`. */
  _place(mount: Mount, values: Float64Array, at: number): void {
    /* eslint-disable @typescript-eslint/no-non-null-assertion -- A default would box every double. */
    const angle = mount._turns ? values[at + 2]! : 0;
    const swings = mount._x !== 0 || mount._y !== 0;
    const cos = swings ? Math.cos(angle) : 1;
    const sin = swings ? Math.sin(angle) : 0;
    mount._visual.x = this._origin.x + (values[at]! + cos * mount._x - sin * mount._y) * this._scaleX;
    mount._visual.y = this._origin.y + (values[at + 1]! + sin * mount._x + cos * mount._y) * this._scaleY;
    /* eslint-enable */
    if (mount._turns) mount._visual.rotation = (angle + mount._angle) * this._scaleAngle;
  }

  /** @internal The same without an anchor. */
  _placePlain(visual: Visual, values: Float64Array, at: number): void {
    /* eslint-disable @typescript-eslint/no-non-null-assertion -- A default would box every double. */
    visual.x = this._origin.x + values[at]! * this._scaleX;
    visual.y = this._origin.y + values[at + 1]! * this._scaleY;
    visual.rotation = values[at + 2]! * this._scaleAngle;
    /* eslint-enable */
  }

  /** @internal Changes `pose` to that of a body which carries the visual where it is. */
  _locate(mount: Mount, pose: Pose): void {
    const visual = mount._visual;
    const angle = mount._turns ? (pose.rotation = visual.rotation / this._scaleAngle - mount._angle) : 0;
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    pose.position.x = (visual.x - this._origin.x) / this._scaleX - (cos * mount._x - sin * mount._y);
    pose.position.y = (visual.y - this._origin.y) / this._scaleY - (sin * mount._x + cos * mount._y);
  }
}
