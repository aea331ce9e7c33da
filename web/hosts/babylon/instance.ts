// One of Tumble's bodies: a `PhysicsBody`, or one of its thin instances.
import type { PhysicsMassProperties } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { Body, Collider, Combine, Vec } from "tumble-physics/3d";

import { materialWith } from "../common/surfaces.js";
import { giveMass } from "./mass.js";
import type { Leaf, ShapeState, ShapeUser } from "./shapes.js";

/** In the order of `PhysicsMaterialCombineMode`. */
const rules: readonly Combine[] = ["geometricMean", "min", "max", "average", "multiply"];

export class Instance implements ShapeUser {
  shape: ShapeState | undefined;
  mass: PhysicsMassProperties = {};
  gravityFactor = 1;
  /** Bits for a collision's start, its going on and its end. */
  eventMask = 0;
  /** Of a thin instance's matrix. */
  scale: Vec = { x: 1, y: 1, z: 1 };
  private colliders: [Collider, Leaf][] = [];

  constructor(
    readonly owner: PhysicsBody,
    readonly body: Body,
    readonly index: number,
  ) {
    body.userData = this;
  }

  setShape(shape: ShapeState | undefined): void {
    this.shape?.users.delete(this);
    this.shape = shape;
    shape?.users.add(this);
    this.shapeChanged(true);
  }

  shapeChanged(whole: boolean): void {
    const { body } = this;
    if (!body.valid) return;
    if (whole) this.matchLeaves();
    for (const [collider, { source, trigger }] of this.colliders) {
      const { friction, staticFriction, restitution, frictionCombine, restitutionCombine } = source.surface;
      Object.assign(collider, {
        material: materialWith(body.world, rules[frictionCombine] ?? "default", rules[restitutionCombine] ?? "default"),
        friction,
        restitution: Math.min(restitution, 1),
        density: source.density,
        category: source.membership >>> 0,
        mask: source.collideWith >>> 0,
        sensor: trigger,
        events: this.eventMask !== 0,
        // Havok ranks its last two rules above the others, and Tumble does not.
        hooks: staticFriction !== friction || Math.max(frictionCombine, restitutionCombine) > 2,
      });
    }
    this.setMass(this.mass);
  }

  setMass(mass: PhysicsMassProperties): void {
    giveMass(this.body, mass);
    this.mass = mass;
    this.setGravityFactor(this.gravityFactor);
  }

  /** As with Havok, an endless mass does not fall. */
  setGravityFactor(factor: number): void {
    this.body.gravityScale = this.mass.mass === 0 ? 0 : factor;
    this.gravityFactor = factor;
  }

  setEventMask(mask: number): void {
    this.eventMask = mask;
    for (const [collider] of this.colliders) collider.events = mask !== 0;
  }

  remove(): void {
    this.shape?.users.delete(this);
    this.body.remove();
  }

  private matchLeaves(): void {
    const leaves = this.shape?.leaves ?? [];
    for (const [collider] of this.colliders.splice(leaves.length)) collider.remove();
    for (const [at, leaf] of leaves.entries()) {
      const { shape, position, rotation, source: userData } = leaf;
      // A collider that is kept keeps its contacts, and does not leave the triggers that it is in.
      const kept = this.colliders[at]?.[0];
      if (kept) Object.assign(kept, { shape, localPose: { position, rotation }, userData });
      this.colliders[at] = [kept ?? this.body.addCollider(shape, { position, rotation, userData }), leaf];
    }
  }
}

/** That at `index`, or else all of them. */
export function instancesOf(body: PhysicsBody, index?: number): Instance[] {
  const thin = body._pluginDataInstances as Instance[];
  if (thin.length === 0) return body._pluginData instanceof Instance ? [body._pluginData] : [];
  if (index === undefined) return thin;
  if (!thin[index]) throw new RangeError(`the body has ${thin.length} instances, and none at ${index}`);
  return [thin[index]];
}

/** That at `index`, or else the first. */
export function instanceOf(body: PhysicsBody, index = 0): Instance {
  const [instance] = instancesOf(body, index);
  if (!instance) throw new Error("the body has been disposed, or is another plug-in's");
  return instance;
}
