// Handles keep their identity and their user data through removals and restores.
import type { Body } from "tumble-physics/3d";
import type * as Destruction from "tumble-physics/3d/destruction";
import type * as Portable from "tumble-physics/3d/portable";
import type * as Scenes from "tumble-physics/3d/scene";
import { describe, expect, test, vi } from "vitest";

import { addBall, engines, floored, load, run, v } from "./support/engines.js";

describe.each(engines)("%s", (_name, engine) => {
  test("an end names a removed body, with its user data, after another took its slot", () => {
    const { world } = floored(engine);
    const ball = addBall(engine, world, v(0, 0.5), { userData: "gone" });
    const ended: Body[] = [];
    world.on("contactEnd", ({ bodyA, bodyB }) => ended.push(bodyA, bodyB));
    run(world, 5);
    ball.remove();
    addBall(engine, world, v(0, 9));
    world.step();
    expect(ended).toContain(ball);
    expect(ball.userData).toBe("gone");
  });

  test("pieces, loose terrain and a ragdoll's bodies get user data", async () => {
    const { slice, Terrain } = await load<typeof Destruction>(engine, "destruction");
    await load(engine, "ragdolls");
    const { world } = floored(engine);
    const dataOf = (body: Body): unknown[] => [body.userData, body.colliders()[0]?.userData];
    const pot = (x: number, breakImpulse = Infinity): Body =>
      world
        .addBody({ position: v(x, 2), breakImpulse, userData: "pot" })
        .addCollider(engine.Shape.ball(0.5), { userData: "clay" }).body;
    expect(slice(pot(0), v(0, 2), v(1)).map(({ body }) => dataOf(body))).toEqual([
      ["pot", "clay"],
      ["pot", "clay"],
    ]);

    const heard: unknown[] = [];
    pot(5, 0.5).on("bodyBreak", ({ pieces }) => heard.push(...pieces.map(({ body }) => body.userData)));
    pot(10, 0.5);
    run(world, 60);
    expect(heard).toEqual(Array(12).fill("pot"));
    expect(world.bodies().filter((body) => body.userData === "pot")).toHaveLength(26);

    const hill = world
      .addBody({ type: "static", userData: "hill" })
      .addCollider(Terrain.grid([1], { columns: 9, rows: 1 }), { userData: "rock" });
    expect(Terrain.setCells(hill, { x: 6 }, [0], { dropLoose: true }).loose.map(dataOf)).toEqual([["hill", "rock"]]);

    const options = { name: "doll", bones: [{ length: 1 }], userData: "guard", collider: { userData: "flesh" } };
    expect(world.findRagdoll(options)).toBeNull();
    expect(world.addRagdoll(options).bodies().map(dataOf)).toEqual([["guard", "flesh"]]);
  });

  test("handles, listeners and user data come back with a restore", () => {
    const { world } = floored(engine);
    const [first, second] = [{}, {}];
    const ball = addBall(engine, world, v(0, 1), { userData: first });
    const heard = vi.fn();
    ball.on("contactBegin", heard);
    const snapshot = world.snapshot();
    ball.userData = second;
    ball.remove();
    const undone = addBall(engine, world, v(3, 1), { userData: second });
    const later = world.snapshot();

    world.restore(snapshot);
    expect([ball.valid, undone.valid]).toEqual([true, false]);
    expect(world.bodies()[1]).toBe(ball);
    expect(ball.userData).toBe(first);
    run(world, 30);
    expect(heard).toHaveBeenCalledOnce();

    world.restore(later);
    expect(world.bodies()[1]).toBe(undone);

    using other = new engine.World();
    other.restore(snapshot);
    expect(other.body(ball.id)?.userData).toBe(first);
    expect(other.body(ball.id)?.world).toBe(other);
  });

  test("an end that was due at a snapshot names the same handle after a restore", () => {
    const { world } = floored(engine);
    const ball = addBall(engine, world, v(0, 0.5), { userData: "gone" });
    const ended: unknown[] = [];
    world.on("contactEnd", ({ bodyA, bodyB }) => ended.push([bodyA, bodyB].includes(ball)));
    run(world, 5);
    ball.remove();
    addBall(engine, world, v(0, 9));
    const snapshot = world.snapshot();
    world.step();
    for (let index = 0; index < 1000; index++) world.addBody().remove();
    world.restore(snapshot);
    world.step();
    expect(ended).toEqual([true, true]);
  });

  test("objects from a file or from bytes come back as the same handles, with the user data that they had", async () => {
    const { SceneFile, loadWorld, writeScene } = await load<typeof Scenes>(engine, "scene");
    const { fromBytes, toBytes } = await load<typeof Portable>(engine, "portable");
    const source = floored(engine).world;
    source.addJoint({ b: addBall(engine, source, v(0, 5)) });
    using loaded = loadWorld(SceneFile.parse(writeScene(source))).world;
    using received = new engine.World();
    received.restore(fromBytes(toBytes(source.snapshot())));

    for (const world of [loaded, received]) {
      const snapshot = world.snapshot();
      const [joint] = world.joints();
      if (!joint) throw new Error("the joint is missing");
      const { b } = joint;
      joint.userData = b.userData = "later";
      joint.remove();
      world.addJoint({ b });
      world.restore(snapshot);
      expect(world.joints()[0]).toBe(joint);
      expect([joint.userData, b.userData]).toEqual([undefined, undefined]);
    }
  });

  test("a snapshot of another world gives the same handles each time, and there and back", () => {
    const { world } = floored(engine);
    const ball = addBall(engine, world, v(0, 5), { userData: "ball" });
    const snapshot = world.snapshot();
    using other = new engine.World();
    other.restore(snapshot);
    const copy = other.body(ball.id);
    copy?.remove();
    other.addBody();
    other.restore(snapshot);
    expect(other.body(ball.id)).toBe(copy);

    ball.remove();
    world.addBody();
    world.restore(other.snapshot());
    expect(world.body(ball.id)).toBe(ball);
    expect(ball.userData).toBe("ball");
  });

  test("a snapshot that is reused forgets what it held", () => {
    const [first, second] = [floored(engine), floored(engine)];
    for (let index = 0; index < 5; index++) addBall(engine, first.world, v(2 * index, 5), { userData: index });
    second.floor.userData = "second";
    const snapshot = first.world.snapshot();
    expect(second.world.snapshot(snapshot)).toBe(snapshot);
    first.world.restore(snapshot);
    expect(first.world.bodies().map((body) => body.userData)).toEqual(["second"]);
  });

  test("a restore leaves a custom force and its user data alone", () => {
    const { world } = floored(engine);
    const force = world.addForce({ type: "custom", function: () => ({}), userData: 1 });
    const snapshot = world.snapshot();
    force.setOptions({ userData: 2 });
    force.setOptions({ userData: undefined });
    world.restore(snapshot);
    expect(world.forces()[0]).toBe(force);
    expect(force.userData).toBe(2);
  });

  test("a character's user data is its body's", () => {
    const { world } = floored(engine);
    const hero = world.addCharacter({ position: v(0, 1), userData: 1 });
    const { body } = hero;
    const snapshot = world.snapshot();
    hero.userData = 2;
    expect(body.userData).toBe(2);
    body.userData = 3;
    hero.remove();
    expect(hero.userData).toBe(3);
    world.restore(snapshot);
    expect([hero.userData, body.userData, hero.options().userData]).toEqual([1, 1, 1]);
  });
});
