// Both dimensions behind the types of 3D. The 2D engine passes over a vector's third coordinate.
import * as d2 from "tumble-physics/2d";
import * as d3 from "tumble-physics/3d";
import { onTestFinished } from "vitest";

await Promise.all([d2.init(), d3.init()]);

export type Engine = typeof d3;

export const engines = [
  ["2d", d2 as unknown as Engine],
  ["3d", d3],
] as const;

export const isDeep = (engine: { dimensions: number }): boolean => engine.dimensions === 3;

export const v = (x = 0, y = 0, z = 0): d3.Vec => ({ x, y, z });

/** An extra entry of a dimension, loaded on demand. */
export async function load<Entry>(engine: Engine, entry: string): Promise<Entry> {
  const module = (await import(`tumble-physics/${engine.dimensions}d/${entry}`)) as Entry;
  await engine.init();
  return module;
}

/** A world with a gravity of 10 and a floor, which lasts until the end of the test. */
export function floored(engine: Engine, options?: d3.WorldOptions): { world: d3.World; floor: d3.Body } {
  const world = new engine.World({ gravity: v(0, -10), ...options });
  onTestFinished(() => world.dispose());
  const floor = world.addBody({ type: "static", name: "floor" });
  floor.addCollider(engine.Shape.plane());
  return { world, floor };
}

/** Of radius 0.5. */
export function addBall(engine: Engine, world: d3.BasicWorld, position: d3.Vec, options?: d3.BodyOptions): d3.Body {
  const body = world.addBody({ position, ...options });
  body.addCollider(engine.Shape.ball(0.5));
  return body;
}

export function run(world: d3.World, steps: number): void {
  for (let step = 0; step < steps; step++) world.step();
}

/** Lets the garbage collector run, and then its finalizers. */
export async function collectGarbage(): Promise<void> {
  for (let round = 0; round < 3; round++) {
    await new Promise((resolve) => setTimeout(resolve));
    gc?.();
  }
}
