// Small sums that all the games use.

export const fullTurn = 2 * Math.PI;

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** The part of its way that an easing value goes in a frame, the same at any frame rate. */
export const easing = (rate: number, seconds: number): number => 1 - Math.exp(-rate * seconds);

/** Random numbers from 0 up to 1 that are the same at each visit. */
export function seeded(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** The item at an index that must exist. */
export function at<T>(items: readonly T[], index: number): T {
  const item = items[index];
  if (item === undefined) throw new RangeError(`there is no item ${index} among ${items.length}`);
  return item;
}
