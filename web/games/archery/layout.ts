// Where everything stands on the range, in metres. The archer starts at the origin and faces -Z.
import type { Vec } from "tumble-physics/3d";
import { seeded } from "../common/numbers.js";

export const vec = (x: number, y: number, z: number): Vec => ({ x, y, z });

/** A piece of scenery. The same entry makes its collider and its mesh. Cylinders and cones stand along Y. */
export interface Solid {
  form: "box" | "ball" | "cylinder" | "cone";
  /** Full extents. */
  size: Vec;
  position: Vec;
  /** About X, in radians. */
  tilt?: number;
  color: number;
}

export interface ApplePlan {
  position: Vec;
  /** It rests on what is under it, hangs in a tree, or swings on a rope from a point. */
  hold: "resting" | "hanging" | { ropeFrom: Vec };
}

export const fence = { west: -26, east: 42, north: -96, south: 12 };
export const roadX = 12;
/** The orchard lies north of this. */
export const orchardZ = -60;
export const carStart = vec(6, 0.85, -9);
export const crateSize = 0.9;
export const appleRadius = 0.2;
export const timber = 0x9a6a3c;

export const box = (size: Vec, position: Vec, color: number, tilt = 0): Solid => ({
  form: "box",
  size,
  position,
  color,
  tilt,
});

export function round(
  form: Solid["form"],
  radius: number,
  height: number,
  position: Vec,
  color: number,
  tilt = 0,
): Solid {
  return { form, size: vec(2 * radius, height, 2 * radius), position, color, tilt };
}

export const ball = (radius: number, position: Vec, color: number): Solid =>
  round("ball", radius, 2 * radius, position, color);

export const solids: Solid[] = [];
export const apples: ApplePlan[] = [];
export const crates: Vec[] = [];

function post(x: number, z: number, height: number): void {
  solids.push(round("cylinder", 0.13, height, vec(x, height / 2, z), timber));
  solids.push(box(vec(0.5, 0.08, 0.5), vec(x, height, z), 0xe2bd82));
  apples.push({ position: vec(x, height + 0.04 + appleRadius, z), hold: "resting" });
}

function swing(x: number, z: number, angle: number): void {
  const [height, rope] = [4.6, 2.7];
  for (const side of [-2, 2]) solids.push(box(vec(0.2, height, 0.2), vec(x + side, height / 2, z), timber));
  solids.push(box(vec(4.8, 0.22, 0.26), vec(x, height, z), 0xc4472f));
  const position = vec(x + rope * Math.sin(angle), height - rope * Math.cos(angle), z);
  apples.push({ position, hold: { ropeFrom: vec(x, height, z) } });
}

function butt(x: number, z: number): void {
  for (const side of [-0.6, 0.6]) solids.push(box(vec(0.12, 1.6, 0.12), vec(x + side, 0.8, z - 0.2), timber));
  [0xe6c66e, 0xfffaf0, 0x3d8fd1, 0xe4502f, 0xffd23d].forEach((color, ring) => {
    solids.push(round("cylinder", 1 - 0.2 * ring, 0.2 + 0.03 * ring, vec(x, 1.5, z), color, Math.PI / 2));
  });
}

function pyramid(x: number, z: number, rows: number): void {
  for (let row = 0; row < rows; row++) {
    for (let place = 0; place < rows - row; place++) {
      crates.push(vec(x + (place - (rows - row - 1) / 2) * (crateSize + 0.08), (row + 0.5) * crateSize, z));
    }
  }
}

function tree(x: number, z: number, shade: number): void {
  solids.push(round("cylinder", 0.3, 3, vec(x, 1.5, z), 0x7a5232));
  solids.push(ball(2, vec(x, 4.4, z), shade));
  solids.push(ball(1.4, vec(x - 1.5, 3.8, z + 0.4), 0x62b04a), ball(1.3, vec(x + 1.5, 3.9, z - 0.2), 0x57a844));
}

post(0.6, -6, 1.1);
post(-2.6, -9, 1);
post(2.6, -13, 1.6);
pyramid(-6.5, -13, 3);
apples.push({ position: vec(-6.5, 3 * crateSize + appleRadius, -13), hold: "resting" });
swing(-2.6, -19, 0.5);
swing(4.6, -24, -0.4);
butt(-10.5, -18);
butt(1.2, -32);
butt(-9, -27);

// The road to the orchard has a ramp, and crates to land in.
solids.push(box(vec(4.4, 0.4, 8), vec(roadX, 0.5, -36), 0xd9a35f, 0.18));
solids.push(box(vec(4, 1, 0.5), vec(roadX, 0.5, -39.4), timber), box(vec(4, 0.5, 0.5), vec(roadX, 0.25, -37), timber));
pyramid(roadX, -53, 4);

const random = seeded(5);
for (let index = 0; index < 6; index++) {
  const [x, z] = [roadX + (index % 2 ? 7 : -7) + 3 * random() - 1.5, -68 - 8 * Math.floor(index / 2)];
  tree(x, z, 0x4c9f42);
  apples.push({ position: vec(x + (index % 2 ? -1.4 : 1.5), 2.3, z + 0.5), hold: "hanging" });
}
for (const [x, z] of [
  [-17, -8],
  [-19, -30],
  [-12, -48],
  [-18, -72],
  [24, -12],
  [31, -34],
  [26, -52],
  [-13, 7],
] as const) {
  tree(x, z, 0x6fb23f);
}
