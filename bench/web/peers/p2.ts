// p2.js.
import p2 from "p2";

import { type Collider, friction, gravity, run, triple, unsupported } from "../runner.js";

const pair = ([x = 0, y = 0]: readonly number[]): [number, number] => [x, y];

function shapeOf({ shape }: Collider): p2.Shape {
  if (shape.type === "ball") return new p2.Circle({ radius: shape.radius });
  if (shape.type === "box") return new p2.Box({ width: triple(shape.size)[0], height: triple(shape.size)[1] });
  if (shape.type === "capsule") return new p2.Capsule({ radius: shape.radius, length: shape.length });
  if (shape.type === "convex") return new p2.Convex({ vertices: shape.points.map(pair) });
  unsupported(shape.type);
}

await run<p2.Body>((dimensions, sleep) => {
  if (dimensions !== 2) unsupported("3D");
  const world = new p2.World({ gravity: [0, gravity] });
  world.defaultContactMaterial.friction = friction;
  world.sleepMode = sleep ? p2.World.BODY_SLEEPING : p2.World.NO_SLEEPING;
  const types = { static: p2.Body.STATIC, kinematic: p2.Body.KINEMATIC, dynamic: p2.Body.DYNAMIC };
  return {
    addBody({ type, position, velocity, spin, colliders }) {
      const body = new p2.Body({ position: pair(position), velocity: pair(velocity), angularVelocity: spin[2] });
      Object.assign(body, { type: types[type], damping: 0, angularDamping: 0 });
      for (const collider of colliders) {
        const shape = Object.assign(
          shapeOf(collider),
          collider.apart ? { collisionGroup: 2, collisionMask: 1 } : { collisionMask: 3 },
        );
        // Its capsules lie along X.
        body.addShape(shape, pair(collider.position), collider.shape.type === "capsule" ? Math.PI / 2 : 0);
      }
      if (type === "dynamic") body.setDensity(1);
      world.addBody(body);
      return body;
    },
    addPivot(a, b, inA, inB) {
      world.addConstraint(
        new p2.RevoluteConstraint(a, b, { localPivotA: pair(inA), localPivotB: pair(inB), collideConnected: false }),
      );
    },
    step: (seconds) => world.step(seconds),
    position: (body) => [...body.position],
  };
});
