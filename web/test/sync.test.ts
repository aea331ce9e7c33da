// The array of poses, and what follows bodies or drives them.
import { execFileSync } from "node:child_process";

import { Object3D, Quaternion, Vector3 } from "three";
import * as d2 from "tumble-physics/2d";
import { Sync as Sync2d, type Visual } from "tumble-physics/2d/sync";
import * as d3 from "tumble-physics/3d";
import { Sync as Sync3d } from "tumble-physics/3d/sync";
import { expect, test, vi } from "vitest";

import { addBall, engines, floored, run, v } from "./support/engines.js";
import { project } from "./support/places.js";

const near = (value: number): unknown => expect.closeTo(value, 3);

test.each(engines)("%s: the array holds the pose of each moved body, and no other", (_name, engine) => {
  const { world } = floored(engine);
  addBall(engine, world, v(9, 5), { awake: false });
  const moving = [addBall(engine, world, v(0, 9)), addBall(engine, world, v(3, 9))];
  world.advance(0.04);
  for (const interpolated of [true, false]) {
    const { count, stride, values, bodies } = world.movedPoses(interpolated);
    const numbers = (part: object | number): unknown[] => (typeof part === "number" ? [part] : Object.values(part));
    const poses = moving.map((body) => (interpolated ? body.interpolatedPose : body.pose));
    expect(bodies.slice(0, count).map((body) => body.id)).toEqual(moving.map((body) => body.id));
    expect([...values.subarray(0, count * stride)]).toEqual(
      poses.flatMap((pose) => [...numbers(pose.position), ...numbers(pose.rotation)]),
    );
  }
});

test("a sprite follows its body in pixels, with Y down and an anchor, and through a restore", () => {
  using world = new d2.World({ gravity: v() });
  const sync = new Sync2d(world, { pixelsPerMeter: 50, yDown: true, origin: v(400, 300) });
  const body = world.addBody({ position: v(1, 2), rotation: Math.PI / 2, awake: false });
  const sprite = sync.follow(body, { x: 0, y: 0, rotation: 0 }, { offset: v(1, 0) });
  const start = { x: near(450), y: near(150), rotation: near(-Math.PI / 2) };
  expect(sprite).toEqual(start);
  expect(sync.toWorld(sprite)).toEqual({ x: near(1), y: near(3) });

  const snapshot = world.snapshot();
  body.velocity = v(6, 0);
  // Two and a half steps show the world a step and a half on.
  expect(sync.advance(2.5 / 60)).toBe(2);
  expect(sprite.x).toBeCloseTo(450 + 50 * 0.15, 2);
  world.restore(snapshot);
  sync.updateVisuals();
  expect(sprite).toEqual(start);

  sync.release(body);
  body.velocity = v(6, 0);
  sync.advance(0.1);
  expect(sprite).toEqual(start);
});

test("a sprite drives a platform, which carries its load", () => {
  using world = new d2.World();
  const sync = new Sync2d(world, { pixelsPerMeter: 10, yDown: true, degrees: true });
  const [platform, load] = [world.addBody({ type: "kinematic" }), world.addBody({ position: v(0, 1) })];
  for (const body of [platform, load]) body.addCollider(d2.Shape.box(v(4, 1)));
  const sprite = sync.drive(platform, { x: 0, y: 0, rotation: 0 });
  for (let frame = 0; frame < 120; frame++) {
    sprite.y -= 0.1;
    sync.advance(1 / 60);
  }
  expect([platform.position.y, load.position.y]).toEqual([expect.closeTo(1.2, 1), expect.closeTo(2.2, 1)]);
  sprite.rotation = 10;
  sync.advance(2 / 60);
  expect(platform.rotation).toBeCloseTo(-Math.PI / 18, 3);
  platform.remove();
  expect(sync.advance(2 / 60)).toBe(2);
});

