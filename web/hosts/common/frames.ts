// The frames of joints and shapes in space, from the axes that hosts give.
import type { Rotation, Vec } from "tumble-physics/3d";
import { cross, dot, length, normalized, scale, subtract } from "tumble-physics/3d/math";

export const zero: Readonly<Vec> = { x: 0, y: 0, z: 0 };
export const unitX: Readonly<Vec> = { x: 1, y: 0, z: 0 };
export const unitY: Readonly<Vec> = { x: 0, y: 1, z: 0 };
export const unitZ: Readonly<Vec> = { x: 0, y: 0, z: 1 };
export const unturned: Readonly<Rotation> = { x: 0, y: 0, z: 0, w: 1 };

/** Axis by axis. */
export const times = (a: Vec, b: Vec): Vec => ({ x: a.x * b.x, y: a.y * b.y, z: a.z * b.z });

function unit({ x, y, z, w }: Rotation): Rotation {
  const size = Math.hypot(x, y, z, w);
  return { x: x / size, y: y / size, z: z / size, w: w / size };
}

/** The shortest turn that takes the unit vector `from` along `to`. With no `to` it is none. */
export function turnBetween(from: Vec, to: Vec): Rotation {
  const along = normalized(to);
  const w = 1 + dot(from, along);
  if (w > 1e-9) return unit({ ...cross(from, along), w });
  return unit({ ...cross(from, Math.abs(from.y) < 0.9 ? unitY : unitX), w: 0 });
}

/** The rotation whose X is along `axis`, and whose Y is as near to `second` as it can be. */
export function frameOf(axis: Vec, second: Vec = zero): Rotation {
  const x = length(axis) > 0 ? normalized(axis) : unitX;
  const across = subtract(second, scale(x, dot(second, x)));
  if (length(across) <= 1e-6 * length(second)) return turnBetween(unitX, x);
  const y = normalized(across);
  const z = cross(x, y);
  // Each of these is the quaternion times one of its parts, and the longest is the most exact.
  const [yz, zx, xy] = [y.z - z.y, z.x - x.z, x.y - y.x];
  if (x.x + y.y + z.z > 0) return unit({ x: yz, y: zx, z: xy, w: 1 + x.x + y.y + z.z });
  if (x.x >= y.y && x.x >= z.z) return unit({ x: 1 + x.x - y.y - z.z, y: x.y + y.x, z: x.z + z.x, w: yz });
  if (y.y >= z.z) return unit({ x: x.y + y.x, y: 1 - x.x + y.y - z.z, z: y.z + z.y, w: zx });
  return unit({ x: x.z + z.x, y: y.z + z.y, z: 1 - x.x - y.y + z.z, w: xy });
}
