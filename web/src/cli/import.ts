// `tumble import`: writes the scene of a map, a model or a drawing, and says what it took and what it skipped.
import type * as Importers from "tumble-physics/2d/import";

import { loadEngine } from "./engine.js";
import { checkOutput, Output, replaceFile } from "./files.js";
import { Failure, flag, help, split, text, whole } from "./flags.js";

type Options = Importers.ImportOptions & Importers.ImportUnits;

const texts = { ...text, multiple: true } as const;
const flags = {
  ...{ output: { ...text, short: "o" }, scale: text, "units-per-meter": text, "pixels-per-meter": text },
  ...{ layer: texts, skip: texts, tiles: text, set: texts, project: text, as: text, body: text, "z-up": flag },
  ...{ "max-vertices": text, "max-parts": text, tolerance: text, simplify: text, height: text },
  help: { ...flag, short: "h" },
};
type Flags = ReturnType<typeof split<typeof flags>>["values"];

function refuse(name: string, wanted: string, given: string): never {
  throw new Failure(`--${name}: expected ${wanted}, found "${given}"`);
}

function ruleOf(given: string): Importers.ImportRule {
  const [, name = "", property = "", value = ""] =
    /^([^=]*):([^:=]*)=(.+)$/.exec(given) ?? refuse("set", "NAME:KEY=VALUE", given);
  return { name, property, value };
}

function optionsOf(values: Flags): Options {
  const positive = (
    name: "scale" | "units-per-meter" | "pixels-per-meter" | "tolerance" | "simplify" | "height",
  ): number | undefined => {
    const given = values[name];
    if (given === undefined) return undefined;
    const [above = NaN, below = 1, extra] = given.split("/").map((part) => (part ? Number(part) : NaN));
    const fits =
      extra === undefined && below > 0 && above / below >= (name === "simplify" ? 0 : 1e-9) && above / below <= 1e9;
    return fits ? above / below : refuse(name, "a number from 1e-9 to 1e9, such as 0.5 or 1/32", given);
  };
  const choice = <Word extends string>(name: "tiles" | "as" | "body", ...words: Word[]): Word | undefined => {
    const given = values[name];
    if (given === undefined) return undefined;
    return words.find((word) => word === given) ?? refuse(name, `one of ${words.join(", ")}`, given);
  };
  let shape = choice("as", "mesh", "hull", "parts", "outline", "heightfield", "ragdoll");
  if (values["max-vertices"] !== undefined && (shape ??= "hull") !== "hull")
    throw new Failure("--max-vertices is for --as hull");
  if ((values["max-parts"] ?? values.tolerance) !== undefined && (shape ??= "parts") !== "parts")
    throw new Failure("--max-parts and --tolerance are for --as parts");
  return {
    scale: positive("scale"),
    unitsPerMeter: positive("units-per-meter"),
    pixelsPerMeter: positive("pixels-per-meter"),
    layers: values.layer,
    skip: values.skip,
    tiles: choice("tiles", "auto", "marked", "cells"),
    rules: values.set?.map(ruleOf),
    project: values.project,
    shape,
    bodyType: choice("body", "static", "kinematic", "dynamic"),
    zUp: values["z-up"],
    maxVertices: whole("max-vertices", values["max-vertices"], 256, 4, 8192),
    maxParts: whole("max-parts", values["max-parts"], 64, 1, 1024),
    tolerance: positive("tolerance"),
    simplify: positive("simplify"),
    height: positive("height"),
  };
}

async function imported(path: string, options: Options, dimensions = 2): Promise<Importers.ImportedScene> {
  const importers = (await import(`tumble-physics/${dimensions}d/import`)) as typeof Importers;
  await loadEngine(dimensions);
  try {
    return await importers.importScene(path, options);
  } catch (error) {
    if (error instanceof importers.DimensionError) return imported(path, options, 3);
    throw error;
  }
}

export async function importFile(args: string[]): Promise<void> {
  const { values, positionals } = split(args, flags);
  const [path, extra] = positionals;
  const { output } = values;
  if (values.help) {
    Output.standard.write(help);
    return;
  }
  if (path === undefined || extra !== undefined) throw new Failure("one file to import is needed (see --help)");
  if (output === undefined) throw new Failure("--output is required (see --help)");
  const scene = await imported(path, optionsOf(values));
  if (output === "-") {
    Output.standard.write(scene.text.trimEnd());
  } else {
    checkOutput(output, scene.sources);
    replaceFile(output, scene.text);
  }
  const account = output === "-" ? Output.errors : Output.standard;
  for (const line of scene.taken) account.write(`took     ${line}`);
  for (const line of scene.skipped) account.write(`skipped  ${line}`);
  for (const line of scene.warnings) account.write(`warning  ${line}`);
  if (output !== "-") account.write(`wrote    ${output}, a ${scene.file.dimensions}D scene`);
}
