// The entry "sync": keeps sprites in step with bodies.
import type { Visual } from "./placing.js";
import { SyncCore } from "./sync-core.js";

export type { Anchor, Visual } from "./placing.js";
export type { SyncOptions } from "./sync-core.js";

/**
 * Moves a game's sprites, of the type `V`, with the bodies, and bodies with sprites. It makes no garbage. Once a body is
 * gone it lets go of its sprites for good, and tells `onRelease`; it never takes them off the game's stage.
 */
export class Sync<V extends Visual = Visual> extends SyncCore<V> {}
