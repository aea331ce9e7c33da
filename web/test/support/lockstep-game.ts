// bindings/tests/lockstep/game.cpp in TypeScript, for 3D. Its test makes the same for 2D.
import { readFileSync, writeFileSync } from "node:fs";

import { fromBytes, init, rotationBetween, Shape, toBytes, World } from "tumble-physics/3d/all";

const [source = "", target = "", last = ""] = process.argv.slice(3);
const xyz = (x: number, y: number, z: number) => ({ x, y, z });

function build(world: World): void {
  world.addBody({ type: "static" }).addCollider(Shape.plane());
  const shapes = [Shape.box(xyz(1, 0.5, 0.75)), Shape.ball(0.5), Shape.capsule(0.25, 0.5)];
  for (let i = 0; i < 30; i++) {
    const position = xyz((i % 5) * 1.125 - 2, 1 + i * 0.375, (i % 4) * 0.125);
    const body = world.addBody({ position, rotation: rotationBetween(xyz(1, 0, 0), xyz(8, i, 1)) });
    body.addCollider(shapes[i % 3] ?? Shape.plane(), { restitution: 0.25, events: true });
    if (i === 0) world.addJoint({ b: body, motor: { speed: 2, maxForce: 50 } });
  }
  world.addCharacter({ position: xyz(-5, 1, 0) });
}

function playStep(world: World): void {
  const step = world.stepCount;
  const hit = world.castRay({ origin: xyz((step % 8) - 4, 20, 0), direction: xyz(0, -1, 0) });
  if (hit?.body.type === "dynamic") hit.body.applyImpulse(xyz(0.25, 0.5, 0), hit.point);
  for (const hero of world.characters()) hero.wantedVelocity = xyz(step % 120 < 80 ? 3 : -3, 0, 0);
  world.step();
  for (const { phase, bodyB, normal } of world.events().contacts) {
    if (phase === "begin" && bodyB.type === "dynamic") bodyB.applyImpulse(normal);
  }
}

await init();
const world = new World();
if (source === "-") build(world);
else world.restore(fromBytes(readFileSync(source)));
while (world.stepCount < Number(last)) playStep(world);
writeFileSync(target, toBytes(world.snapshot()));
console.log(String(world.hash()));
