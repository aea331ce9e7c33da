// The web package. Its 2D build takes the same calls as the 3D one, and passes over the third coordinate.
import type * as Tumble from "../../../web/dist/3d/index.js";
import type * as Syncing from "../../../web/dist/3d/sync.js";
import { run, type Shape, triple } from "../runner.js";

const vec = (values: readonly number[]): Tumble.Vec => {
  const [x, y, z] = triple(values);
  return { x, y, z };
};

function shapeOf({ Shape }: typeof Tumble, shape: Shape): Tumble.Shape {
  switch (shape.type) {
    case "ball":
      return Shape.ball(shape.radius);
    case "box":
      return Shape.box(vec(shape.size));
    case "capsule":
      return Shape.capsule(shape.radius, shape.length);
    case "convex":
      return Shape.convex(shape.points.flat());
    case "chain":
      return (Shape as unknown as { chain(points: number[]): Tumble.Shape }).chain(shape.points.flat());
    case "mesh":
      return Shape.mesh(shape.vertices.flat(), shape.triangles.flat());
  }
}

await run<Tumble.Body>(async ({ dimensions, sleep, gravity }) => {
  const entry = (name: string): string => new URL(`../../../web/dist/${dimensions}d/${name}.js`, import.meta.url).href;
  const tumble = (await import(entry("index"))) as typeof Tumble;
  const { Sync } = (await import(entry("sync"))) as typeof Syncing;
  await tumble.init();
  const world = new tumble.World({ sleep, gravity: vec(gravity) });
  const sync = new Sync(world, { interpolated: false });
  const shapes = new Map<Shape, Tumble.Shape>();
  const down = vec([0, -1]);
  return {
    addBody({ type, position, velocity, spin, mass, colliders, sprite, listens }) {
      const angularVelocity = dimensions === 2 ? (spin[2] as never) : vec(spin);
      const body = world.addBody({ type, position: vec(position), velocity: vec(velocity), angularVelocity, mass });
      for (const { shape, position, friction, restitution, apart } of colliders) {
        const made = shapes.get(shape) ?? shapeOf(tumble, shape);
        shapes.set(shape, made);
        body.addCollider(made, { position: vec(position), friction, restitution, group: apart ? -1 : 0 });
      }
      if (listens) body.on("contactBegin", () => sprite.hits++);
      sync.follow(body, sprite);
      return body;
    },
    addJoint(a, b, { type, inA, axis, limits, cone, motor }) {
      const range = limits && { lower: limits[0], upper: limits[1] };
      world.addJoint({
        ...{ type, a, b, anchor: a.worldPoint(vec(inA)) },
        ...(dimensions === 3 && { axis: vec(axis) }),
        ...(type === "hinge" ? { limits: range } : { twist: range, cone }),
        motor: motor && { speed: motor.speed, maxForce: motor.max_force },
      });
    },
    push: (body, impulse) => body.applyImpulse({ x: impulse, y: 0, z: 0 }),
    advance(seconds) {
      world.step(seconds);
      sync.updateVisuals();
    },
    castRays: (origins, maxDistance) =>
      world
        .castRays(origins.map((origin) => ({ origin: vec(origin), direction: down, maxDistance })))
        .reduce((sum, hit) => sum + (hit?.distance ?? 0), 0),
  };
});
