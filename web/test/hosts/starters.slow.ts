// The starters, built from the packed package outside the checkout and run in Chromium.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import react from "@vitejs/plugin-react";
import { build, createServer } from "vite";
import { expect, onTestFinished, test } from "vitest";

import { withPage } from "../support/browser.js";
import { cocosBuild, servePage } from "../support/pages.js";
import { project, web } from "../support/places.js";
import { serve } from "../support/projects.js";

const starters = join(web, "starters");
const patiently = { timeout: 120_000 };

function copyOf(name: string, folder = name): string {
  const root = join(project, "starters", folder);
  cpSync(join(starters, name), root, { recursive: true });
  return root;
}

test("each has under 100 lines", () => {
  for (const { name } of readdirSync(starters, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
    const texts = readdirSync(join(starters, name)).map((file) => readFileSync(join(starters, name, file), "utf8"));
    expect(texts.join("").split("\n").length, name).toBeLessThan(100);
  }
});

test.each(["babylon", "three", "react", "phaser"])("all the crates of %s land", async (name) => {
  const root = copyOf(name);
  await build({ root, configFile: false, logLevel: "error", plugins: [react()] });
  await withPage(`${await serve(join(root, "dist"))}/index.html`, async (page) => {
    await expect.poll(() => page.title(), patiently).toBe("10 landed");
    await page.screenshot({ path: join(web, "build", `starter-${name}.png`) });
  });
});

test.skipIf(!cocosBuild).each(["cocos", "cocos-2d"])("all the crates of %s land", async (name) => {
  const server = await servePage(join(starters, name, "crates.ts"), "production");
  onTestFinished(server.close);
  await withPage(`${server.url}/index.html`, async (page) => {
    const chosen = await page.evaluate(`result.then(() => {
      const scene = new cocos.Scene("");
      globalThis.crates = Object.assign(new cocos.Node(), { parent: scene }).addComponent(script.Crates);
      cocos.director.runSceneImmediate(scene);
      cocos.game.run();
      return [cocos.physics.selector.id, cocos.selector.id];
    })`);
    expect(chosen).toContain("tumble");
    await expect.poll(() => page.evaluate("crates.landed.size"), patiently).toBe(10);
  });
});

test("hot reloads of a React level keep one world, with one of each body", async () => {
  const root = copyOf("react", "reloaded");
  const file = join(root, "level.tsx");
  const probe = `import { usePhysics } from "tumble-physics/react";
    function Probe() { const physics = usePhysics(); globalThis.probe = () => physics.world; globalThis.version = VERSION; return null; }`;
  const source = readFileSync(file, "utf8").replace("<>", "<><Probe />") + probe;
  // A hook more or less makes React mount the crates anew, and otherwise it keeps them.
  const edition = (version: number): string =>
    source
      .replace("VERSION", String(version))
      .replace("const body =", `${version % 4 < 2 ? "" : "useRef(0);"} const body =`);
  writeFileSync(file, edition(0));
  const server = await createServer({
    root,
    configFile: false,
    logLevel: "error",
    plugins: [react()],
    server: { host: "127.0.0.1", fs: { strict: false } },
  });
  onTestFinished(() => server.close());
  await server.listen();
  await withPage(server.resolvedUrls?.local[0] ?? "", async (page) => {
    await expect.poll(() => page.title(), patiently).toBe("10 landed");
    await page.evaluate("void (globalThis.first = probe())");
    for (let version = 1; version <= 8; version++) {
      writeFileSync(file, edition(version));
      const state = "[version, probe() === first, first.bodies().map((body) => body.colliders().length).join('')]";
      await expect.poll(() => page.evaluate(state), patiently).toEqual([version, true, "1".repeat(11)]);
    }
  });
});
