/* global world, Shape */
const links = 12;
const y = 10;

// A joint with no body `a` holds on to the world.
let last = null;
for (let index = 0; index < links; index++) {
  const x = index * 0.5;
  const link = world.addBody({ position: { x: x + 0.25, y } });
  link.addCollider(Shape.box({ x: 0.5, y: 0.15 }));
  world.addJoint({ type: "hinge", a: last, b: link, anchor: { x, y } });
  last = link;
}

const end = { x: links * 0.5, y };
const ball = world.addBody({ position: { x: end.x + 0.6, y } });
ball.addCollider(Shape.ball(0.6), { density: 3 });
world.addJoint({ type: "hinge", a: last, b: ball, anchor: end });

const paddle = world.addBody({ position: { x: -2, y: 2 } });
paddle.addCollider(Shape.box({ x: 3.6, y: 0.3 }));
const motor = { speed: 1.5, maxForce: 300 };
world.addJoint({ type: "hinge", b: paddle, motor });

world.addBody({ type: "static" }).addCollider(Shape.plane());
