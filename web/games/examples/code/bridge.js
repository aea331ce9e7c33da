/* global world, Shape, say */
const level = world.addBody({ type: "static" });
level.addCollider(Shape.plane());
for (const x of [-4.5, 4.5]) {
  level.addCollider(Shape.box({ x: 1, y: 3, z: 2 }), {
    position: { x, y: 1.5, z: 0 },
  });
}

// The planks hang in a curve, since a taut line bears little.
const planks = 12;
function pin(index) {
  const x = (8 * index) / planks - 4;
  return { x, y: 2.2 + (x * x) / 20, z: 0 };
}
function hinge(a, b, index) {
  const anchor = pin(index);
  world.addJoint({ type: "hinge", a, b, anchor, breakForce: 6000 });
}

let last = level;
for (let index = 0; index < planks; index++) {
  const [from, to] = [pin(index), pin(index + 1)];
  const position = {
    x: (from.x + to.x) / 2,
    y: (from.y + to.y) / 2,
    z: 0,
  };
  const plank = world.addBody({ position, mass: 5 });
  plank.addCollider(Shape.box({ x: 0.6, y: 0.12, z: 2 }));
  hinge(last, plank, index);
  last = plank;
}
hinge(last, level, planks);

for (const x of [-1.5, 0, 1.5]) {
  const crate = world.addBody({
    position: { x, y: 3.2, z: 0 },
    mass: 5,
  });
  crate.addCollider(Shape.box({ x: 0.8, y: 0.8, z: 0.8 }));
}

say("It holds");
world.on("jointBreak", () => say("A hinge broke"));
