// Hulls where hosts expect them: of flat meshes, which the engine refuses, and for the mass of a triangle mesh.
import type { Shape } from "tumble-physics/3d";

/** Of x, y and z for each point. Flat points get some thickness. */
export function hullOf(shapes: typeof Shape, points: ArrayLike<number>): Shape {
  try {
    return shapes.convex(points);
  } catch {
    const values = Array.from(points);
    const step = 1e-3 * values.reduce((most, value, at) => Math.max(most, Math.abs(value - (values[at % 3] ?? 0))), 0);
    return shapes.convex(
      [-1, 0, 1, 2].flatMap((axis) => values.map((value, at) => value + (at % 3 === axis ? step : 0))),
    );
  }
}

const solids = new WeakMap<Shape, Shape>();

/** The hull of a triangle mesh, which has no mass of its own. */
export function solidOf(shapes: typeof Shape, mesh: Shape): Shape {
  const solid =
    solids.get(mesh) ??
    hullOf(
      shapes,
      mesh.points().flatMap(({ x, y, z }) => [x, y, z]),
    );
  solids.set(mesh, solid);
  return solid;
}
