// Each entry works with no other beside its base, and gives what the whole engine gives.
import { execFileSync } from "node:child_process";

import { describe, expect, test } from "vitest";

import { features } from "../tools/layout.js";
import { project } from "./support/places.js";

/** A floor, a pile under a heavy load, a fast ball and a sensor: all that a step does without any extra. */
const stage = `
  const { Shape } = tumble;
  const v = (x = 0, y = 0, z = 0) => ({ x, y, z });
  const world = tumble.World ? new tumble.World() : new tumble.CollisionWorld();
  const put = (shape, options, collider) => world.addBody(options).addCollider(shape, collider).body;
  const cube = Shape.box(v(1, 1, 1));
  const down = { origin: v(0.1, 30, 0.1), direction: v(0, -1) };
  const seen = [];
  put(Shape.plane(), { type: "static" });
  put(Shape.convex([v(-2, 0, -2), v(2, 0, -2), v(0, 4), v(0, 1, 2)]), { type: "static" }, { sensor: true });
  const pile = [1, 1, 1000].map((mass, place) => put(cube, { position: v(0, place + 0.5), mass }));
  put(Shape.capsule(0.1, 0.2), { position: v(0, 9), velocity: v(0, -200), bullet: true }, { events: true });
  put(Shape.particle(), { position: v(3, 1) }, { response: false, events: true });
  world.on("sensorEnter", (event) => seen.push(event.step));
  const run = () => { for (let step = 0; step < 40; step++) world.step(); };`;

const ending = `
  run();
  const found = [world.castRay(down)?.distance, world.overlapPoint(v(0, 0.5)).length, world.overlapShape(cube, {}).length];
  console.log(String([world.hash(), found, seen]));`;

const heightfield = `Shape.heightfield([5, 6, 5, 7], { columns: deep ? 2 : 0, spacing: 2 })`;
const uses: Readonly<Record<string, string>> = {
  math: "",
  joints: `
    let last = null;
    for (let link = 0; link < 9; link++) {
      const b = put(cube, { position: v(9 + link, 20), mass: link < 8 ? 1 : 1000 });
      world.addJoint({ type: link % 2 ? "hinge" : "fixed", a: last, b, anchor: v(8.5 + link, 20), breakForce: 3e4 });
      last = b;
    }`,
  shapes: `
    put(${heightfield}, { type: "static", position: v(-1, -1, -1) });
    put(Shape.compound([{ shape: cube.scaled(v(2, 1, 1)) }, { shape: Shape.ball(1) }]), { position: v(0, 8) });
    put(Shape.segment(v(), v(1, 1)), { position: v(0, 11), velocity: v(0, -90) });
    put(Shape.hollowBox(v(99, 99, 99)), { type: "static" });`,
  decompose: `
    const solid = deep ? Shape.decomposed(Shape.mesh(cube.points(), cube.triangles())) : Shape.polygon([0, 0, 2, 1, 4, 0, 2, 3]);
    put(solid, { position: v(0, 4) });`,
  queries: `
    seen.push(world.castRays(Array(70).fill(down))[0].distance, world.nearest(v(5, 5)).distance);
    seen.push(world.penetrations(cube, {}).length, world.castRayAll(down).length, tumble.castRay(cube, {}, down).distance);
    seen.push(world.castShape({ shape: cube, pose: { position: down.origin }, direction: down.direction }).distance);`,
  snapshots: "const before = world.snapshot(); run(); world.restore(before);",
  forces: `
    world.addForce({ type: "buoyancy", level: 5, density: 3 });
    world.addForce({ type: "custom", function: () => ({ force: v(1) }) });
    world.explode({ position: v(-2), radius: 5, impulse: 3 });`,
  characters: "world.addCharacter({ position: v(-2, 1), wantedVelocity: v(3) });",
  vehicles:
    "world.addVehicle({ chassis: put(Shape.box(v(2, 0.5, 4)), { position: v(9, 1) }), controls: { throttle: 1 } });",
  drivetrain: `
    for (const [place, type] of ["car", "tracked", "motorcycle"].entries()) {
      const chassis = put(Shape.box(v(2, 0.5, 4)), { position: v(9 + 9 * place, 1) });
      world.addVehicle({ chassis, type, engine: {}, axleBias: 2, controls: { throttle: 1, steering: 1 } });
    }`,
  ragdolls: `
    const doll = world.addRagdoll({ position: v(9, 2), bones: [{}, { parent: 0, position: v(0, 1), length: 1 }] });
    doll.drive({ frame: { position: v(9, 3) } });`,
  paths: `
    const rail = world.addJoint({ type: "path", b: put(cube, { position: v(9, 5) }), path: [v(9, 5), v(11, 3), v(14, 4)] });
    run();
    seen.push(rail.offset, rail.options().path.length);`,
  wind: `
    world.addForce({ type: "wind", wind: v(9) });
    world.explode({ position: v(-2), radius: 5, impulsePerArea: 3 });`,
  destruction: `
    const hill = put(extra.Terrain.grid([1], { columns: 9, rows: 2 }), { type: "static", position: v(7, 0, -0.5) });
    extra.Terrain.dig(hill.colliders()[0], Shape.ball(1), { position: v(11, 2) });
    put(cube, { position: v(9, 3), breakImpulse: 1 });
    seen.push(extra.shatter(put(cube, { position: v(13, 3) }), v(13, 3)).length);`,
  soft: `
    extra.addSoftBody(world, { position: v(0.2, 4), shape: cube });
    const rope = extra.addSoftBody(world, { type: "rope", points: [v(-3, 6), v(3, 6)], spacing: 0.3, pins: [{}] });
    run();
    rope.cut(v(0, 4));
    seen.push(new extra.SoftMesh(rope).positions[1]);`,
  liquid: `
    const water = extra.addLiquid(world, { spacing: 0.2, fill: [{ shape: cube, position: v(0.2, 4) }] });
    run();
    seen.push(water.vertices()[1], water.surface().triangles.length);`,
  portable: "run(); world.restore(extra.fromBytes(extra.toBytes(world.snapshot())));",
  draw: "run(); seen.push(extra.drawSvg(world).length);",
  ballistics: "seen.push(extra.predictTrajectory(world, { body: { position: v(0, 20) } }).time);",
};
const withoutDynamics = ["math", "shapes", "decompose", "queries", "snapshots", "portable", "draw"];