test("a three.js object follows a body as its child would, and drives another to the same pose", () => {
  const { world } = floored(d3);
  const sync = new Sync3d(world, { scale: 2 });
  const anchor = { offset: v(1, 2, 3), rotation: d3.rotationFromAxisAngle(v(1, 1, 0), 0.7) };
  const body = addBall(d3, world, v(0, 20), { angularVelocity: v(1, 2, 3) });
  const object = sync.follow(body, new Object3D(), anchor);
  run(world, 20);
  sync.updateVisuals();
  const turn = new Quaternion().copy(body.rotation);
  expect(object.position.distanceTo(new Vector3().copy(body.worldPoint(anchor.offset)).multiplyScalar(2))).toBeLessThan(
    1e-4,
  );
  expect(object.quaternion.angleTo(turn.clone().multiply(new Quaternion().copy(anchor.rotation)))).toBeLessThan(2e-3);

  const driven = world.addBody({ type: "kinematic" });
  sync.drive(driven, object, anchor);
  expect(new Vector3().copy(driven.position).distanceTo(body.position)).toBeLessThan(1e-4);
  expect(turn.angleTo(new Quaternion().copy(driven.rotation))).toBeLessThan(2e-3);
});

test("wheels are drawn as children of the chassis would be, until they are taken off", () => {
  const { world } = floored(d3);
  const released: Object3D[] = [];
  const sync = new Sync3d<Object3D>(world, { onRelease: (object) => released.push(object) });
  const chassis = world.addBody({ position: v(0, 1), mass: 1000 }).addCollider(d3.Shape.box(v(2, 0.6, 4))).body;
  const car = world.addVehicle({ chassis, controls: { throttle: 1, steering: 0.5 } });
  const hull = sync.follow(chassis, new Object3D());
  const anchor = { offset: v(0.1, 0.2, 0), rotation: d3.rotationFromAxisAngle(v(0, 0, 1), 1) };
  const wheels = [0, 1, 2, 3].map((index) => sync.followWheel(car, index, new Object3D(), anchor));
  for (let frame = 0; frame < 100; frame++) sync.advance(1 / 50);
  expect(car.speed).toBeGreaterThan(3);
  wheels.forEach((wheel, index) => {
    const [hub, child] = [new Object3D(), new Object3D()];
    const { position, rotation } = car.wheel(index).localPose;
    hull.add(hub.add(child));
    hub.position.copy(position);
    hub.quaternion.copy(rotation);
    child.position.copy(anchor.offset);
    child.quaternion.copy(anchor.rotation);
    expect(wheel.position.distanceTo(child.getWorldPosition(new Vector3()))).toBeLessThan(1e-4);
    expect(wheel.quaternion.angleTo(child.getWorldQuaternion(new Quaternion()))).toBeLessThan(2e-3);
  });
  expect(() => sync.followWheel(car, 4, new Object3D())).toThrow("not that of a wheel");

  const places = (): number[] => released.map((object) => wheels.indexOf(object));
  car.setOptions({ wheels: car.options().wheels.slice(0, 3) });
  sync.advance(1 / 50);
  expect(places()).toEqual([3]);
  car.remove();
  sync.advance(1 / 50);
  expect(places()).toEqual([3, 0, 1, 2]);
  expect(sync.visualsOf(chassis).map((object) => object.id)).toEqual([hull.id]);
});

const newSprite = (name = ""): Visual & { name: string } => ({ name, x: 0, y: 0, rotation: 0 });

test("it lists a body's visuals, and tells once of each that it lets go of, whatever the cause", () => {
  using world = new d2.World();
  const released: string[] = [];
  const sync = new Sync2d<ReturnType<typeof newSprite>>(world, { onRelease: ({ name }) => released.push(name) });
  const since = (): string[] => (sync.updateVisuals(), released.splice(0));
  const [a, b] = [world.addBody(), world.addBody({ type: "static" })];
  const [first, second] = [sync.follow(a, newSprite("first")), sync.follow(a, newSprite("second"))];
  sync.drive(a, newSprite("driver"));
  sync.follow(a, second, { offset: v(1) });
  expect(sync.visualsOf(a).map(({ name }) => name)).toEqual(["first", "second", "driver"]);
  sync.follow(b, first);
  expect([sync.visualsOf(b), since()]).toEqual([[first], []]);

  // A removal that is undone before the next update goes unnoticed.
  const snapshot = world.snapshot();
  a.remove();
  world.restore(snapshot);
  expect(since()).toEqual([]);
  sync.release(a, second);
  expect(released.splice(0)).toEqual(["second"]);
  a.remove();
  expect([since(), sync.visualsOf(a)]).toEqual([["driver"], []]);

  const hero = world.addCharacter();
  sync.follow(hero.body, newSprite("hero"));
  hero.remove();
  expect(since()).toEqual(["hero"]);
  sync.follow(world.addBody(), newSprite("undone"));
  world.restore(snapshot);
  expect(since()).toEqual(["undone"]);
  sync.drive(b, newSprite("hand"));
  sync.releaseAll();
  expect([released.splice(0), sync.visualsOf(b)]).toEqual([["first", "hand"], []]);
  sync.follow(b, newSprite("last"));
  world.dispose();
  expect([since(), since()]).toEqual([["last"], []]);
});

