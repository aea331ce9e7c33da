// What a JavaScript programmer would take for granted.
import type * as Portable from "tumble-physics/3d/portable";
import type * as Scenes from "tumble-physics/3d/scene";
import { describe, expect, test } from "vitest";

import { addBall, engines, floored, isDeep, load, run, v } from "./support/engines.js";

describe.each(engines)("%s", (_name, engine) => {
  test("anything can be removed twice, and after its world is gone", () => {
    const { world } = floored(engine);
    const make = () => {
      const body = addBall(engine, world, v(0, 5));
      const parts = [world.addJoint({ b: body }), world.addForce({ type: "drag" }), world.addCharacter()];
      return [...parts, ...body.colliders(), body];
    };
    for (const handle of [...make(), ...make().reverse()]) {
      handle.remove();
      handle.remove();
      expect(handle.valid).toBe(false);
    }
    expect(world.stats().bodies).toBe(1);
    const last = make();
    world.dispose();
    for (const handle of last) expect(() => handle.remove()).not.toThrow();
  });

  test("a removal never reaches the object that has taken the slot", () => {
    const { world } = floored(engine);
    const gone = world.addBody();
    gone.remove();
    const successor = world.addBody();
    gone.remove();
    expect(successor.valid).toBe(true);
    expect(() => gone.position).toThrow("Body.pose");
  });

  test("the quick properties agree with the general calls", () => {
    const { world, floor } = floored(engine);
    const spin = (isDeep(engine) ? v(1, 2, 3) : 2) as ReturnType<typeof v>;
    const body = addBall(engine, world, v(1e6, 5), { velocity: v(1, 2), angularVelocity: spin });
    body.addCollider(engine.Shape.ball(1), { position: v(1) });
    expect([body.mass, floor.mass]).toEqual([body.massProperties.mass, floor.massProperties.mass]);
    world.advance(0.06);
    const { position, rotation, velocity, angularVelocity } = body.options();
    expect([body.pose, body.position, body.rotation]).toEqual([{ position, rotation }, position, rotation]);
    expect([body.velocity, body.angularVelocity, body.mass]).toEqual([
      velocity,
      angularVelocity,
      body.massProperties.mass,
    ]);
    expect([body.awake, floor.awake]).toEqual([true, false]);
    const poses = world.movedPoses();
    expect([poses.bodies[0], poses.values[0]]).toEqual([body, body.interpolatedPose.position.x]);
  });

  test("a name that is nearly one of the engine's events is refused", () => {
    const { world, floor } = floored(engine);
    const slips =
      "contactbegin ContactBegin contact_begin contact-begin onContactBegin beginContact contactBgein contactBegins contatBegin";
    for (const emitter of [world, floor as unknown as typeof world]) {
      // @ts-expect-error It is no event.
      expect(() => emitter.on("contactbegin", () => 0)).toThrow(TypeError);
      for (const slip of slips.split(" "))
        expect(() => emitter.once(slip as "wake", () => 0), slip).toThrow('"contactBegin"');
      for (const own of "make woke steep contact sensor once afterLevel".split(" "))
        expect(() => emitter.on(own as "wake", () => 0), own).not.toThrow();
    }
  });

  test("the 32nd bit is one bit, and a complement still has the high ones", () => {
    const [collider] = floored(engine).floor.colliders();
    const all = 2n ** 64n - 1n;
    const cases = [
      [1 << 31, 1n << 31n],
      [(1 << 31) | 5, (1n << 31n) | 5n],
      [~4, all - 4n],
      [-1, all],
      [-(1n << 31n), all - (1n << 31n) + 1n],
    ] as const;
    for (const [given, expected] of cases) {
      Object.assign(collider ?? {}, { category: given, mask: given });
      expect([collider?.category, collider?.mask]).toEqual([expected, expected]);
    }
  });

  test("stepEvents shows each event once, however many steps a frame has", () => {
    const { world } = floored(engine, { sleepEvents: true });
    for (let ball = 0; ball < 9; ball++)
      world.addBody({ position: v(2 * ball, 0.6 + ball / 9) }).addCollider(engine.Shape.ball(0.5), { events: true });
    world.addBody({ type: "static", position: v(0, 1) }).addCollider(engine.Shape.ball(3), { sensor: true });
    const kinds = ["contacts", "sensors", "sleeps"] as const;
    const byStep: unknown[][] = [[], [], []];
    const byFrame: unknown[][] = [[], [], []];
    world.on("afterStep", () => kinds.forEach((kind, at) => byStep[at]?.push(...world.stepEvents()[kind])));
    for (let frame = 0; frame < 30; frame++) {
      expect(world.advance(0.06)).toBeGreaterThan(2);
      kinds.forEach((kind, at) => byFrame[at]?.push(...world.events()[kind]));
    }
    const brief = (lists: unknown[][]) => lists.map((list) => list.map((event) => (event as { step: number }).step));
    expect(byStep.every((list) => list.length > 0)).toBe(true);
    expect(brief(byStep)).toEqual(brief(byFrame));
  });

  test("what is kept goes back with the world, in the same objects", () => {
    const { world, floor } = floored(engine);
    class Sprite {
      frame = 0;
    }
    class Enemy {
      health = 3;
      note?: string;
      readonly bag = { items: ["key"], seen: new Set([1]), cells: new Uint16Array([1, 2]), owner: this as Enemy };
      readonly foes = new Map<unknown, { grudge: number }>([[floor, { grudge: 1 }]]);
      readonly rules = Object.freeze({ most: 3 });
      readonly sprite = new Sprite();
    }
    const enemy = world.keep(new Enemy());
    const body = addBall(engine, world, v(0, 3), { userData: enemy });
    const { bag } = enemy;
    const before = world.snapshot();
    for (let round = 0; round < 2; round++) {
      run(world, 3);
      Object.assign(enemy, { health: 0, note: "dead", bag: null });
      bag.items.push("coin");
      bag.seen.clear();
      bag.cells[1] = 9;
      Object.assign(enemy.foes.get(floor) ?? {}, { grudge: 7 });
      enemy.foes.set(body, { grudge: 2 });
      enemy.sprite.frame++;
      body.remove();

      floored(engine).world.restore(before);
      expect(enemy.health).toBe(0);
      world.restore(before);
      expect(body.userData).toBe(enemy);
      expect(enemy.bag).toBe(bag);
      expect([enemy.health, "note" in enemy, bag.items, [...bag.seen], [...bag.cells]]).toEqual([
        3,
        false,
        ["key"],
        [1],
        [1, 2],
      ]);
      expect([...enemy.foes.values()]).toEqual([{ grudge: 1 }]);
      expect(enemy.sprite.frame).toBe(round + 1);
    }
  });
});

