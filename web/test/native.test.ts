// The package beside the native build: the same bits, the same command, and files that pass between them.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import type * as Draw from "tumble-physics/3d/draw";
import type * as Portable from "tumble-physics/3d/portable";
import type * as Scenes from "tumble-physics/3d/scene";
import { describe, expect, test } from "vitest";

import { addBall, engines, floored, isDeep, load, run, v } from "./support/engines.js";
import { checkout, nativeCommand, project, snapshotServer, webCommand } from "./support/places.js";

const scenes = join(checkout, "scenes");
const sceneFiles = readdirSync(scenes).filter((name) => name.endsWith(".json"));

function lines(command: string, ...flags: string[]): { hash?: string; events?: unknown }[] {
  const { status, stdout, stderr, error } = spawnSync(command, ["run", ...flags, "--json"], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  expect(status, error?.message ?? stderr).toBe(0);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as object);
}
const hashOf = (command: string, ...flags: string[]): string | undefined => lines(command, ...flags).at(-1)?.hash;

test.each(sceneFiles)("%s has the native hash and events", (name) => {
  const flags = [join(scenes, name), "--steps", "300", "--every", "100", "--trace", "-"];
  const [own, native] = [webCommand, nativeCommand].map((command) =>
    lines(command, ...flags).map(({ hash, events }) => hash ?? events),
  );
  expect(own).toEqual(native);
});

describe.each(engines)("%s", (name, engine) => {
  const scene = join(scenes, `wrecking_ball_${name}.json`);

  test("neither a rollback nor scalar kernels change the hash", () => {
    expect(hashOf(webCommand, scene, "--steps", "200", "--rollback", "7", "--simd", "scalar")).toBe(
      hashOf(nativeCommand, scene, "--steps", "200"),
    );
  });

  test("a saved game is the same file as the native one", () => {
    const [own, native] = [webCommand, nativeCommand].map((command, index) => {
      const path = join(project, `saved_${name}_${index}.json`);
      hashOf(command, scene, "--steps", "100", "--save-scene", path);
      return readFileSync(path, "utf8");
    });
    expect(own).toBe(native);
  });

  test("a snapshot passes as bytes, and damage is refused", async () => {
    const { toBytes, fromBytes, firstDifference } = await load<typeof Portable>(engine, "portable");
    const [server, client] = [floored(engine).world, floored(engine).world];
    for (let index = 0; index < 20; index++)
      addBall(engine, server, v(index / 10, 1 + index), { name: `ball ${index}` });
    run(server, 50);
    const bytes = toBytes(server.snapshot());
    client.restore(fromBytes(bytes));
    for (const world of [server, client]) run(world, 100);
    expect(client.hash()).toBe(server.hash());

    client.findBody("ball 3")?.applyImpulse(v(1));
    expect(firstDifference(server.snapshot(), client.snapshot())).toMatchObject({
      name: "ball 3",
      quantity: "velocity",
    });
    expect(() => fromBytes(bytes.subarray(0, 100))).toThrow(engine.TumbleError);
  });

  test.each(sceneFiles.filter((file) => file.endsWith(`_${name}.json`)))(
    "a snapshot of %s goes to the native build and back, and both go on with the same bits",
    async (file) => {
      const { toBytes, fromBytes } = await load<typeof Portable>(engine, "portable");
      const { SceneFile, loadWorld } = await load<typeof Scenes>(engine, "scene");
      const [sent, returned] = ["sent", "returned"].map((way) => join(project, `${file}.${way}`)) as [string, string];
      using world = loadWorld(SceneFile.parse(readFileSync(join(scenes, file)))).world;
      world.addCharacter({ position: v(0, 8), wantedVelocity: v(1) });
      if (isDeep(engine)) {
        const chassis = world.addBody({ position: v(3, 2, 3), mass: 500 });
        chassis.addCollider(engine.Shape.box(v(2, 0.6, 4)));
        world.addVehicle({ chassis, controls: { throttle: 1, steering: 0.3 } });
      }
      run(world, 40);
      writeFileSync(sent, toBytes(world.snapshot()));
      const words = [String(engine.dimensions), sent, returned, "60"];
      const native = execFileSync(snapshotServer, words, { encoding: "utf8" }).trim().split("\n").map(BigInt);

      const hashes = [world.hash()];
      run(world, 60);
      hashes.push(world.hash());
      using client = new engine.World();
      client.restore(fromBytes(readFileSync(returned)));
      run(client, 60);
      expect([...hashes, client.hash()]).toEqual(native);
      expect(new Set(native).size).toBe(3);
    },
  );

  test("a scene is added to a world that the main entry made, or refused whole", async () => {
    const { world } = floored(engine);
    const { SceneFile, addScene } = await load<typeof Scenes>(engine, "scene");
    const prefab = (radius: number): Scenes.SceneFile => {
      const bodies = [{ name: "ball", colliders: [{ shape: { type: "ball", radius } }] }];
      return SceneFile.parse(JSON.stringify({ tumble: 1, dimensions: engine.dimensions, bodies }), "prefab.json");
    };
    expect(() => addScene(world, prefab(-1))).toThrow(/^prefab\.json: bodies\[0\]\.colliders\[0\]\.shape.*radius/);
    const added = addScene(world, prefab(1), { pose: { position: v(0, 3) } });
    run(world, 120);
    expect(added.findBody(world, "ball")?.position.y).toBeCloseTo(1, 2);
    added.unload(world);
    expect(world.bodies()).toHaveLength(1);
  });

  test("a drawer gets a ball's outline", async () => {
    using world = new engine.World();
    addBall(engine, world, v(3, 4));
    const { debugDraw, drawSvg } = await load<typeof Draw>(engine, "draw");
    const distances: number[] = [];
    debugDraw(world, { segment: (_from, { x, y, z }) => distances.push(Math.hypot(x - 3, y - 4, z || 0)) });
    expect(distances.filter((distance) => Math.abs(distance - 0.5) < 1e-4).length).toBeGreaterThan(12);
    expect(drawSvg(world)).toMatch(/^<svg[^]*<\/svg>\s*$/);
  });
});

test("a mesh is read from beside its scene", () => {
  writeFileSync(join(project, "ramp.obj"), "v -9 0 -9\nv 0 2 9\nv 9 0 -9\nf 1 2 3\n");
  const bodies = [
    { type: "static", colliders: [{ shape: { type: "mesh", file: "ramp.obj" } }] },
    { position: [0, 2, 0], colliders: [{ shape: { type: "ball", radius: 0.5 } }] },
  ];
  const path = join(project, "ramp.json");
  writeFileSync(path, JSON.stringify({ tumble: 1, dimensions: 3, bodies }));
  expect(hashOf(webCommand, path, "--steps", "60")).toBe(hashOf(nativeCommand, path, "--steps", "60"));
});

test.each([
  [["missing.json"], /missing\.json: cannot open the file/],
  [["package.json"], /package\.json: .*tumble/],
  [["package.json", "--steps", "-"], /--steps: expected a whole number/],
  [["package.json", "--simd", "avx2"], /lacks avx2/],
  [["package.json", "--trace", "package.json"], /it would replace package\.json/],
  [["package.json", "--fast"], /--fast/],
])("the command refuses %j", (flags, message) => {
  const { status, stderr } = spawnSync(webCommand, ["run", ...flags], { cwd: project, encoding: "utf8" });
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
