// The entry "scene": scene files, prefabs and saved games.
import type { BasicWorld, CollisionWorldOptions } from "./collision-calls.js";
import { CollisionWorld } from "./collision-world.js";
import type { WorldOptions } from "./dynamics-calls.js";
import {
  type AddOptions,
  addSceneWithFiles,
  openCollisionWorld,
  openWorld,
  type Scene,
  type SceneFile,
} from "./scene-calls.js";
import { World } from "./world.js";
import { Adopted } from "./world-core.js";

export * from "./scene-api.js";

/** How the files that a scene mentions are read. */
export interface FileOptions {
  /** Gives the contents of a file, or null if there is none. Its path starts from that of the scene. */
  readFile?: (path: string) => string | Uint8Array | null | undefined;
}

/** How a world is loaded. */
export interface LoadOptions extends FileOptions {
  /** It steps without SIMD, until its options are changed. That is slower and gives the same bits, so it is for checks. */
  scalar?: boolean;
}

/** A world made from a scene file. */
export interface LoadedWorld {
  /** Ready to step. */
  readonly world: World;
  /** What the file put into it. */
  readonly scene: Scene;
}

/** A collision world made from a scene file. */
export interface LoadedCollisionWorld {
  /** Ready to step. */
  readonly world: CollisionWorld;
  /** What the file put into it. */
  readonly scene: Scene;
}

type Reader = (path: string) => string | null;

/** Tells a world that a scene has put objects into it. */
function noted(world: BasicWorld, scene: Scene): Scene {
  world._hasStrangers = true;
  return scene;
}

/** Makes the world that a file describes. The keys of the file's `world` override `options`. */
export function loadWorld(file: SceneFile, options: WorldOptions & LoadOptions = {}): LoadedWorld {
  const { readFile, scalar = false, ...rest } = options;
  const opened = openWorld(file, readFile as Reader, scalar, rest);
  const world = new World(new Adopted(opened.world) as WorldOptions);
  return { world, scene: noted(world, opened.scene) };
}

/** Puts a file's bodies into a world without dynamics. A section that needs dynamics is an error. */
export function loadCollisionWorld(
  file: SceneFile,
  options: CollisionWorldOptions & LoadOptions = {},
): LoadedCollisionWorld {
  const { readFile, scalar = false, ...rest } = options;
  const opened = openCollisionWorld(file, readFile as Reader, scalar, rest);
  const world = new CollisionWorld(new Adopted(opened.world) as CollisionWorldOptions);
  return { world, scene: noted(world, opened.scene) };
}

/**
 * Adds the objects of a file to a running world, with new ids: a prefab, or a chunk of a level. The world keeps its own
 * options, and those layers and materials that it has by name. On an error nothing is added.
 */
export function addScene(
  world: World | CollisionWorld,
  file: SceneFile,
  options: AddOptions & FileOptions = {},
): Scene {
  const { readFile, ...rest } = options;
  return noted(world, addSceneWithFiles(world as World, file, readFile as Reader, rest));
}
