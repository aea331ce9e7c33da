/* global world, Shape, onFrame, say */
const rows = 10;

const level = world.addBody({ type: "static" });
level.addCollider(Shape.plane());

const box = Shape.box({ x: 0.7, y: 0.7 });
for (let row = 0; row < rows; row++) {
  for (let place = 0; place < rows - row; place++) {
    const x = -1.5 + (place + row / 2) * 0.75;
    const y = (row + 0.5) * 0.7;
    world.addBody({ position: { x, y } }).addCollider(box);
  }
}

const ball = world.addBody({ position: { x: -5, y: 6 } });
ball.addCollider(Shape.ball(0.7), { density: 5, restitution: 0.5 });

onFrame(() => say(`Awake: ${world.stats().awakeBodies}`));
