// Prints what each entry downloads after gzip, and fails if one has outgrown its limit.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { entriesOf, features, largeExtrasOf } from "./layout.js";

/** In KB of 1,024 bytes, WebAssembly and JavaScript together. */
const limits: Readonly<Record<string, number>> = {
  "2d/index": 284,
  "3d/index": 368,
  "2d/lean": 160,
  "3d/lean": 300,
  "2d/collision": 72,
  "3d/collision": 100,
};

/** A file and all that it imports or fetches. */
function filesOf(folder: string, file: string, found = new Set<string>()): Set<string> {
  found.add(file);
  const text = file.endsWith(".js") ? readFileSync(`${folder}/${file}`, "utf8") : "";
  for (const [, other] of text.matchAll(/"\.\/([\w-]+\.(?:js|wasm))"/g))
    if (other && !/(-collision|scalar)\.wasm$/.test(other) && !found.has(other)) filesOf(folder, other, found);
  return found;
}

for (const dimension of ["2d", "3d"]) {
  const folder = `dist/${dimension}`;
  const [lean, main] = [filesOf(folder, "lean.js"), filesOf(folder, "index.js")];
  for (const entry of entriesOf(dimension)) {
    const limit = limits[`${dimension}/${entry}`];
    // An extra costs only what its base has not brought: `lean` for an add-on, and else the main entry.
    const isAddOn = (file: string): boolean =>
      features.some((feature) => file === `${feature}.wasm` && !largeExtrasOf(dimension).includes(feature));
    const brought = (file: string): boolean =>
      isAddOn(`${entry}.wasm`) ? lean.has(file) : main.has(file) || isAddOn(file);
    const files = [...filesOf(folder, `${entry}.js`)].filter(
      (file) => limit !== undefined || entry === "all" || !brought(file),
    );
    const size = (ending: string): number =>
      files
        .filter((file) => file.endsWith(ending))
        .reduce((sum, file) => sum + gzipSync(readFileSync(`${folder}/${file}`), { level: 9 }).length / 1024, 0);
    const [code, script] = [size(".wasm"), size(".js")];
    const over = code + script > (limit ?? Infinity);
    const verdict = limit === undefined ? "" : `  ${over ? "OVER" : "within"} the limit of ${limit}`;
    console.log(
      `${dimension}/${entry.padEnd(11)}${(code + script).toFixed(1).padStart(6)} KB = ${code.toFixed(1)} wasm + ${script.toFixed(1)} js${verdict}`,
    );
    if (over) process.exitCode = 1;
  }
}
