// Values of every kind cross to the engine and back, and bad ones are refused.
import type * as Ballistics from "tumble-physics/3d/ballistics";
import type * as Maths from "tumble-physics/3d/math";
import * as d2 from "tumble-physics/2d";
import * as d3 from "tumble-physics/3d";
import { describe, expect, test } from "vitest";

import { addBall, engines, floored, isDeep, load, run, v } from "./support/engines.js";

describe.each(engines)("%s", (_name, engine) => {
  const { Shape, TumbleError } = engine;

  test("a ball falls as gravity has it, and rests on the floor", () => {
    const { world } = floored(engine);
    const ball = addBall(engine, world, v(0, 10));
    run(world, 60);
    expect(ball.velocity.y).toBeCloseTo(-10, 3);
    run(world, 120);
    expect(ball.position.y).toBeCloseTo(0.5, 2);
    expect(ball.sleepState).toBe("asleep");
  });

  test("options read back as given, and make the same thing again", () => {
    const { world } = floored(engine);
    const given = {
      name: "żółw 🐢",
      type: "kinematic",
      mass: 3,
      bullet: true,
      userBits: 2n ** 63n + 5n,
      userData: {},
    } as const;
    const body = world.addBody({ ...given, position: v(1e9 + 0.25, 2) });
    expect(body.options()).toMatchObject({ ...given, position: { x: 1e9 + 0.25, y: 2 }, inertia: null });
    expect(world.addBody(body.options()).options()).toEqual(body.options());
    expect(world.findBody(given.name)).toBe(body);
    expect(world.body(body.id)).toBe(body);
    expect(world.findBody("nobody")).toBeNull();
  });

  test("setOptions keeps what is left out", () => {
    const { world } = floored(engine, { substeps: 6 });
    world.setOptions({ sleep: false });
    expect(world.options()).toMatchObject({ substeps: 6, sleep: false, gravity: { y: -10 } });

    const joint = world.addJoint({
      b: addBall(engine, world, v(2, 5)),
      anchor: v(0, 5),
      limits: { lower: -1, upper: 1 },
    });
    joint.setOptions({ motor: { speed: 2 } });
    expect(joint.options()).toMatchObject({ limits: { lower: -1, upper: 1 }, motor: { speed: 2, position: null } });
    expect(joint.poseB.position.x).toBeCloseTo(0);
    joint.setOptions({ anchor: v(1, 5), limits: null });
    expect(joint.options().limits).toBeNull();
    expect(joint.poseB.position.x).toBeCloseTo(1);
    expect(joint.a).toBeNull();
  });

  test("masks are numbers or bigints, and a complement works", () => {
    const { world } = floored(engine);
    const ghosts = world.addLayer("ghosts");
    const collider = world.addBody({ position: v(0, 5) }).addCollider(Shape.ball(1), { category: ghosts, mask: ~1 });
    expect([collider.category, collider.mask]).toEqual([2n, engine.allCategories - 1n]);
    const down = { origin: v(0, 10), direction: v(0, -1) };
    expect(world.castRay(down)?.distance).toBeCloseTo(4);
    expect(world.castRay(down, { mask: ~ghosts })?.distance).toBeCloseTo(10);
  });

  test("queries give the world's own handles and shapes", () => {
    const { world, floor } = floored(engine);
    const shape = Shape.convex([v(-1, 0, -1), v(1, 0, -1), v(0, 0, 1), v(0, 2)]);
    const collider = world.addBody({ position: v(0, 3) }).addCollider(shape);
    const down = { origin: v(0, 10), direction: v(0, -1) };
    expect(collider.shape).toBe(shape);
    expect(world.castRayAll(down).map((hit) => hit.body)).toEqual([collider.body, floor]);
    expect(world.castRay(down, { predicate: (found) => found !== collider })?.body).toBe(floor);
    expect(world.castRays([down, { ...down, direction: v(0, 1) }]).map((hit) => hit?.distance)).toEqual([
      world.castRay(down)?.distance,
      undefined,
    ]);
    expect(world.overlapPoint(v(0, 4))[0]).toBe(collider);
    expect(engine.overlaps(shape, {}, v(0, 1))).toBe(true);
    expect(engine.separation(Shape.ball(1), {}, Shape.ball(1), { position: v(5) })?.distance).toBeCloseTo(3);
    expect(engine.castRay({ min: v(-1, -1, -1), max: v(1, 1, 1) }, down)?.distance).toBeCloseTo(9);
  });

  test("a getter among the arguments may call the engine", () => {
    const { world } = floored(engine);
    const [leader, follower] = [addBall(engine, world, v(3, 4)), addBall(engine, world, v())];
    follower.pose = leader;
    expect(follower.position).toMatchObject({ x: 3, y: 4 });
    const out = v();
    expect(follower.getPosition(out)).toBe(out);
    expect(out).toEqual(v(3, 4));
  });

  test("a setter of the object that is filled may call the engine", () => {
    const { world, floor } = floored(engine);
    const ball = addBall(engine, world, v(3, 4));
    const position = Object.defineProperty(v(), "x", { set: () => floor.bounds });
    expect(ball.getPosition(position).y).toBe(4);
    position.y = 0;
    expect(ball.getPose({ position, rotation: ball.rotation }).position.y).toBe(4);
    expect(ball.getBounds({ min: v(), max: v() })).toMatchObject(ball.bounds);
  });

  test("a world that a getter among the arguments disposes lasts until the call has ended", () => {
    const { world, floor } = floored(engine);
    const options = {
      get name() {
        world.dispose();
        // It would take the memory of the first.
        other = floored(engine).world;
        return "late";
      },
    };
    let other = world;
    const late = world.addBody(options);
    expect([floor.valid, late.valid, other.bodies().length]).toEqual([false, false, 1]);
  });

  test("large arguments and results pass, while the memory grows", () => {
    const heights = Float32Array.from({ length: 600 * 600 }, (_none, index) => index % 7);
    const shape = Shape.heightfield(heights, isDeep(engine) ? { columns: 600, spacing: 0.1 } : { spacing: 0.1 });
    expect(Float32Array.from(shape.heights()).every((height, index) => height === heights[index])).toBe(true);
  });

  test("a custom force and a hook steer the step", () => {
    const { world } = floored(engine);
    const hovering = addBall(engine, world, v(0, 5), { mass: 2 });
    world.addForce({ type: "custom", bodies: [hovering], function: (body) => ({ force: v(0, 10 * body.mass) }) });
    const falling = world.addBody({ position: v(5, 0.5) });
    falling.addCollider(Shape.ball(0.5), { hooks: true });
    world.setHooks({ beforeSolve: (_contact, settings) => (settings.enabled = false) });
    run(world, 60);
    expect(hovering.position.y).toBeCloseTo(5, 3);
    expect(falling.position.y).toBeLessThan(-4);
  });

  test("a character walks", () => {
    const { world } = floored(engine);
    const hero = world.addCharacter({ position: v(0, 1), userData: "hero" });
    run(world, 30);
    hero.wantedVelocity = v(2);
    run(world, 60);
    expect(hero.position.x).toBeCloseTo(2, 1);
    expect([hero.grounded, hero.ground?.body.name, hero.body.userData]).toEqual([true, "floor", "hero"]);
  });

  test("ballistics load on demand, and foresee the world's own flight", async () => {
    const { world } = floored(engine);
    const { aim, predictTrajectory } = await load<typeof Ballistics>(engine, "ballistics");
    const { velocity, time = 0 } = aim(world, { from: v(0, 2), to: v(10, 2), time: 1 }) ?? {};
    const ball = addBall(engine, world, v(0, 2), { velocity });
    const { points, hit } = predictTrajectory(world, ball);
    run(world, time * 60);
    expect(ball.position.x).toBeCloseTo(10, 2);
    expect(points[60]?.y).toBeCloseTo(ball.position.y, 4);
    expect(hit?.body.name).toBe("floor");
  });

  test("`aim` gives null just beyond its reach, and throws for bad input", async () => {
    const { world } = floored(engine);
    const { aim } = await load<typeof Ballistics>(engine, "ballistics");
    // At a speed of 10 the range is 10.
    expect(aim(world, { from: v(), to: v(9.8), speed: 10 })?.time).toBeGreaterThan(1);
    expect(aim(world, { from: v(), to: v(10.2), speed: 10 })).toBeNull();
    expect(aim(world, { from: v(), to: v(1e9), time: 1e-9 })).toBeNull();
    expect(() => aim(world, { from: v(), to: v(5), speed: -1 })).toThrow("speed must be positive");
    expect(() => aim(world, { from: v(), to: v(5) })).toThrow("exactly one of");
  });

  test("the arithmetic agrees with the engine's", async () => {
    const { world } = floored(engine);
    const math = await load<typeof Maths>(engine, "math");
    const body = world.addBody({ position: v(1, 2), rotation: math.rotationBetween(v(1), v(1, 2, 3)) });
    expect(math.distance(body.position, v(4, 6))).toBe(5);
    const point = v(3, -1, 2);
    expect(math.length(math.subtract(math.worldPoint(body.pose, point), body.worldPoint(point)))).toBeLessThan(1e-5);
    expect(math.length(math.subtract(math.localPoint(body.pose, point), body.localPoint(point)))).toBeLessThan(1e-5);
    const twice = math.rotate(math.combine(body.rotation, body.rotation), point);
    expect(math.length(math.subtract(twice, body.worldVector(body.worldVector(point))))).toBeLessThan(1e-5);
  });

  test("a bad argument names its cause and changes nothing", () => {
    const { world } = floored(engine);
    const ball = addBall(engine, world, v(0, 5));
    const bad = (value: unknown): never => value as never;
    const before = world.hash();
    const cases: [() => unknown, RegExp][] = [
      [() => (ball.velocity = v(NaN)), /^Body\.setVelocity: velocity is not finite/],
      [() => (ball.velocity = bad([1, 2])), /expected \{ x, y.*found an instance of Array/],
      [() => (ball.linearDamping = bad("1")), /expected a number, found "1"/],
      [() => world.addBody({ linearDamping: -1 }), /linearDamping must not be negative/],
      [() => world.addBody(bad({ positon: v() })), /unknown option "positon".*position/],
      [() => world.addBody({ type: bad("Static") }), /^type: expected one of "static"/],
      [() => world.addJoint({ b: ball, limits: { lower: bad(null) } }), /^limits: lower: expected a number/],
      [() => ball.addCollider(bad(undefined)), /expected a Shape, found undefined/],
      [() => ball.addCollider(Shape.ball(1), { group: 1.5 }), /^group: expected a whole number/],
      [() => ball.addCollider(Shape.ball(1), { mask: 1n << 64n }), /at most 64 bits/],
      [() => world.addJoint({ b: bad(ball.colliders()[0]) }), /expected a Body/],
      [() => world.addJoint({ b: floored(engine).floor }), /belongs to another world/],
      [() => Shape.ball(-1), /radius must be positive, not -1/],
      [() => Shape.convex([v()]), /too few/],
      [() => Shape.convex([1, 2, 3, 4, 5]), /a multiple of \d numbers/],
      [() => new engine.World({ substeps: 0 }), /substeps must lie between/],
      [() => world.layer("no_such"), /no layer is named "no_such"/],
      [() => (ball.pose = bad({ positon: v() })), /expected \{ position, rotation \}, found \{ positon \}/],
      [() => (ball.pose = bad([1, 2])), /expected \{ position, rotation \}/],
      [() => ball.getPosition(bad(undefined)), /expected an object to write into/],
      [() => world.restore(bad({})), /expected a Snapshot/],
    ];
    for (const [call, message] of cases) expect(call).toThrow(message);
    expect(() => ball.applyImpulse(v(Infinity))).toThrow(TumbleError);
    expect([world.hash(), world.bodies().length, ball.colliders().length]).toEqual([before, 2, 1]);
  });

  test("a collision world reports overlaps and refuses dynamics", () => {
    using world = new engine.CollisionWorld();
    const [a, b] = [addBall(engine, world, v()), addBall(engine, world, v(0.5))];
    const met: unknown[] = [];
    b.on("sensorEnter", (event) => met.push(event.bodyB));
    world.step();
    expect(met).toEqual([a]);
    expect(() => a.applyForce(v(1))).toThrow(/no dynamics/);
    expect(() => world.on("contactBegin", () => 0)).toThrow(/no dynamics/);
  });
});

test("concave shapes are cut into convex parts", () => {
  const comb = [0, 0, 5, 0, 5, 3, 4, 3, 4, 1, 3, 1, 3, 3, 2, 3, 2, 1, 1, 1, 1, 3, 0, 3];
  expect(d2.Shape.polygon(comb).volume).toBeCloseTo(11);

  const box = d3.Shape.box(v(1, 2, 3));
  const mesh = d3.Shape.mesh(box.points(), Uint32Array.from(box.triangles().flat()));
  expect(d3.Shape.decomposed(mesh).volume).toBeCloseTo(6);
});

test("a vehicle drives", () => {
  const { world } = floored(d3);
  const chassis = world.addBody({ position: v(0, 1), mass: 1000 });
  chassis.addCollider(d3.Shape.box(v(2, 0.6, 4)));
  const car = world.addVehicle({ chassis, controls: { throttle: 1 } });
  run(world, 120);
  expect(car.speed).toBeGreaterThan(3);
  expect(car.wheel(0).ground?.body.name).toBe("floor");
  car.controls = { brake: 1 };
  expect(car.controls).toEqual({ throttle: 0, steering: 0, brake: 1, handbrake: 0, clutch: 0, gear: 0 });
});
