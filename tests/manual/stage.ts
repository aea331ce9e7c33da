// The game that the manual's TypeScript snippets take for granted. Each snippet gets a new one. stage.hpp is its twin.
import { type Body, type BodyOptions, init, Shape, type Vec, World } from "tumble-physics/2d";

export function check(holds: unknown, claim: string): void {
  if (!holds) throw new Error(`FAILED: ${claim}`);
}

export async function play(place: string, snippet: () => Promise<unknown>): Promise<void> {
  console.log(place);
  try {
    await snippet();
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
}

/** It serves both dimensions, since this file is compiled for each. */
function flat(x: number, y: number): Vec {
  const vector = { x, y, z: 0 };
  return vector;
}

export async function stage() {
  await init();
  const world = new World();
  const put = (options: BodyOptions, shape = Shape.ball(0.5)): Body => world.addBody(options).addCollider(shape).body;
  let shown = 0;
  const show: (...things: unknown[]) => void = () => ++shown;
  // run_typescript.py reads these names, one on each line.
  return {
    world,
    put,
    level: put({ type: "static" }, Shape.plane()),
    player: put({ position: flat(-3, 0.5) }),
    enemy: put({ position: flat(8, 0.5) }),
    body: put({ position: flat(0, 8) }),
    eye: flat(-2, 0.5),
    ahead: flat(1, 0),
    frameSeconds: 1 / 50,
    shown: () => shown,
    draw: show,
    playSound: show,
    after: (seconds: number, claim: () => boolean) => {
      for (let step = 0; step < seconds * 60; ++step) world.step();
      return claim();
    },
  };
}
