/* global world, Shape, say */
world.addBody({ type: "static" }).addCollider(Shape.plane());

const box = Shape.box({ x: 0.8, y: 0.8 });
for (let index = 0; index < 24; index++) {
  const x = 1 + (index % 3) * 0.85;
  const y = 0.4 + Math.floor(index / 3) * 0.8;
  world.addBody({ position: { x, y } }).addCollider(box);
}
const ball = world.addBody({
  position: { x: -7, y: 3 },
  velocity: { x: 9, y: 4 },
});
ball.addCollider(Shape.ball(0.6), { density: 4 });

const start = world.snapshot();
let firstHash;
say("The first run");

world.on("afterStep", () => {
  if (world.stepCount < 180) return;
  // The hash covers the whole state of the world.
  const hash = world.hash();
  if (firstHash === undefined) say("Rolled back");
  else if (hash === firstHash) say("That run ended as the first did");
  else say("That run ended differently");
  firstHash ??= hash;
  world.restore(start);
});
