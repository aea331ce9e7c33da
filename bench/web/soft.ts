// The scenes of bench/soft/scenes.hpp in Node, beside Rapier. Nothing sleeps, and nothing collides with itself.
import rapier from "@dimforge/rapier3d-simd-compat";

import type * as Tumble from "../../web/dist/3d/index.js";
import type * as Soft from "../../web/dist/3d/soft.js";

const entry = (name: string): Promise<unknown> =>
  import(new URL(`../../../web/dist/3d/${name}.js`, import.meta.url).href);
const [tumble, soft] = [(await entry("index")) as typeof Tumble, (await entry("soft")) as typeof Soft];
await Promise.all([tumble.init(), rapier.init()]);

type Vec = Tumble.Vec;
const [friction, damping, thickness, cubeSide] = [0.5, 0.5, 0.01, 5];
const range = (count: number): number[] => [...Array(count).keys()];

/** A square grid, pinned by its first row: to the last wearer, or else to the world. */
interface Sheet {
  side: number;
  vertices: Vec[];
  triangles: number[];
}

interface Engine {
  addTerrain(height: (column: number, row: number) => number, columns: number): void;
  /** Gives what moves it in the next step. */
  addWearer(position: Vec): (velocity: Vec, spin: number) => void;
  addCloth(sheet: Sheet): void;
  addCube(center: Vec): void;
  step(): void;
  /** The coordinates of each soft body, in the order of its grid. */
  points(): ArrayLike<number>[];
  free(): void;
}

function ours(): Engine {
  const world = new tumble.World({ sleep: false });
  let wearer: Tumble.Body | undefined;
  const add = (options: Soft.SoftBodyOptions): void => {
    soft.addSoftBody(world, {
      ...options,
      friction,
      damping,
      material: { ...options.material, selfCollision: false },
    });
  };
  return {
    addTerrain(height, columns) {
      const heights = range(columns ** 2).map((at) => height(at % columns, Math.floor(at / columns)));
      world.addBody({ type: "static" }).addCollider(tumble.Shape.heightfield(heights, { columns }), {
        friction,
      });
    },
    addWearer(position) {
      const body = (wearer = world.addBody({ type: "kinematic", position }));
      body.addCollider(tumble.Shape.capsule(0.25, 1.2), { friction });
      return (velocity, spin) =>
        Object.assign(body, {
          velocity,
          angularVelocity: { x: 0, y: spin, z: 0 },
        });
    },
    addCloth({ side, vertices, triangles }) {
      const pins = range(side).map((point) => ({
        point,
        body: wearer ?? null,
        collide: true,
      }));
      add({ type: "cloth", vertices, triangles, thickness, pins });
    },
    addCube(position) {
      const shape = tumble.Shape.box({ x: 1, y: 1, z: 1 });
      add({
        position,
        shape,
        spacing: 1 / (cubeSide - 1),
        material: { youngModulus: 1e4 },
      });
    },
    step: () => world.step(),
    points: () => soft.softBodies(world).map((body) => body.points().flatMap(({ x, y, z }) => [x, y, z])),
    free: () => world.dispose(),
  };
}

/** With a factor above 1 it has so many times its substeps, and edges that are as much stiffer. */
function theirs(factor: number): Engine {
  const { ColliderDesc, RigidBodyDesc, SoftBodyDesc } = rapier;
  const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
  const bodies: rapier.SoftBody[] = [];
  let wearer: rapier.RigidBody | undefined;
  const add = (desc: rapier.SoftBodyDesc): rapier.SoftBody => {
    const { naturalFrequency, dampingRatio } = new rapier.SoftBodyMaterial().edgeSoftness;
    if (factor > 1) desc.setSoftness(naturalFrequency * factor ** 2, dampingRatio);
    desc.setLinearDamping(damping).setCanSleep(false);
    const body = world.createSoftBody(desc.setAdditionalSolverIterations(world.numSolverIterations * (factor - 1)));
    bodies.push(body);
    return body;
  };
  return {
    addTerrain(height, columns) {
      const heights = new Float32Array(columns ** 2).map((_, at) => height(Math.floor(at / columns), at % columns));
      const size = columns - 1;
      const ground = ColliderDesc.heightfield(size, size, heights, {
        x: size,
        y: 1,
        z: size,
      });
      world.createCollider(ground.setTranslation(size / 2, 0, size / 2).setFriction(friction));
    },
    addWearer({ x, y, z }) {
      const body = (wearer = world.createRigidBody(RigidBodyDesc.kinematicVelocityBased().setTranslation(x, y, z)));
      world.createCollider(ColliderDesc.capsule(0.6, 0.25).setFriction(friction), body);
      return (velocity, spin) => {
        body.setLinvel(velocity, true);
        body.setAngvel({ x: 0, y: spin, z: 0 }, true);
      };
    },
    addCloth({ side, vertices, triangles }) {
      const inRow = (at: number): boolean => (at + 1) % side > 0;
      const edges = range(side ** 2).flatMap((at) => [
        ...(inRow(at) ? [at, at + 1] : []),
        ...(at + side < side ** 2 ? [at, at + side, ...(inRow(at) ? [at + 1, at + side] : [])] : []),
      ]);
      const desc = new SoftBodyDesc(vertices.flatMap(({ x, y, z }) => [x, y, z])).setEdges(edges).setSurface(triangles);
      const cloth = add(desc.setParticleRadius(thickness / 2).setPinnedParticles(wearer ? [] : range(side)));
      if (wearer) for (const point of range(side)) cloth.attachParticle(point, wearer);
    },
    addCube: (center) => add(SoftBodyDesc.cuboid(center, { x: 0.5, y: 0.5, z: 0.5 }, cubeSide, cubeSide, cubeSide)),
    step: () => world.step(),
    points: () => bodies.map((body) => body.particlePositions()),
    free: () => world.free(),
  };
}

