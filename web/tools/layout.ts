// Where the package's sources are, and which of them are entries.

/** The files of these folders import each other as if they lay in one. */
export const foldersOf = (dimension: string): string[] => [`src/${dimension}`, "src/common", `build/${dimension}`];

export const entriesOf = (dimension: string): string[] => [
  ...["index", "collision", "math", "sync", "ballistics", "draw", "scene", "decompose", "portable"],
  ...(dimension === "2d" ? ["canvas"] : ["three"]),
];
