// The packed package runs with no configuration wherever a game may put it.
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { nodeResolve } from "@rollup/plugin-node-resolve";
import * as esbuild from "esbuild";
import { rollup } from "rollup";
import * as vite from "vite";
import { expect, onTestFinished, test } from "vitest";

import { checkout, installed, project, web } from "./support/places.js";
import { drop, node, resultAt, serve, write } from "./support/projects.js";

/** A program that uses both dimensions, the second on demand, and a worker. */
const game = {
  "src/index.js": `import * as tumble from "tumble-physics/2d";
    ${drop}
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    const told = new Promise((resolve) => (worker.onmessage = (event) => resolve(event.data)));
    globalThis.result = Promise.all([drop(tumble), import("tumble-physics/3d").then(drop), told]);`,
  "src/worker.js": `import * as tumble from "tumble-physics/2d";
    ${drop}
    drop(tumble).then(postMessage, (error) => postMessage(String(error)));`,
};
const rested = ["0.50", "0.50", "0.50"];

test("Node, and one of its workers", () => {
  const folder = write("node", {
    "main.js": `import { isMainThread, Worker } from "node:worker_threads";
      import * as tumble from "tumble-physics/3d";
      ${drop}
      console.log(await drop(tumble));
      if (isMainThread) new Worker(new URL(import.meta.url));`,
  });
  expect(node(folder, "main.js")).toBe("0.50\n0.50");
});

test("a game that serves the WebAssembly itself can name the files", () => {
  const folder = write("locate", {
    "main.js": `import { readFileSync } from "node:fs";
      import * as tumble from "tumble-physics/2d";
      ${drop}
      const resolve = (url) => new URL(import.meta.resolve("tumble-physics/2d/" + url.pathname.split("/").pop()));
      await tumble.init({ locate: (url) => readFileSync(resolve(url)) });
      console.log(await drop(tumble));`,
  });
  expect(node(folder, "main.js")).toBe("0.50");
});

test.each(["2d", "3d"])("%s: the collision entry alone, and then the dynamics beside it", (dimension) => {
  const folder = write(`collision-${dimension}`, {
    "main.js": `import { CollisionWorld, init, Shape } from "tumble-physics/${dimension}/collision";
      ${drop}
      const refusal = (call) => { try { call(); } catch (error) { return error.message; } };
      console.log(refusal(() => Shape.ball(1)));
      await init();
      const world = new CollisionWorld();
      const body = world.addBody().addCollider(Shape.ball(1)).body;
      const cast = () => world.castRay({ origin: { x: 0, y: 5, z: 0 }, direction: { x: 0, y: -1, z: 0 } }).distance;
      console.log(cast(), refusal(() => body.wake()));
      console.log(await import("tumble-physics/${dimension}").then(drop), cast());`,
  });
  expect(node(folder, "main.js").split("\n")).toEqual([
    expect.stringContaining("await init()"),
    "4 this world has no dynamics",
    "0.50 4",
  ]);
});

