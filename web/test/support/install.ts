// Packs the package and installs it in a new project.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { project, web } from "./places.js";

export function teardown(): void {
  rmSync(project, { recursive: true, force: true });
}

export function setup(): void {
  teardown();
  mkdirSync(project);
  // An `npm run` around this passes on settings that point into the checkout.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_config_.*prefix$/i.test(name)));
  const npm = (...words: string[]): string =>
    execFileSync("npm", [...words, "--silent"], { cwd: project, env, encoding: "utf8" });
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  npm("install", "--offline", "--no-audit", `./${npm("pack", web).trim()}`);
  symlinkSync(join(web, "node_modules/three"), join(project, "node_modules/three"));
}
