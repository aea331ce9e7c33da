// A simulated world, and the poses of the bodies that it has moved.
import type { Body, BodyBreakEvent, Listener, ListenOptions } from "./collision-calls.js";
import { newWorld, type Stats, WorldCalls, type WorldOptions } from "./dynamics-calls.js";
import type { AnyListener } from "./events.js";
import { bodyOf, noteRemoval } from "./handle.js";
import { inheritPieces } from "./heirs.js";
import { poseStride } from "./space.js";
import { startTiming, take, takeInt } from "./wire.js";
import { Adopted } from "./world-core.js";

/** The poses of the bodies that have moved. The world fills the same object and arrays anew at each call. */
export interface MovedPoses {
  /** How many bodies there are. Both arrays may be longer. */
  readonly count: number;
  /** How many values each has: x, y and the angle in 2D; x, y, z and the quaternion's x, y, z, w in 3D. */
  readonly stride: number;
  /** The pose of `bodies[i]` starts at `i * stride`. */
  readonly values: Float64Array;
  /** Whose they are. */
  readonly bodies: readonly Body[];
}

/** A simulated world. It owns every body, collider and joint, and steps them. */
export class World extends WorldCalls {
  /** @internal */
  private readonly _poses = { count: 0, stride: poseStride, values: new Float64Array(), bodies: [] as Body[] };

  /** An empty world. Call `dispose` when it is no longer needed. */
  constructor(options?: WorldOptions) {
    super(options instanceof Adopted ? options._native : newWorld(options), 2);
  }

  /** @internal */
  override step(seconds?: number): void {
    this._passes++;
    try {
      super.step(seconds as number);
    } finally {
      this._mindBreaks();
    }
  }

  /** @internal */
  override advance(frameSeconds: number): number {
    this._passes++;
    try {
      return super.advance(frameSeconds);
    } finally {
      this._mindBreaks();
    }
  }

  /** @internal The pieces of what has broken take its user data. */
  private _mindBreaks(): void {
    if (this.disposed || this._bodyBreakCount() === 0) return;
    noteRemoval();
    for (const { pieces, body } of this.events().bodyBreaks) inheritPieces(pieces, body);
  }

  /** @internal */
  override _subscribe(topic: string, hear: AnyListener, filter?: ListenOptions): Listener {
    const inheriting: AnyListener = (event) => {
      inheritPieces((event as BodyBreakEvent).pieces, (event as BodyBreakEvent).body);
      hear(event);
    };
    return super._subscribe(topic, topic === "bodyBreak" ? inheriting : hear, filter);
  }

  /** The poses of `movedBodies()` in one typed array, with no garbage. Unless told otherwise they are interpolated. */
  movedPoses(interpolated = true): MovedPoses {
    const poses = this._poses;
    this._writeMovedPoses(interpolated);
    const count = (poses.count = takeInt());
    if (poses.values.length < count * poseStride) poses.values = new Float64Array(2 * count * poseStride);
    const { values, bodies } = poses;
    for (let index = 0, place = 0; index < count; index++) {
      // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Its kind chose that class.
      bodies[index] = bodyOf(this, takeInt(), takeInt(), take()) as Body;
      for (let value = 0; value < poseStride; value++) values[place++] = take();
    }
    return poses;
  }

  /** Counts and timings of the last step. Stages are timed from the first call of this on. */
  stats(): Stats {
    startTiming();
    return this._stats();
  }
}
