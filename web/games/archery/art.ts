// The models of the range. Each is a list of coloured solids, merged into one mesh.
import * as three from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { at, fullTurn, seeded } from "../common/numbers.js";
import { wheelRadius } from "./car.js";
import { appleRadius, ball, box, crateSize, fence, roadX, round, type Solid, solids, timber, vec } from "./layout.js";

const paint = new three.MeshLambertMaterial({ vertexColors: true, flatShading: true });
const quarter = Math.PI / 2;

const unitForms: Record<Solid["form"], three.BufferGeometry> = {
  box: new three.BoxGeometry().toNonIndexed(),
  ball: new three.IcosahedronGeometry(0.5, 1),
  cylinder: new three.CylinderGeometry(0.5, 0.5, 1, 16).toNonIndexed(),
  cone: new three.ConeGeometry(0.5, 1, 6).toNonIndexed(),
};

function model(parts: readonly Solid[], shadows = true): three.Mesh {
  const geometries = parts.map(({ form, size, position, tilt = 0, color }) => {
    const geometry = new three.BufferGeometry().copy(unitForms[form]).scale(size.x, size.y, size.z).rotateX(tilt);
    const rgb = new three.Color(color).toArray();
    const colors = new Float32Array(geometry.getAttribute("position").count * 3);
    for (let index = 0; index < colors.length; index += 3) colors.set(rgb, index);
    geometry.setAttribute("color", new three.BufferAttribute(colors, 3));
    return geometry.translate(position.x, position.y, position.z);
  });
  const mesh = new three.Mesh(mergeGeometries(geometries), paint);
  mesh.castShadow = mesh.receiveShadow = shadows;
  return mesh;
}

const mirrored = (make: (side: number) => Solid[]): Solid[] => [-1, 1].flatMap(make);

export const apple = model([
  ...mirrored((side) => [ball(appleRadius * 0.95, vec(side * 0.025, 0, 0), 0xee2f27)]),
  box(vec(0.025, 0.12, 0.025), vec(0, appleRadius, 0), 0x5d3a1a),
  { form: "ball", size: vec(0.16, 0.06, 0.08), position: vec(0.08, appleRadius + 0.03, 0), color: 0x6bcb45 },
]);

/** Floats over an apple that is still to be shot, with its tip at the origin. */
export const marker = new three.Mesh(
  new three.ConeGeometry(0.5, 0.9, 4).rotateX(Math.PI).translate(0, 0.45, 0),
  new three.MeshBasicMaterial({ color: 0xffd23d, fog: false, depthTest: false, transparent: true }),
);

const edge = crateSize / 2 - 0.05;
export const crate = model([
  box(vec(crateSize - 0.06, crateSize - 0.06, crateSize - 0.06), vec(0, 0, 0), 0xdcab66),
  ...mirrored((a) =>
    mirrored((b) => [
      box(vec(crateSize, 0.1, 0.1), vec(0, a * edge, b * edge), timber),
      box(vec(0.1, crateSize, 0.1), vec(a * edge, 0, b * edge), timber),
      box(vec(0.1, 0.1, crateSize), vec(a * edge, b * edge, 0), timber),
    ]),
  ),
]);

/** It points along -Z, with its tip at the origin. */
export const arrow = model([
  round("cone", 0.02, 0.08, vec(0, 0, 0.04), 0x8d96a5, -quarter),
  round("cylinder", 0.008, 0.8, vec(0, 0, 0.46), 0xf0d7a4, quarter),
  box(vec(0.06, 0.003, 0.12), vec(0, 0, 0.78), 0xe4502f),
  box(vec(0.003, 0.06, 0.12), vec(0, 0, 0.78), 0xfffaf0),
]);

/** From the origin to 1 along +Z, to be stretched between two points. */
export const cord = model([box(vec(1, 1, 1), vec(0, 0, 0.5), 0xf6ecd4)], false);

/** Where the string is tied on the upper limb. */
export const bowTip = vec(0, 0.56, 0.2);

/** It shoots along -Z, with its grip at the origin. */
export const bow = model(
  [
    round("cylinder", 0.023, 0.13, vec(0, -0.04, 0), 0x53301a),
    ...Array.from({ length: 17 }, (_, index) => {
      const along = index / 8 - 1;
      const position = vec(0, along * bowTip.y, along * along * bowTip.z);
      const tilt = Math.atan2(2 * along * bowTip.z, bowTip.y);
      return round("cylinder", 0.018 - 0.009 * Math.abs(along), 0.09, position, 0xb9743a, tilt);
    }),
  ],
  false,
);

