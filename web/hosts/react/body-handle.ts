// What a `RigidBody`'s ref holds.
import type { Object3D } from "three";
import type { Body, BodyType, Pose, Rotation, Vec } from "tumble-physics/3d";
import { add, cross, length, subtract } from "tumble-physics/3d/math";

import { zero } from "../common/frames.js";
import type { ColliderHandle } from "./collider-handle.js";
import type { BodyOptions } from "./props.js";
import type { Stage } from "./stage.js";

export type BodyKind = "dynamic" | "fixed" | "kinematicPosition" | "kinematicVelocity";

/** In the order of Rapier's `RigidBodyType`. */
const kinds: readonly BodyKind[] = ["dynamic", "fixed", "kinematicPosition", "kinematicVelocity"];
const types: Record<BodyKind, BodyType> = {
  dynamic: "dynamic",
  fixed: "static",
  kinematicPosition: "kinematic",
  kinematicVelocity: "kinematic",
};

const factors = (x: boolean, y: boolean, z: boolean): Vec => ({ x: +x, y: +y, z: +z });

/** A body, with the calls that Rapier's has. Any edit wakes it, so Rapier's argument for that may be left out. */
export class BodyHandle {
  /** @internal */
  readonly colliderHandles = new Set<ColliderHandle>();
  /** As with Rapier, it does not fall until it has a collider, which may be loading. */
  private gravityFactor = 1;
  /** @internal As they were last applied. */
  props: BodyOptions = {};
  /** @internal */
  bodyKind: BodyKind = "dynamic";
  private force: Vec = zero;
  private torque: Vec = zero;

  /** @internal */
  constructor(
    private readonly stage: Stage,
    /** Tumble's own, for all else. */
    readonly body: Body,
    readonly object: Object3D,
  ) {
    body.userData = this;
  }

  /** That of its object. */
  get userData(): unknown {
    return this.object.userData;
  }

  isValid(): boolean {
    return this.body.valid;
  }
  numColliders(): number {
    return this.colliderHandles.size;
  }
  collider(index: number): ColliderHandle | undefined {
    return [...this.colliderHandles][index];
  }

  bodyType(): number {
    return kinds.indexOf(this.bodyKind);
  }
  /** By its name, or by Rapier's number. */
  setBodyType(type: BodyKind | number, _wake?: boolean): void {
    const kind = typeof type === "number" ? kinds[type] : type;
    if (!kind || !kinds.includes(kind))
      throw new TypeError(`a body's type is one of ${kinds.join(", ")}, and not ${type}`);
    this.edit().type = types[kind];
    this.bodyKind = kind;
    if (kind === "kinematicPosition") this.body.velocity = this.body.angularVelocity = zero;
    for (const collider of this.colliderHandles) collider.update();
  }
  isFixed(): boolean {
    return this.body.type === "static";
  }
  isKinematic(): boolean {
    return this.body.type === "kinematic";
  }
  isDynamic(): boolean {
    return this.body.type === "dynamic";
  }
  isEnabled(): boolean {
    return this.body.enabled;
  }
  setEnabled(enabled: boolean): void {
    this.edit().enabled = enabled;
  }

  translation(): Vec {
    return this.body.position;
  }
  rotation(): Rotation {
    return this.body.rotation;
  }
  setTranslation(position: Vec, _wake?: boolean): void {
    this.teleport({ position, rotation: this.body.rotation });
  }
  setRotation(rotation: Rotation, _wake?: boolean): void {
    this.teleport({ position: this.body.position, rotation });
  }
  nextTranslation(): Vec {
    return (this.body.targetPose ?? this.body.pose).position;
  }
  nextRotation(): Rotation {
    return (this.body.targetPose ?? this.body.pose).rotation;
  }
  setNextKinematicTranslation(position: Vec): void {
    if (this.isKinematic()) this.edit().targetPose = { position, rotation: this.nextRotation() };
  }
  setNextKinematicRotation(rotation: Rotation): void {
    if (this.isKinematic()) this.edit().targetPose = { position: this.nextTranslation(), rotation };
  }

