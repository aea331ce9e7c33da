// Hosts give each collider its own rules for combining, and Tumble has them in materials.
import type { BasicWorld, Combine } from "tumble-physics/3d";

const known = new WeakMap<BasicWorld, Set<string>>();

/** The name of a material that has these rules. */
export function materialWith(world: BasicWorld, frictionCombine: Combine, restitutionCombine: Combine): string {
  const name = `${frictionCombine}/${restitutionCombine}`;
  const names = known.get(world) ?? new Set();
  if (!names.has(name)) world.setMaterial({ name, frictionCombine, restitutionCombine });
  known.set(world, names.add(name));
  return name;
}
