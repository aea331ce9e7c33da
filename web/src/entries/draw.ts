// The entry "draw": showing a world through any renderer, or as SVG.
import type { BasicWorld, Shape } from "./collision-calls.js";
import { type Color as ColorOptions, type DrawCalls, type DrawOptions, drawThrough } from "./draw-calls.js";
import type { Pose } from "./pose.js";
import type { Position } from "./space.js";
export * from "./draw-api.js";

/** A colour as the engine gives it, with its opacity. */
export type DrawColor = Required<ColorOptions>;

/** A renderer's side of debug drawing. Only `segment` must be written, which gives a wireframe. */
export interface Drawer {
  /** A thin line. */
  segment(from: Position, to: Position, color: DrawColor): void;
  /** Fills a flat convex polygon. Without it nothing is filled. */
  polygon?(corners: Position[], color: DrawColor): void;
  /** A dot of a few pixels. Without it, a segment of no length. */
  point?(at: Position, color: DrawColor): void;
  /** The outline of a circle in the XY plane of `pose`. */
  circle?(pose: Pose, radius: number, color: DrawColor): void;
  /** A segment with a head at `to`. */
  arrow?(from: Position, to: Position, color: DrawColor): void;
  /** The solid below y = 0 of `pose`, as far as `reach` from its origin. */
  plane?(pose: Pose, reach: number, color: DrawColor): void;
  /** Any shape. Without it, each is tessellated anew and given to the calls above. */
  shape?(shape: Shape, pose: Pose, color: DrawColor): void;
}

const drawerCalls = ["segment", "polygon", "point", "circle", "arrow", "plane", "shape"] as const;

/** Draws a world, which it only reads. Disabled bodies are skipped. A `CollisionWorld` has only shapes and bounds. */
export function debugDraw(world: BasicWorld, drawer: Drawer, options?: DrawOptions): void {
  const calls = Object.fromEntries(drawerCalls.map((name) => [name, drawer[name]?.bind(drawer)]));
  drawThrough(world, calls as unknown as DrawCalls, options);
}
