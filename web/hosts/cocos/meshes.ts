// Shapes from mesh and terrain assets.
import { gfx, type Mesh, type TerrainCollider } from "cc";
import { Shape } from "tumble-physics/3d/inline";

import { unsupported } from "../common/errors.js";
import { hullOf } from "../common/hulls.js";

/** By the asset's data, which a mesh that is reset replaces. */
const kept = { hull: new WeakMap<object, Shape>(), mesh: new WeakMap<object, Shape>() };

function trianglesOf(indices: number[], mode: gfx.PrimitiveMode): number[] {
  if (mode === gfx.PrimitiveMode.TRIANGLE_LIST) return indices;
  const fan = mode === gfx.PrimitiveMode.TRIANGLE_FAN;
  if (!fan && mode !== gfx.PrimitiveMode.TRIANGLE_STRIP) unsupported("a MeshCollider of points or lines");
  return indices.slice(2).flatMap((last, at) => [indices[fan ? 0 : at] ?? 0, indices[at + 1] ?? 0, last]);
}

/** There is none for a mesh without primitives, as one is until it has been loaded. */
export function shapeOfMesh(mesh: Mesh, convex: boolean): Shape | undefined {
  const shapes = convex ? kept.hull : kept.mesh;
  const known = shapes.get(mesh.struct);
  if (known || mesh.struct.primitives.length === 0) return known;
  const points: number[] = [];
  const corners: number[] = [];
  mesh.struct.primitives.forEach(({ primitiveMode }, primitive) => {
    const positions = mesh.readAttribute(primitive, gfx.AttributeName.ATTR_POSITION);
    if (!positions) unsupported(`a MeshCollider of "${mesh.name}"`, "its data was released, so allow access to it");
    const first = points.length / 3;
    for (const value of positions) points.push(value);
    if (convex) return;
    const indices = mesh.readIndices(primitive) ?? Array.from({ length: positions.length / 3 }, (_, index) => index);
    for (const index of trianglesOf([...indices], primitiveMode)) corners.push(first + index);
  });
  const shape = convex ? hullOf(Shape, points) : Shape.mesh(points, corners);
  shapes.set(mesh.struct, shape);
  return shape;
}

export function shapeOfTerrain(terrain: NonNullable<TerrainCollider["terrain"]>): Shape {
  const columns = terrain.getVertexCountI();
  const heights = Array.from({ length: columns * terrain.getVertexCountJ() }, (_, at) =>
    terrain.getHeight(at % columns, Math.floor(at / columns)),
  );
  return Shape.heightfield(heights, { columns, spacing: terrain.tileSize });
}
