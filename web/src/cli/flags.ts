// The help, and the flags of `tumble run`.
import { parseArgs, type ParseArgsConfig } from "node:util";

/** Ends the command with one message. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly status: 1 | 2 = 2,
  ) {
    super(message);
  }
}

export const help = `Tumble: rigid-body physics in 2D and 3D, through WebAssembly.

Usage: tumble run SCENE [flags]

  --steps N          How many steps to run (default 600)
  --threads T        Accepted as the native command has it; one thread runs
  --simd NAME        wasm (the default) or scalar
  --trace PATH       Write the states as JSON Lines; - is standard output
  --every K          Trace step 0, every K-th and the last (default 1)
  --picture PATH     Draw the world after the last step as SVG
  --json             End with one line of JSON in place of the summary
  --rollback K       Every K steps, go back K and run them again
  --save-scene PATH  Write the world after the last step as a scene file
  --profile          Show the time that each stage of the step took

Usage: tumble import FILE -o SCENE [flags]

  FILE                  A Tiled, LDtk, OBJ, STL, glTF, SVG or PNG file
  -o, --output PATH     The scene file to write; - is standard output
  --scale S             The length of a pixel or a model's unit, such as 0.01 or 1/32
  --units-per-meter U   The scene's units to a metre (default 1)
  --pixels-per-meter P  Keep a 2D level in its pixels, with Y down
  --layer NAME          Take only this layer, group or node; * stands for any text
  --skip NAME           Leave out this layer, group or node
  --tiles HOW           auto, marked (only tiles with shapes or marks) or cells (ignore shapes)
  --set NAME:KEY=VALUE  Give a class or a layer a property
  --project PATH        The .tiled-project file with the defaults of classes
  --as SHAPE            mesh, hull, parts or ragdoll; for an image outline, hull or heightfield
  --body TYPE           static, kinematic or dynamic
  --z-up                The model's Z is up
  --max-vertices N      Of a hull (default 256)
  --max-parts N         The most parts (default 64)
  --tolerance T         How far parts may stand off, in diagonals (default 0.01)
  --simplify P          How many pixels an outline may be off (default 1, or 0.25 for SVG)
  --height H            Of white in a heightfield (default: a tenth of its longer side)

Exit status: 0 done, 1 the output could not be written, 2 bad input or flags.`;

export interface RunFlags {
  readonly scene: string;
  readonly steps: number;
  readonly simd: string;
  readonly trace: string | undefined;
  readonly every: number;
  readonly picture: string | undefined;
  readonly json: boolean;
  readonly rollback: number;
  readonly saveScene: string | undefined;
  readonly profile: boolean;
}

export function whole(flag: string, given: string | undefined, fallback: number, least: number, most = 1e12): number {
  if (given === undefined) return fallback;
  if (/^\d+$/.test(given) && Number(given) >= least && Number(given) <= most) return Number(given);
  throw new Failure(`--${flag}: expected a whole number from ${least} to ${most}, found "${given}" (see --help)`);
}

export const text = { type: "string" } as const;
export const flag = { type: "boolean", default: false } as const;
const runOptions = {
  ...{
    steps: text,
    threads: text,
    simd: text,
    trace: text,
    every: text,
    picture: text,
    rollback: text,
    "save-scene": text,
  },
  ...{ json: flag, profile: flag, version: flag, help: { ...flag, short: "h" } },
};

export function split<Options extends ParseArgsConfig["options"]>(
  args: string[],
  options: Options,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw new Failure(`${(error as Error).message.split(/\.\s/)[0] ?? ""} (see --help)`);
  }
}

export function parseFlags(args: string[]): RunFlags | "help" | "version" {
  const { values, positionals } = split(args, runOptions);
  if (values.help || values.version) return values.help ? "help" : "version";
  const [command, scene, extra] = positionals;
  if (command !== "run") throw new Failure("a command is needed, as in: tumble run scene.json (see --help)");
  if (scene === undefined || extra !== undefined) throw new Failure("one scene file is needed (see --help)");
  whole("threads", values.threads, 1, 1, 256);
  const { simd = "wasm", trace, picture, json, profile } = values;
  if (simd !== "wasm" && simd !== "scalar") {
    const cause = /^(sse|avx2|avx512|neon)$/.test(simd)
      ? `this build lacks ${simd}`
      : `no instruction set is named "${simd}"`;
    throw new Failure(`--simd: ${cause}; choose from scalar, wasm`);
  }
  if (picture?.endsWith(".svg") === false) throw new Failure("--picture: the name must end in .svg");
  if (values["save-scene"] === "-") throw new Failure("--save-scene: it needs the path of a file");
  const steps = whole("steps", values.steps, 600, 0);
  const every = whole("every", values.every, 1, 1);
  const rollback = whole("rollback", values.rollback, 0, 1);
  return { scene, steps, simd, trace, every, picture, json, rollback, saveScene: values["save-scene"], profile };
}
