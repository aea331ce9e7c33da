/* global world, Shape, keys, onFrame, say, follow */
const level = world.addBody({ type: "static" });
level.addCollider(Shape.plane());

// A ramp. A rotation in 3D is a quaternion.
level.addCollider(Shape.box({ x: 4, y: 0.3, z: 6 }), {
  position: { x: 0, y: 0.4, z: -9 },
  rotation: { x: Math.sin(0.1), y: 0, z: 0, w: Math.cos(0.1) },
});

const crate = Shape.box({ x: 1, y: 1, z: 1 });
for (let index = 0; index < 15; index++) {
  const x = (index % 5) * 1.1 - 2.2;
  const y = 0.5 + Math.floor(index / 5);
  world
    .addBody({ position: { x, y, z: -20 }, mass: 10 })
    .addCollider(crate);
}

const chassis = world.addBody({
  position: { x: 0, y: 1, z: 0 },
  mass: 1200,
});
chassis.addCollider(Shape.box({ x: 1.8, y: 0.7, z: 4 }));
const localForward = { x: 0, y: 0, z: -1 };
const car = world.addVehicle({ chassis, localForward, topSpeed: 20 });
follow(chassis);

onFrame(() => {
  const throttle = keys.up - keys.down;
  const steering = keys.left - keys.right;
  car.controls = { throttle, steering, brake: throttle ? 0 : 0.2 };
  say(`${Math.round(Math.abs(car.speed) * 3.6)} km/h`);
});
