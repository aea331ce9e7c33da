// Bundles a script against the packed package, with a page that runs it in one of the hosts.
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { build } from "esbuild";

import { startServer } from "./browser.js";
import { project, web } from "./places.js";

/** A copy of cocos/cocos-engine, with its packages installed. */
export const cocosEngine = process.env.COCOS_ENGINE;
/** Its own build for the web, which has SystemJS modules. */
export const cocosBuild = [join(cocosEngine ?? "", "bin/dev/cc")].find((folder) => cocosEngine && existsSync(folder));

/** Without the editor there are no assets to draw with, so it runs with no renderer. */
const cocosPage = `<div id="GameDiv"><div id="Cocos3dGameContainer"><canvas id="GameCanvas"></canvas></div></div>
<script src="/systemjs/system.js"></script>
<script>
  globalThis.result = System.import("/cc/cc.js").then(async (cc) => {
    globalThis.cocos = cc;
    cc.builtinResMgr.addAsset("default-physics-material", new cc.PhysicsMaterial());
    // A project's scripts are loaded here.
    cc.game.onPostSubsystemInitDelegate.add(async () => void (globalThis.script = await import("./main.js")));
    await cc.game.init({ overrideSettings: { rendering: { renderMode: 3 }, splashScreen: { totalTime: 0 } } });
    cc.director.root.frameMove = () => {};
    return script.default?.(cc);
  });
</script>`;

const plainPage = `<script>globalThis.result = import("./main.js").then((script) => script.default());</script>`;

/** The page's `result` is what the script's default export gives. */
export async function servePage(script: string, mode: "development" | "production"): ReturnType<typeof startServer> {
  const folder = join(project, "pages", basename(dirname(script)), basename(script));
  mkdirSync(folder, { recursive: true });
  cpSync(dirname(script), join(folder, "source"), { recursive: true });
  writeFileSync(join(folder, "cc.cjs"), "module.exports = globalThis.cocos;");
  const { metafile } = await build({
    entryPoints: { main: join(folder, "source", basename(script)) },
    outdir: folder,
    bundle: true,
    format: "esm",
    jsx: "automatic",
    alias: { cc: join(folder, "cc.cjs") },
    define: { "process.env.NODE_ENV": JSON.stringify(mode) },
    tsconfigRaw: { compilerOptions: { experimentalDecorators: true, useDefineForClassFields: false } },
    metafile: true,
  });
  const inCocos = Object.keys(metafile.inputs).some((input) => input.endsWith("cc.cjs"));
  writeFileSync(
    join(folder, "index.html"),
    `<!doctype html><meta charset="utf-8"><body>${inCocos ? cocosPage : plainPage}`,
  );
  return startServer({
    "/cc/": cocosBuild ?? folder,
    "/systemjs/": join(web, "node_modules/systemjs/dist"),
    "/HavokPhysics.wasm": join(web, "node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm"),
    "/": folder,
  });
}
