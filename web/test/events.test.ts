// Listeners, the game's own events, and user data.
import type { Body, Emitter } from "tumble-physics/3d";
import { describe, expect, test, vi } from "vitest";

import { addBall, engines, floored, run, v } from "./support/engines.js";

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