function output(dimension: string, code: string): string {
  const program = `const deep = ${dimension === "3d"};\n${code.replaceAll("~", `tumble-physics/${dimension}`)}`;
  return execFileSync("node", ["--input-type=module", "-e", program], { cwd: project, encoding: "utf8" });
}

describe.each(["2d", "3d"])("%s", (dimension) => {
  const play = (base: string, entry: string, more = ""): string =>
    output(
      dimension,
      `import * as tumble from "${base}"; import * as extra from "~/${entry}"; ${more}
      await tumble.init(); ${stage} ${uses[entry] ?? ""} ${ending}`,
    );
  const entries = Object.keys(uses);

  test("every entry that brings only code is tried", () => {
    expect(entries).toEqual(expect.arrayContaining(features));
  });

  test.each(entries)("%s on the lean entry, on the main one, and without SIMD", (entry) => {
    const expected = play("~", entry);
    expect(play("~/lean", entry)).toBe(expected);
    expect(play("~/lean", entry, "WebAssembly.validate = () => false;")).toBe(expected);
  });

  test.each(withoutDynamics)("%s on the collision entry", (entry) => {
    expect(play("~/collision", entry)).toBe(play("~/collision", entry, 'import "~";'));
  });

  test("a world from the lean entry goes on when the main one is loaded", () => {
    const rest = `${uses.joints ?? ""} ${uses.shapes ?? ""} ${uses.characters ?? ""} ${ending}`;
    const program = (first: string): string =>
      `import * as tumble from "${first}"; await tumble.init(); ${stage} run(); await import("~"); await tumble.init(); ${rest}`;
    expect(output(dimension, program("~/lean"))).toBe(output(dimension, program("~")));
  });

  test("each entry loads only what it needs, and without SIMD only the scalar files", () => {
    const filesOf = (entry: string, simd: boolean): string =>
      output(
        dimension,
        `import { init } from "${entry}"; WebAssembly.validate = () => ${simd};
        await init({ locate: (url) => (console.log(url.pathname.split("/").pop()), url) });`,
      )
        .replace(/\.wasm\s*/g, " ")
        .trim();
    expect(["~", "~/lean", "~/all"].map((entry) => filesOf(entry, true))).toEqual([
      "full",
      "dynamics",
      `full drivetrain ragdolls paths wind destruction soft liquid ballistics portable draw ${dimension === "2d" ? "vehicles " : ""}scene`,
    ]);
    expect(["~", "~/collision", "~/all"].map((entry) => filesOf(entry, false))).toEqual([
      "scalar",
      "scalar",
      "scalar scene-scalar",
    ]);
  });

  test("a world from before the dynamics were loaded can use all that comes later", () => {
    const program = (first: string): string =>
      `import * as tumble from "~/collision"; ${first} await tumble.init(); ${stage}
      await import("~"); await tumble.init(); ${uses.shapes ?? ""} ${uses.queries ?? ""} ${ending}`;
    expect(output(dimension, program(""))).toBe(output(dimension, program('import "~";')));
  });

  test("an option whose entry is missing names it", () => {
    const calls = {
      destruction: "world.addBody({ breakImpulse: 1 })",
      paths: 'world.addJoint({ type: "path", b: pile[0] })',
      wind: 'world.addForce({ type: "wind" })',
      drivetrain: "world.addVehicle({ chassis: pile[0], engine: {} })",
      ragdolls: "world.addRagdoll({ bones: [] })",
    };
    const tries = Object.values(calls).map((call) => `try { ${call}; } catch (error) { console.log(error.message); }`);
    const program = `import * as tumble from "~"; import "~/vehicles"; await tumble.init(); ${stage} ${tries.join("")}`;
    expect(output(dimension, program).trim().split("\n")).toEqual(
      Object.keys(calls).map((entry): unknown => expect.stringContaining(`${dimension}/${entry}"`)),
    );
  });

  test("a call whose entry is missing names it, and the world goes on", () => {
    const calls = ["world.addJoint({ b: pile[0] })", "Shape.segment(v(), v(1))", "world.snapshot()"];
    const tries = calls.map((call) => `try { ${call}; } catch (error) { console.log(error.message); }`);
    const program = `import * as tumble from "~/lean"; await tumble.init(); ${stage} ${tries.join("")} ${ending}`;
    expect(output(dimension, program).split("\n")).toEqual([
      ...["joints", "shapes", "snapshots"].map((entry): unknown => expect.stringContaining(`${dimension}/${entry}"`)),
      ...play("~", "math").split("\n"),
    ]);
  });
});
