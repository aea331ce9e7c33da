// Packs the package and installs it in a new project.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { project, web } from "./places.js";

const peers = ["three", "@babylonjs", "@react-three", "react", "react-dom", "phaser"];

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
  npm("install", "--offline", "--no-audit", "--legacy-peer-deps", `./${npm("pack", web).trim()}`);
  for (const peer of peers) symlinkSync(join(web, "node_modules", peer), join(project, "node_modules", peer));
}
