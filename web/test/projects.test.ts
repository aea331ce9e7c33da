// The packed package runs with no configuration wherever a game may put it.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, dirname, extname, join } from "node:path";

import { type Browser, chromium } from "playwright-core";
import * as vite from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";

import { project, web } from "./support/places.js";

/** Given `init`, `World` and `Shape`, it drops a ball and gives its height at rest. */
const drop = `async function drop({ init, World, Shape }) {
  await init();
  const world = new World();
  world.addBody({ type: "static" }).addCollider(Shape.plane());
  const ball = world.addBody({ position: { x: 0, y: 3, z: 0 } });
  ball.addCollider(Shape.ball(0.5));
  for (let step = 0; step < 120; step++) world.step();
  return ball.position.y.toFixed(2);
}`;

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

function write(folder: string, files: Record<string, string>): string {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(project, folder, name)), { recursive: true });
    writeFileSync(join(project, folder, name), text);
  }
  return join(project, folder);
}

/** A plain file server, which knows nothing of WebAssembly. */
async function serve(root: string): Promise<string> {
  const types: Record<string, string> = { ".html": "text/html", ".js": "text/javascript" };
  const server = createServer((request, response) => {
    const path = join(root, new URL(request.url ?? "", "http://localhost").pathname);
    if (existsSync(path) && extname(path))
      response.setHeader("content-type", types[extname(path)] ?? "application/octet-stream").end(readFileSync(path));
    else response.writeHead(404).end();
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

let browser: Browser;

beforeAll(async () => {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"], timeout: 0 });
});
afterAll(() => browser.close());

async function resultAt(url: string): Promise<unknown> {
  const page = await browser.newPage();
  const failed = new Promise((_resolve, reject) => page.on("pageerror", reject));
  await Promise.race([failed, page.goto(url, { timeout: 0 })]);
  return Promise.race([failed, page.evaluate("globalThis.result")]);
}

const node = (folder: string, ...words: string[]): string =>
  execFileSync(process.execPath, words, { cwd: folder, encoding: "utf8" }).trim();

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
        const lines = new DebugLines(deep);
        lines.update();
        const ends = lines.geometry.attributes.position.array.slice(0, 3 * lines.geometry.drawRange.count);
        return [[...context.getImageData(150, 50, 1, 1).data], context.getImageData(150, 150, 1, 1).data[3], ends.length / 6, Math.max(...ends)];
      });`,
  });
  await vite.build({ root, logLevel: "error" });
  expect(await resultAt(`${await serve(join(root, "dist"))}/index.html`)).toEqual([[255, 0, 0, 255], 0, 12, 1.5]);
});
