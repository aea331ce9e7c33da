/* global world, Shape, keys, onFrame, say, follow */
const level = world.addBody({ type: "static" });
level.addCollider(Shape.plane());

function slab(x, y, width, height, options) {
  const shape = Shape.box({ x: width, y: height });
  level.addCollider(shape, { position: { x, y }, ...options });
}
// Stairs, a slope, and a shelf to jump up through.
for (let step = 0; step < 6; step++) {
  slab(4 + step * 0.3, 0.125 + step * 0.25, 4 - step * 0.6, 0.25);
}
slab(-5.5, 0.9, 5, 0.2, { rotation: -0.4 });
slab(0, 2.2, 3, 0.15, { oneWay: { x: 0, y: 1 } });

const crate = world.addBody({ position: { x: -2, y: 0.4 } });
crate.addCollider(Shape.box({ x: 0.8, y: 0.8 }));

const hero = world.addCharacter({ position: { x: 0, y: 1 } });
follow(hero.body);

onFrame(() => {
  hero.wantedVelocity = { x: 4 * (keys.right - keys.left), y: 0 };
  if (keys.up) hero.jump(7.5);
  if (keys.down) hero.dropThrough();
  say(hero.grounded ? "On the ground" : "In the air");
});
