// Races each host's usual engine against Tumble in Chromium, from the packed package. It fails below 1.5 times the speed.
import { join } from "node:path";

import { closeBrowser, resultAt } from "../test/support/browser.js";
import { setup, teardown } from "../test/support/install.js";
import { cocosBuild, servePage } from "../test/support/pages.js";
import type { Result } from "./scene.js";

/** The first engine of each is the host's usual one. */
const races: Record<string, string[]> = {
  "babylon.ts": ["havok"],
  "react.tsx": ["rapier"],
  "phaser.ts": ["matter"],
  "cocos.ts": ["bullet", "physx"],
  "cocos-2d.ts": ["box2d", "box2d-wasm"],
};
const runs = 2;

const named = process.argv.slice(2);
setup();
try {
  for (const [script, peers] of Object.entries(races)) {
    const host = script.replace(/\..*/, "");
    if (named.length > 0 && !named.includes(host)) continue;
    if (host.startsWith("cocos") && !cocosBuild) {
      console.log(`${host}: not raced, since COCOS_ENGINE names no copy that has been built for the web`);
      continue;
    }
    const server = await servePage(join(import.meta.dirname, script), "production");
    const best = new Map<string, Result>();
    for (let run = 0; run < runs; run++) {
      for (const engine of ["tumble", ...peers]) {
        // An engine that takes so long is not behind by chance.
        if (engine !== "tumble" && (best.get(engine)?.milliseconds ?? 0) > 2 * (best.get("tumble")?.milliseconds ?? 0))
          continue;
        const result = (await resultAt(`${server.url}/index.html?engine=${engine}`)) as Result;
        if (result.milliseconds < (best.get(engine)?.milliseconds ?? Infinity)) best.set(engine, result);
      }
    }
    server.close();
    const ratioOf = (engine = ""): number =>
      (best.get(engine)?.milliseconds ?? NaN) / (best.get("tumble")?.milliseconds ?? NaN);
    for (const [engine, { milliseconds, lowest, mean }] of best) {
      const heights = `the lowest body at ${lowest.toFixed(2)} m, the mean at ${mean.toFixed(2)} m`;
      console.log(
        `${host} on ${engine}: ${milliseconds.toFixed(2)} ms a frame, ${ratioOf(engine).toFixed(2)} of Tumble's; ${heights}`,
      );
    }
    if (!(ratioOf(peers[0]) >= 1.5 && (best.get("tumble")?.lowest ?? NaN) > 0)) process.exitCode = 1;
  }
} finally {
  await closeBrowser();
  teardown();
}
