// The faults that users of other engines meet on the web: memory that grows, stale handles, and exceptions.
import type { Body } from "tumble-physics/3d";
import type * as Portable from "tumble-physics/3d/portable";
import { describe, expect, test } from "vitest";

import { addBall, collectGarbage, engines, floored, isDeep, load, run, v } from "./support/engines.js";

const megabyte = 2 ** 20;

describe.each(engines)("%s", (_name, engine) => {
  /** How many bytes the two heaps grow by in all but the first tenth of some work. */
  async function growthOver(
    rounds: number,
    work: (round: number) => unknown,
  ): Promise<{ engine: number; script: number }> {
    let before = { engine: 0, script: 0 };
    const measure = async (): Promise<typeof before> => {
      await collectGarbage();
      return { engine: engine.memoryBytes(), script: process.memoryUsage().heapUsed };
    };
    for (let round = 0; round < rounds; round++) {
      if (round === rounds / 10) before = await measure();
      const pending = work(round);
      if (pending instanceof Promise) await pending;
    }
    const after = await measure();
    return { engine: after.engine - before.engine, script: after.script - before.script };
  }

  test("memory levels off over 1,000 worlds", async () => {
    const growth = await growthOver(1000, () => {
      const world = new engine.World();
      const ballast = new Array<number>(1000).fill(0);
      for (let index = 0; index < 20; index++)
        addBall(engine, world, v(index / 2), { userData: ballast }).on("contactBegin", () => ballast);
      world.setHooks({ filterPair: () => ballast.length > 0 });
      world.step();
      world.dispose();
    });
    expect(growth.engine).toBe(0);
    expect(growth.script).toBeLessThan(megabyte);
  });

  test("memory levels off with 100 bodies churned a step for 10,000 steps", async () => {
    const { world } = floored(engine);
    let bodies: Body[] = [];
    const growth = await growthOver(10_000, (step) => {
      for (const body of bodies) body.remove();
      bodies = Array.from({ length: 100 }, (_none, index) =>
        addBall(engine, world, v(2 * index, 0.5), { userData: { step } }),
      );
      bodies[0]?.on("contactBegin", () => step);
      world.step();
    });
    expect(growth.engine).toBe(0);
    expect(growth.script).toBeLessThan(megabyte);
  });

  test("the garbage collector takes shapes and snapshots, unprompted", async () => {
    const { world } = floored(engine);
    for (let index = 0; index < 2000; index++) addBall(engine, world, v(2 * index, 1));
    const growth = await growthOver(2000, async (frame) => {
      world.snapshot();
      engine.Shape.heightfield(new Float32Array(10_000).fill(frame), isDeep(engine) ? { columns: 100 } : {});
      await new Promise(setImmediate);
    });
    // If none were freed, it would be over a thousand.
    expect(growth.engine).toBeLessThan(200 * megabyte);
  });

  test("a long list of shapes weighs on the collector once, and not once for each", async () => {
    const { Shape } = engine;
    const { world } = floored(engine);
    for (let index = 0; index < 2000; index++)
      world.addBody({ position: v(3 * index, 5) }).addCollider(Shape.ball(1 + index / 2000));
    const { shapesOf, fromBytes, toBytes } = await load<typeof Portable>(engine, "portable");
    const snapshot = fromBytes(toBytes(world.snapshot()));
    const before = process.memoryUsage().arrayBuffers;
    const shapes = shapesOf(snapshot);
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 * megabyte);
    expect(shapes).toHaveLength(2001);
  });

  test("a removed body throws after another took its slot, and leaves that one alone", () => {
    const { world } = floored(engine);
    const old = addBall(engine, world, v(0, 5));
    old.remove();
    const successor = addBall(engine, world, v(0, 7));
    expect(BigInt.asUintN(32, successor.id)).toBe(BigInt.asUintN(32, old.id));
    expect(old.valid).toBe(false);
    expect(() => old.position).toThrow("the body has been removed");
    expect(() => (old.velocity = v(5))).toThrow("the body has been removed");
    old.remove();
    run(world, 120);
    expect(successor.position.x).toBe(0);
    expect(successor.position.y).toBeCloseTo(0.5, 2);
  });

  test("an exception in a listener or a hook reaches the caller, and the world goes on with the same bits", () => {
    const hashes = [false, true].map((throws) => {
      const { world } = floored(engine);
      const fail = (): boolean => {
        if (throws) throw new RangeError("boom");
        return true;
      };
      let [heard, caught] = [0, 0];
      world.addBody({ position: v(0, 1) }).addCollider(engine.Shape.ball(0.5), { hooks: true });
      world.setHooks({ acceptContact: fail });
      world.on("afterStep", fail);
      world.on("afterStep", () => heard++);
      for (let step = 0; step < 5000; step++) {
        try {
          world.step();
        } catch (error) {
          if (error instanceof RangeError) caught++;
        }
      }
      expect([heard, caught]).toEqual([5000, throws ? 5000 : 0]);
      return world.hash();
    });
    expect(hashes[1]).toBe(hashes[0]);
  });

  test("a listener that catches a refusal leaves the step alone", () => {
    const { world } = floored(engine);
    world.on("afterStep", () => expect(() => world.step()).toThrow("cannot be stepped from inside a listener"));
    world.step();
    expect(world.stepCount).toBe(1);
  });
});
