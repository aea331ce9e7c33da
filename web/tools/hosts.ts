// Makes dist/hosts. The adapters import the package by its name, as a game would, so each tool gives them its own flavour.
import { execFileSync } from "node:child_process";

import { build, type BuildOptions, type Plugin } from "esbuild";

export const hosts = ["babylon", "cocos", "cocos-2d", "phaser", "react"];

/** Under `require` there is one flavour, and older versions of Jest would not find it by the package's name. */
const beside: Plugin = {
  name: "beside",
  setup(bundler) {
    bundler.onResolve({ filter: /^tumble-physics\// }, ({ path }) => {
      const [, dimension = "", entry = "index"] = path.split("/").filter((word) => word !== "inline");
      return { path: `../../${dimension}/${entry}.js`, external: true };
    });
  },
};

export async function bundleHosts(withTypes: boolean): Promise<void> {
  const options: BuildOptions = {
    entryPoints: hosts.map((host) => ({ in: `hosts/${host}/index.ts`, out: `${host}/index` })),
    bundle: true,
    packages: "external",
    target: "es2022",
    tsconfig: "hosts/tsconfig.json",
  };
  await build({ ...options, format: "esm", outdir: "dist/hosts" });
  await build({ ...options, format: "cjs", outdir: "dist/cjs/hosts", plugins: [beside] });
  const flags = [
    "--noEmit",
    "false",
    "--declaration",
    "--emitDeclarationOnly",
    "--stripInternal",
    "--rootDir",
    "hosts",
  ];
  if (withTypes) execFileSync("tsc", ["-p", "hosts", ...flags, "--outDir", "dist/hosts"], { stdio: "inherit" });
}
