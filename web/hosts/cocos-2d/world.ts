// What `PhysicsSystem2D` calls.
import {
  type Collider2D,
  ERaycast2DType,
  type IVec2Like,
  type Node,
  type RaycastResult2D,
  type Rect,
  selector,
  Vec2,
} from "cc";
import type { Body, Collider, Hit } from "tumble-physics/2d";
import { Ray, World } from "tumble-physics/2d/inline";

import { callEach } from "../common/errors.js";
import { Contacts } from "./contacts.js";
import { DebugView } from "./debug.js";
import { NodeBody } from "./node-body.js";
import { newestFirst, ShapePart } from "./shapes.js";
import { inMeters, inPixels } from "./units.js";

const partOf = ({ userData }: Collider): ShapePart[] => (userData instanceof ShapePart ? [userData as ShapePart] : []);
const componentsOf = (found: Collider[]): Collider2D[] =>
  found
    .flatMap(partOf)
    .sort(newestFirst)
    .map((part) => part.collider);

export class PhysicsWorld {
  /** Tumble's own world, in metres, for all that Cocos has no call for. */
  readonly impl = new World({ gravity: { x: 0, y: -10 } });
  /** What a joint with no connected body holds on to. */
  readonly ground: Body = this.impl.addBody({ type: "static" });
  /** Joints that have changed. They are made before the next step, when both their bodies are there. */
  readonly due = new Set<{ build(): void }>();

  private readonly byNode = new Map<Node, NodeBody>();
  private readonly moved = new Set<NodeBody>();
  private readonly contacts = new Contacts(this.impl);
  private readonly view = new DebugView();
  /** The edits that listeners have made inside the step. */
  private held: (() => void)[] | undefined;

  /** The one that the selector has made. */
  static get current(): PhysicsWorld {
    return selector.physicsWorld as unknown as PhysicsWorld;
  }

  /** Makes an edit now, or after the step if this is inside it. */
  edit(change: () => void): void {
    if (this.held) this.held.push(change);
    else change();
  }

  /** The caller is to release it. */
  bodyOf(node: Node): NodeBody {
    const found = this.byNode.get(node) ?? new NodeBody(this, node);
    this.byNode.set(node, found);
    return found.retain();
  }

  forget(body: NodeBody): void {
    this.byNode.delete(body.node);
    this.moved.delete(body);
  }

  setGravity(gravity: IVec2Like): void {
    const { x, y } = gravity;
    this.edit(() => (this.impl.gravity = { x, y }));
  }

  setAllowSleep(sleep: boolean): void {
    this.edit(() => this.impl.setOptions({ sleep }));
  }

  syncSceneToPhysics(): void {
    for (const body of this.byNode.values()) body.poll();
  }

  step(seconds: number): void {
    const due = [...this.due];
    this.due.clear();
    callEach(due, (joint) => joint.build());
    this.contacts.beforeStep(seconds);
    const held: (() => void)[] = (this.held = []);
    const stages = [
      () => this.impl.step(seconds),
      () => {
        this.held = undefined;
        this.noteMoved();
        callEach(held, (change) => change());
      },
      () => this.contacts.afterStep(),
    ];
    callEach(stages, (stage) => stage());
  }

  syncPhysicsToScene(): void {
    for (const body of [...this.moved].sort(NodeBody.byDepth)) body.placeNode();
    this.moved.clear();
    // What hangs from those nodes has moved too, and that is forgotten at the end of the frame.
    this.syncSceneToPhysics();
  }

  raycast(from: IVec2Like, to: IVec2Like, type: ERaycast2DType, mask: number): RaycastResult2D[] {
    const ray = { ...Ray.between(inMeters(from), inMeters(to)), hitFromInside: false };
    const filter = { mask: mask >>> 0 };
    const one = type === ERaycast2DType.Closest || type === ERaycast2DType.Any;
    const hits = one ? [this.impl.castRay(ray, filter) ?? []].flat() : this.impl.castRayAll(ray, filter);
    const found = hits.flatMap((hit) => partOf(hit.collider).map((part): [ShapePart, Hit] => [part, hit]));
    if (type === ERaycast2DType.All) found.sort(([a], [b]) => newestFirst(a, b));
    return found.map(([{ collider }, { part, point, normal, fraction }]) => ({
      collider,
      fixtureIndex: Math.max(part, 0),
      point: inPixels(point, new Vec2()),
      normal: new Vec2(normal.x, normal.y),
      fraction,
    }));
  }

  testPoint(point: IVec2Like): Collider2D[] {
    return componentsOf(this.impl.overlapPoint(inMeters(point)));
  }

  testAABB({ xMin, yMin, xMax, yMax }: Rect): Collider2D[] {
    return componentsOf(
      this.impl.overlapBox({ min: inMeters({ x: xMin, y: yMin }), max: inMeters({ x: xMax, y: yMax }) }),
    );
  }

  get debugDrawFlags(): number {
    return this.view.flags;
  }

  set debugDrawFlags(flags: number) {
    this.view.show(flags);
  }

  drawDebug(): void {
    this.view.draw(this.impl);
  }

  private noteMoved(): void {
    const { count, stride, values, bodies } = this.impl.movedPoses(false);
    for (let index = 0; index < count; index++) {
      const body = bodies[index]?.userData;
      if (body instanceof NodeBody && body.moved(values, index * stride)) this.moved.add(body);
    }
  }
}
