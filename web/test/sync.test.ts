// The array of poses, and what follows bodies or drives them.
import { execFileSync } from "node:child_process";

import { Object3D, Quaternion, Vector3 } from "three";
import * as d2 from "tumble-physics/2d";
import { Sync as Sync2d } from "tumble-physics/2d/sync";
import * as d3 from "tumble-physics/3d";
import { Sync as Sync3d } from "tumble-physics/3d/sync";
import { expect, test } from "vitest";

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

test.each(["2d", "3d"])("%s: a frame of 100 moving bodies makes no garbage", (dimension) => {
  // In a program of its own, with room enough that the collector does not run while it counts.
  const program = `
    import { init, Shape, World } from "tumble-physics/${dimension}";
    import { Sync } from "tumble-physics/${dimension}/sync";
    await init();
    const world = new World({ sleep: false });
    const sync = new Sync(world);
    const visual = () => ({ x: 0.5, y: 0.5, rotation: 0.5, position: { x: 0.5, y: 0.5, z: 0.5 }, quaternion: { x: 0.5, y: 0.5, z: 0.5, w: 0.5 } });
    const bodies = Array.from({ length: 100 }, (_, x) => world.addBody({ position: { x: 2 * x, y: 0, z: 0 } }));
    for (const body of bodies) sync.follow(body.addCollider(Shape.ball(0.5)).body, visual());
    sync.drive(world.addBody({ type: "kinematic" }), visual());
    const [force, out] = [{ x: 0.5, y: 1.5, z: 0.5 }, { x: 0.5, y: 0.5, z: 0.5 }];
    function frames(count) {
      for (let frame = 0; frame < count; frame++) {
        for (let index = 0; index < 20; index++) bodies[index].applyForce(force), bodies[index].getPosition(out);
        sync.advance(1 / 60);
      }
    }
    for (let round = 0; round < 30; round++) frames(100);
    gc();
    const before = process.memoryUsage().heapUsed;
    frames(1000);
    console.log((process.memoryUsage().heapUsed - before) / 1000);`;
  const flags = [
    "--expose-gc",
    "--min-semi-space-size=128",
    "--no-concurrent-recompilation",
    "--input-type=module",
    "-e",
  ];
  const bytesPerFrame = Number(execFileSync(process.execPath, [...flags, program], { cwd: project, encoding: "utf8" }));
  // V8 may box a number as it passes between functions. One for each body would be 1,200 bytes.
  expect(bytesPerFrame).toBeGreaterThanOrEqual(0);
  expect(bytesPerFrame).toBeLessThan(64);
});
