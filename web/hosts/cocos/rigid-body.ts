// What a `RigidBody` component calls.
import { type IVec3Like, PhysicsSystem, type RigidBody as Component, Vec3 } from "cc";
import type { Body } from "tumble-physics/3d";
import { add, scale } from "tumble-physics/3d/math";

import { zero } from "../common/frames.js";
import { GroupAndMask, maskOfGroup, type NodeBody } from "./node-body.js";
import { Stage } from "./stage.js";

/** Cocos gives the share of its speed that a body loses in a second. */
const rateOf = (damping: number): number => -Math.log(Math.max(1 - Math.max(damping, 0), 1e-300));

export class RigidBody extends GroupAndMask {
  rigidBody!: Component;
  protected filter!: NodeBody;

  get impl(): Body {
    return this.filter.body;
  }

  initialize(component: Component): void {
    this.rigidBody = component;
    this.filter = Stage.current.bodyOf(component.node);
    this.filter.component = component;
    this.filter.setFilter(component.group, maskOfGroup(component.group));
    this.filter.review();
    this.setMass(component.mass);
    this.setLinearDamping(component.linearDamping);
    this.setAngularDamping(component.angularDamping);
    this.useGravity(component.useGravity);
    this.setLinearFactor(component.linearFactor);
    this.setAngularFactor(component.angularFactor);
    this.setAllowSleep(component.allowSleep);
    this.setSleepThreshold(PhysicsSystem.instance.sleepThreshold);
  }

  onEnable(): void {
    this.filter.componentEnabled = true;
    this.filter.review();
  }

  onDisable(): void {
    this.filter.componentEnabled = false;
    if (this.settings?.valid) this.clearState();
    this.filter.review();
  }

  onDestroy(): void {
    this.filter.component = null;
    this.filter.review();
    this.filter.release();
  }

  /** With collisions only, the component's settings are merely kept. */
  private get settings(): Body | undefined {
    return this.filter.stage.dynamics ? this.impl : undefined;
  }

  private set<Key extends keyof Body>(key: Key, value: Body[Key]): void {
    if (this.settings) this.settings[key] = value;
  }

  /** The body, unless it is static and so takes no motion. */
  private moving(call: string): Body | undefined {
    this.filter.stage.needDynamics(`RigidBody.${call}`);
    // The node may have been moved in this frame.
    if (this.rigidBody.node.hasChangedFlags) this.filter.follow();
    return this.filter.type === "static" ? undefined : this.impl;
  }

  setType(): void {
    this.filter.review();
  }
  setMass(mass: number): void {
    this.set("mass", mass);
  }
  setLinearDamping(damping: number): void {
    this.set("linearDamping", rateOf(damping));
  }
  setAngularDamping(damping: number): void {
    this.set("angularDamping", rateOf(damping));
  }
  useGravity(use: boolean): void {
    this.set("gravityScale", use ? 1 : 0);
  }
  setLinearFactor(factor: IVec3Like): void {
    this.set("linearFactor", factor);
  }
  setAngularFactor(factor: IVec3Like): void {
    this.set("angularFactor", factor);
  }
  setAllowSleep(allow: boolean): void {
    this.set("allowSleep", allow);
  }
  setSleepThreshold(speed: number): void {
    this.set("sleepSpeed", speed);
  }
  getSleepThreshold(): number {
    return this.settings?.sleepSpeed ?? PhysicsSystem.instance.sleepThreshold;
  }
  /** Every fast body is swept anyway. */
  useCCD(use: boolean): void {
    this.set("bullet", use);
  }
  isUsingCCD(): boolean {
    return this.settings?.bullet ?? false;
  }

  get isAwake(): boolean {
    return this.settings?.awake ?? true;
  }
  get isSleepy(): boolean {
    return this.settings?.sleepState === "sleepy";
  }
  get isSleeping(): boolean {
    return !this.isAwake;
  }
  wakeUp(): void {
    this.moving("wakeUp")?.wake();
  }
  sleep(): void {
    this.moving("sleep")?.sleep();
  }

  clearState(): void {
    this.clearForces();
    this.clearVelocity();
  }
  clearForces(): void {
    const body = this.moving("clearForces");
    body?.applyForce(scale(body.force, -1));
    body?.applyTorque(scale(body.torque, -1));
  }
  clearVelocity(): void {
    const body = this.moving("clearVelocity");
    if (body) body.velocity = body.angularVelocity = zero;
  }

  getLinearVelocity(out: IVec3Like): void {
    Vec3.copy(out, this.settings?.velocity ?? zero);
  }
  getAngularVelocity(out: IVec3Like): void {
    Vec3.copy(out, this.settings?.angularVelocity ?? zero);
  }
  setLinearVelocity(velocity: IVec3Like): void {
    const body = this.moving("setLinearVelocity");
    if (body) [body.velocity, this.filter.coasting] = [velocity, true];
  }
  setAngularVelocity(velocity: IVec3Like): void {
    const body = this.moving("setAngularVelocity");
    if (body) [body.angularVelocity, this.filter.coasting] = [velocity, true];
  }

  applyForce(force: IVec3Like, offset: IVec3Like = zero): void {
    this.moving("applyForce")?.applyForce(force, add(this.impl.position, offset));
  }
  applyImpulse(impulse: IVec3Like, offset: IVec3Like = zero): void {
    this.moving("applyImpulse")?.applyImpulse(impulse, add(this.impl.position, offset));
  }
  applyLocalForce(force: IVec3Like, point: IVec3Like = zero): void {
    this.moving("applyLocalForce")?.applyLocalForce(force, point);
  }
  applyLocalImpulse(impulse: IVec3Like, point: IVec3Like = zero): void {
    this.moving("applyLocalImpulse")?.applyLocalImpulse(impulse, point);
  }
  applyTorque(torque: IVec3Like): void {
    this.moving("applyTorque")?.applyTorque(torque);
  }
  applyLocalTorque(torque: IVec3Like): void {
    this.moving("applyLocalTorque")?.applyLocalTorque(torque);
  }
}
