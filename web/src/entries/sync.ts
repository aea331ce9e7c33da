// The entry "sync": keeps sprites and 3D objects in step with bodies and wheels.
import { type Anchor, newPose, valuesWithin, type Visual } from "./placing.js";
import { SyncCore } from "./sync-core.js";
import type { Vehicle } from "./vehicles-calls.js";

export type { Anchor, Visual } from "./placing.js";
export type { SyncOptions } from "./sync-core.js";

const wheelPose = newPose();

/**
 * Moves a game's objects, of the type `V`, with the bodies, and bodies with objects. It makes no garbage. Once a body is
 * gone it lets go of its objects for good, and tells `onRelease`; it never takes them out of the game's scene.
 */
export class Sync<V extends Visual = Visual> extends SyncCore<V> {
  /**
   * As `follow`, for a wheel as it is steered, and in 3D sprung and rolled. The anchor is in the wheel's frame. The visual counts
   * among those of the chassis, and is not to be a child of another.
   */
  followWheel<T extends V>(vehicle: Vehicle, index: number, visual: T, anchor: Anchor = {}): T {
    // The engine checks the index.
    vehicle.getWheelLocalPose(index, wheelPose);
    return this._follow(vehicle.chassis, visual, anchor, {
      _exists: () => vehicle.valid && index < vehicle.wheelCount,
      _locate: (values, at) => valuesWithin(values, at, vehicle.getWheelLocalPose(index, wheelPose)),
    });
  }
}
