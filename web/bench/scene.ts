// The scene that every host runs: a pile of 2,000 bodies and 50 ragdolls, poured into a pen. Lengths are in metres, with Y up.

export type Triple = [x: number, y: number, z: number];

export interface Item {
  kind: "box" | "ball" | "capsule";
  /** Its full extents. A capsule stands along Y. */
  size: Triple;
  position: Triple;
  /** With 0 it is static. */
  mass: number;
}

/** Its pivots are from the two bodies' origins. A hinge turns about Z. */
export interface Link {
  a: number;
  b: number;
  pivotA: Triple;
  pivotB: Triple;
  /** In radians. Without them it is a free pivot. */
  limits?: [lower: number, upper: number];
}

export const frames = 600;
export const gravity = 10;
export const friction = 0.5;

const items: Item[] = [];
const links: Link[] = [];

function addRagdoll([x, y, z]: Triple): void {
  const add = (kind: Item["kind"], width: number, height: number, right: number, up: number): number =>
    items.push({ kind, size: [width, height, width], position: [x + right, y + up, z], mass: 2 }) - 1;
  const join = (a: number, b: number, right: number, up: number, limits?: Link["limits"]): number => {
    const from = (item: number): Triple =>
      [x + right, y + up, z].map((value, axis) => value - (items[item]?.position[axis] ?? 0)) as Triple;
    links.push({ a, b, pivotA: from(a), pivotB: from(b), ...(limits && { limits }) });
    return b;
  };
  const hips = add("box", 0.34, 0.2, 0, 1.1);
  const chest = join(hips, add("box", 0.34, 0.4, 0, 1.45), 0, 1.22, [-0.5, 0.5]);
  join(chest, add("ball", 0.26, 0.26, 0, 1.82), 0, 1.67, [-0.5, 0.5]);
  for (const side of [-1, 1]) {
    for (const [trunk, right, top, length] of [
      [hips, 0.1 * side, 0.98, 0.48],
      [chest, 0.27 * side, 1.62, 0.36],
    ] as const) {
      const upper = join(trunk, add("capsule", 0.14, length - 0.04, right, top - length / 2), right, top);
      join(upper, add("capsule", 0.14, length - 0.04, right, top - 1.5 * length), right, top - length, [0, 2]);
    }
  }
}

export function makeScene(dimensions: 2 | 3): { items: Item[]; links: Link[] } {
  items.length = links.length = 0;
  const [columns, rows] = dimensions === 2 ? [80, 1] : [16, 16];
  const [half, deep] = [0.35 * columns + 1, dimensions === 2 ? 1 : 0.35 * rows + 1];
  items.push({ kind: "box", size: [2 * half + 4, 2, 2 * deep + 4], position: [0, -1, 0], mass: 0 });
  for (const side of [-1, 1]) {
    items.push({ kind: "box", size: [2, 60, 2 * deep], position: [side * (half + 1), 30, 0], mass: 0 });
    if (dimensions === 3)
      items.push({ kind: "box", size: [2 * half, 60, 2], position: [0, 30, side * (deep + 1)], mass: 0 });
  }
  const wobble = (index: number): number => 0.16 * ((index * 0.618034) % 1) - 0.08;
  let top = 0;
  for (let index = 0; index < 2000; index++) {
    const [column, row, layer] = [
      index % columns,
      Math.floor(index / columns) % rows,
      Math.floor(index / (columns * rows)),
    ];
    const z = dimensions === 2 ? 0 : 0.7 * (row - rows / 2) + wobble(7 * index);
    top = 0.5 + 0.7 * layer;
    const position: Triple = [0.7 * (column - columns / 2) + wobble(index), top, z];
    items.push({ kind: (column + row + layer) % 2 ? "ball" : "box", size: [0.5, 0.5, 0.5], position, mass: 1 });
  }
  for (let index = 0; index < 50; index++)
    addRagdoll(
      dimensions === 2
        ? [1.1 * (index - 25), top + 1, 0]
        : [1.1 * (index % 10) - 5, top + 1, 2 * Math.floor(index / 10) - 4],
    );
  return { items: [...items], links: [...links] };
}

export interface Result {
  /** Of a frame, on average. */
  milliseconds: number;
  /** Of the moving bodies' heights at the end. An engine that loses bodies or lets them sink together shows here. */
  lowest: number;
  mean: number;
}

/** `heights` gives those of the moving bodies. */
export function measure(frame: () => void, heights: () => number[]): Result {
  const start = performance.now();
  for (let count = 0; count < frames; count++) frame();
  const milliseconds = (performance.now() - start) / frames;
  const all = heights();
  return { milliseconds, lowest: Math.min(...all), mean: all.reduce((sum, height) => sum + height) / all.length };
}

/** The page's `?engine=`. */
export const engine = new URLSearchParams(location.search).get("engine") ?? "tumble";
