// Liquids and their arrays.
import type * as liquid3d from "tumble-physics/3d/liquid";
import { describe, expect, test } from "vitest";

import { engines, floored, load, run, v } from "./support/engines.js";

describe.each(engines)("%s", (_name, engine) => {
  test("a liquid lands, lends its arrays, and comes back with a restore", async () => {
    const { addLiquid, liquidOf, liquids } = await load<typeof liquid3d>(engine, "liquid");
    const { world } = floored(engine);
    const fill = [{ shape: engine.Shape.box(v(0.4, 0.4, 0.4)), position: v(0, 0.5), tag: 7 }];
    const honey = addLiquid(world, { spacing: 0.1, material: { type: "honey" }, fill, userData: "pot" });
    const snapshot = world.snapshot();
    run(world, 30);
    expect(honey.colors()).toHaveLength(4 * honey.particleCount);
    expect(honey.vertices()[1]).toBeCloseTo(honey.points()[0]?.y ?? NaN, 4);
    expect(honey.sample(v(0, 0)).depth).toBeGreaterThan(0.05);
    expect(honey.surface().triangles.length).toBeGreaterThan(20);
    expect([liquidOf(honey.body), honey.body.userData, honey.tags()[0]]).toEqual([honey, "pot", 7n]);
    expect(() => honey.fill({ shape: engine.Shape.ball(1e4) })).toThrow(/limit/);
    honey.remove();
    world.restore(snapshot);
    expect(liquids(world)[0]?.body.position.y).toBeCloseTo(0.5, 5);
  });
});
