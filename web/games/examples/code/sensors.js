/* global world, Shape, say */
const level = world.addBody({ type: "static" });
const floor = level.addCollider(Shape.plane());
for (let peg = 0; peg < 27; peg++) {
  const row = Math.floor(peg / 9);
  const x = (peg % 9) * 1.4 - 6 + (row % 2) * 0.7;
  level.addCollider(Shape.ball(0.15), {
    position: { x, y: 8 - 1.4 * row },
  });
}

const gate = level.addCollider(Shape.box({ x: 3, y: 1 }), {
  position: { x: 0, y: 3 },
  sensor: true,
});

let through = 0;
let landed = 0;
gate.on("sensorEnter", () => through++);
floor.on("contactBegin", ({ bodyB }) => {
  landed++;
  bodyB.remove();
});

world.on("afterStep", () => {
  say(`Through the gate: ${through}\nLanded: ${landed}`);
  if (world.stepCount % 15 !== 1) return;
  const position = { x: 4 * Math.random() - 2, y: 11 };
  const ball = world.addBody({ position });
  ball.addCollider(Shape.ball(0.3), { restitution: 0.4 });
});