test("Vite's development server and its build", async () => {
  const root = write("vite", { ...game, "index.html": '<script type="module" src="/src/index.js"></script>' });
  const server = await vite.createServer({ root, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  onTestFinished(() => server.close());
  await server.listen();
  expect(await resultAt(server.resolvedUrls?.local[0] ?? "")).toEqual(rested);
  await vite.build({ root, logLevel: "error" });
  expect(await resultAt(`${await serve(join(root, "dist"))}/index.html`)).toEqual(rested);
});

test("webpack", async () => {
  const folder = write("webpack", {
    ...game,
    "package.json": "{}",
    "dist/index.html": '<script src="main.js"></script>',
  });
  node(folder, join(web, "node_modules/webpack/bin/webpack.js"), "--mode", "production");
  expect(await resultAt(`${await serve(join(folder, "dist"))}/index.html`)).toEqual(rested);
});

test("script tags, plain and as a module", async () => {
  const dist = "/node_modules/tumble-physics/dist";
  write("tags", {
    "index.html": `<script src="${dist}/2d/global.js"></script><script src="${dist}/3d/global.js"></script>
      <script>${drop}</script>
      <script type="module">
        import * as tumble from "${dist}/2d/index.js";
        globalThis.result = Promise.all([Tumble2D, Tumble3D, tumble].map(drop));
      </script>`,
  });
  expect(await resultAt(`${await serve(project)}/tags/index.html`)).toEqual(rested);
});

test("debug drawing on a canvas and in three.js", async () => {
  const root = write("drawing", {
    "index.html": '<script type="module" src="/index.js"></script>',
    "index.js": `import * as d2 from "tumble-physics/2d";
      import { drawOnCanvas } from "tumble-physics/2d/canvas";
      import * as d3 from "tumble-physics/3d";
      import { DebugLines } from "tumble-physics/3d/three";
      globalThis.result = Promise.all([d2.init(), d3.init()]).then(() => {
        const [flat, deep] = [d2, d3].map(({ World, Shape }) => {
          const world = new World();
          world.addBody({ position: { x: 1, y: 1, z: 0 } }).addCollider(Shape.box({ x: 1, y: 1, z: 1 }));
          return world;
        });
        const context = new OffscreenCanvas(200, 200).getContext("2d");
        drawOnCanvas(flat, context, { palette: { dynamicBody: { r: 255, g: 0, b: 0 } } });
        const pixels = new d2.World({ pixelsPerMeter: 50 });
        pixels.addBody({ type: "static", position: { x: 0, y: 190 } }).addCollider(d2.Shape.plane());
        drawOnCanvas(pixels, context);
        if (context.getImageData(20, 195, 1, 1).data[3] === 0 || context.getImageData(20, 185, 1, 1).data[3] > 0) return "no floor";
        const lines = new DebugLines(deep);
        lines.update();
        const ends = lines.geometry.attributes.position.array.slice(0, 3 * lines.geometry.drawRange.count);
        return [[...context.getImageData(150, 50, 1, 1).data], context.getImageData(150, 150, 1, 1).data[3], ends.length / 6, Math.max(...ends)];
      });`,
  });
  await vite.build({ root, logLevel: "error" });
  expect(await resultAt(`${await serve(join(root, "dist"))}/index.html`)).toEqual([[255, 0, 0, 255], 0, 12, 1.5]);
});

test("importing in a page: a map with its tileset from the server, a drawing as data, and a Draco model", async () => {
  const root = write("importing", {
    "index.html": '<script type="module" src="/index.js"></script>',
    "public/my maps/level.tmx": `<map width="2" height="1" tilewidth="16" tileheight="16"><tileset firstgid="1" source="../é.tsx"/>
      <layer name="Solid"><data encoding="csv">1,1</data></layer></map>`,
    "public/é.tsx": '<tileset tilewidth="16" tileheight="16"/>',
    "art.svg": '<svg xmlns="http://www.w3.org/2000/svg"><circle r="5"/></svg>',
    "index.js": `import * as d2 from "tumble-physics/2d";
      import { importInto } from "tumble-physics/2d/import";
      import * as d3 from "tumble-physics/3d";
      import { importInto as importModel } from "tumble-physics/3d/import";
      import art from "./art.svg";
      import model from "./steps.glb?url";
      globalThis.result = Promise.all([d2.init(), d3.init()]).then(() => Promise.all([
        importInto(new d2.World(), "my maps/level.tmx?v=2"),
        importInto(new d2.World(), art),
        importModel(new d3.World(), model),
        importInto(new d2.World(), "absent.tmx"),
      ].map((level) => level.then(({ scene }) => scene.bodies().length, (error) => error.message))));`,
  });
  copyFileSync(join(checkout, "acceptance/inputs/steps_draco.glb"), join(root, "steps.glb"));
  await vite.build({ root, logLevel: "error" });
  const absent: unknown = expect.stringContaining("/absent.tmx: cannot open the file: status 404");
  expect(await resultAt(`${await serve(join(root, "dist"))}/index.html`)).toEqual([1, 1, 1, absent]);
});

/** It uses an extra too, which must share the main entry's state. */
const plain = `import * as tumble from "tumble-physics/2d";
  import { drawSvg } from "tumble-physics/2d/draw";
  ${drop}
  globalThis.result = drop(tumble).then((height) => [height, drawSvg(new tumble.World()).includes("<svg")]);`;
const fromDisk = (...path: string[]): Promise<unknown> => resultAt(pathToFileURL(join(...path)).href);

test("esbuild's defaults, opened from the disk", async () => {
  const folder = write("esbuild", { "game.js": plain, "index.html": '<script src="out.js"></script>' });
  const { warnings } = await esbuild.build({
    entryPoints: [join(folder, "game.js")],
    bundle: true,
    outfile: join(folder, "out.js"),
  });
  expect(warnings).toEqual([]);
  expect(await fromDisk(folder, "index.html")).toEqual(["0.50", true]);
});

test("Rollup's defaults", async () => {
  const folder = write("rollup", {
    "game.js": plain,
    "dist/index.html": '<script type="module" src="out.js"></script>',
  });
  const bundle = await rollup({ input: join(folder, "game.js"), plugins: [nodeResolve()] });
  await bundle.write({ file: join(folder, "dist/out.js") });
  expect(await resultAt(`${await serve(join(folder, "dist"))}/index.html`)).toEqual(["0.50", true]);
});

test.each(["node", "jsdom"])("Jest, in the environment %s", (environment) => {
  const folder = write(`jest-${environment}`, {
    "package.json": "{}",
    "game.test.js": `const tumble = require("tumble-physics/3d");
      const { toBytes } = require("tumble-physics/3d/portable");
      ${drop}
      test("it rests", async () => {
        expect(await drop(tumble)).toBe("0.50");
        expect(toBytes(new tumble.World().snapshot()).length).toBeGreaterThan(0);
      });`,
  });
  const flags = ["--json", "--env", join(web, `node_modules/jest-environment-${environment}`)];
  expect(JSON.parse(node(folder, join(web, "node_modules/jest/bin/jest.js"), ...flags))).toMatchObject({
    numPassedTests: 1,
  });
});

test("a page with a `process` of its own, served and from the disk", async () => {
  const folder = write("process", {
    "index.html": `<script>window.process = { env: {} }; ${drop}</script>
      <script src="../node_modules/tumble-physics/dist/2d/global.js"></script>
      <script>globalThis.result = drop(Tumble2D);</script>`,
  });
  expect(await resultAt(`${await serve(project)}/process/index.html`)).toBe("0.50");
  expect(await fromDisk(folder, "index.html")).toBe("0.50");
});

test.each([true, false])("one HTML file, where SIMD is %s", async (simd) => {
  const engine = readFileSync(join(installed, "dist/3d/inline/global.js"), "utf8");
  const page = `<script>WebAssembly.validate = () => ${simd}; ${engine}\n${drop}\nglobalThis.result = drop(Tumble3D);</script>`;
  expect(await fromDisk(write("single", { "index.html": page }), "index.html")).toBe("0.50");
});

test("Vite puts the entry `inline` into the script", async () => {
  const root = write("vite-inline", {
    "index.html": '<script type="module" src="/game.js"></script>',
    "game.js": plain.replaceAll("/2d", "/2d/inline"),
  });
  await vite.build({ root, logLevel: "error" });
  expect(readdirSync(join(root, "dist/assets"))).toEqual([expect.stringMatching(/\.js$/)]);
  expect(await resultAt(`${await serve(join(root, "dist"))}/index.html`)).toEqual(["0.50", true]);
});

test("the package has its papers, and the README's example runs", () => {
  expect(readdirSync(installed)).toEqual(expect.arrayContaining(["README.md", "LICENSE", "CHANGELOG.md"]));
  expect(JSON.parse(readFileSync(join(installed, "package.json"), "utf8"))).toHaveProperty("keywords.0", "physics");
  const example = /```js\n([^]*?)```/.exec(readFileSync(join(installed, "README.md"), "utf8"))?.[1] ?? "";
  expect(node(write("readme", { "main.js": example }), "main.js")).toBe("0.5");
});
