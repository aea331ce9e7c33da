// Where the package's sources are, and which of them are entries.

/** The files of these folders import each other as if they lay in one. */
export const foldersOf = (dimension: string): string[] => [
  ...["wire", "space", "world", "entries", "import"].map((name) => `src/${name}`),
  ...["space", "entries", "import"].map((name) => `src/${name}/${dimension}`),
  `build/${dimension}`,
];

/** The entries that export nothing, and bring the code of some calls to `lean`. */
export const features = [
  ...["joints", "shapes", "decompose", "queries", "snapshots", "forces", "characters"],
  ...["vehicles", "drivetrain", "ragdolls", "paths", "wind"],
];

/** The modules that add methods to the world, and the parts that each comes with. */
export const lateModules = {
  addons: ["joints", "characters", "forces"],
  vehicles: ["vehicles"],
  ragdolls: ["ragdolls"],
};

/** The parts that the main entry does without. */
export const largeExtrasOf = (dimension: string): string[] => [
  ...["drivetrain", "ragdolls", "paths", "wind", "destruction", "soft", "liquid", "ballistics", "portable", "draw"],
  ...(dimension === "2d" ? ["vehicles"] : []),
];

export const entriesOf = (dimension: string): string[] => [
  ...["index", "lean", "collision", "all", ...features],
  ...["math", "sync", "destruction", "soft", "liquid", "ballistics", "draw", "scene", "portable", "import"],
  ...(dimension === "2d" ? ["canvas"] : ["three"]),
];

/** The parts that a program without dynamics has its own file for. */
const withoutDynamics = ["shapes", "decompose", "queries", "snapshots", "portable", "draw"];

/** The WebAssembly files that an entry may need, without their ending. src/wire/loader.ts picks among them. */
export function filesOf(dimension: string, entry: string): string[] {
  // A world that is read from a file or from bytes may hold anything.
  const contents = [
    "joints",
    "shapes",
    "forces",
    "characters",
    "vehicles",
    "drivetrain",
    "paths",
    "wind",
    "destruction",
    "soft",
    "liquid",
  ];
  const parts: Partial<Record<string, string[]>> = {
    index: ["full", "scalar"],
    lean: ["dynamics", "scalar"],
    collision: ["collision", "scalar"],
    all: ["full", "scalar", ...largeExtrasOf(dimension), "scene", "scene-scalar"],
    decompose: ["decompose", "shapes"],
    drivetrain: ["drivetrain", "vehicles"],
    ragdolls: ["ragdolls", "joints"],
    paths: ["paths", "joints"],
    wind: ["wind", "forces"],
    destruction: ["destruction", "shapes"],
    soft: ["soft", "shapes"],
    liquid: ["liquid", "shapes"],
    portable: ["portable", "snapshots", ...contents],
    scene: ["scene", "scene-scalar", "ragdolls", ...contents],
    import: ["import", ...(dimension === "3d" ? ["draco"] : []), "scene", "scene-scalar", "ragdolls", ...contents],
    canvas: ["draw"],
    three: ["draw"],
    math: [],
    sync: [],
  };
  const own = (parts[entry] ?? [entry]).flatMap((part) =>
    withoutDynamics.includes(part) ? [part, `${part}-collision`] : part,
  );
  // A world from before the dynamics were loaded goes on with the other link, whose step may need these.
  return own.includes("full") ? [...own, "shapes-collision", "queries-collision"] : own;
}
