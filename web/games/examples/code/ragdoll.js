/* global world, Shape */
const level = world.addBody({ type: "static" });
level.addCollider(Shape.plane());
level.addCollider(Shape.box({ x: 3, y: 1, z: 1.5 }), {
  position: { x: 0, y: 0.5, z: -0.6 },
});

const at = (x, y) => ({ x, y: y + 2, z: 0 });

function part(x, y, shape) {
  const body = world.addBody({ position: at(x, y) });
  return body.addCollider(shape).body;
}
function socket(a, b, anchor, cone) {
  const axis = { x: 0, y: 1, z: 0 };
  const twist = { lower: -0.5, upper: 0.5 };
  world.addJoint({ type: "ball", a, b, anchor, axis, cone, twist });
}
// Two parts, with a knee or an elbow between them.
function limb(x, top, length, lower, upper) {
  const shape = Shape.capsule(0.15, length - 0.3);
  const a = part(x, top - length / 2, shape);
  const b = part(x, top - length * 1.5, shape);
  socket(trunk, a, at(x, top), 1.5);
  const anchor = at(x, top - length);
  const axis = { x: 1, y: 0, z: 0 };
  const limits = { lower, upper };
  world.addJoint({ type: "hinge", a, b, anchor, axis, limits });
}

const trunk = part(0, 2.5, Shape.box({ x: 0.9, y: 1.3, z: 0.45 }));
socket(trunk, part(0, 3.5, Shape.ball(0.32)), at(0, 3.15), 0.6);
for (const side of [-1, 1]) {
  limb(side * 0.65, 3.1, 0.75, -2.4, 0);
  limb(side * 0.25, 1.85, 0.9, 0, 2.4);
}
trunk.velocity = { x: 1, y: 0, z: 1 };
