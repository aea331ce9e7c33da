// cannon-es, with its sweep-and-prune broad phase. It has no capsules, and builds no hulls.
import * as cannon from "cannon-es";

import { friction, gravity, run, type Shape, triple, unsupported } from "../runner.js";

function shapeOf(shape: Shape): cannon.Shape {
  if (shape.type === "ball") return new cannon.Sphere(shape.radius);
  if (shape.type === "box") return new cannon.Box(new cannon.Vec3(...triple(shape.size)).scale(0.5));
  unsupported(shape.type);
}

await run<cannon.Body>((dimensions, allowSleep) => {
  if (dimensions !== 3) unsupported("2D");
  const world = new cannon.World({ gravity: new cannon.Vec3(0, gravity, 0), allowSleep });
  world.broadphase = new cannon.SAPBroadphase(world);
  world.defaultContactMaterial.friction = friction;
  const types = { static: cannon.Body.STATIC, kinematic: cannon.Body.KINEMATIC, dynamic: cannon.Body.DYNAMIC };
  return {
    addBody({ type, position, velocity, spin, colliders }) {
      const shapes = colliders.map((collider) => shapeOf(collider.shape));
      const body = new cannon.Body({
        type: types[type],
        mass: type === "dynamic" ? shapes.reduce((sum, shape) => sum + shape.volume(), 0) : 0,
        position: new cannon.Vec3(...position),
        velocity: new cannon.Vec3(...velocity),
        angularVelocity: new cannon.Vec3(...spin),
        linearDamping: 0,
        angularDamping: 0,
        ...(colliders[0]?.apart && { collisionFilterGroup: 2, collisionFilterMask: 1 }),
      });
      shapes.forEach((shape, index) => body.addShape(shape, new cannon.Vec3(...triple(colliders[index]?.position))));
      world.addBody(body);
      return body;
    },
    addPivot(a, b, inA, inB) {
      const pivot = new cannon.PointToPointConstraint(a, new cannon.Vec3(...inA), b, new cannon.Vec3(...inB));
      world.addConstraint(Object.assign(pivot, { collideConnected: false }));
    },
    step: (seconds) => world.step(seconds),
    position: (body) => body.position.toArray(),
  };
});
