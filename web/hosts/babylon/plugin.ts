// The plug-in itself: the world's settings, and the step.
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { IPhysicsEnginePluginV2 } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { PhysicsMaterialCombineMode as Combine } from "@babylonjs/core/Physics/v2/physicsMaterial.js";
import type { ContactEvent, ContactSettings } from "tumble-physics/3d";
import { cross, length, scale, subtract } from "tumble-physics/3d/math";

import { unsupported } from "../common/errors.js";
import { EventCalls } from "./events.js";
import { Instance, instancesOf } from "./instance.js";
import { placeInstance, placeNode } from "./poses.js";
import { ShapeState } from "./shapes.js";

const combined: Record<Combine, (a: number, b: number) => number> = {
  [Combine.GEOMETRIC_MEAN]: (a, b) => Math.sqrt(a * b),
  [Combine.MINIMUM]: Math.min,
  [Combine.MAXIMUM]: Math.max,
  [Combine.ARITHMETIC_MEAN]: (a, b) => (a + b) / 2,
  [Combine.MULTIPLY]: (a, b) => a * b,
};

/** Surfaces that slide slower than this, in m/s, have their static friction. */
const stickingSpeed = 0.02;

function combineAsHavok({ a, b, bodyA, bodyB, point, normal }: ContactEvent, settings: ContactSettings): void {
  if (!(a.userData instanceof ShapeState && b.userData instanceof ShapeState)) return;
  const [one, other] = [a.userData.surface, b.userData.surface];
  const combine = (rule: "frictionCombine" | "restitutionCombine", value: keyof typeof one): number =>
    combined[one[rule] > other[rule] ? one[rule] : other[rule]](one[value], other[value]);
  const sliding = length(cross(subtract(bodyB.velocityAt(point), bodyA.velocityAt(point)), normal));
  settings.friction = combine("frictionCombine", sliding > stickingSpeed ? "friction" : "staticFriction");
  settings.restitution = Math.min(combine("restitutionCombine", "restitution"), 1);
}

const depthOf = ({ parent }: { parent: unknown }): number => (parent ? 1 + depthOf(parent as { parent: unknown }) : 0);

/** Give it to `scene.enablePhysics`, after `await init()`. */
export class TumblePlugin extends EventCalls implements IPhysicsEnginePluginV2 {
  readonly name = "TumblePlugin";
  private timeStep = 1 / 60;
  private maxSpin = Infinity;

  /** With `useDeltaForWorldStep` a step is as long as the frame, and without it as `setTimeStep` says. */
  constructor(private readonly useDeltaForWorldStep = true) {
    super();
    this.world.setHooks({ beforeSolve: combineAsHavok });
  }

  /** Babylon's character controller passes the plug-in by, and asks for this. */
  get _hknp(): never {
    return unsupported("PhysicsCharacterController, which calls Havok itself", "use plugin.world.addCharacter");
  }

  isSupported(): boolean {
    return true;
  }
  getPluginVersion(): number {
    return 2;
  }

  setGravity(gravity: Vector3): void {
    this.world.gravity = gravity;
  }
  setTimeStep(seconds: number): void {
    this.timeStep = seconds;
  }
  getTimeStep(): number {
    return this.timeStep;
  }

  /** There are none until they are set, since nothing tunnels without them. */
  setVelocityLimits(linear: number, angular: number): void {
    for (const body of this.world.bodies()) body.maxSpeed = linear;
    [this.maxSpeed, this.maxSpin] = [linear, angular];
  }
  getMaxLinearVelocity(): number {
    return this.maxSpeed;
  }
  getMaxAngularVelocity(): number {
    return this.maxSpin;
  }

  executeStep(delta: number, bodies: PhysicsBody[]): void {
    for (const body of bodies) if (!body.disablePreStep) this.setPhysicsBodyTransformation(body, body.transformNode);
    this.buildConstraints();
    for (const body of this.sleepers.splice(0)) {
      if (body.valid && [body.velocity, body.angularVelocity, body.force].every((push) => length(push) === 0))
        body.sleep();
    }
    if (this.maxSpin < Infinity) this.limitSpins(bodies);
    this.world.step(this.useDeltaForWorldStep ? delta : this.timeStep);
    this.placeNodes(bodies);
    this.notify();
  }

  dispose(): void {
    this.world.dispose();
    for (const observable of [
      this.onCollisionObservable,
      this.onCollisionEndedObservable,
      this.onTriggerCollisionObservable,
    ])
      observable.clear();
  }

  private limitSpins(bodies: PhysicsBody[]): void {
    for (const { body } of bodies.flatMap((owner) => instancesOf(owner))) {
      const spin = length(body.angularVelocity);
      if (spin > this.maxSpin) body.angularVelocity = scale(body.angularVelocity, this.maxSpin / spin);
    }
  }

  private placeNodes(all: PhysicsBody[]): void {
    const { count, stride, values, bodies } = this.world.movedPoses(false);
    const meshes = new Set<Mesh>();
    for (let index = 0; index < count; index++) {
      const instance = bodies[index]?.userData;
      if (!(instance instanceof Instance) || instance.owner.disableSync) continue;
      const node = instance.owner.transformNode;
      if (instance.owner.numInstances > 0) {
        placeInstance(node as Mesh, instance.index, instance.scale, values, index * stride);
        meshes.add(node as Mesh);
      } else if (!node.parent) {
        placeNode(node, values, index * stride);
      }
    }
    for (const mesh of meshes) mesh.thinInstanceBufferUpdated("matrix");
    // A parent takes its children along, so they come after it, whether they have moved or not.
    const children = all.filter((body) => body.transformNode.parent && !body.disableSync && body.numInstances === 0);
    for (const body of children.sort((a, b) => depthOf(a.transformNode) - depthOf(b.transformNode))) this.sync(body);
  }
}
