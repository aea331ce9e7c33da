// The entry "ballistics": aiming projectiles, and foreseeing their flight.
import { type AimOptions, aim as aimOrThrow, type Launch } from "./ballistics-calls.js";
import { TumbleError } from "./wire.js";
import type { World } from "./world.js";

export * from "./ballistics-api.js";

/**
 * The launch that hits a target under the world's gravity, as the world integrates it, or null if the target is out of
 * reach. It knows of no obstacle and no force generator.
 */
export function aim(world: World, options: AimOptions): Launch | null {
  try {
    return aimOrThrow(world, options);
  } catch (error) {
    // The engine tells this from bad input only by its words.
    if (error instanceof TumbleError && error.message.includes("out of reach")) return null;
    throw error;
  }
}
