// Poses, which read the same in both dimensions.
import type { Position, Rotation } from "./space.js";

/** Where something is in the world, and how it is turned. */
export interface Pose {
  /** Of its origin. */
  position: Position;
  /** About its origin. */
  rotation: Rotation;
}
/** Where something is within a body or a shape, and how it is turned. */
export type LocalPose = Pose;
/** A pose that may leave out either half. A body is one too. */
export type PoseLike = Partial<Readonly<Pose>>;
