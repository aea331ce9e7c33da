// Writing a user's project, serving it and opening it.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { afterAll, onTestFinished } from "vitest";

import { closeBrowser, startServer } from "./browser.js";
import { project } from "./places.js";

export { onPath, resultAt } from "./browser.js";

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

/** It lasts to the end of the test. */
export async function serve(root: string): Promise<string> {
  const server = await startServer({ "/": root });
  onTestFinished(server.close);
  return server.url;
}

afterAll(closeBrowser);

export const node = (folder: string, ...words: string[]): string =>
  execFileSync(process.execPath, words, { cwd: folder, encoding: "utf8" }).trim();