function sheetOf(side: number, place: (u: number, v: number) => Vec): Sheet {
  const corners = range(side * (side - 1)).filter((at) => (at + 1) % side > 0);
  return {
    side,
    vertices: range(side ** 2).map((at) => place((at % side) / (side - 1), Math.floor(at / side) / (side - 1))),
    triangles: corners.flatMap((at) => [at, at + side, at + 1, at + 1, at + side, at + side + 1]),
  };
}

interface Scene {
  side: number;
  solid?: boolean;
  move?: (time: number) => void;
}

const scenes: Readonly<Record<string, (engine: Engine) => Scene>> = {
  cloth(engine) {
    const width = 0.03 * 127;
    engine.addCloth(
      sheetOf(128, (u, v) => ({
        x: (u - 0.5) * width,
        y: 0.32 * width,
        z: (v - 0.5) * width,
      })),
    );
    return { side: 128 };
  },
  capes(engine) {
    const movers = range(100).map((index) => {
      const [x, z] = [12 * (index % 10), 12 * Math.floor(index / 10)];
      const mover = engine.addWearer({ x, y: 0, z });
      engine.addCloth(
        sheetOf(16, (u, v) => {
          const [angle, radius] = [2 * (u - 0.5), 0.28 + 0.2 * v];
          return {
            x: x + radius * Math.sin(angle),
            y: 0.55 - 1.1 * v,
            z: z - radius * Math.cos(angle),
          };
        }),
      );
      return mover;
    });
    const move = (time: number): void => {
      for (const [index, mover] of movers.entries()) {
        const [spin, speed] = [1.5 + 0.01 * index, 2 - 2 * Math.cos(2 * time)];
        const [x, y, z] = [Math.sin(spin * time), 0.1 * Math.sin(12 * time), Math.cos(spin * time)];
        mover({ x: x * speed, y: y * speed, z: z * speed }, spin);
      }
    };
    return { side: 16, move };
  },
  cubes(engine) {
    engine.addTerrain((column, row) => 0.4 * Math.sin(column / 2.3) * Math.cos(row / 2.9), 64);
    for (const index of range(200))
      engine.addCube({
        x: 4 + 3.7 * (index % 15),
        y: 1.5,
        z: 4 + 3.7 * Math.floor(index / 15),
      });
    return { side: cubeSide, solid: true };
  },
};

function lineLengths(engine: Engine, side: number): number[] {
  const lengths: number[] = [];
  for (const points of engine.points()) {
    const gap = (from: number, to: number, axis: number): number =>
      (points[3 * to + axis] ?? 0) - (points[3 * from + axis] ?? 0);
    for (let stride = 1; stride < points.length / 3; stride *= side) {
      for (let first = 0; first < points.length / 3; first++) {
        if (Math.floor(first / stride) % side > 0) continue;
        let sum = 0;
        for (let at = first; at < first + (side - 1) * stride; at += stride)
          sum += Math.hypot(gap(at, at + stride, 0), gap(at, at + stride, 1), gap(at, at + stride, 2));
        lengths.push(sum);
      }
    }
  }
  return lengths;
}

interface Outcome {
  milliseconds: number;
  stretch: number;
}

function run(title: string, engine: Engine, add: (engine: Engine) => Scene): Outcome {
  const steps = 180;
  const { side, solid, move } = add(engine);
  const rest = lineLengths(engine, side);
  let [milliseconds, stretch] = [0, 0];
  for (let step = 1; step <= steps; step++) {
    move?.(step / 60);
    const start = performance.now();
    engine.step();
    milliseconds += (performance.now() - start) / steps;
    if (step % (solid ? steps : 6) > 0) continue;
    for (const [line, length] of lineLengths(engine, side).entries()) {
      const strain = length / (rest[line] ?? 0) - 1;
      stretch = Math.max(stretch, solid ? Math.abs(strain) : strain);
    }
  }
  engine.free();
  console.log(`  ${title.padEnd(26)}${milliseconds.toFixed(2).padStart(9)} ms, stretch ${(100 * stretch).toFixed(2)}%`);
  return { milliseconds, stretch };
}

for (const [name, add] of Object.entries(scenes)) {
  if (process.argv.length > 2 && !process.argv.includes(name)) continue;
  console.log(name);
  const own = run("tumble", ours(), add);
  let peer = run("rapier at its defaults", theirs(1), add);
  // It is given up once it is 20 times as slow.
  const lags = (): boolean => peer.stretch > Math.max(own.stretch, 0.02) && peer.milliseconds < 20 * own.milliseconds;
  for (let factor = 2; lags(); factor *= 2) peer = run(`rapier, ${factor} times the substeps`, theirs(factor), add);
  console.log(`  ${(peer.milliseconds / own.milliseconds).toFixed(2)} times as fast`);
}
