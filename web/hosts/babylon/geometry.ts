// The geometry of each kind of `PhysicsShape`.
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { type PhysicsShapeParameters, PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { type Pose, Shape } from "tumble-physics/3d";
import { add, length, scale, subtract } from "tumble-physics/3d/math";

import { turnBetween, unitY, unturned, zero } from "../common/frames.js";
import { hullOf } from "../common/hulls.js";

export interface Placed extends Pose {
  shape: Shape;
}

/** The box of a ground or a plane has no thickness. */
const sized = (size: number): number => Math.max(Math.abs(size), 1e-5);

/** In the frame of `root`, with its scale. */
function trianglesOf(root: Mesh | undefined, withChildren = false): { points: number[]; corners: number[] } {
  if (!root) throw new TypeError("a hull or a mesh shape needs a mesh");
  const { x, y, z } = (root.computeWorldMatrix(true), root.absoluteScaling);
  const toRoot = Matrix.Invert(root.getWorldMatrix()).multiply(Matrix.Scaling(x, y, z));
  const points: number[] = [];
  const corners: number[] = [];
  const visit = (mesh: AbstractMesh): void => {
    const matrix = mesh === root ? Matrix.Scaling(x, y, z) : mesh.computeWorldMatrix(true).multiply(toRoot);
    // A glTF's root, or a plain TransformNode, has none of its own.
    const own = (mesh as Partial<AbstractMesh>).getVerticesData?.(VertexBuffer.PositionKind);
    const first = points.length / 3;
    for (let at = 0; own && at < own.length; at += 3)
      points.push(...Vector3.TransformCoordinates(Vector3.FromArray(own, at), matrix).asArray());
    const indices = own ? mesh.getIndices() : null;
    if (indices?.length) for (const index of indices) corners.push(first + index);
    else for (let index = first; index < points.length / 3; index++) corners.push(index);
  };
  visit(root);
  // A child with a body of its own moves by itself.
  const isFixed = (node: AbstractMesh | null): boolean =>
    node === root || (!node?.physicsBody && isFixed(node?.parent as AbstractMesh));
  if (withChildren) root.getChildMeshes().filter(isFixed).forEach(visit);
  return { points, corners };
}

function heightfieldOf(options: PhysicsShapeParameters): Placed {
  const { heightFieldData: data, heightFieldSizeX: width, heightFieldSizeZ: depth } = options;
  const { numHeightFieldSamplesX: columns, numHeightFieldSamplesZ: rows } = options;
  if (!data || !width || !depth || !columns || !rows)
    throw new TypeError("a heightfield needs its sizes, its counts of samples and its data");
  // Babylon's rows run from +Z down.
  const heights = Array.from(
    data,
    (_, at) => data[(rows - 1 - Math.floor(at / columns)) * columns + (at % columns)] ?? NaN,
  );
  const shape = Shape.heightfield(heights, { columns, spacing: width / (columns - 1), rowSpacing: depth / (rows - 1) });
  return { shape, position: { x: -width / 2, y: 0, z: -depth / 2 }, rotation: unturned };
}

/** A ground's vertices are its samples, row by row. */
function groundOf(ground: NonNullable<PhysicsShapeParameters["groundMesh"]>): Placed {
  const { points } = trianglesOf(ground);
  const columns = ground.subdivisionsX + 1;
  const [left = 0, , far = 0] = points;
  const [right = 0, , near = 0] = points.slice(-3);
  const placed = heightfieldOf({
    heightFieldData: Float32Array.from(points.filter((_, at) => at % 3 === 1)),
    heightFieldSizeX: right - left,
    heightFieldSizeZ: far - near,
    numHeightFieldSamplesX: columns,
    numHeightFieldSamplesZ: points.length / 3 / columns,
  });
  return { ...placed, position: { x: left, y: 0, z: near } };
}

/** There is none for a container. */
export function geometryOf(type: PhysicsShapeType, options: PhysicsShapeParameters): Placed | undefined {
  const {
    center = zero,
    radius = 1,
    rotation = unturned,
    extents = { x: 1, y: 1, z: 1 },
    pointA = zero,
    pointB = unitY,
  } = options;
  const centred = {
    position: add(center, zero),
    rotation: { x: rotation.x, y: rotation.y, z: rotation.z, w: rotation.w },
  };
  const axis = subtract(pointB, pointA);
  const along = { position: scale(add(pointA, pointB), 0.5), rotation: turnBetween(unitY, axis) };
  const asGiven = { position: zero, rotation: unturned };
  switch (type) {
    case PhysicsShapeType.SPHERE:
      return { shape: Shape.ball(sized(radius)), ...centred };
    case PhysicsShapeType.BOX:
      return { shape: Shape.box({ x: sized(extents.x), y: sized(extents.y), z: sized(extents.z) }), ...centred };
    case PhysicsShapeType.CAPSULE:
      return { shape: Shape.capsule(sized(radius), length(axis)), ...along };
    case PhysicsShapeType.CYLINDER:
      return { shape: Shape.cylinder(sized(radius), sized(length(axis))), ...along };
    case PhysicsShapeType.CONVEX_HULL:
      return { shape: hullOf(Shape, trianglesOf(options.mesh, options.includeChildMeshes).points), ...asGiven };
    case PhysicsShapeType.MESH: {
      const { points, corners } = trianglesOf(options.mesh, options.includeChildMeshes);
      return { shape: Shape.mesh(points, corners), ...asGiven };
    }
    case PhysicsShapeType.HEIGHTFIELD: {
      const ground =
        options.groundMesh ?? (options.heightFieldData ? undefined : (options.mesh as typeof options.groundMesh));
      if (ground && !("subdivisionsX" in ground)) throw new TypeError("a heightfield's mesh must be a GroundMesh");
      return ground ? groundOf(ground) : heightfieldOf(options);
    }
    case PhysicsShapeType.CONTAINER:
      return undefined;
  }
}
