// A 2D run: debug drawing on a canvas.
import * as engine from "tumble-physics/2d";
import type { Body, Vec } from "tumble-physics/2d";
import { drawOnCanvas } from "tumble-physics/2d/canvas";
import { add } from "tumble-physics/2d/math";
import type { Spot } from "../messages.js";
import { Grip } from "./grip.js";
import { serve } from "./serve.js";

/** At least this much is in view, in metres. */
const view = { width: 16, height: 12 };
/** The view is centred this far above a followed body, since below it is mostly ground. */
const headroom = 3;
/** A finger needs some leeway to pick a thin body. */
const pickMargin = 0.25;

serve(async () => {
  await engine.init();
  const world = new engine.World();
  const grip = new Grip<Body, Vec>(world);
  const canvas = new OffscreenCanvas(1, 1);
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw in a worker.");
  const lines: [from: Vec, to: Vec][] = [];
  let followed: Body | undefined;
  let middle: Vec = { x: 0, y: 5 };
  let half = { x: view.width / 2, y: view.height / 2 };
  const toWorld = ({ x, y }: Spot): Vec => ({ x: middle.x + x * half.x, y: middle.y + y * half.y });

  return {
    world,
    grip,
    names: {
      ...engine,
      line: (from: Vec, to: Vec) => lines.push([from, to]),
      follow: (body: Body) => (followed = body),
    },
    press(spot) {
      const point = toWorld(spot);
      const near = [...world.overlapPoint(point), ...world.overlapPoint(point, pickMargin)];
      const picked = near.find(({ body }) => body.type === "dynamic");
      if (picked) grip.take(picked.body, point);
    },
    move: (spot) => grip.move(toWorld(spot)),
    draw({ width, height, pixelRatio }) {
      if (followed?.valid) middle = add(followed.interpolatedPose.position, { x: 0, y: headroom });
      const pixelsPerMeter = Math.min(width / view.width, height / view.height);
      half = { x: width / pixelsPerMeter / 2, y: height / pixelsPerMeter / 2 };
      const origin = { x: width / 2 - middle.x * pixelsPerMeter, y: height / 2 + middle.y * pixelsPerMeter };
      const toCanvas = ({ x, y }: Vec) => [origin.x + x * pixelsPerMeter, origin.y - y * pixelsPerMeter] as const;

      // Setting its size also clears the canvas and resets the pen.
      [canvas.width, canvas.height] = [width * pixelRatio, height * pixelRatio];
      pen.scale(pixelRatio, pixelRatio);
      for (const [from, to] of lines.splice(0)) {
        pen.moveTo(...toCanvas(from));
        pen.lineTo(...toCanvas(to));
      }
      pen.strokeStyle = "#ffd23d";
      pen.stroke();
      drawOnCanvas(world, pen, { pixelsPerMeter, origin, interpolated: true });
      return canvas.transferToImageBitmap();
    },
  };
});
