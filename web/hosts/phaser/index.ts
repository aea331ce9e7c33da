// The entry "phaser": a physics system for Phaser's scenes, in pixels with Y down.
import Phaser from "phaser";

import { type TumbleConfig, TumblePlugin } from "./plugin.js";

export type { Factory } from "./factory.js";
export type { ObjectOptions, WithBody } from "./link.js";
export type { PairCallback, Party, Touched } from "./pairs.js";
export { type TumbleConfig, TumblePlugin } from "./plugin.js";
export type { LayerOptions, TileBody } from "./tiles.js";
export { init, Shape } from "tumble-physics/2d";

// Phaser finds a physics system by this name.
Phaser.Plugins.PluginCache.register("TumblePhysics", TumblePlugin, "tumble", true);

/* eslint-disable @typescript-eslint/no-namespace -- Phaser's own types are in these. */
declare global {
  namespace Phaser {
    interface Scene {
      /** It is there if the game's or the scene's `physics` has "tumble". */
      tumble: TumblePlugin;
    }
  }
}
/* eslint-enable */

/** For the `physics` of a game or a scene. */
export function tumblePhysics(config: TumbleConfig = {}): Phaser.Types.Core.PhysicsConfig {
  // A scene would take a listed `default` for the name of a system.
  return Object.defineProperty({ tumble: config }, "default", { value: "tumble" }) as Phaser.Types.Core.PhysicsConfig;
}
