// What a `RigidBody2D` component calls.
import { type IVec2Like, type RigidBody2D, type Vec2 } from "cc";
import type { Body, Vec } from "tumble-physics/2d";

import type { NodeBody } from "./node-body.js";
import { inMeters, inPixels } from "./units.js";
import { PhysicsWorld } from "./world.js";

/** An edit may be held back, and the game goes on using its vector. */
const copy = ({ x, y }: IVec2Like): Vec => ({ x, y });

export class RigidBody {
  rigidBody!: RigidBody2D;
  private readonly world = PhysicsWorld.current;
  /** There is none yet if a listener has made the component inside a step. */
  private shared: NodeBody | undefined;
  /** The velocities that were given last, while they have yet to reach the body. */
  private wanted: { velocity?: Vec; angularVelocity?: number } = {};

  get impl(): Body {
    if (!this.shared) throw new Error("a RigidBody2D that is made inside a step can be read only after it");
    return this.shared.body;
  }

  initialize(component: RigidBody2D): void {
    this.rigidBody = component;
    // The component's getters come back here.
    const own = component as unknown as { _linearVelocity: Vec2; _angularVelocity: number };
    this.wanted = { velocity: copy(own._linearVelocity), angularVelocity: own._angularVelocity };
    this.world.edit(() => {
      this.shared = this.world.bodyOf(component.node);
      this.shared.component = component;
      this.shared.review();
      const { linearDamping, angularDamping, gravityScale, allowSleep, fixedRotation } = component;
      Object.assign(this.impl, {
        linearDamping,
        angularDamping,
        gravityScale,
        allowSleep,
        angularFactor: fixedRotation ? 0 : 1,
      });
      for (const shape of this.shared.shapes) shape.refilter();
      this.passVelocities();
    });
  }

  onEnable(): void {
    this.setActive(true);
    if (!this.rigidBody.awakeOnLoad) this.sleep();
  }

  onDisable(): void {
    this.setActive(false);
  }

  onDestroy(): void {
    this.change((shared) => {
      shared.component = null;
      shared.review();
      shared.release();
    });
  }

  isActive(): boolean {
    return this.impl.enabled;
  }

  setActive(active: boolean): void {
    this.change((shared) => {
      shared.componentEnabled = active;
      shared.review();
      shared.poll();
    });
  }

  setType(): void {
    this.change((shared) => shared.review());
  }
  setLinearDamping(damping: number): void {
    this.change(({ body }) => (body.linearDamping = damping));
  }
  setAngularDamping(damping: number): void {
    this.change(({ body }) => (body.angularDamping = damping));
  }
  setGravityScale(scale: number): void {
    this.change(({ body }) => (body.gravityScale = scale));
  }
  setFixedRotation(fixed: boolean): void {
    this.change(({ body }) => (body.angularFactor = fixed ? 0 : 1));
  }
  setAllowSleep(allow: boolean): void {
    this.change(({ body }) => (body.allowSleep = allow));
  }

  get isAwake(): boolean {
    return this.impl.awake;
  }
  get isSleeping(): boolean {
    return !this.impl.awake;
  }
  wakeUp(): void {
    this.change(({ body }) => body.wake());
  }
  sleep(): void {
    this.change(({ body }) => body.sleep());
  }

  getMass(): number {
    return this.shared?.type === "dynamic" ? this.impl.mass : 0;
  }
  /** About its origin, as Box2D has it. */
  getInertia(): number {
    if (this.shared?.type !== "dynamic" || this.rigidBody.fixedRotation) return 0;
    const { inertia, mass, localCenterOfMass: center } = this.impl;
    return inertia + mass * (center.x ** 2 + center.y ** 2);
  }

  getLinearVelocity<Out extends IVec2Like>(out: Out): Out {
    return Object.assign(out, this.wanted.velocity ?? this.impl.velocity);
  }
  getAngularVelocity(): number {
    return this.wanted.angularVelocity ?? this.impl.angularVelocity;
  }
  setLinearVelocity(velocity: IVec2Like): void {
    this.wanted.velocity = copy(velocity);
    this.change(() => this.passVelocities());
  }
  setAngularVelocity(velocity: number): void {
    this.wanted.angularVelocity = velocity;
    this.change(() => this.passVelocities());
  }

  getLinearVelocityFromWorldPoint<Out extends IVec2Like>(point: IVec2Like, out: Out): Out {
    return inPixels(this.impl.velocityAt(inMeters(point)), out);
  }
  getLocalVector<Out extends IVec2Like>(vector: IVec2Like, out: Out): Out {
    return Object.assign(out, this.impl.localVector(vector));
  }
  getWorldVector<Out extends IVec2Like>(vector: IVec2Like, out: Out): Out {
    return Object.assign(out, this.impl.worldVector(vector));
  }
  getLocalPoint<Out extends IVec2Like>(point: IVec2Like, out: Out): Out {
    return inPixels(this.impl.localPoint(inMeters(point)), out);
  }
  getWorldPoint<Out extends IVec2Like>(point: IVec2Like, out: Out): Out {
    return inPixels(this.impl.worldPoint(inMeters(point)), out);
  }
  getLocalCenter<Out extends IVec2Like>(out: Out): Out {
    return inPixels(this.impl.localCenterOfMass, out);
  }
  getWorldCenter<Out extends IVec2Like>(out: Out): Out {
    return inPixels(this.impl.centerOfMass, out);
  }

  applyForce(force: IVec2Like, point: IVec2Like, wake: boolean): void {
    const [amount, at] = [copy(force), inMeters(point)];
    this.push(wake, (body) => body.applyForce(amount, at));
  }
  applyForceToCenter(force: IVec2Like, wake: boolean): void {
    const amount = copy(force);
    this.push(wake, (body) => body.applyForce(amount));
  }
  applyTorque(torque: number, wake: boolean): void {
    this.push(wake, (body) => body.applyTorque(torque));
  }
  applyLinearImpulse(impulse: IVec2Like, point: IVec2Like, wake: boolean): void {
    const [amount, at] = [copy(impulse), inMeters(point)];
    this.push(wake, (body) => body.applyImpulse(amount, at));
  }
  applyLinearImpulseToCenter(impulse: IVec2Like, wake: boolean): void {
    const amount = copy(impulse);
    this.push(wake, (body) => body.applyImpulse(amount));
  }
  applyAngularImpulse(impulse: number, wake: boolean): void {
    this.push(wake, (body) => body.applyAngularImpulse(impulse));
  }

  private change(edit: (shared: NodeBody) => unknown): void {
    this.world.edit(() => this.shared && edit(this.shared));
  }

  /** A sleeping body that is not to be woken takes nothing. */
  private push(wake: boolean, apply: (body: Body) => void): void {
    this.change((shared) => {
      shared.poll();
      if (wake || shared.body.awake) apply(shared.body);
    });
  }

  private passVelocities(): void {
    const { wanted } = this;
    this.wanted = {};
    if (this.shared?.type !== "static") Object.assign(this.impl, wanted);
  }
}
