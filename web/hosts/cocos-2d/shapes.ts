// What the `Collider2D` components call.
import {
  type BoxCollider2D,
  type CircleCollider2D,
  type Collider2D,
  type IVec2Like,
  PhysicsSystem2D,
  type PolygonCollider2D,
  Rect,
  Vec2,
} from "cc";
import type { Collider, Shape as Geometry, Vec } from "tumble-physics/2d";
import { Shape } from "tumble-physics/2d/inline";
import { add, worldPoint } from "tumble-physics/2d/math";

import type { NodeBody } from "./node-body.js";
import { inMeters, inPixels, pixelsPerMeter, poseOf } from "./units.js";
import { PhysicsWorld } from "./world.js";

let made = 0;

/** The order in which Cocos's own tests expect results. */
export const newestFirst = (a: ShapePart, b: ShapePart): number => b.serial - a.serial;

const sized = (pixels: number): number => Math.max(Math.abs(pixels) / pixelsPerMeter, 1e-5);

export abstract class ShapePart<Kind extends Collider2D = Collider2D> {
  readonly serial = made++;
  collider!: Kind;
  /** It has the mass and is found by queries. A sensor's meets nothing. */
  impl: Collider | null = null;
  /** Finds a sensor's overlaps, and those that Cocos reports between bodies that are not dynamic. */
  feeler: Collider | undefined;
  /** As of the last `apply`. */
  sensor = false;
  shared: NodeBody | undefined;
  private readonly world = PhysicsWorld.current;

  /** In metres, about the collider's offset. There is none if it has no area. */
  protected abstract shapeAt(scale: Vec): Geometry | undefined;

  initialize(collider: Collider2D): void {
    this.collider = collider as Kind;
    this.world.edit(() => (this.shared = this.world.bodyOf(collider.node)));
  }

  onEnable(): void {
    this.change((shared) => {
      shared.shapes.add(this);
      shared.review();
      this.build(shared);
    });
  }

  onDisable(): void {
    this.change((shared) => {
      shared.shapes.delete(this);
      this.build(shared);
      shared.review();
    });
  }

  onDestroy(): void {
    this.change((shared) => shared.release());
  }

  apply(): void {
    this.change((shared) => this.build(shared));
  }

  onGroupChanged(): void {
    this.change(() => this.refilter());
  }

  refilter(): void {
    const { impl, shared, sensor, collider } = this;
    const feels = impl && (sensor || (shared?.listens && shared.type !== "dynamic"));
    if (!feels) this.feeler?.remove();
    if (!feels) this.feeler = undefined;
    if (!impl || !shared) return;
    const group = collider.group === 1 ? (shared.component?.group ?? 1) : collider.group;
    const matrix = PhysicsSystem2D.instance.collisionMatrix as Partial<Record<string, number>>;
    const [category, mask] = [group >>> 0, (matrix[group] ?? 0) >>> 0];
    Object.assign(impl, { category, mask: sensor ? 0 : mask, hooks: shared.listens, events: shared.listens });
    if (feels) this.feeler ??= shared.body.addCollider(impl.shape, { ...impl.localPose, sensor: true, userData: this });
    if (this.feeler) Object.assign(this.feeler, { category, mask });
  }

  get worldAABB(): Readonly<Rect> {
    const { node } = this.collider;
    const pose = { ...poseOf(node), position: inMeters(this.inWorld(Vec2.ZERO)) };
    const { min, max } = this.shapeAt(node.worldScale)?.bounds(pose) ?? { min: pose.position, max: pose.position };
    return Rect.fromMinMax(new Rect(), inPixels(min, new Vec2()), inPixels(max, new Vec2()));
  }

  /** Where a point lies that is given from the collider's offset. */
  protected inWorld(point: IVec2Like): Vec2 {
    const { node, offset } = this.collider;
    const { x, y } = add(point, offset);
    return inPixels(
      worldPoint(poseOf(node), inMeters({ x: x * node.worldScale.x, y: y * node.worldScale.y })),
      new Vec2(),
    );
  }

  private change(edit: (shared: NodeBody) => void): void {
    this.world.edit(() => this.shared && edit(this.shared));
  }

  private build(shared: NodeBody): void {
    const { scale } = shared;
    const shape = shared.shapes.has(this) ? this.shapeAt(scale) : undefined;
    const { offset, density, friction, restitution, sensor } = this.collider;
    const localPose = { position: inMeters({ x: offset.x * scale.x, y: offset.y * scale.y }) };
    this.sensor = sensor;
    if (shape) {
      this.impl ??= shared.body.addCollider(shape, { userData: this });
      Object.assign(this.impl, { shape, localPose, density, friction, restitution: Math.min(restitution, 1) });
      if (this.feeler) Object.assign(this.feeler, { shape, localPose });
    } else {
      this.impl?.remove();
      this.impl = null;
    }
    this.refilter();
  }
}

export class BoxShape extends ShapePart<BoxCollider2D> {
  get worldPoints(): Vec2[] {
    const [x, y] = [this.collider.size.width / 2, this.collider.size.height / 2];
    return [new Vec2(-x, -y), new Vec2(x, -y), new Vec2(x, y), new Vec2(-x, y)].map((corner) => this.inWorld(corner));
  }

  protected shapeAt({ x, y }: Vec): Geometry {
    return Shape.box({ x: sized(this.collider.size.width * x), y: sized(this.collider.size.height * y) });
  }
}

export class CircleShape extends ShapePart<CircleCollider2D> {
  get worldPosition(): Vec2 {
    return this.inWorld(Vec2.ZERO);
  }

  get worldRadius(): number {
    return Math.abs(this.collider.radius * this.collider.node.worldScale.x);
  }

  protected shapeAt({ x }: Vec): Geometry {
    return Shape.ball(sized(this.collider.radius * x));
  }
}

export class PolygonShape extends ShapePart<PolygonCollider2D> {
  get worldPoints(): Vec2[] {
    return this.collider.points.map((point) => this.inWorld(point));
  }

  protected shapeAt(scale: Vec): Geometry | undefined {
    const points = this.collider.points.map(({ x, y }) => inMeters({ x: x * scale.x, y: y * scale.y }));
    if (points.length < 3 || Math.abs(scale.x * scale.y) < 1e-6) return undefined;
    return Shape.polygon(points, [], { repair: true });
  }
}