test("sprites keep up after many plain steps, and after an exception in a listener or in `onRelease`", () => {
  using world = new d2.World();
  world.addBody({ type: "static" }).addCollider(d2.Shape.plane());
  const onRelease = vi.fn(() => {
    throw new Error("torn");
  });
  const sync = new Sync2d(world, { onRelease });
  const ball = world.addBody({ position: v(0, 5) }).addCollider(d2.Shape.ball(0.5)).body;
  const sprite = sync.follow(ball, newSprite());
  for (let step = 0; step < 300; step++) world.step();
  sync.updateVisuals();
  expect([ball.awake, sprite.y]).toEqual([false, expect.closeTo(0.5, 2)]);

  ball.velocity = v(0, 9);
  world.once("afterStep", () => {
    throw new Error("boom");
  });
  expect(() => sync.advance(0.05)).toThrow("boom");
  expect(sprite.y).toBe(ball.interpolatedPose.position.y);

  for (const body of [world.addBody(), world.addBody()]) {
    sync.follow(body, newSprite());
    body.remove();
  }
  expect(() => sync.advance(0.05)).toThrow("torn");
  expect([sprite.y, onRelease.mock.calls.length]).toEqual([ball.interpolatedPose.position.y, 2]);
});

test("in a collision world a sprite drives a body, and a label follows that without turning", () => {
  using world = new d2.CollisionWorld();
  const sync = new Sync2d(world, { pixelsPerMeter: 10 });
  const body = world.addBody();
  const sprite = sync.drive(body, newSprite());
  const label = sync.follow(body, newSprite(), { offset: v(0, 2), turns: false });
  Object.assign(sprite, { x: 30, rotation: 1 });
  sync.updateBodies();
  world.step();
  sync.updateVisuals();
  expect(body.pose).toEqual({ position: { x: 3, y: 0 }, rotation: near(1) });
  expect(label).toMatchObject({ x: 30, y: 20, rotation: 0 });
  expect(() => sync.advance(1)).toThrow("no dynamics");
});

test("a bad argument to `Sync` names its cause, and nothing is kept", () => {
  using world = new d2.World();
  const bad = (value: unknown): never => value as never;
  const [sync, body] = [new Sync2d(world), world.addBody()];
  expect(() => new Sync2d(world, bad({ pixelPerMeter: 50 }))).toThrow(/unknown option "pixelPerMeter"/);
  expect(() => new Sync2d(bad({}))).toThrow("expected a world");
  expect(() => sync.follow(body, newSprite(), bad({ ofset: v() }))).toThrow(/unknown option "ofset"/);
  expect(() => sync.follow(body, newSprite(), { offset: v(NaN) })).toThrow("offset: expected finite numbers");
  expect(() => sync.follow(bad(world.addCharacter()), newSprite())).toThrow("expected a Body");
  expect(() => sync.follow(body, bad(undefined))).toThrow(TypeError);
  expect([sync.visualsOf(body), sync.advance(1 / 50)]).toEqual([[], 1]);
});

