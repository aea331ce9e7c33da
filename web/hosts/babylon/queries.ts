// The plug-in's rays, casts and searches for what is near.
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { CastingResult } from "@babylonjs/core/Physics/castingResult.js";
import type { IPhysicsPointProximityQuery } from "@babylonjs/core/Physics/physicsPointProximityQuery.js";
import { type IRaycastQuery, PhysicsRaycastResult } from "@babylonjs/core/Physics/physicsRaycastResult.js";
import type { IPhysicsShapeCastQuery } from "@babylonjs/core/Physics/physicsShapeCastQuery.js";
import type { IPhysicsShapeProximityCastQuery } from "@babylonjs/core/Physics/physicsShapeProximityCastQuery.js";
import type { ProximityCastResult } from "@babylonjs/core/Physics/proximityCastResult.js";
import type { ShapeCastResult } from "@babylonjs/core/Physics/shapeCastResult.js";
import { type Collider, type QueryFilter, Ray, separation, type Vec } from "tumble-physics/3d";
import { add, length, localPoint, localVector, scale, subtract, worldPose } from "tumble-physics/3d/math";

import { ConstraintCalls } from "./constraints.js";
import { Instance, instancesOf } from "./instance.js";
import { type Leaf, ShapeState, stateOf } from "./shapes.js";

function filterOf({
  membership = -1,
  collideWith = -1,
  shouldHitTriggers = false,
  ignoreBody,
}: IRaycastQuery = {}): QueryFilter {
  const [first, second] = ignoreBody ? instancesOf(ignoreBody) : [];
  const filter = { category: membership >>> 0, mask: collideWith >>> 0, sensors: shouldHitTriggers };
  if (!second) return { ...filter, ignore: first?.body };
  return { ...filter, predicate: ({ body }) => (body.userData as Instance | undefined)?.owner !== ignoreBody };
}

/** A shape that is cast meets what it would collide with. */
const filterFor = ({ source: { membership, collideWith } }: Leaf, query: IRaycastQuery): QueryFilter =>
  filterOf({ ...query, membership, collideWith });

/** A game may add bodies of its own to the world, which give a hit with no body. */
function report(result: CastingResult, collider: Collider, point: Vec, normal: Vec, facet = -1): void {
  const [instance, shape] = [collider.body.userData, collider.userData];
  result.setHitData(normal, point, facet);
  if (instance instanceof Instance) [result.body, result.bodyIndex] = [instance.owner, instance.index];
  if (shape instanceof ShapeState) result.shape = shape.owner;
}

export abstract class QueryCalls extends ConstraintCalls {
  /** Given a list, it fills that with the first hit on each shape, nearest first. */
  raycast(
    from: Vector3,
    to: Vector3,
    result: PhysicsRaycastResult | PhysicsRaycastResult[],
    query?: IRaycastQuery,
  ): void {
    const ray = { ...Ray.between(from, to), hitFromInside: false };
    const many = Array.isArray(result);
    const results = many ? result : [result];
    const room = results.length || Infinity;
    const hits = many
      ? this.world.castRayAll(ray, filterOf(query))
      : [this.world.castRay(ray, filterOf(query)) ?? []].flat();
    for (const old of results) old.reset(from, to);
    hits.slice(0, room).forEach(({ collider, point, normal, facet, distance }, at) => {
      const filled = (results[at] ??= new PhysicsRaycastResult());
      filled.reset(from, to);
      report(filled, collider, point, normal, facet);
      filled.setHitDistance(distance);
    });
  }

  pointProximity(query: IPhysicsPointProximityQuery, result: ProximityCastResult): void {
    const { position, maxDistance, collisionFilter, shouldHitTriggers, ignoreBody } = query;
    const near = this.world.nearest(
      position,
      maxDistance,
      filterOf({ ...collisionFilter, shouldHitTriggers, ignoreBody }),
    );
    result.reset();
    if (!near) return;
    report(result, near.collider, near.pointA, near.normal);
    result.setHitDistance(near.distance);
  }

  /** `onInput` is in the frame of the query's shape. */
  shapeProximity(
    query: IPhysicsShapeProximityCastQuery,
    onInput: ProximityCastResult,
    onHit: ProximityCastResult,
  ): void {
    const found = stateOf(query.shape).leaves.flatMap((leaf) => {
      const pose = worldPose(query, leaf);
      const { min, max } = leaf.shape.bounds(pose);
      const reach = { x: query.maxDistance, y: query.maxDistance, z: query.maxDistance };
      return this.world
        .overlapBox({ min: subtract(min, reach), max: add(max, reach) }, filterFor(leaf, query))
        .flatMap((collider) => {
          const gap = separation(collider.shape, collider.pose, leaf.shape, pose, query.maxDistance);
          return gap ? [{ ...gap, collider }] : [];
        });
    });
    const [near] = found.sort((a, b) => a.distance - b.distance);
    for (const result of [onInput, onHit]) result.reset();
    if (!near) return;
    report(onHit, near.collider, near.pointA, near.normal);
    onInput.setHitData(localVector(query, scale(near.normal, -1)), localPoint(query, near.pointB));
    for (const result of [onInput, onHit]) result.setHitDistance(near.distance);
  }

  /** `onInput` is in the frame of the query's shape. */
  shapeCast(query: IPhysicsShapeCastQuery, onInput: ShapeCastResult, onHit: ShapeCastResult): void {
    const { startPosition: position, rotation } = query;
    const direction = subtract(query.endPosition, position);
    const found = stateOf(query.shape).leaves.flatMap((leaf) => {
      const cast = {
        shape: leaf.shape,
        pose: worldPose({ position, rotation }, leaf),
        direction,
        maxDistance: length(direction),
      };
      return this.world.castShape({ ...cast, start: "hitIfClosing" }, filterFor(leaf, query)) ?? [];
    });
    const [hit] = found.sort((a, b) => a.distance - b.distance);
    for (const result of [onInput, onHit]) result.reset();
    if (!hit) return;
    const stopped = { position: add(position, scale(direction, hit.fraction)), rotation };
    report(onHit, hit.collider, hit.point, hit.normal, hit.facet);
    onInput.setHitData(localVector(stopped, scale(hit.normal, -1)), localPoint(stopped, hit.point));
    for (const result of [onInput, onHit]) result.setHitFraction(hit.fraction);
  }
}
