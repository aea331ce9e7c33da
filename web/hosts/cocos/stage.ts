// A world's nodes, and keeping them in step with their bodies.
import { type Node, type PhysicsMaterial, physics } from "cc";
import type { BasicWorld, World } from "tumble-physics/3d";

import { callEach, unsupported } from "../common/errors.js";
import { NodeBody } from "./node-body.js";

/** What follows a node, or a body. */
export interface Follower {
  readonly node: Node;
  follow(): void;
  moved(values: Float64Array, at: number): void;
}

export abstract class Stage {
  /** Kinematic bodies whose nodes have moved since the last step. */
  readonly underway = new Set<NodeBody>();
  /** Constraints that have changed. They are made before the next step, when both their bodies are there. */
  readonly due = new Set<{ build(): void }>();
  /** The colliders that have the default material. */
  readonly plain = new Set<{ setMaterial(material: PhysicsMaterial | null): void }>();

  private readonly byNode = new Map<Node, NodeBody>();
  private readonly active = new Set<Follower>();
  private readonly nested = new Set<NodeBody>();
  private nestedInOrder: NodeBody[] | undefined;
  private shownAhead = false;

  constructor(
    /** Tumble's own world, for all that Cocos has no call for. */
    readonly impl: BasicWorld,
    /** The same, unless it is for collisions only. */
    readonly dynamics: World | null,
  ) {}

  /** The one that the selector has made. */
  static get current(): Stage {
    return physics.selector.physicsWorld as unknown as Stage;
  }

  needDynamics(call: string): World {
    return this.dynamics ?? unsupported(`${call} in its collision-only mode`);
  }

  /** The caller is to release it. */
  bodyOf(node: Node): NodeBody {
    const found = this.byNode.get(node) ?? new NodeBody(this, node);
    this.byNode.set(node, found);
    return found.retain();
  }

  forget(body: NodeBody): void {
    this.byNode.delete(body.node);
    this.underway.delete(body);
    this.setActive(body, false);
    this.setNested(body, false);
  }

  setActive(follower: Follower, active: boolean): void {
    if (active) this.active.add(follower);
    else this.active.delete(follower);
  }

  setNested(body: NodeBody, nested: boolean): void {
    if (nested ? this.nested.add(body) : this.nested.delete(body)) this.nestedInOrder = undefined;
  }

  syncSceneToPhysics(): void {
    this.shownAhead = false;
    for (const follower of this.active) if (follower.node.hasChangedFlags) follower.follow();
  }

  syncAfterEvents(): void {
    this.syncSceneToPhysics();
  }

  /** Before a query or a character's move. */
  showAhead(): void {
    if (this.shownAhead) return;
    for (const body of this.underway) body.showAhead();
    this.shownAhead = true;
  }

  protected beforeStep(): void {
    for (const body of this.underway) body.depart();
    this.underway.clear();
    if (this.due.size === 0) return;
    const due = [...this.due];
    this.due.clear();
    callEach(due, (constraint) => constraint.build());
  }

  protected placeNodes(world: World): void {
    const { count, stride, values, bodies } = world.movedPoses(false);
    // A game may add bodies of its own to `impl`.
    for (let index = 0; index < count; index++)
      (bodies[index]?.userData as Partial<Follower> | undefined)?.moved?.(values, index * stride);
    // A parent takes its children along, so they come after it, whether they have moved or not.
    this.nestedInOrder ??= [...this.nested].sort((a, b) => a.depth - b.depth);
    for (const body of this.nestedInOrder) body.placeNode();
  }
}
