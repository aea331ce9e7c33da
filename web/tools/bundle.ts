// Makes dist/ from the TypeScript and the WebAssembly parts in build/.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";

import { build, type BuildOptions, type Plugin } from "esbuild";

import { entriesOf, foldersOf } from "./layout.js";

/** The folders of a dimension count as one, as `rootDirs` has it for the compiler. */
function asOneFolder(folders: readonly string[]): Plugin {
  return {
    name: "one-folder",
    setup(bundler) {
      bundler.onResolve({ filter: /^\.\/.*\.js$/ }, ({ path }) => {
        const found = folders.map((folder) => resolve(folder, path.replace(/\.js$/, ".ts"))).find(existsSync);
        return found === undefined ? undefined : { path: found };
      });
    },
  };
}

async function bundle(dimension: string): Promise<void> {
  const folders = foldersOf(dimension);
  const outdir = `dist/${dimension}`;
  const options: BuildOptions = {
    bundle: true,
    minify: true,
    // What starts with an underscore is internal, but for what the linker names.
    mangleProps: /^_[a-z]/,
    target: "es2022",
    tsconfig: "tsconfig.base.json",
    external: ["three"],
    plugins: [asOneFolder(folders)],
  };
  // All that every program needs then goes into one file, which gzip does more for than for several.
  const entryPoints = entriesOf(dimension).map((name) => {
    writeFileSync(`build/${dimension}/${name}.entry.js`, `import "./core.js";\nexport * from "./${name}.js";\n`);
    return { in: `build/${dimension}/${name}.entry.js`, out: name };
  });
  await build({ ...options, entryPoints, outdir, format: "esm", splitting: true, chunkNames: "shared-[hash]" });
  await build({
    ...options,
    entryPoints: ["./all.js"],
    outfile: `${outdir}/global.js`,
    format: "iife",
    globalName: `Tumble${dimension.toUpperCase()}`,
    define: { "import.meta.url": "document.currentScript.src" },
  });
  for (const file of readdirSync(`build/${dimension}`))
    if (/^[\w-]+\.wasm$/.test(file)) copyFileSync(`build/${dimension}/${file}`, `${outdir}/${file}`);
}

/** This checks the types too. */
function declare(dimension: string): void {
  const staging = `build/${dimension}/types`;
  rmSync(staging, { recursive: true, force: true });
  const flags = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--stripInternal", "--outDir", staging];
  execFileSync("tsc", ["-p", `src/tsconfig.${dimension}.json`, ...flags], { stdio: "inherit" });
  for (const file of readdirSync(staging, { recursive: true, encoding: "utf8" }))
    if (file.endsWith(".d.ts")) copyFileSync(join(staging, file), `dist/${dimension}/${basename(file)}`);
}

rmSync("dist", { recursive: true, force: true });
for (const dimension of ["2d", "3d"]) {
  mkdirSync(`dist/${dimension}`, { recursive: true });
  await bundle(dimension);
  if (!process.argv.includes("--no-types")) declare(dimension);
}
await build({
  entryPoints: ["src/cli/main.ts"],
  outfile: "dist/cli.js",
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});
copyFileSync("../LICENSE", "dist/LICENSE");