test.each(engines)(
  "%s: with one option a world is in pixels with Y down, also once it is saved",
  async (_name, engine) => {
    const { loadWorld, SceneFile, writeScene } = await load<typeof Scenes>(engine, "scene");
    const { fromBytes, toBytes } = await load<typeof Portable>(engine, "portable");
    using world = new engine.World({ pixelsPerMeter: 50 });
    world.addBody({ type: "static", position: v(0, 400) }).addCollider(engine.Shape.plane());
    const hill = engine.Shape.heightfield([300, 300, 300, 300], { spacing: 200, columns: isDeep(engine) ? 2 : 4 });
    world.addBody({ type: "static", position: v(100, 0, -100) }).addCollider(hill);
    world.addBody({ name: "ball", position: v(150, 100) }).addCollider(engine.Shape.ball(20));
    world.addCharacter({ name: "hero", position: v(0, 100) });
    using saved = loadWorld(SceneFile.parse(writeScene(world), "game.json")).world;
    using sent = new engine.World();
    sent.restore(fromBytes(toBytes(world.snapshot())));
    for (const one of [world, saved, sent]) {
      run(one, 120);
      expect(one.findBody("ball")?.position.y).toBeCloseTo(280, 0);
      expect(one.findBody("hero")?.bounds.max.y).toBeCloseTo(399.5, -0.3);
      expect(one.findBody("hero")?.worldVector(v(0, 1)).y).toBe(1);
    }
  },
);
