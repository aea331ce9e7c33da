// Listeners, and the game's own events.
import type { Body, Emitter, JointBreakEvent } from "tumble-physics/3d";
import { describe, expect, test, vi } from "vitest";

import { addBall, engines, floored, run, v } from "./support/engines.js";

declare module "tumble-physics/3d" {
  interface UserEvents {
    scored: [points: number];
  }
}

declare module "tumble-physics/3d" {
  interface UserEvents {
    scored: [points: number];
  }
}

describe.each(engines)("%s", (_name, engine) => {
  test("a body hears its own contacts, as side a", () => {
    const { world, floor } = floored(engine);
    const [ball, other] = [addBall(engine, world, v(0, 1)), addBall(engine, world, v(5, 2))];
    const [own, all]: [unknown[], Body[]] = [[], []];
    ball.on("contactBegin", ({ bodyA, bodyB, normal }) =>
      own.push(bodyA === ball, bodyB === floor, Math.round(normal.y)),
    );
    world.on("contactBegin", ({ bodyB }) => all.push(bodyB), { body: floor });
    run(world, 60);
    expect(own).toEqual([true, true, -1]);
    expect(all.map((body) => body.id)).toEqual([ball.id, other.id]);
  });

  test("on, once, off and has", () => {
    const { world } = floored(engine);
    const [always, single] = [vi.fn(), vi.fn()];
    const stop = world.on("afterStep", always);
    world.once("afterStep", single);
    expect([world.has("afterStep", single), world.has("beforeStep")]).toEqual([true, false]);
    run(world, 3);
    expect([world.has("afterStep", single), world.has("afterStep")]).toEqual([false, true]);
    stop();
    world.on("beforeStep", always);
    world.off("beforeStep", always);
    run(world, 3);
    expect([always.mock.calls.length, single.mock.calls.length]).toEqual([3, 1]);
  });

  test("the game's own events reach every listener, even after one throws", () => {
    const { world, floor } = floored(engine);
    let score = 0;
    for (const emitter of [world, floor] as Emitter<unknown>[]) {
      emitter.once("scored", () => {
        throw new Error("boom");
      });
      emitter.on("scored", (points) => (score += points));
      expect(() => emitter.emit("scored", 2)).toThrow("boom");
      emitter.emit("scored", 3);
      emitter.off();
      emitter.emit("scored", 100);
    }
    expect(score).toBe(10);
  });

  test("a joint hears its own break, and a character its body's events", () => {
    const { world } = floored(engine);
    const joints = [1, 2, 1e6].map((breakForce, x) =>
      world.addJoint({ b: addBall(engine, world, v(3 + 2 * x, 5), { mass: 10 }), breakForce }),
    );
    const heard = joints.map((joint) => {
      const listener = vi.fn<(event: JointBreakEvent) => void>();
      joint.on("jointBreak", listener);
      return listener;
    });
    const hero = world.addCharacter({ position: v(0, 1) });
    const coin = world
      .addBody({ type: "static", position: v(0, 1) })
      .addCollider(engine.Shape.ball(1), { sensor: true });
    const met: unknown[] = [];
    hero.on("sensorEnter", ({ bodyA, b }) => met.push(bodyA === hero.body, b === coin));
    world.off();
    run(world, 10);
    expect(heard.map(({ mock }) => mock.calls.map(([event]) => joints.indexOf(event.joint)))).toEqual([[0], [1], []]);
    expect(met).toEqual([true, true]);
    expect(() => joints[0]?.on("jointBreak", vi.fn())).toThrow("the joint has been removed");
    hero.remove();
    hero.off();
    expect(hero.has("sensorEnter")).toBe(false);
  });

  test("an event of the engine's that a handle could never hear is refused", () => {
    const { world, floor } = floored(engine);
    const joint = world.addJoint({ b: addBall(engine, world, v(0, 5)) });
    expect(() => floor.on("afterStep" as never, vi.fn())).toThrow('a Body has no "afterStep" events');
    expect(() => joint.on("contactBegin" as never, vi.fn())).toThrow('a Joint has no "contactBegin" events');
    expect([floor.has("afterStep" as never), joint.has("contactBegin" as never)]).toEqual([false, false]);
  });

  test("a world can be disposed from inside a listener or a query", () => {
    const { world } = floored(engine);
    const after = vi.fn();
    world.on("afterStep", () => world.dispose());
    world.on("afterStep", after);
    world.advance(0.1);
    expect([world.disposed, after.mock.calls.length]).toEqual([true, 0]);

    const other = floored(engine);
    const predicate = (): boolean => (other.world.dispose(), false);
    expect(other.world.castRay({ origin: v(0, 1), direction: v(0, -1) }, { predicate })).toBeNull();
    expect(other.floor.valid).toBe(false);
    expect(() => other.floor.position).toThrow("the world has been disposed");
    expect(() => other.world.step()).toThrow("the world has been disposed");
  });
});
