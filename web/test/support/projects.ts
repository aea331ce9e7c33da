// Writing a user's project, serving it and opening it.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, dirname, extname, join } from "node:path";

import { type Browser, chromium } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";

import { project } from "./places.js";

/** Given `init`, `World` and `Shape`, it drops a ball and gives its height at rest. */
export const drop = `async function drop({ init, World, Shape }) {
  await init();
  const world = new World();
  world.addBody({ type: "static" }).addCollider(Shape.plane());
  const ball = world.addBody({ position: { x: 0, y: 3, z: 0 } });
  ball.addCollider(Shape.ball(0.5));
  for (let step = 0; step < 120; step++) world.step();
  return ball.position.y.toFixed(2);
}`;

export function write(folder: string, files: Record<string, string>): string {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(project, folder, name)), { recursive: true });
    writeFileSync(join(project, folder, name), text);
  }
  return join(project, folder);
}

/** A plain file server, which knows nothing of WebAssembly. */
export async function serve(root: string): Promise<string> {
  const types: Record<string, string> = { ".html": "text/html", ".js": "text/javascript" };
  const server = createServer((request, response) => {
    const path = join(root, decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname));
    if (existsSync(path) && extname(path))
      response.setHeader("content-type", types[extname(path)] ?? "application/octet-stream").end(readFileSync(path));
    else response.writeHead(404).end();
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const onPath = (program: string): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);

let browser: Browser | undefined;
afterAll(() => browser?.close());

export async function resultAt(url: string): Promise<unknown> {
  const executablePath = process.env.CHROMIUM ?? onPath("chromium");
  browser ??= await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"], timeout: 0 });
  const page = await browser.newPage();
  const failed = new Promise((_resolve, reject) => page.on("pageerror", reject));
  await Promise.race([failed, page.goto(url, { timeout: 0 })]);
  return Promise.race([failed, page.evaluate("globalThis.result")]);
}

export const node = (folder: string, ...words: string[]): string =>
  execFileSync(process.execPath, words, { cwd: folder, encoding: "utf8" }).trim();