test.each(["2d", "3d"])("%s: a frame of 100 moving bodies makes no garbage", (dimension) => {
  // In a program of its own, with room enough that the collector does not run while it counts.
  const program = `
    import { CollisionWorld, init, Shape, World } from "tumble-physics/${dimension}/all";
    import { Sync } from "tumble-physics/${dimension}/sync";
    await init();
    const world = new World({ sleep: false });
    const sync = new Sync(world);
    const visual = () => ({ x: 0.5, y: 0.5, rotation: 0.5, position: { x: 0.5, y: 0.5, z: 0.5 }, quaternion: { x: 0.5, y: 0.5, z: 0.5, w: 0.5 } });
    const bodies = Array.from({ length: 100 }, (_, x) => world.addBody({ position: { x: 2 * x, y: 0, z: 0 } }));
    for (const body of bodies) sync.follow(body.addCollider(Shape.ball(0.5)).body, visual());
    sync.drive(world.addBody({ type: "kinematic" }), visual());
    if (world.addVehicle) {
      const chassis = world.addBody({ position: { x: -9, y: 0, z: 0 } }).addCollider(Shape.box({ x: 2, y: 1, z: 4 })).body;
      const car = world.addVehicle({ chassis });
      for (let wheel = 0; wheel < 4; wheel++) sync.followWheel(car, wheel, visual());
    }
    const plain = new CollisionWorld();
    const plainSync = new Sync(plain);
    for (let index = 0; index < 20; index++) plainSync.follow(plain.addBody(), visual());
    const bounds = { min: visual().position, max: visual().position };
    const [force, out] = [{ x: 0.5, y: 1.5, z: 0.5 }, { x: 0.5, y: 0.5, z: 0.5 }];
    function frames(count) {
      for (let frame = 0; frame < count; frame++) {
        for (let index = 0; index < 20; index++) bodies[index].applyForce(force), bodies[index].getPosition(out);
        for (let index = 0; index < 20; index++) bodies[index].getBounds(bounds);
        sync.advance(1 / 60);
        plainSync.updateVisuals();
      }
    }
    for (let round = 0; round < 30; round++) frames(100);
    gc();
    // Compiled code and the collector's bookkeeping come into the heap once, and garbage in every round.
    const rounds = [0, 1, 2].map(() => {
      const before = process.memoryUsage().heapUsed;
      frames(1000);
      return (process.memoryUsage().heapUsed - before) / 1000;
    });
    console.log(rounds.sort((a, b) => a - b)[1]);`;
  // V8's background threads would make what it optimises depend on the machine's load.
  const flags = ["--expose-gc", "--min-semi-space-size=128", "--single-threaded", "--input-type=module", "-e"];
  const bytesPerFrame = Number(execFileSync(process.execPath, [...flags, program], { cwd: project, encoding: "utf8" }));
  // V8 may box a number as it passes between functions. One for each body would be 1,200 bytes.
  expect(bytesPerFrame).toBeGreaterThanOrEqual(0);
  expect(bytesPerFrame).toBeLessThan(64);
});

test("each frame moves just the visuals that follow a body by then, through removals and restores", () => {
  using world = new d2.World();
  const sync = new Sync2d(world, { interpolated: false });
  const followed = new Map<Visual, d2.Body>();
  let [seed, snapshot] = [1, world.snapshot()];
  const pick = <T>(items: T[]): T | undefined => items[(seed = (seed * 48271) % 2147483647) % items.length];
  const sprites = Array.from({ length: 6 }, () => ({ x: 0, y: 0, rotation: 0 }));
  for (let frame = 0; frame < 2000; frame++) {
    const [body, sprite = expect.unreachable()] = [pick(world.bodies()), pick(sprites)];
    const action = pick(["add", "follow", "follow", "release", "remove", "save", "restore", "wait", "wait"]);
    if (action === "add" || !body) world.addBody({ position: v(frame, 0) });
    else if (action === "follow") followed.set(sync.follow(body, sprite), body);
    else if (action === "release" && followed.get(sprite) === body && followed.delete(sprite))
      sync.release(body, sprite);
    else if (action === "remove") body.remove();
    else if (action === "save") snapshot = world.snapshot();
    else if (action === "restore") world.restore(snapshot);
    const before = sprites.map(({ y }) => y);
    world.step();
    sync.updateVisuals();
    for (const [visual, owner] of followed) if (!owner.valid) followed.delete(visual);
    expect(sprites.map(({ y }) => y)).toEqual(sprites.map((one, at) => followed.get(one)?.position.y ?? before[at]));
  }
});
