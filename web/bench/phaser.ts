// Phaser with no renderer, on Matter or on Tumble. Matter's joints have no limits, so neither has any here.
import Phaser from "phaser";
import { init, tumblePhysics } from "tumble-physics/phaser";

import { engine, friction, gravity, makeScene, measure, type Result } from "./scene.js";

const pixels = 50;
const { items, links } = makeScene(2);
const inPixels = ([x, y]: readonly number[]): { x: number; y: number } => ({
  x: pixels * (x ?? 0),
  y: -pixels * (y ?? 0),
});

function build(scene: Phaser.Scene): Phaser.GameObjects.Rectangle[] {
  const objects = items.map(({ position, size: [width, height] }) =>
    scene.add.rectangle(inPixels(position).x, inPixels(position).y, pixels * width, pixels * height),
  );
  // The parts of a ragdoll pass through each other.
  const groupOf = (index: number): number => (items[index]?.mass === 2 ? -1 - Math.floor((index - 2003) / 11) : 0);
  if (engine === "tumble") {
    const bodies = items.map(({ kind, mass }, index) => {
      const options = {
        shape: kind,
        collider: { friction, group: groupOf(index) },
        ...(mass ? { mass } : { type: "static" as const }),
      };
      return scene.tumble.add.existing(objects[index] as Phaser.GameObjects.Rectangle, options).tumble;
    });
    for (const { a, b, pivotA, pivotB } of links)
      scene.tumble.world.addJoint({
        a: bodies[a],
        b: bodies[b] as (typeof bodies)[0],
        frameA: { position: inPixels(pivotA) },
        frameB: { position: inPixels(pivotB) },
      });
    return objects;
  }
  const bodies = items.map(({ kind, mass, size: [width] }, index) => {
    const radius = (pixels * width) / 2;
    const shape =
      kind === "ball"
        ? { shape: { type: "circle", radius } }
        : kind === "capsule"
          ? { chamfer: { radius: radius - 0.1 } }
          : {};
    const options = {
      ...shape,
      friction,
      frictionAir: 0,
      isStatic: mass === 0,
      collisionFilter: { group: groupOf(index) },
      ...(mass && { mass }),
    };
    return scene.matter.add.gameObject(objects[index] as Phaser.GameObjects.Rectangle, options)
      .body as MatterJS.BodyType;
  });
  for (const { a, b, pivotA, pivotB } of links)
    scene.matter.add.constraint(bodies[a] as MatterJS.BodyType, bodies[b] as MatterJS.BodyType, 0, 0.9, {
      pointA: inPixels(pivotA),
      pointB: inPixels(pivotB),
    });
  return objects;
}

export default async function race(): Promise<Result> {
  await init();
  // Matter's gravity is in thousands of pixels a second squared.
  const matter = {
    default: "matter",
    matter: { gravity: { x: 0, y: (gravity * pixels) / 1000 }, enableSleeping: true },
  };
  const physics = engine === "tumble" ? tumblePhysics({ gravity: { x: 0, y: gravity * pixels } }) : matter;
  const scene = await new Promise<Phaser.Scene>((resolve) => {
    const create = function (this: Phaser.Scene): void {
      resolve(this);
    };
    new Phaser.Game({ type: Phaser.HEADLESS, banner: false, audio: { noAudio: true }, physics, scene: { create } });
  });
  await new Promise((resolve) => setTimeout(resolve));
  scene.game.loop.stop();
  const moving = build(scene).filter((_, index) => items[index]?.mass);
  let time = performance.now();
  return measure(
    () => scene.game.headlessStep((time += 1000 / 60), 1000 / 60 + 1e-6),
    () => moving.map(({ y }) => -y / pixels),
  );
}
