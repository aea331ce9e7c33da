// Cocos gives places in pixels, and velocities, forces and masses by the metre.
import { type IVec2Like, type Node, PHYSICS_2D_PTM_RATIO } from "cc";
import type { Pose, Vec } from "tumble-physics/2d";

export const pixelsPerMeter = PHYSICS_2D_PTM_RATIO;

export const inMeters = ({ x, y }: IVec2Like): Vec => ({ x: x / pixelsPerMeter, y: y / pixelsPerMeter });

export function inPixels<Out extends IVec2Like>({ x, y }: Vec, out: Out): Out {
  [out.x, out.y] = [x * pixelsPerMeter, y * pixelsPerMeter];
  return out;
}

/** In metres. Of its rotation only the twist about Z counts. */
export function poseOf({ worldPosition, worldRotation: { z, w } }: Node): Pose {
  return { position: inMeters(worldPosition), rotation: 2 * Math.atan2(w < 0 ? -z : z, Math.abs(w)) };
}
