// How many particles of the dam break in bench/liquid fit in a frame of 60 Hz, in Node.
import type * as Tumble from "../../web/dist/3d/index.js";
import type * as Liquids from "../../web/dist/3d/liquid.js";

const [spacing, steps] = [0.05, 300];

for (const dimensions of [2, 3]) {
  const entry = (name: string): Promise<unknown> =>
    import(new URL(`../../../web/dist/${dimensions}d/${name}.js`, import.meta.url).href);
  const [tumble, liquid] = [(await entry("index")) as typeof Tumble, (await entry("liquid")) as typeof Liquids];
  await tumble.init();
  const vec = (x: number, y: number, z: number): Tumble.Vec => (dimensions > 2 ? { x, y, z } : { x, y }) as Tumble.Vec;

  let count = 8000;
  for (let round = 0; round < 3; round++) {
    const side = Math.round((count / 2) ** (1 / dimensions)) * spacing;
    const world = new tumble.World({ sleep: false });
    world
      .addBody({ type: "static", position: vec(2.5 * side, 1.5 * side, side / 2) })
      .addCollider(tumble.Shape.hollowBox(vec(5 * side, 3 * side, side)));
    const fill = [{ shape: tumble.Shape.box(vec(2 * side, side, side)), position: vec(side, side / 2, side / 2) }];
    const { particleCount } = liquid.addLiquid(world, { spacing, fill });
    const start = performance.now();
    for (let step = 0; step < steps; step++) world.step();
    const milliseconds = (performance.now() - start) / steps;
    world.dispose();
    console.log(`${dimensions}D: ${particleCount} particles, ${milliseconds.toFixed(1)} ms`);
    count = particleCount * (1000 / 60 / milliseconds) ** 0.85;
  }
}
