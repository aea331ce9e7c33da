// The shape of each kind of collider. The components keep all the values, so any change just makes it anew.
import {
  type BoxCollider,
  type CapsuleCollider,
  type ConeCollider,
  type CylinderCollider,
  EAxisDirection,
  type MeshCollider,
  type PlaneCollider,
  type SimplexCollider,
  type SphereCollider,
  type TerrainCollider,
} from "cc";
import type { Rotation, Vec } from "tumble-physics/3d";
import { Shape } from "tumble-physics/3d/inline";
import { dot, normalized, scale as scaleBy } from "tumble-physics/3d/math";

import { times, turnBetween, unitX, unitY, unitZ } from "../common/frames.js";
import { hullOf } from "../common/hulls.js";
import { ColliderPart, type Fitted, sized } from "./collider.js";
import { shapeOfMesh, shapeOfTerrain } from "./meshes.js";

/** With no factor of 0. */
function stretched(shape: Shape, { x, y, z }: Vec): Shape {
  const factor = (value: number): number => (value < 0 ? -1 : 1) * Math.max(Math.abs(value), 1e-3);
  return x === 1 && y === 1 && z === 1 ? shape : shape.scaled({ x: factor(x), y: factor(y), z: factor(z) });
}

export class BoxShape extends ColliderPart<BoxCollider> {
  updateSize(): void {
    this.rescale();
  }

  protected fit(scale: Vec): Fitted {
    const { x, y, z } = times(this.collider.size, scale);
    return { shape: Shape.box({ x: sized(x), y: sized(y), z: sized(z) }) };
  }
}

export class SphereShape extends ColliderPart<SphereCollider> {
  updateRadius(): void {
    this.rescale();
  }

  protected fit({ x, y, z }: Vec): Fitted {
    return { shape: Shape.ball(sized(this.collider.radius * Math.max(Math.abs(x), Math.abs(y), Math.abs(z)))) };
  }
}

/** Round about one of the node's axes. */
abstract class Turned<Kind extends CapsuleCollider | CylinderCollider | ConeCollider> extends ColliderPart<Kind> {
  setRadius(): void {
    this.rescale();
  }
  setHeight(): void {
    this.rescale();
  }
  setCylinderHeight(): void {
    this.rescale();
  }
  setDirection(): void {
    this.rescale();
  }

  /** Its radius and length at a scale, and the turn from Y to its axis. */
  protected measure(scale: Vec, length: number): [radius: number, length: number, rotation: Rotation] {
    const { direction, radius } = this.collider;
    const axis = direction === EAxisDirection.X_AXIS ? unitX : direction === EAxisDirection.Y_AXIS ? unitY : unitZ;
    const across = [unitX, unitY, unitZ].filter((other) => other !== axis).map((other) => Math.abs(dot(other, scale)));
    const along = dot(axis, scale);
    return [sized(radius * Math.max(...across)), sized(length * along), turnBetween(unitY, scaleBy(axis, along))];
  }
}

export class CapsuleShape extends Turned<CapsuleCollider> {
  protected fit(scale: Vec): Fitted {
    const [radius, length, rotation] = this.measure(scale, this.collider.cylinderHeight);
    return { shape: Shape.capsule(radius, length), rotation };
  }
}

export class CylinderShape extends Turned<CylinderCollider> {
  protected fit(scale: Vec): Fitted {
    const [radius, height, rotation] = this.measure(scale, this.collider.height);
    return { shape: Shape.cylinder(radius, height), rotation };
  }
}

export class ConeShape extends Turned<ConeCollider> {
  protected fit(scale: Vec): Fitted {
    const [radius, height, rotation] = this.measure(scale, this.collider.height);
    return { shape: Shape.cone(radius, height), rotation };
  }
}

export class PlaneShape extends ColliderPart<PlaneCollider> {
  readonly endless = true;

  setNormal(): void {
    this.rescale();
  }
  setConstant(): void {
    this.rescale();
  }

  protected fit(scale: Vec): Fitted {
    const { normal, constant } = this.collider;
    const { x, y, z } = scale;
    // A normal scales by the inverse.
    const scaled = scaleBy(times(normal, { x: y * z, y: z * x, z: x * y }), Math.sign(x * y * z));
    const position = times(scaleBy(normalized(normal), constant), scale);
    return { shape: Shape.plane(), position, rotation: turnBetween(unitY, scaled) };
  }
}

export class SimplexShape extends ColliderPart<SimplexCollider> {
  setShapeType(): void {
    this.rescale();
  }
  setVertices(): void {
    this.rescale();
  }

  protected fit(scale: Vec): Fitted | undefined {
    // Its type is the number of its corners.
    const points = this.collider.vertices.slice(0, this.collider.shapeType).map((point) => times(point, scale));
    const [first, second] = points;
    if (!first) return undefined;
    if (!second) return { shape: Shape.particle(), position: first };
    if (points.length === 2) return { shape: Shape.segment(first, second) };
    return {
      shape: hullOf(
        Shape,
        points.flatMap(({ x, y, z }) => [x, y, z]),
      ),
    };
  }
}

export class TrimeshShape extends ColliderPart<MeshCollider> {
  setMesh(): void {
    this.rescale();
  }

  protected fit(scale: Vec): Fitted | undefined {
    const { mesh, convex } = this.collider;
    const shape = mesh && shapeOfMesh(mesh, convex);
    return shape ? { shape: stretched(shape, scale) } : undefined;
  }
}

export class TerrainShape extends ColliderPart<TerrainCollider> {
  readonly endless = true;
  private unscaled: Shape | undefined;

  setTerrain(): void {
    this.unscaled = undefined;
    this.rescale();
  }

  protected fit(scale: Vec): Fitted | undefined {
    const { terrain } = this.collider;
    return terrain ? { shape: stretched((this.unscaled ??= shapeOfTerrain(terrain)), scale) } : undefined;
  }
}
