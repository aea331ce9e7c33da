// A world without dynamics.
import { CollisionWorldCalls, type CollisionWorldOptions, newCollisionWorld } from "./collision-calls.js";
import { Adopted } from "./world-core.js";

/**
 * Colliders, their overlaps and queries, for a game that moves its bodies itself. Every overlap that the filters allow
 * is reported as a sensor's, whatever the types of the bodies.
 */
export class CollisionWorld extends CollisionWorldCalls {
  /** An empty world. Call `dispose` when it is no longer needed. */
  constructor(options?: CollisionWorldOptions) {
    super(options instanceof Adopted ? options._native : newCollisionWorld(options), 1);
  }
}
