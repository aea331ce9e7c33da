// The contact that a listener is given.
import {
  type Collider2D,
  type IPhysics2DContact,
  type IPhysics2DImpulse,
  type IPhysics2DManifold,
  type IPhysics2DWorldManifold,
  Physics2DManifoldType,
  Vec2,
} from "cc";
import type { ContactEvent, ContactSettings, Vec } from "tumble-physics/2d";
import { dot, localPoint, localVector, scale } from "tumble-physics/2d/math";

import type { ShapePart } from "./shapes.js";
import { inPixels, pixelsPerMeter } from "./units.js";

export type Patch = Pick<ContactEvent, "normal" | "points"> &
  Partial<Pick<ContactEvent, "impulse" | "frictionImpulse">>;

export class Contact implements IPhysics2DContact {
  readonly colliderA: Collider2D;
  readonly colliderB: Collider2D;
  disabled = false;
  disabledOnce = false;
  /** Whether the step must find it again for it to last. */
  expected = true;
  /** How many of their feelers' overlaps keep it up. */
  overlaps = 0;
  touching = true;
  solved = false;
  private normal: Vec = { x: 0, y: 0 };
  private patch: Patch = { normal: this.normal, points: [] };
  private own: { friction?: number; restitution?: number } = {};
  private tangentSpeed = 0;

  constructor(
    readonly a: ShapePart,
    readonly b: ShapePart,
  ) {
    [this.colliderA, this.colliderB] = [a.collider, b.collider];
  }

  /** `from` is the side that the patch's normal leaves. */
  take(patch: Patch, from: ShapePart): void {
    this.patch = patch;
    this.normal = scale(patch.normal, from === this.a ? 1 : -1);
  }

  /** Passes on what the listeners have asked for. */
  adjust(settings: ContactSettings, patch: Patch): void {
    Object.assign(settings, this.own, { enabled: !this.disabled && !this.disabledOnce });
    if (this.tangentSpeed !== 0)
      settings.surfaceVelocity = scale({ x: patch.normal.y, y: -patch.normal.x }, this.tangentSpeed);
  }

  getWorldManifold(): IPhysics2DWorldManifold {
    const { points } = this.patch;
    return {
      normal: new Vec2(this.normal.x, this.normal.y),
      points: points.map(({ position }) => inPixels(position, new Vec2())),
      separations: points.map(({ separation }) => separation * pixelsPerMeter),
    };
  }

  getManifold(): IPhysics2DManifold {
    const [poseA, poseB] = [this.a, this.b].map(({ shared }) => (shared?.body.valid ? shared.body.pose : undefined));
    const { normalImpulses, tangentImpulses } = this.impulses();
    const places = poseA && poseB ? this.patch.points.map(({ position }) => position) : [];
    const within = (pose: typeof poseA, point: Vec | undefined): Vec2 =>
      pose && point ? inPixels(localPoint(pose, point), new Vec2()) : new Vec2();
    return {
      type: Physics2DManifoldType.FaceA,
      localPoint: within(poseA, places[0]),
      localNormal: Object.assign(new Vec2(), poseA ? localVector(poseA, this.normal) : this.normal),
      points: places.map((place, at) => ({
        localPoint: within(poseB, place),
        normalImpulse: normalImpulses[at] ?? 0,
        tangentImpulse: tangentImpulses[at] ?? 0,
      })),
    };
  }

  getImpulse(): IPhysics2DImpulse | null {
    return this.solved ? this.impulses() : null;
  }

  isTouching(): boolean {
    return this.touching;
  }

  setTangentSpeed(speed: number): void {
    this.tangentSpeed = speed;
  }
  getTangentSpeed(): number {
    return this.tangentSpeed;
  }
  setFriction(friction: number): void {
    this.own.friction = friction;
  }
  getFriction(): number {
    return this.own.friction ?? Math.sqrt(this.colliderA.friction * this.colliderB.friction);
  }
  resetFriction(): void {
    delete this.own.friction;
  }
  setRestitution(restitution: number): void {
    this.own.restitution = Math.min(restitution, 1);
  }
  getRestitution(): number {
    return this.own.restitution ?? Math.max(this.colliderA.restitution, this.colliderB.restitution);
  }
  resetRestitution(): void {
    delete this.own.restitution;
  }

  /** Tumble has one for the whole contact, so the points get equal shares. Cocos scales only the normal ones. */
  private impulses(): IPhysics2DImpulse {
    const { points, normal, impulse = 0, frictionImpulse = { x: 0, y: 0 } } = this.patch;
    const along = dot(frictionImpulse, { x: normal.y, y: -normal.x });
    return {
      normalImpulses: points.map(() => (impulse * pixelsPerMeter) / points.length),
      tangentImpulses: points.map(() => along / points.length),
    };
  }
}
