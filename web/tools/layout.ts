// Where the package's sources are, and which of them are entries.

/** The files of these folders import each other as if they lay in one. */
export const foldersOf = (dimension: string): string[] => [
  ...["wire", "space", `space/${dimension}`, "world", "entries", `entries/${dimension}`].map((name) => `src/${name}`),
  `build/${dimension}`,
];

/** The entries that export nothing, and bring the code of some calls of the main one. */
export const featuresOf = (dimension: string): string[] => [
  ...["joints", "shapes", "decompose", "queries", "snapshots", "forces", "characters"],
  ...(dimension === "3d" ? ["vehicles"] : []),
];

export const entriesOf = (dimension: string): string[] => [
  ...["index", "collision", "all", ...featuresOf(dimension)],
  ...["math", "sync", "ballistics", "draw", "scene", "portable"],
  ...(dimension === "2d" ? ["canvas"] : ["three"]),
];
