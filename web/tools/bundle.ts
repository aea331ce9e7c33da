// Makes dist/ from the TypeScript and the WebAssembly parts in build/.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

import { build, type BuildOptions, type Plugin, transform } from "esbuild";

import * as flavours from "./flavours.js";
import { bundleHosts } from "./hosts.js";
import { entriesOf, features, filesOf, foldersOf, lateModules } from "./layout.js";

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

const draco = "node_modules/draco3dgltf/draco_decoder_gltf";

/** Draco's script would reach for Node's modules to read its WebAssembly, which it is given instead. */
const dracoAnywhere: Plugin = {
  name: "draco-anywhere",
  setup(bundler) {
    bundler.onLoad({ filter: /draco_decoder_gltf_nodejs/ }, ({ path }) => ({
      contents: `let require;${readFileSync(path, "utf8").replaceAll("globalThis.process", "undefined")}`,
    }));
  },
};

/** The importer's libraries ask that their licences go with them. */
function notices(): string {
  const licences = ["@rgrove/parse-xml/LICENSE", "pako/LICENSE", "fzstd/LICENSE", "meshoptimizer/LICENSE.md"];
  const texts = licences.map((file) => `${dirname(file)}\n\n${readFileSync(`node_modules/${file}`, "utf8")}`);
  // Draco's package has no copy of its licence, and TypeScript's is the same one.
  const apache = readFileSync("node_modules/typescript/LICENSE.txt", "utf8");
  return [...texts, `draco3dgltf\n\nCopyright The Draco Authors\n\n${apache}`].join("\n\n");
}

/** Writes the source of an entry, which offers its WebAssembly and then exports its names. Gives its path. */
function wrap(dimension: string, entry: string, flavour: flavours.Flavour, tag: string): string {
  const files = filesOf(dimension, entry);
  const path = `build/${dimension}/${entry}.${tag}.js`;
  const lines = [
    // All that every program needs then goes into one file, which gzip does more for than for several.
    'import "./core.js";',
    'import { fromBase64, offer } from "./loader.js";',
    ...Object.entries(lateModules)
      .filter(([, parts]) => parts.some((part) => files.includes(part)))
      .map(([module]) => `import "./${module}-calls.js";`),
    // Likewise for what only those with dynamics share.
    files.some((file) => ["destruction", "ragdolls", "soft", "liquid"].includes(file)) ? 'import "./world.js";' : "",
    flavour.prelude(files),
    `offer({ ${files.map((file, index) => `"${file}": ${flavour.place(file, index)}`).join(", ")} });`,
    features.includes(entry) ? "" : `export * from "./${entry}.js";`,
  ];
  writeFileSync(path, lines.join("\n"));
  return path;
}

/** The bundler splits only ES modules, and the entries must share their state. */
async function writeCommonJs(options: BuildOptions): Promise<void> {
  for (const { path, text } of (await build({ ...options, write: false })).outputFiles) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, (await transform(text, { format: "cjs", minify: true, banner: flavours.requiredBanner })).code);
  }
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
    loader: { ".wasm": "base64" },
    plugins: [asOneFolder(folders), dracoAnywhere],
  };
  const entries = (flavour: flavours.Flavour, tag: string, folder = ""): { in: string; out: string }[] =>
    entriesOf(dimension).map((entry) => ({ in: wrap(dimension, entry, flavour, tag), out: folder + entry }));
  const modules: BuildOptions = { ...options, format: "esm", splitting: true, chunkNames: "shared-[hash]" };
  // In one build, so that a program may mix the two.
  const entryPoints = [...entries(flavours.beside, "beside"), ...entries(flavours.inline, "inline", "inline/")];
  await build({ ...modules, entryPoints, outdir });
  await writeCommonJs({
    ...modules,
    entryPoints: entries(flavours.required(dimension), "required"),
    outdir: `dist/cjs/${dimension}`,
  });
  await build({
    ...options,
    entryPoints: [
      { in: wrap(dimension, "index", flavours.tagged, "tagged"), out: "global" },
      { in: wrap(dimension, "index", flavours.inline, "inline"), out: "inline/global" },
    ],
    outdir,
    format: "iife",
    globalName: `Tumble${dimension.toUpperCase()}`,
  });
  for (const file of ["full.wasm", "scalar.wasm"])
    writeFileSync(`${outdir}/${file}.js`, flavours.asScript(readFileSync(`build/${dimension}/${file}`)));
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
  for (const feature of features) writeFileSync(`dist/${dimension}/${feature}.d.ts`, "export {};\n");
}

rmSync("dist", { recursive: true, force: true });
copyFileSync(`${draco}.wasm`, "build/3d/draco.wasm");
for (const dimension of ["2d", "3d"]) {
  mkdirSync(`dist/${dimension}`, { recursive: true });
  await bundle(dimension);
  if (!process.argv.includes("--no-types")) declare(dimension);
}
await bundleHosts(!process.argv.includes("--no-types"));
await build({
  entryPoints: ["src/cli/main.ts"],
  outfile: "dist/cli.js",
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});
writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
writeFileSync("dist/NOTICES.txt", notices());
// npm shows these only from the top of the package.
for (const file of ["LICENSE", "CHANGELOG.md"]) copyFileSync(`../${file}`, file);
