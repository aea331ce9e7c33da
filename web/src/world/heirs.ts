// Bodies that the engine makes from others take their `userData`, which only this side knows.
import type { Body, Collider, Piece } from "./collision-calls.js";

type Tagged = Pick<Body | Collider, "_data">;

function inherit(heir: Body, from: Tagged, sources: readonly Tagged[]): void {
  if (!heir.valid) return;
  heir._data ??= from._data;
  heir.colliders().forEach((collider, index) => (collider._data ??= sources[index]?._data));
}

/** @internal */
export function inheritPieces(pieces: Piece[], from: Body): Piece[] {
  for (const { body, sources } of pieces) inherit(body, from, sources);
  return pieces;
}

/** @internal */
export function inheritLoose<T extends { loose: Body[] }>(change: T, terrain: Collider): T {
  for (const body of change.loose) inherit(body, terrain.body, [terrain]);
  return change;
}

/** @internal */
export function tagBodies<T extends { bodies(): Body[] }>(
  made: T,
  options: { userData?: unknown; collider?: { userData?: unknown } },
): T {
  for (const body of made.bodies()) inherit(body, { _data: options.userData }, [{ _data: options.collider?.userData }]);
  return made;
}
