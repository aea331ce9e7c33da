/* global world, Shape, onFrame, line */
world.gravity = { x: 0, y: 0 };
const room = world.addBody({
  type: "static",
  position: { x: 0, y: 5 },
});
room.addCollider(Shape.hollowBox({ x: 15, y: 11 }));

const shapes = [
  Shape.box({ x: 1.6, y: 1 }),
  Shape.ball(0.7),
  Shape.capsule(0.4, 1.4),
];
for (let index = 0; index < 6; index++) {
  const x = 4.5 * Math.cos(index);
  const y = 5 + 3 * Math.sin(index);
  const body = world.addBody({ position: { x, y }, linearDamping: 2 });
  body.addCollider(shapes[index % 3]);
  body.angularVelocity = 0.5;
}

const lamp = world.addBody({
  position: { x: 0, y: 5 },
  linearDamping: 2,
});
lamp.addCollider(Shape.ball(0.4));

onFrame(() => {
  const origin = lamp.position;
  for (let angle = 0; angle < 2 * Math.PI; angle += 0.07) {
    const direction = { x: Math.cos(angle), y: Math.sin(angle) };
    const hit = world.castRay({ origin, direction }, { ignore: lamp });
    if (hit) line(origin, hit.point);
  }
});
