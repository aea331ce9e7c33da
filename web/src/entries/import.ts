// The entry "import": maps, models, drawings and images, as scenes.
import type { CollisionWorld } from "./collision-world.js";
import { runImporter } from "./module.js";
import { addScene, type AddOptions, loadWorld, type Scene, SceneFile } from "./scene.js";
import { type ReadFile, Sources } from "./sources.js";
import { dimensions } from "./space.js";
import { TumbleError } from "./wire.js";
import type { World } from "./world.js";

export type { FileContents, ReadFile } from "./sources.js";

/** A custom property that a map need not hold itself. It wins over the map's own. */
export interface ImportRule {
  /** The class, or the name of a layer, that gets it. `*` stands for any text. */
  name: string;
  /** Such as "friction", "body_type" or "one_way". */
  property: string;
  value: string | number | boolean;
}

/** How a file is imported. An option that its format has no use for is an error. */
export interface ImportOptions {
  /**
   * The scene's length for one pixel, or one unit of a model. Else a metre is a map's cell, a model's unit, a pixel of a
   * heightfield, or 100 pixels of a drawing or a sprite.
   */
  scale?: number;
  /** The names of the only layers, groups or nodes to take, with all that they hold. `*` stands for any text. */
  layers?: readonly string[];
  /** The names of layers, groups or nodes to leave out. */
  skip?: readonly string[];
  /** Of a map: "marked" takes only tiles with shapes or marks, and "cells" ignores their shapes. */
  tiles?: "auto" | "marked" | "cells";
  /** For a map. */
  rules?: readonly ImportRule[];
  /** The path of the Tiled project file that holds the defaults of a map's classes. */
  project?: string;
  /** Of a model or an image. With this or `bodyType`, a model is one body whatever its file says of physics. */
  shape?: "mesh" | "hull" | "parts" | "outline" | "heightfield" | "ragdoll";
  /** Not of a map. Else it is dynamic for a hull, parts or an outline, and static for the rest. */
  bodyType?: "static" | "kinematic" | "dynamic";
  /** The model's Z is up, and is turned to Y. */
  zUp?: boolean;
  /** Of a hull. */
  maxVertices?: number;
  /** For the shape "parts". */
  maxParts?: number;
  /** How far parts may stand off the model, in its diagonals. */
  tolerance?: number;
  /** How many pixels an outline may be off. Else 1 for a sprite, and a quarter for a drawing's curves. */
  simplify?: number;
  /** Of white in a heightfield, in the scene. Else a tenth of its longer side. */
  height?: number;
  /** Reads the file and those that it mentions. Else they are fetched, or under Node read from the disk. */
  readFile?: ReadFile;
}

/** Those of the world that a scene is meant for. */
export interface ImportUnits {
  unitsPerMeter?: number | undefined;
  /** A 2D level then lies as its editor draws it, with Y down, and `scale` is 1 unless given. */
  pixelsPerMeter?: number | undefined;
}

/** What an import did, for people to read. */
export interface ImportAccount {
  /** A line for each thing that is in the scene. */
  readonly taken: string[];
  /** A line for each thing that is not, with the reason. */
  readonly skipped: string[];
  /** What was odd and was passed over, each with its place. */
  readonly warnings: string[];
  /** The paths of all files that were read. */
  readonly sources: string[];
}

export interface ImportedScene extends ImportAccount {
  /** For `loadWorld` and `addScene`. */
  readonly file: SceneFile;
  /** The same as a scene file, which needs no other file. */
  readonly text: string;
}

export interface ImportedLevel extends ImportAccount {
  /** What was put into the world. */
  readonly scene: Scene;
}

/** The file makes a scene of the other dimension, which the other entry imports. */
export class DimensionError extends TumbleError {}

async function imported(
  source: string | URL,
  { readFile, ...options }: ImportOptions & ImportUnits,
): Promise<ImportedScene> {
  const files = new Sources(source, readFile);
  const path = files._main;
  await files._fetch(path);
  const { _dimensions: found, _text: text, _lists: lists } = await runImporter(path, options, files._answer);
  if (found === 0) throw new TumbleError(`${path}: ${text}`);
  if (found !== dimensions) throw new DimensionError(`${path}: it is ${found}D, for tumble-physics/${found}d/import`);
  const [taken, skipped, warnings, sources] = lists;
  return { file: SceneFile.parse(text, path), text, taken, skipped, warnings, sources };
}

/**
 * Reads a Tiled map, an LDtk project, an SVG drawing or a PNG sprite in 2D, or an OBJ, STL, glTF or GLB model or a PNG
 * of heights in 3D. An error names the file, the place and the cause.
 */
export async function importScene(
  source: string | URL,
  options: ImportOptions & ImportUnits = {},
): Promise<ImportedScene> {
  const scene = await imported(source, options);
  // Whatever a world would refuse is found now, and not in the game.
  loadWorld(scene.file).world.dispose();
  return scene;
}

/** Imports a file in the units of a world, and adds it. On an error nothing is added. */
export async function importInto(
  world: World | CollisionWorld,
  source: string | URL,
  { pose, ...options }: ImportOptions & AddOptions = {},
): Promise<ImportedLevel> {
  const { unitsPerMeter, pixelsPerMeter } = world.options();
  const { file, taken, skipped, warnings, sources } = await imported(source, {
    ...options,
    unitsPerMeter,
    pixelsPerMeter: pixelsPerMeter ?? undefined,
  });
  return { scene: addScene(world, file, { pose }), taken, skipped, warnings, sources };
}
