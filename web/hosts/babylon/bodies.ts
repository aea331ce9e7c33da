// The plug-in's calls for bodies. With no index, a setter changes every thin instance and a getter reads the first.
import type { BoundingBox } from "@babylonjs/core/Culling/boundingBox.js";
import type { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import {
  PhysicsActivationControl,
  type PhysicsMassProperties,
  type PhysicsMotionType,
  PhysicsPrestepType,
} from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { type Body, type BodyType, type Pose, World } from "tumble-physics/3d";
import { tessellate } from "tumble-physics/3d/draw";
import { distance, dot, worldPoint } from "tumble-physics/3d/math";

import { unsupported } from "../common/errors.js";
import { Instance, instanceOf, instancesOf } from "./instance.js";
import { giveMass, massOf } from "./mass.js";
import { placeInstance, placeNode, poseOfInstance, poseOfNode } from "./poses.js";
import { boxAround, ShapeCalls, stateOf } from "./shapes.js";

/** In the order of `PhysicsMotionType`. */
const types: readonly BodyType[] = ["static", "kinematic", "dynamic"];

/** Within what a trip through a matrix of floats leaves of a pose. */
function isSame(a: Pose, b: Pose): boolean {
  const sign = Math.sign(dot(a.rotation, b.rotation) + a.rotation.w * b.rotation.w);
  const turned = (["x", "y", "z", "w"] as const).some(
    (part) => Math.abs(a.rotation[part] - sign * b.rotation[part]) > 1e-6,
  );
  return (
    !turned && distance(a.position, b.position) <= 2e-7 * (1 + Math.hypot(a.position.x, a.position.y, a.position.z))
  );
}

function aim(body: Body, pose: Pose, atOnce: boolean): void {
  if (!atOnce && body.type !== "static") body.targetPose = pose;
  // A teleport wakes a body, and a game may leave its pre-step on for good.
  else if (!isSame(pose, body.pose)) body.pose = pose;
}

const valuesOf = ({ position: p, rotation: r }: Pose): number[] => [p.x, p.y, p.z, r.x, r.y, r.z, r.w];

export abstract class BodyCalls extends ShapeCalls {
  /** Tumble's own world, for all that Babylon has no call for. */
  readonly world = new World();
  protected maxSpeed = Infinity;
  /** New bodies that are to start asleep. Giving one its shape or its mass would wake it. */
  protected readonly sleepers: Body[] = [];

  /** Tumble's own body. */
  bodyOf(body: PhysicsBody, index?: number): Body {
    return instanceOf(body, index).body;
  }

  get numBodies(): number {
    return this.world.bodies().length;
  }

  initBody(body: PhysicsBody, type: PhysicsMotionType, position: Vector3, rotation: Quaternion): void {
    body._pluginData = this.addInstance(body, types[type], { position, rotation }, 0);
  }

  initBodyInstances(body: PhysicsBody, type: PhysicsMotionType, mesh: Mesh): void {
    this.addInstances(body, types[type], mesh);
  }

  /** New instances are like the first. */
  updateBodyInstances(body: PhysicsBody, mesh: Mesh): void {
    const model = instanceOf(body);
    const all = body._pluginDataInstances as Instance[];
    for (const gone of all.splice(mesh.thinInstanceCount)) gone.remove();
    const known = all.length;
    const { type, linearDamping, angularDamping, allowSleep } = model.body;
    this.addInstances(body, type, mesh);
    for (const instance of all.slice(known)) {
      Object.assign(instance.body, { linearDamping, angularDamping, allowSleep });
      Object.assign(instance, {
        mass: model.mass,
        eventMask: model.eventMask,
        gravityFactor: model.gravityFactor,
      }).setShape(model.shape);
    }
    // It had no instances when it was made.
    if (known === 0) model.remove();
  }

  removeBody(body: PhysicsBody): void {
    for (const instance of instancesOf(body)) instance.remove();
  }

  sync(body: PhysicsBody): void {
    this.syncTransform(body, body.transformNode);
  }

  syncTransform(body: PhysicsBody, node: TransformNode): void {
    if (body.numInstances === 0) return placeNode(node, valuesOf(this.bodyOf(body).pose), 0);
    for (const { index, scale, body: own } of instancesOf(body))
      placeInstance(node as Mesh, index, scale, valuesOf(own.pose), 0);
    (node as Mesh).thinInstanceBufferUpdated("matrix");
  }

  /** Brings a body to its node, in the way that its pre-step type says. */
  setPhysicsBodyTransformation(body: PhysicsBody, node: TransformNode): void {
    const atOnce = body.getPrestepType() !== PhysicsPrestepType.ACTION;
    for (const { body: own, index, scale } of instancesOf(body))
      aim(own, body.numInstances > 0 ? poseOfInstance(node as Mesh, index, scale) : poseOfNode(node), atOnce);
  }

  setTargetTransform(body: PhysicsBody, position: Vector3, rotation: Quaternion, index?: number): void {
    this.each(body, index, (own) => aim(own, { position, rotation }, false));
  }

  setShape(body: PhysicsBody, shape: PhysicsShape | null): void {
    for (const instance of instancesOf(body)) instance.setShape(shape ? stateOf(shape) : undefined);
  }
  getShape(body: PhysicsBody): PhysicsShape | null {
    return instanceOf(body).shape?.owner ?? null;
  }

  setMotionType(body: PhysicsBody, type: PhysicsMotionType, index?: number): void {
    for (const instance of instancesOf(body, index)) {
      instance.body.type = types[type] ?? unsupported(`the motion type ${type}`);
      giveMass(instance.body, instance.mass);
    }
  }
  getMotionType(body: PhysicsBody, index?: number): PhysicsMotionType {
    return types.indexOf(this.bodyOf(body, index).type);
  }

  setActivationControl(body: PhysicsBody, mode: PhysicsActivationControl): void {
    if (mode === PhysicsActivationControl.ALWAYS_INACTIVE)
      unsupported("PhysicsActivationControl.ALWAYS_INACTIVE", "make the body static");
    this.each(body, undefined, (own) => (own.allowSleep = mode !== PhysicsActivationControl.ALWAYS_ACTIVE));
  }

  computeMassProperties(body: PhysicsBody, index?: number): PhysicsMassProperties {
    const instance = instanceOf(body, index);
    giveMass(instance.body, {});
    const natural = massOf(instance.body);
    giveMass(instance.body, instance.mass);
    return natural;
  }
  setMassProperties(body: PhysicsBody, given: PhysicsMassProperties, index?: number): void {
    const { mass, centerOfMass, inertia, inertiaOrientation } = given;
    const copy = {
      mass,
      centerOfMass: centerOfMass?.clone(),
      inertia: inertia?.clone(),
      inertiaOrientation: inertiaOrientation?.clone(),
    };
    for (const instance of instancesOf(body, index)) {
      try {
        instance.setMass(copy);
      } catch (error) {
        giveMass(instance.body, instance.mass);
        throw error;
      }
    }
  }
  getMassProperties(body: PhysicsBody, index?: number): PhysicsMassProperties {
    const { body: own, mass: given } = instanceOf(body, index);
    const now = massOf(own);
    const axes = given.inertia && {
      inertia: given.inertia.clone(),
      inertiaOrientation: given.inertiaOrientation?.clone() ?? now.inertiaOrientation.set(0, 0, 0, 1),
    };
    return { ...now, mass: given.mass ?? now.mass, ...axes };
  }

  setLinearDamping(body: PhysicsBody, damping: number, index?: number): void {
    this.each(body, index, (own) => (own.linearDamping = damping));
  }
  getLinearDamping(body: PhysicsBody, index?: number): number {
    return this.bodyOf(body, index).linearDamping;
  }
  setAngularDamping(body: PhysicsBody, damping: number, index?: number): void {
    this.each(body, index, (own) => (own.angularDamping = damping));
  }
  getAngularDamping(body: PhysicsBody, index?: number): number {
    return this.bodyOf(body, index).angularDamping;
  }
  setGravityFactor(body: PhysicsBody, factor: number, index?: number): void {
    instanceOf(body, index);
    for (const instance of instancesOf(body, index)) instance.setGravityFactor(factor);
  }
  getGravityFactor(body: PhysicsBody, index?: number): number {
    return instanceOf(body, index).gravityFactor;
  }

  setLinearVelocity(body: PhysicsBody, velocity: Vector3, index?: number): void {
    this.each(body, index, (own) => own.type !== "static" && (own.velocity = velocity));
  }
  getLinearVelocityToRef(body: PhysicsBody, out: Vector3, index?: number): void {
    this.bodyOf(body, index).getVelocity(out);
  }
  setAngularVelocity(body: PhysicsBody, velocity: Vector3, index?: number): void {
    this.each(body, index, (own) => own.type !== "static" && (own.angularVelocity = velocity));
  }
  getAngularVelocityToRef(body: PhysicsBody, out: Vector3, index?: number): void {
    this.bodyOf(body, index).getAngularVelocity(out);
  }

  applyImpulse(body: PhysicsBody, impulse: Vector3, location: Vector3, index?: number): void {
    this.each(body, index, (own) => own.applyImpulse(impulse, location));
  }
  applyAngularImpulse(body: PhysicsBody, impulse: Vector3, index?: number): void {
    this.each(body, index, (own) => own.applyAngularImpulse(impulse));
  }
  applyForce(body: PhysicsBody, force: Vector3, location: Vector3, index?: number): void {
    this.each(body, index, (own) => own.applyForce(force, location));
  }
  applyTorque(body: PhysicsBody, torque: Vector3, index?: number): void {
    this.each(body, index, (own) => own.applyTorque(torque));
  }

  getBodyBoundingBox(body: PhysicsBody): BoundingBox {
    return boxAround(instancesOf(body).map((instance) => instance.body.bounds));
  }

  /** Its triangles in its own frame, for the `PhysicsViewer`. */
  getBodyGeometry(body: PhysicsBody): { positions: number[]; indices: number[] } {
    const positions: number[] = [];
    const indices: number[] = [];
    for (const leaf of instanceOf(body).shape?.leaves ?? []) {
      const { points, faces } = tessellate(leaf.shape);
      const first = positions.length / 3;
      for (const { x, y, z } of points.map((point) => worldPoint(leaf, point))) positions.push(x, y, z);
      for (const [hub = 0, ...rim] of faces)
        for (let at = 1; at < rim.length; at++)
          indices.push(first + hub, first + (rim[at] ?? 0), first + (rim[at - 1] ?? 0));
    }
    return { positions, indices };
  }

  private each(body: PhysicsBody, index: number | undefined, change: (own: Body) => unknown): void {
    instanceOf(body, index);
    for (const instance of instancesOf(body, index)) change(instance.body);
  }

  private addInstance(owner: PhysicsBody, type: BodyType | undefined, pose: Pose, index: number): Instance {
    // The damping is Havok's default.
    const body = this.world.addBody({
      ...pose,
      type,
      angularDamping: 0.1,
      maxSpeed: this.maxSpeed,
    });
    if (owner.startAsleep) this.sleepers.push(body);
    return new Instance(owner, body, index);
  }

  private addInstances(owner: PhysicsBody, type: BodyType | undefined, mesh: Mesh): void {
    for (let index = owner.numInstances; index < mesh.thinInstanceCount; index++) {
      const scale = { x: 1, y: 1, z: 1 };
      owner._pluginDataInstances.push(
        Object.assign(this.addInstance(owner, type, poseOfInstance(mesh, index, scale), index), { scale }),
      );
    }
  }
}
