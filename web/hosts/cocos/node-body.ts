// The body that a node's physics components share.
import { ERigidBodyType, Node, physics, PhysicsSystem, Quat, RigidBody, Vec3 } from "cc";
import type { Body, BodyType, Pose } from "tumble-physics/3d";

import { zero } from "../common/frames.js";
import type { Stage } from "./stage.js";

/** Something of a node's that is made anew when its scale or its filter changes. */
export interface Part {
  rescale(): void;
  refilter?(): void;
  /** It is a plane or terrain, which Cocos warns of on a dynamic body. That then stays where it is. */
  readonly endless?: boolean;
}

/** Only colliders have this bit in their masks, and only queries in their categories, so that no query finds a character. */
export const queryBit = 2 ** 32;

const types: Record<ERigidBodyType, BodyType> = {
  [ERigidBodyType.DYNAMIC]: "dynamic",
  [ERigidBodyType.STATIC]: "static",
  [ERigidBodyType.KINEMATIC]: "kinematic",
};

export const maskOfGroup = (group: number): number =>
  (PhysicsSystem.instance.collisionMatrix as Partial<Record<string, number>>)[group] ?? 0;

export class NodeBody {
  readonly body: Body;
  /** As the body last knew it. */
  readonly scale: Vec3;
  /** Its colliders that are enabled. */
  readonly colliders = new Set<Part>();
  /** The constraints that hold it, at either end. */
  readonly constraints = new Set<Part>();
  group: number = physics.PhysicsGroup.DEFAULT;
  mask = maskOfGroup(this.group);
  component: RigidBody | null = null;
  componentEnabled = false;
  type: BodyType = "static";
  /** A kinematic body has been given a velocity, so the node follows it. */
  coasting = false;
  /** How many ancestors it has, if one of them has a rigid body, and else 0. */
  depth = 0;

  /** Where the node was when the two last agreed. */
  private readonly pose: { position: Vec3; rotation: Quat };
  /** Where a kinematic body was before a query had it teleported. */
  private start: Pose | undefined;
  private users = 0;

  constructor(
    readonly stage: Stage,
    readonly node: Node,
  ) {
    this.scale = node.worldScale.clone();
    this.pose = { position: node.worldPosition.clone(), rotation: node.worldRotation.clone() };
    // Games lower a centre of mass by raising the colliders.
    const mass = stage.dynamics ? { localCenterOfMass: zero } : {};
    this.body = stage.impl.addBody({ ...this.pose, ...mass, type: "static", enabled: false, userData: this });
    node.on(Node.EventType.PARENT_CHANGED, this.findDepth);
  }

  retain(): this {
    this.users++;
    return this;
  }

  release(): void {
    if (--this.users > 0) return;
    // A constraint may outlast the node that it was connected to.
    if (this.node.isValid) this.node.off(Node.EventType.PARENT_CHANGED, this.findDepth);
    this.stage.forget(this);
    this.body.remove();
  }

  setFilter(group: number, mask: number): void {
    [this.group, this.mask] = [group, mask];
    for (const collider of this.colliders) collider.refilter?.();
  }

  /** After one of its components was enabled or disabled, or changed its type. */
  review(): void {
    const { body, component, stage } = this;
    if (!body.valid) return;
    const enabled = this.componentEnabled || this.colliders.size > 0;
    // A script may give a body its velocity before anything is enabled.
    const moves = component && stage.dynamics && (this.componentEnabled || !enabled);
    const wanted = moves ? types[component.type] : "static";
    const type = wanted === "dynamic" && [...this.colliders].some((part) => part.endless) ? "static" : wanted;
    if (type !== this.type) {
      body.type = this.type = type;
      if (type === "kinematic") body.velocity = body.angularVelocity = zero;
      this.coasting = false;
      stage.underway.delete(this);
      this.start = undefined;
      body.pose = this.pose;
      for (const collider of this.colliders) collider.refilter?.();
    }
    if (enabled && !body.enabled) this.follow(true);
    body.enabled = enabled;
    stage.setActive(this, enabled);
    this.findDepth();
  }

  /** Brings the body to where the game has put the node. */
  follow(atOnce = false): void {
    const { node, pose } = this;
    if (!node.worldScale.equals(this.scale)) {
      this.scale.set(node.worldScale);
      for (const part of [...this.colliders, ...this.constraints]) part.rescale();
    }
    if (node.worldPosition.equals(pose.position) && node.worldRotation.equals(pose.rotation)) return;
    pose.position.set(node.worldPosition);
    pose.rotation.set(node.worldRotation);
    if (this.type === "kinematic" && !atOnce) this.stage.underway.add(this);
    else this.body.pose = pose;
  }

  /** A kinematic body gets to its node only in the next step, but a query must find it there now. */
  showAhead(): void {
    this.start ??= this.body.pose;
    this.body.pose = this.pose;
  }

  /** Sends a kinematic body on its way, so that it pushes and carries. */
  depart(): void {
    if (this.start) this.body.pose = this.start;
    this.start = undefined;
    this.coasting = false;
    this.body.targetPose = this.pose;
  }

  /** Takes the pose that starts at `values[at]`. */
  moved(values: Float64Array, at: number): void {
    if (this.type !== "dynamic" && !this.coasting) return;
    Vec3.fromArray(this.pose.position, values, at);
    Quat.fromArray(this.pose.rotation, values, at + 3);
    if (this.depth === 0) this.placeNode();
  }

  placeNode(): void {
    this.node.setWorldPosition(this.pose.position);
    this.node.setWorldRotation(this.pose.rotation);
  }

  private readonly findDepth = (): void => {
    let [depth, carried] = [0, false];
    for (let above = this.node.parent; above; above = above.parent, depth++)
      carried ||= above.getComponent(RigidBody) !== null;
    this.depth = carried && this.type === "dynamic" && this.componentEnabled ? depth : 0;
    this.stage.setNested(this, this.depth > 0);
  };
}

/** The calls for groups and masks, which bodies, colliders and characters all have. */
export abstract class GroupAndMask {
  protected abstract get filter(): Pick<NodeBody, "group" | "mask" | "setFilter">;

  getGroup(): number {
    return this.filter.group;
  }
  setGroup(group: number): void {
    this.filter.setFilter(group, this.filter.mask);
  }
  addGroup(bits: number): void {
    this.setGroup(this.getGroup() | bits);
  }
  removeGroup(bits: number): void {
    this.setGroup(this.getGroup() & ~bits);
  }
  getMask(): number {
    return this.filter.mask;
  }
  setMask(mask: number): void {
    this.filter.setFilter(this.filter.group, mask);
  }
  addMask(bits: number): void {
    this.setMask(this.getMask() | bits);
  }
  removeMask(bits: number): void {
    this.setMask(this.getMask() & ~bits);
  }
}
