// The entry "sync": keeps sprites or 3D objects in step with bodies.
import type { BasicWorld, Body } from "./collision-calls.js";
import { type Anchor, Mount, newPose, poseToValues, type SyncOptions, View, type Visual } from "./placing.js";
import { poseStride } from "./space.js";
import { TumbleError } from "./wire.js";
import type { World } from "./world.js";

export type { Anchor, SyncOptions, Visual };

const pose = newPose();
const values = new Float64Array(poseStride);

/**
 * Moves what a game draws with the bodies, and bodies with what it draws. Its cost follows what has moved, and it makes
 * no garbage. A body that is removed lets go of its visuals by itself, but never removes them from the game's scene.
 */
export class Sync extends View {
  private readonly _world: BasicWorld & Partial<Pick<World, "movedPoses">>;
  private readonly _interpolated: boolean;
  private readonly _followers = new WeakMap<Body, Mount[]>();
  private readonly _drivers: { readonly _body: Body; readonly _mount: Mount }[] = [];
  private _restores: number;

  /** For a `World` or a `CollisionWorld`. */
  constructor(world: BasicWorld, options: SyncOptions = {}) {
    super(options);
    this._world = world;
    this._interpolated = options.interpolated ?? true;
    this._restores = world._restores;
  }

  /** Makes a visual follow a body, and puts it there at once. A body may have many. Gives the visual back. */
  follow<T extends Visual>(body: Body, visual: T, anchor: Anchor = {}): T {
    this._check(body);
    this.release(body, visual);
    this._followers.set(body, [...(this._followers.get(body) ?? []), new Mount(visual, anchor)]);
    this.refresh(body);
    return visual;
  }

  /**
   * Makes a body follow a visual, and teleports it there at once. A kinematic body then moves through the steps, and so
   * carries and pushes what it meets. A static body, or one in a `CollisionWorld`, is teleported. Gives the visual back.
   */
  drive<T extends Visual>(body: Body, visual: T, anchor: Anchor = {}): T {
    this._check(body);
    const mount = new Mount(visual, anchor);
    this._locate(mount, body.getPose(pose));
    body.pose = pose;
    this.release(body, visual);
    this._drivers.push({ _body: body, _mount: mount });
    return visual;
  }

  /** Parts a body from one of its visuals, or from all. */
  release(body: Body, visual?: Visual): void {
    const stays = (mount: Mount): boolean => visual !== undefined && mount._visual !== visual;
    this._followers.set(body, this._followers.get(body)?.filter(stays) ?? []);
    for (let index = this._drivers.length; index-- > 0;) {
      const driver = this._drivers[index];
      if (driver?._body === body && !stays(driver._mount)) this._drivers.splice(index, 1);
    }
  }

  /** A whole frame of a `World`: `updateBodies`, `world.advance` and `updateVisuals`. Gives the number of steps. */
  advance(frameSeconds: number): number {
    if (!this._world.movedPoses) throw new TumbleError("a world with no dynamics has no `advance`");
    this.updateBodies();
    const steps = (this._world as World).advance(frameSeconds);
    if (!this._world.disposed) this.updateVisuals();
    return steps;
  }

  /** Sends the driven bodies after their visuals. Call it before stepping. */
  updateBodies(): void {
    for (let index = this._drivers.length; index-- > 0;) {
      const driver = this._drivers[index];
      if (!driver?._body.valid) {
        this._drivers.splice(index, 1);
        continue;
      }
      const body = driver._body;
      this._locate(driver._mount, driver._mount._turns ? pose : body.getPose(pose));
      if (this._world.movedPoses && body.type !== "static") body.targetPose = pose;
      else body.pose = pose;
    }
  }

  /** Moves the visuals of the bodies that have moved, or of all after a restore. Call it after stepping. */
  updateVisuals(): void {
    if (!this._world.movedPoses || this._restores !== this._world._restores) {
      this.refresh();
      return;
    }
    const poses = this._world.movedPoses(this._interpolated);
    for (let index = 0; index < poses.count; index++)
      this._placeAll(poses.bodies[index], poses.values, index * poseStride);
  }

  /** Moves the visuals of one body, or of all. Only a static or disabled body that is teleported needs it. */
  refresh(body?: Body): void {
    if (!body) this._restores = this._world._restores;
    for (const one of body ? [body] : this._world.bodies()) {
      if (!this._followers.has(one)) continue;
      poseToValues(this._interpolated ? one.getInterpolatedPose(pose) : one.getPose(pose), values);
      this._placeAll(one, values, 0);
    }
  }

  private _placeAll(body: Body | undefined, from: Float64Array, at: number): void {
    const mounts = body && this._followers.get(body);
    for (let index = mounts?.length ?? 0; index-- > 0;) this._place(mounts?.[index] as Mount, from, at);
  }

  private _check(body: Body): void {
    if (body.world !== this._world) throw new TumbleError("the body belongs to another world");
    if (!body.valid) throw new TumbleError("the body has been removed");
  }
}
