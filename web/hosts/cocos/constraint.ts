// What every kind of `Constraint` component calls.
import type { Constraint } from "cc";
import type { Body, Joint, JointOptions, Pose, Rotation, Vec } from "tumble-physics/3d";
import { combine, inverse, localPoint, worldPoint } from "tumble-physics/3d/math";

import { times } from "../common/frames.js";
import type { NodeBody, Part } from "./node-body.js";
import { Stage } from "./stage.js";

/** Where a constraint lies. With no `pivotB`, that is where `pivotA` is now. */
export interface Placement {
  pivotA: Vec;
  pivotB?: Vec | undefined;
  /** In its own node. X is the joint's axis. */
  rotation: Rotation;
}

export type Settings = Omit<JointOptions, "b">;

const grounds = new WeakMap<Stage, Body>();

/** Cocos's default is as good as unbreakable, and a joint that cannot break is quicker. */
export const breaking = ({ breakForce, breakTorque }: { breakForce: number; breakTorque: number }): Settings => ({
  breakForce: breakForce < 1e8 ? breakForce : Infinity,
  breakTorque: breakTorque < 1e8 ? breakTorque : Infinity,
});

export abstract class ConstraintPart<Kind extends Constraint> implements Part {
  /** Null while it is disabled, and until the step after that. Stale once it has broken. */
  impl: Joint | null = null;
  protected constraint!: Kind;
  private own!: NodeBody;
  private other: NodeBody | undefined;
  private enabled = false;
  /** They stay when only limits or motors change. */
  private frames: { frameA: Pose; frameB: Pose } | undefined;

  protected abstract placement(connected: boolean): Placement;
  protected abstract settings(): Settings;

  initialize(constraint: Constraint): void {
    this.constraint = constraint as Kind;
    this.own = Stage.current.bodyOf(constraint.node);
  }

  onEnable(): void {
    this.enabled = true;
    this.own.constraints.add(this);
    this.setConnectedBody();
  }

  onDisable(): void {
    this.enabled = false;
    this.own.constraints.delete(this);
    this.setConnectedBody();
  }

  onDestroy(): void {
    this.own.release();
  }

  setConnectedBody(): void {
    this.impl?.remove();
    this.impl = null;
    this.other?.constraints.delete(this);
    this.other?.release();
    const { connectedBody } = this.constraint;
    this.other = this.enabled && connectedBody?.isValid ? this.own.stage.bodyOf(connectedBody.node) : undefined;
    this.other?.constraints.add(this);
    this.rescale();
  }

  setEnableCollision(): void {
    this.change();
  }

  /** Places it anew. */
  rescale(): void {
    this.frames = undefined;
    this.change();
  }

  protected change(): void {
    this.own.stage.due.add(this);
  }

  build(): void {
    if (!this.enabled || this.impl?.valid === false || this.other?.node.isValid === false) return;
    const world = this.own.stage.needDynamics("constraints");
    const ground = grounds.get(this.own.stage) ?? world.addBody({ type: "static" });
    grounds.set(this.own.stage, ground);
    const [a, b] = [this.own.body, this.other?.body ?? ground];
    this.frames ??= this.findFrames();
    const options = { ...this.settings(), ...this.frames, a, b, collide: this.constraint.enableCollision };
    const old = this.impl;
    // Only a change in place keeps a hinge's count of turns.
    if (old && old.type === options.type)
      return old.setOptions({ limits: null, motor: null, spring: null, ...options });
    this.impl = world.addJoint(options);
    old?.remove();
  }

  private findFrames(): { frameA: Pose; frameB: Pose } {
    const poseOf = ({ node }: NodeBody): Pose => ({ position: node.worldPosition, rotation: node.worldRotation });
    const { own, other } = this;
    const { pivotA, pivotB, rotation } = this.placement(other !== undefined);
    const frameA = { position: times(pivotA, own.node.worldScale), rotation };
    const inWorld = {
      position: worldPoint(poseOf(own), frameA.position),
      rotation: combine(poseOf(own).rotation, rotation),
    };
    if (!other) return { frameA, frameB: { ...inWorld, position: pivotB ?? inWorld.position } };
    const position = pivotB ? times(pivotB, other.node.worldScale) : localPoint(poseOf(other), inWorld.position);
    return { frameA, frameB: { position, rotation: combine(inverse(poseOf(other).rotation), inWorld.rotation) } };
  }
}