const [bodywork, trim, glass] = [0x2f9fd0, 0xfffaf0, 0x27445c];
export const pickup = model([
  box(vec(1.8, 0.56, 3.7), vec(0, 0, 0), bodywork),
  box(vec(1.82, 0.08, 3.72), vec(0, 0.1, 0), trim),
  box(vec(1.5, 0.62, 1.3), vec(0, 0.6, 0.1), glass),
  box(vec(1.66, 0.1, 1.5), vec(0, 0.95, 0.1), trim),
  box(vec(1.6, 0.04, 1.2), vec(0, 0.28, -1.2), timber),
  box(vec(1.8, 0.22, 0.1), vec(0, 0.38, -1.8), bodywork),
  box(vec(0.8, 0.22, 0.06), vec(0, -0.04, 1.86), glass),
  ...mirrored((side) => [
    box(vec(1.9, 0.16, 0.2), vec(0, -0.24, side * 1.86), 0xc5ccd6),
    box(vec(0.1, 0.22, 1.25), vec(side * 0.85, 0.38, -1.15), bodywork),
    round("cylinder", 0.14, 0.08, vec(side * 0.64, 0.04, 1.86), 0xffe98a, quarter),
    box(vec(0.28, 0.14, 0.06), vec(side * 0.68, -0.02, -1.86), 0xe4302f),
    ...mirrored((end) => [box(vec(0.12, 0.66, 0.12), vec(side * 0.73, 0.6, 0.1 + end * 0.62), bodywork)]),
  ]),
]);

/** Its axle lies along X. */
export const wheel = model([
  round("cylinder", wheelRadius, 0.32, vec(0, 0, 0), 0x30323a),
  round("cylinder", wheelRadius * 0.55, 0.34, vec(0, 0, 0), trim),
  box(vec(0.4, 0.36, 0.07), vec(0, 0, 0), 0x8d96a5),
]);
wheel.geometry.rotateZ(quarter);

function fenceParts(): Solid[] {
  const { west, east, north, south } = fence;
  const parts: Solid[] = [];
  const stake = (x: number, z: number): Solid => box(vec(0.16, 1.3, 0.16), vec(x, 0.65, z), trim);
  for (let x = west; x <= east; x += 4) parts.push(stake(x, north), stake(x, south));
  for (let z = north; z <= south; z += 4) parts.push(stake(west, z), stake(east, z));
  for (const y of [0.5, 1]) {
    for (const z of [north, south]) parts.push(box(vec(east - west, 0.12, 0.06), vec((west + east) / 2, y, z), trim));
    for (const x of [west, east]) parts.push(box(vec(0.06, 0.12, south - north), vec(x, y, (north + south) / 2), trim));
  }
  return parts;
}

/** The ground with its road and flowers. Nothing of it has a collider of its own. */
function groundParts(): Solid[] {
  const random = seeded(3);
  const parts = [box(vec(900, 1, 900), vec(0, -0.53, 0), 0x7fbf52)];
  for (let z = fence.north + 2; z < fence.south; z += 8) {
    parts.push(box(vec(fence.east - fence.west, 0.001, 4), vec((fence.west + fence.east) / 2, -0.01, z), 0x89c85a));
  }
  parts.push(
    box(vec(5, 0.001, 98), vec(roadX, 0.01, -41), 0xdcc08a),
    round("cylinder", 2.4, 0.02, vec(0, 0, -1), 0xdcc08a),
  );
  for (let tuft = 0; tuft < 420; tuft++) {
    const x = fence.west + random() * (fence.east - fence.west);
    const z = fence.south - random() ** 1.5 * (fence.south - fence.north);
    if (Math.abs(x - roadX) < 3 || Math.hypot(x, z + 1) < 3) continue;
    parts.push(round("cone", 0.06, 0.26, vec(x, 0.12, z), 0x5da840));
    parts.push(round("cone", 0.05, 0.18, vec(x + 0.09, 0.08, z), 0x6cb748));
    const petal = at([0xffffff, 0xffd23d, 0xff8fb1], tuft % 3);
    if (tuft % 2) parts.push(round("cone", 0.08, 0.08, vec(x, 0.26, z), petal, Math.PI));
  }
  return parts;
}

/** Scatters things of random sizes in a ring about the middle of the range. */
function ring(count: number, radius: number, make: (x: number, z: number, size: number) => Solid[]): Solid[] {
  const random = seeded(radius);
  return Array.from({ length: count }, (_, index) => {
    const [angle, reach] = [((index + random()) / count) * fullTurn, radius * (1 + 0.25 * random())];
    return make(8 + reach * Math.sin(angle), -42 + reach * Math.cos(angle), 0.7 + 0.6 * random());
  }).flat();
}

/** All that never moves. */
export function makeScenery(): three.Object3D[] {
  const ground = model(groundParts());
  ground.castShadow = false;

  const woods = ring(90, 70, (x, z, size) => [
    round("cone", 3 * size, 7 * size, vec(x, 3.5 * size, z), 0x3d8a55),
    round("cone", 2.2 * size, 6 * size, vec(x, 6.5 * size, z), 0x4a9a5c),
  ]);
  const hills = ring(16, 160, (x, z, size) => [round("ball", 55 * size, 46 * size, vec(x, 0, z), 0x74b565)]);
  const peaks = ring(14, 250, (x, z, size) => [round("cone", 70 * size, 64 * size, vec(x, 30 * size, z), 0x7f9bb8)]);
  const puffs = ring(14, 170, (x, z, size) =>
    [-13, 0, 13].map((along) => round("ball", along ? 10 : 14, along ? 7 : 12, vec(x + along, 100 * size - 20, z), 0)),
  );
  const clouds = model(puffs, false);
  clouds.material = new three.MeshBasicMaterial({ fog: false });
  return [model([...solids, ...fenceParts()]), ground, model([...woods, ...hills, ...peaks], false), clouds];
}
