// What a collider's ref holds.
import type { Object3D } from "three";
import { type Body, type Collider, type Combine, type Pose, type Rotation, Shape, type Vec } from "tumble-physics/3d";
import { combine, distance, inverse, length } from "tumble-physics/3d/math";

import { solidOf } from "../common/hulls.js";
import { materialWith } from "../common/surfaces.js";
import type { BodyHandle } from "./body-handle.js";
import { colliderKeys, type ColliderOptions } from "./props.js";

export interface Placed extends Pose {
  shape: Shape;
}

const rules: readonly Combine[] = ["average", "min", "multiply", "max"];
const plainKeys = [...colliderKeys].filter((key) => !key.startsWith("on")) as (keyof ColliderOptions)[];

/** A collider, with the calls that Rapier's has. */
export class ColliderHandle {
  /** Tumble's own, for all else. */
  readonly collider: Collider;
  /** @internal Its own. */
  props: ColliderOptions = {};
  /** @internal With those that it takes from its body. */
  options: ColliderOptions = {};
  /** It meets nothing, and gives a triangle mesh the mass of its hull. */
  private ballast: Collider | undefined;
  private enabled = true;
  private groups = 0xffffffff;

  /** @internal */
  constructor(
    body: Body,
    private readonly owner: BodyHandle | null,
    /** The mesh that it is made of, or the object of its component. */
    readonly object: Object3D,
    private placed: Placed,
  ) {
    const { shape, position, rotation } = placed;
    const material = materialWith(body.world, "average", "average");
    this.collider = body.addCollider(shape, {
      position,
      rotation,
      material,
      category: 0xffff,
      mask: 0xffff,
      userData: this,
    });
    if (owner?.colliderHandles.add(this).size === 1) owner.setGravityScale(owner.gravityScale());
  }

  /** @internal */
  place(placed: Placed): void {
    const { shape, position, rotation } = placed;
    const old = this.placed;
    // The trip through the body's pose must not show as a change.
    const turn = combine(inverse(old.rotation), rotation);
    if (shape === old.shape && distance(position, old.position) + length(turn) < 1e-6) return;
    Object.assign(this.collider, { shape, localPose: { position, rotation } });
    this.placed = placed;
    this.ballast?.remove();
    this.ballast = undefined;
  }

  /** @internal Applies what has changed, so that a render does not undo a call. */
  update(props = this.props): void {
    const { collider, owner, options: old } = this;
    const options = (this.options = { ...owner?.props, ...props });
    this.props = props;
    const changed = new Set(plainKeys.filter((key) => options[key] !== old[key]));
    const ruled = changed.has("frictionCombineRule") || changed.has("restitutionCombineRule");
    const [friction = "average", restitution = "average"] = [
      options.frictionCombineRule,
      options.restitutionCombineRule,
    ].map((rule) => rules[rule ?? 0]);
    if (ruled) collider.material = materialWith(collider.world, friction, restitution);
    if (ruled || changed.has("friction")) this.setFriction(options.friction ?? 0.5);
    if (ruled || changed.has("restitution")) this.setRestitution(options.restitution ?? 0);
    if (changed.has("sensor")) this.setSensor(options.sensor ?? false);
    if (changed.has("collisionGroups")) this.setCollisionGroups(options.collisionGroups ?? 0xffffffff);
    collider.events = Boolean(options.onCollisionEnter ?? options.onCollisionExit ?? options.onContactForce);

    const hollow = owner?.bodyKind === "dynamic" && this.placed.shape.type === "mesh" && !this.ballast;
    if (hollow)
      this.ballast = collider.body.addCollider(solidOf(Shape, this.placed.shape), {
        ...collider.localPose,
        category: 0,
        mask: 0,
      });
    if (!ruled && !hollow && !changed.has("mass") && !changed.has("density")) return;
    if (options.mass === undefined) this.setDensity(options.density ?? 1);
    else this.setMass(options.mass);
  }

  /** @internal */
  remove(): void {
    const { owner } = this;
    if (owner?.colliderHandles.delete(this) && owner.isValid()) owner.setGravityScale(owner.gravityScale());
    this.ballast?.remove();
    this.collider.remove();
  }

  isValid(): boolean {
    return this.collider.valid;
  }
  parent(): BodyHandle | null {
    return this.owner;
  }
  translation(): Vec {
    return this.collider.pose.position;
  }
  rotation(): Rotation {
    return this.collider.pose.rotation;
  }
  isSensor(): boolean {
    return this.collider.sensor;
  }
  setSensor(sensor: boolean): void {
    this.collider.sensor = sensor;
  }
  friction(): number {
    return this.collider.friction;
  }
  setFriction(friction: number): void {
    this.collider.friction = friction;
  }
  restitution(): number {
    return this.collider.restitution;
  }
  /** No more than 1 is given back. */
  setRestitution(restitution: number): void {
    this.collider.restitution = Math.min(restitution, 1);
  }
  mass(): number {
    return (this.ballast ?? this.collider).mass;
  }
  setMass(mass: number): void {
    if (mass === 0) this.setDensity(0);
    else (this.ballast ?? this.collider).mass = mass;
  }
  setDensity(density: number): void {
    (this.ballast ?? this.collider).density = density;
  }
  collisionGroups(): number {
    return this.groups;
  }
  setCollisionGroups(groups: number): void {
    this.groups = groups;
    this.setEnabled(this.enabled);
  }
  isEnabled(): boolean {
    return this.enabled;
  }
  setEnabled(enabled: boolean): void {
    this.enabled = enabled;
    Object.assign(this.collider, {
      category: enabled ? this.groups >>> 16 : 0,
      mask: enabled ? this.groups & 0xffff : 0,
    });
  }
}
