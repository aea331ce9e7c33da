// Rays and sweeps.
import type { geometry, IQuatLike, IVec3Like, PhysicsRayResult, RecyclePool } from "cc";
import type { Hit, QueryFilter, Ray, ShapeCast } from "tumble-physics/3d";
import { Shape } from "tumble-physics/3d/inline";
import { scale } from "tumble-physics/3d/math";

import { ColliderPart, sized } from "./collider.js";
import { queryBit } from "./node-body.js";
import { Stage } from "./stage.js";

interface Options {
  mask: number;
  queryTrigger: boolean;
  maxDistance: number;
}
type Line = geometry.Ray;
type Results = [pool: RecyclePool<PhysicsRayResult>, results: PhysicsRayResult[]];

/** A game may add colliders of its own to `impl`, which have no component to report. */
const isReported = ({ collider }: Hit): boolean => collider.userData instanceof ColliderPart;

function assign(result: PhysicsRayResult, { point, distance, collider, normal, fraction }: Hit): void {
  const part = collider.userData as ColliderPart;
  // It would keep its old fraction in place of a zero.
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- It is the only way that a back end has.
  result._assign(point, distance, part.collider, normal, fraction || Number.MIN_VALUE);
}

function assignAll(hits: readonly Hit[], [pool, results]: Results): boolean {
  const reported = hits.filter(isReported);
  for (const hit of reported) {
    const result = pool.add();
    assign(result, hit);
    results.push(result);
  }
  return reported.length > 0;
}

function assignNearest(hit: Hit | null, all: () => Hit[], result: PhysicsRayResult): boolean {
  const nearest = !hit || isReported(hit) ? hit : all().find(isReported);
  if (nearest) assign(result, nearest);
  return Boolean(nearest);
}

const reach = ({ maxDistance }: Options): number => (maxDistance > 1e14 ? Infinity : maxDistance);

const rayOf = (line: Line, options: Options): Ray => ({
  origin: line.o,
  direction: line.d,
  maxDistance: reach(options),
  hitFromInside: false,
});

const castOf = (shape: Shape, line: Line, options: Options, rotation?: IQuatLike): ShapeCast => ({
  shape,
  pose: { position: line.o, rotation },
  direction: line.d,
  maxDistance: reach(options),
  start: "hitIfClosing",
});

function box(half: IVec3Like): Shape {
  const { x, y, z } = scale(half, 2);
  return Shape.box({ x: sized(x), y: sized(y), z: sized(z) });
}
const ball = (radius: number): Shape => Shape.ball(sized(radius));
const capsule = (radius: number, height: number): Shape => Shape.capsule(sized(radius), sized(height));

export abstract class Queries extends Stage {
  raycast(line: Line, options: Options, ...results: Results): boolean {
    return assignAll(this.impl.castRayAll(rayOf(line, options), this.prepare(options)), results);
  }

  raycastClosest(line: Line, options: Options, result: PhysicsRayResult): boolean {
    const [ray, filter] = [rayOf(line, options), this.prepare(options)];
    return assignNearest(this.impl.castRay(ray, filter), () => this.impl.castRayAll(ray, filter), result);
  }

  sweepBox(line: Line, half: IVec3Like, turn: IQuatLike, options: Options, ...results: Results): boolean {
    return this.sweep(castOf(box(half), line, options, turn), options, results);
  }

  sweepBoxClosest(line: Line, half: IVec3Like, turn: IQuatLike, options: Options, out: PhysicsRayResult): boolean {
    return this.sweepClosest(castOf(box(half), line, options, turn), options, out);
  }

  sweepSphere(line: Line, radius: number, options: Options, ...results: Results): boolean {
    return this.sweep(castOf(ball(radius), line, options), options, results);
  }

  sweepSphereClosest(line: Line, radius: number, options: Options, out: PhysicsRayResult): boolean {
    return this.sweepClosest(castOf(ball(radius), line, options), options, out);
  }

  sweepCapsule(
    line: Line,
    radius: number,
    height: number,
    turn: IQuatLike,
    options: Options,
    ...results: Results
  ): boolean {
    return this.sweep(castOf(capsule(radius, height), line, options, turn), options, results);
  }

  sweepCapsuleClosest(
    line: Line,
    radius: number,
    height: number,
    turn: IQuatLike,
    options: Options,
    out: PhysicsRayResult,
  ): boolean {
    return this.sweepClosest(castOf(capsule(radius, height), line, options, turn), options, out);
  }

  private sweep(cast: ShapeCast, options: Options, results: Results): boolean {
    return assignAll(this.impl.castShapeAll(cast, this.prepare(options)), results);
  }

  private sweepClosest(cast: ShapeCast, options: Options, result: PhysicsRayResult): boolean {
    const filter = this.prepare(options);
    return assignNearest(this.impl.castShape(cast, filter), () => this.impl.castShapeAll(cast, filter), result);
  }

  private prepare({ mask, queryTrigger }: Options): QueryFilter {
    this.showAhead();
    return { category: queryBit, mask: mask >>> 0, sensors: queryTrigger };
  }
}
