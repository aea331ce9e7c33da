// What every kind of `Collider` component calls.
import { type Collider as Component, geometry, type PhysicsMaterial, PhysicsSystem, type RigidBody, Vec3 } from "cc";
import type { Collider, Rotation, Shape, Vec } from "tumble-physics/3d";
import { add, worldPose } from "tumble-physics/3d/math";

import { times, unturned, zero } from "../common/frames.js";
import type { Side } from "./events.js";
import { GroupAndMask, type NodeBody, queryBit } from "./node-body.js";
import { Stage } from "./stage.js";

/** A shape, and where it lies from the collider's centre. */
export interface Fitted {
  shape: Shape;
  position?: Vec;
  rotation?: Rotation;
}

/** Games scale things to nothing, and Tumble has no shape of no size. */
export const sized = (length: number): number => Math.max(Math.abs(length), PhysicsSystem.instance.minVolumeSize, 1e-5);

export abstract class ColliderPart<Kind extends Component = Component> extends GroupAndMask implements Side {
  readonly isCharacter = false;
  collider!: Kind;
  /** Null while it is disabled or has no shape. */
  impl: Collider | null = null;
  protected filter!: NodeBody;
  /** Cocos reports collisions between bodies that are not dynamic. Tumble has none there, so a sensor finds them. */
  feeler: Collider | undefined;

  /** Its shape at a node's scale, if it has one. */
  protected abstract fit(scale: Vec): Fitted | undefined;

  get attachedRigidBody(): RigidBody | null {
    return this.filter.component;
  }

  initialize(collider: Component): void {
    this.collider = collider as Kind;
  }

  onLoad(): void {
    this.filter = Stage.current.bodyOf(this.collider.node);
  }

  onEnable(): void {
    this.filter.colliders.add(this);
    this.filter.review();
    this.rescale();
  }

  onDisable(): void {
    this.filter.colliders.delete(this);
    this.rescale();
    this.filter.review();
  }

  onDestroy(): void {
    this.filter.release();
  }

  /** Makes its shape anew, whatever has changed. */
  rescale(): void {
    const placed = this.filter.colliders.has(this) ? this.place(this.filter.scale) : undefined;
    if (!placed) {
      this.impl?.remove();
      this.impl = null;
      this.filter.stage.plain.delete(this);
    } else if (this.impl) {
      for (const collider of [this.impl, this.feeler])
        if (collider) [collider.shape, collider.localPose] = [placed.shape, placed.pose];
    } else {
      const options = { ...placed.pose, sensor: this.collider.isTrigger, userData: this };
      this.impl = this.filter.body.addCollider(placed.shape, options);
      this.setMaterial(this.collider.sharedMaterial);
    }
    this.refilter();
  }

  /** After a change to what it meets or reports. */
  refilter(): void {
    const { impl, filter, collider } = this;
    const feels =
      filter.stage.dynamics && filter.type !== "dynamic" && collider.needCollisionEvent && !collider.isTrigger;
    if (!impl?.valid || !feels) {
      this.feeler?.remove();
      this.feeler = undefined;
    }
    if (!impl?.valid) return;
    if (feels) this.feeler ??= filter.body.addCollider(impl.shape, { ...impl.localPose, sensor: true, userData: this });
    const [category, mask] = [filter.group >>> 0, filter.mask >>> 0];
    Object.assign(impl, {
      category,
      mask: mask + queryBit,
      sensor: collider.isTrigger,
      events: collider.needCollisionEvent,
    });
    if (this.feeler) Object.assign(this.feeler, { category, mask });
  }

  setMaterial(own: PhysicsMaterial | null): void {
    const { impl, filter } = this;
    if (!impl || !filter.stage.dynamics) return;
    if (own) filter.stage.plain.delete(this);
    else filter.stage.plain.add(this);
    // The default is loaded late.
    const material = own ?? (PhysicsSystem.instance as Partial<PhysicsSystem>).defaultMaterial;
    if (!material) return;
    impl.friction = Math.max(material.friction, 0);
    impl.restitution = Math.min(Math.max(material.restitution, 0), 1);
    // Tumble's resists both.
    impl.rollingResistance = Math.max(material.rollingFriction, material.spinningFriction, 0);
  }

  setAsTrigger(): void {
    this.refilter();
  }

  setCenter(): void {
    this.rescale();
  }

  updateEventListener(): void {
    this.refilter();
  }

  getAABB(out: geometry.AABB): void {
    const { worldPosition: position, worldRotation: rotation, worldScale } = this.collider.node;
    const placed = this.place(worldScale);
    const { min, max } = placed?.shape.bounds(worldPose({ position, rotation }, placed.pose)) ?? {
      min: position,
      max: position,
    };
    const within = ({ x, y, z }: Vec): Vec3 =>
      new Vec3(x, y, z).clampf(new Vec3(-1e30, -1e30, -1e30), new Vec3(1e30, 1e30, 1e30));
    geometry.AABB.fromPoints(out, within(min), within(max));
  }

  getBoundingSphere(out: geometry.Sphere): void {
    const box = new geometry.AABB();
    this.getAABB(box);
    out.center.set(box.center);
    out.radius = this.impl?.shape.type === "ball" ? box.halfExtents.x : box.halfExtents.length();
  }

  private place(scale: Vec): { shape: Shape; pose: { position: Vec; rotation: Rotation } } | undefined {
    const fitted = this.fit(scale);
    if (!fitted) return undefined;
    const { shape, position = zero, rotation = unturned } = fitted;
    return { shape, pose: { position: add(times(this.collider.center, scale), position), rotation } };
  }
}
