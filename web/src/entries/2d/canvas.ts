// The entry "canvas": debug drawing on Canvas 2D.
import type { BasicWorld, Bounds, Shape } from "./collision-calls.js";
import { debugDraw, type DrawColor, type Drawer, type DrawOptions, tessellate } from "./draw.js";
import type { Pose } from "./pose.js";
import type { Position, Vec } from "./space.js";
import type { World } from "./world.js";

/** How the world lies on a canvas, within the context's own transform. */
export interface CanvasOptions {
  /** Of the canvas, for each of the world's units. Else 50, or 1 for a world in pixels. */
  pixelsPerMeter?: number;
  /** Where the world's origin is, in pixels. Else the middle of the canvas, or its corner for a world in pixels. */
  origin?: Vec;
  /** The world's Y axis points up the canvas, against the canvas's own. Else true, but for a world in pixels. */
  yDown?: boolean;
}

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

const css = ({ r, g, b, a }: DrawColor): string => `rgb(${r} ${g} ${b} / ${a / 255})`;
const outlineOf = ({ r, g, b }: DrawColor): string => css({ r: r * 0.6, g: g * 0.6, b: b * 0.6, a: 255 });

const paths = new WeakMap<Shape, { faces: Path2D; lines: Path2D }>();

function trace(path: Pick<Path2D, "moveTo" | "lineTo">, corners: readonly (Vec | undefined)[]): void {
  corners.forEach((corner, index) => {
    if (corner) path[index === 0 ? "moveTo" : "lineTo"](corner.x, corner.y);
  });
}

function pathsOf(shape: Shape): { faces: Path2D; lines: Path2D } {
  let kept = paths.get(shape);
  if (!kept) {
    const { points, faces, lines } = tessellate(shape);
    kept = { faces: new Path2D(), lines: new Path2D() };
    for (const face of faces)
      trace(
        kept.faces,
        face.map((index) => points[index]),
      );
    for (const line of lines)
      trace(
        kept.lines,
        line.map((index) => points[index]),
      );
    paths.set(shape, kept);
  }
  return kept;
}

/** Draws in the world's units. `pixel` is the length of one pixel in those. */
function drawerFor(context: Context, pixel: number): Drawer {
  const point = (at: Position, color: DrawColor): void => {
    context.fillStyle = css(color);
    context.fillRect(at.x - 2 * pixel, at.y - 2 * pixel, 4 * pixel, 4 * pixel);
  };
  return {
    point,
    segment(from, to, color) {
      context.strokeStyle = css(color);
      context.beginPath();
      trace(context, [from, to]);
      context.stroke();
    },
    polygon(corners, color) {
      context.fillStyle = css(color);
      context.beginPath();
      trace(context, corners);
      context.fill();
    },
    shape(shape: Shape, { position, rotation }: Pose, color) {
      if (shape.type === "particle") point(position, color);
      const { faces, lines } = pathsOf(shape);
      context.save();
      context.translate(position.x, position.y);
      context.rotate(rotation);
      context.fillStyle = css(color);
      context.fill(faces);
      context.strokeStyle = outlineOf(color);
      context.stroke(lines);
      context.restore();
    },
  };
}

/** The box in the world around all that the canvas shows. */
function shownBy(context: Context): Bounds {
  const { width, height } = context.canvas;
  const toWorld = context.getTransform().inverse();
  const corners = [0, width].flatMap((x) => [0, height].map((y) => toWorld.transformPoint({ x, y })));
  const xs = corners.map((corner) => corner.x);
  const ys = corners.map((corner) => corner.y);
  return { min: { x: Math.min(...xs), y: Math.min(...ys) }, max: { x: Math.max(...xs), y: Math.max(...ys) } };
}

/** Draws a world over what a canvas holds, and leaves the context's state as it was. */
export function drawOnCanvas(world: BasicWorld, context: Context, options: CanvasOptions & DrawOptions = {}): void {
  const { width, height } = context.canvas;
  const middle = context
    .getTransform()
    .inverse()
    .transformPoint({ x: width / 2, y: height / 2 });
  const inPixels = Boolean((world as Partial<Pick<World, "options">>).options?.().pixelsPerMeter);
  const usual = inPixels ? { scale: 1, origin: { x: 0, y: 0 } } : { scale: 50, origin: middle };
  const { pixelsPerMeter = usual.scale, origin = usual.origin, yDown = !inPixels, ...shown } = options;
  context.save();
  try {
    context.translate(origin.x, origin.y);
    context.scale(pixelsPerMeter, yDown ? -pixelsPerMeter : pixelsPerMeter);
    context.lineWidth = 1 / pixelsPerMeter;
    debugDraw(world, drawerFor(context, context.lineWidth), { view: shownBy(context), ...shown });
  } finally {
    context.restore();
  }
}
