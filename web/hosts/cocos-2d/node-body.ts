// The body that a node's physics components share.
import { ERigidBody2DType, type Node, type RigidBody2D, Vec3 } from "cc";
import type { Body, BodyType, Pose } from "tumble-physics/2d";

import type { ShapePart } from "./shapes.js";
import { pixelsPerMeter, poseOf } from "./units.js";
import type { PhysicsWorld } from "./world.js";

const types: Record<ERigidBody2DType, BodyType> = {
  [ERigidBody2DType.Static]: "static",
  [ERigidBody2DType.Kinematic]: "kinematic",
  [ERigidBody2DType.Dynamic]: "dynamic",
  [ERigidBody2DType.Animated]: "kinematic",
};

/** Within what a trip through the node's matrices leaves of a pose. */
function isSame(a: Pose, b: Pose): boolean {
  const moved = Math.hypot(a.position.x - b.position.x, a.position.y - b.position.y);
  return moved < 1e-7 && Math.abs(Math.sin((a.rotation - b.rotation) / 2)) < 1e-6;
}

export class NodeBody {
  readonly body: Body;
  readonly scale: Vec3;
  /** Its colliders that are enabled. */
  readonly shapes = new Set<ShapePart>();
  component: RigidBody2D | null = null;
  componentEnabled = false;
  type: BodyType = "static";
  /** The component's plain fields, as they were last seen. */
  listens = false;
  private bullet = false;
  /** Where the node was when the two last agreed. */
  private pose: Pose;
  private depth = 0;
  private users = 0;

  constructor(
    readonly world: PhysicsWorld,
    readonly node: Node,
  ) {
    this.scale = node.worldScale.clone();
    this.pose = poseOf(node);
    this.body = world.impl.addBody({ ...this.pose, type: "static", enabled: false, userData: this });
  }

  retain(): this {
    this.users++;
    return this;
  }

  release(): void {
    if (--this.users > 0) return;
    this.world.forget(this);
    this.body.remove();
  }

  /** After one of its components was enabled or disabled, or changed its type. */
  review(): void {
    const { body, component } = this;
    const type = component ? types[component.type] : "static";
    if (type !== this.type) {
      body.type = this.type = type;
      for (const shape of this.shapes) shape.refilter();
    }
    const enabled = component ? this.componentEnabled : this.shapes.size > 0;
    if (enabled && !body.enabled) this.follow(true);
    body.enabled = enabled;
  }

  /** Takes up what the game has done to the node and to the fields that have no setter. */
  poll(): void {
    const { component } = this;
    if (component && component.bullet !== this.bullet) this.body.bullet = this.bullet = component.bullet;
    if ((component?.enabledContactListener ?? false) !== this.listens) {
      this.listens = !this.listens;
      for (const shape of this.shapes) shape.refilter();
    }
    if (this.node.hasChangedFlags) this.follow();
  }

  follow(atOnce = false): void {
    if (!Vec3.equals(this.node.worldScale, this.scale)) {
      this.scale.set(this.node.worldScale);
      for (const shape of this.shapes) shape.apply();
    }
    const pose = poseOf(this.node);
    if (isSame(pose, this.pose)) return;
    this.pose = pose;
    if (this.component?.type === ERigidBody2DType.Animated && !atOnce) this.body.targetPose = pose;
    else this.body.pose = pose;
  }

  /** Takes the pose that starts at `values[at]`, and says whether the node is to follow. */
  moved(values: Float64Array, at: number): boolean {
    if (this.component?.type === ERigidBody2DType.Animated) return false;
    const { pose } = this;
    [pose.position.x, pose.position.y, pose.rotation] = [values[at] ?? 0, values[at + 1] ?? 0, values[at + 2] ?? 0];
    this.depth = 0;
    for (let above = this.node.parent; above; above = above.parent) this.depth++;
    return true;
  }

  /** A parent takes its children along, so it must be placed first. */
  static readonly byDepth = (a: NodeBody, b: NodeBody): number => a.depth - b.depth;

  placeNode(): void {
    const { node, pose } = this;
    node.setWorldPosition(pose.position.x * pixelsPerMeter, pose.position.y * pixelsPerMeter, node.worldPosition.z);
    if (!this.component?.fixedRotation)
      node.setWorldRotation(0, 0, Math.sin(pose.rotation / 2), Math.cos(pose.rotation / 2));
  }
}