  linvel(): Vec {
    return this.body.velocity;
  }
  angvel(): Vec {
    return this.body.angularVelocity;
  }
  velocityAtPoint(point: Vec): Vec {
    return this.body.velocityAt(point);
  }
  setLinvel(velocity: Vec, _wake?: boolean): void {
    if (!this.isFixed()) this.edit().velocity = velocity;
  }
  setAngvel(velocity: Vec, _wake?: boolean): void {
    if (!this.isFixed()) this.edit().angularVelocity = velocity;
  }

  applyImpulse(impulse: Vec, _wake?: boolean): void {
    this.edit().applyImpulse(impulse);
  }
  applyImpulseAtPoint(impulse: Vec, point: Vec, _wake?: boolean): void {
    this.edit().applyImpulse(impulse, point);
  }
  applyTorqueImpulse(impulse: Vec, _wake?: boolean): void {
    this.edit().applyAngularImpulse(impulse);
  }
  /** As in Rapier, it lasts until `resetForces`. */
  addForce(force: Vec, _wake?: boolean): void {
    this.load(add(this.force, force), this.torque);
  }
  addForceAtPoint(force: Vec, point: Vec, _wake?: boolean): void {
    this.load(add(this.force, force), add(this.torque, cross(subtract(point, this.worldCom()), force)));
  }
  addTorque(torque: Vec, _wake?: boolean): void {
    this.load(this.force, add(this.torque, torque));
  }
  resetForces(_wake?: boolean): void {
    this.load(zero, this.torque);
  }
  resetTorques(_wake?: boolean): void {
    this.load(this.force, zero);
  }

  mass(): number {
    return this.body.mass;
  }
  localCom(): Vec {
    return this.body.localCenterOfMass;
  }
  worldCom(): Vec {
    return this.body.centerOfMass;
  }
  gravityScale(): number {
    return this.gravityFactor;
  }
  setGravityScale(scale: number, _wake?: boolean): void {
    this.edit().gravityScale = this.colliderHandles.size > 0 ? scale : 0;
    this.gravityFactor = scale;
  }
  linearDamping(): number {
    return this.body.linearDamping;
  }
  setLinearDamping(damping: number): void {
    this.edit().linearDamping = damping;
  }
  angularDamping(): number {
    return this.body.angularDamping;
  }
  setAngularDamping(damping: number): void {
    this.edit().angularDamping = damping;
  }
  setDominanceGroup(group: number): void {
    this.edit().dominance = group;
  }
  enableCcd(enabled: boolean): void {
    this.edit().bullet = enabled;
  }
  setEnabledTranslations(x: boolean, y: boolean, z: boolean, _wake?: boolean): void {
    this.edit().linearFactor = factors(x, y, z);
  }
  setEnabledRotations(x: boolean, y: boolean, z: boolean, _wake?: boolean): void {
    this.edit().angularFactor = factors(x, y, z);
  }
  lockTranslations(locked: boolean, _wake?: boolean): void {
    this.setEnabledTranslations(!locked, !locked, !locked);
  }
  lockRotations(locked: boolean, _wake?: boolean): void {
    this.setEnabledRotations(!locked, !locked, !locked);
  }

  isSleeping(): boolean {
    return !this.body.awake;
  }
  isMoving(): boolean {
    return length(this.linvel()) + length(this.angvel()) > 0;
  }
  sleep(): void {
    this.body.sleep();
  }
  wakeUp(): void {
    this.edit().wake();
  }

  /** @internal */
  teleport(pose: Pose): void {
    this.edit().pose = pose;
    this.stage.sync.refresh(this.body);
  }

  /** @internal */
  remove(): void {
    this.stage.before.delete(this.push);
    this.body.remove();
  }

  private edit(): Body {
    this.stage.invalidate();
    return this.body;
  }

  private load(force: Vec, torque: Vec): void {
    if (!Number.isFinite(length(force) + length(torque))) throw new RangeError("a force or a torque must be finite");
    [this.force, this.torque] = [force, torque];
    this.stage.before.add(this.push);
    this.edit();
  }

  /** Tumble's own force lasts for all the steps of a frame, so only what it lacks is added. */
  private readonly push = (): void => {
    const { body, force, torque } = this;
    if (length(force) + length(torque) === 0 || !body.valid) this.stage.before.delete(this.push);
    if (!body.valid) return;
    body.applyForce(subtract(force, body.force));
    body.applyTorque(subtract(torque, body.torque));
  };
}
