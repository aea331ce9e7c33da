// A 3D run: debug drawing with three.js, and a camera that a drag of the background turns.
import * as three from "three";
import * as engine from "tumble-physics/3d";
import type { Body, Vec } from "tumble-physics/3d";
import { DebugLines } from "tumble-physics/3d/three";
import { clamp } from "../../common/numbers.js";
import type { Spot } from "../messages.js";
import { Grid } from "./grid.js";
import { Grip } from "./grip.js";
import { serve } from "./serve.js";

/** A finger needs some leeway to pick a thin body. */
const pickMargin = 0.2;

serve(async () => {
  await engine.init();
  const world = new engine.World();
  const grip = new Grip<Body, Vec>(world);
  const canvas = new OffscreenCanvas(1, 1);
  const renderer = new three.WebGLRenderer({ canvas, antialias: true, alpha: true });
  const camera = new three.PerspectiveCamera(50);
  const wireframe = new DebugLines(world, { interpolated: true });
  const lines = new three.LineSegments(undefined, new three.LineBasicMaterial({ color: 0xffd23d }));
  const grid = new Grid();
  const scene = new three.Scene().add(grid, wireframe, lines);
  const ends: three.Vector3[] = [];
  const middle = new three.Vector3(0, 1.5, 0);
  const orbit = new three.Spherical(11, 1.2, 0.35);
  let followed: Body | undefined;
  /** A held body stays at its `depth` along the pointer's ray. With none, the camera turns. */
  let drag: { last: Spot; depth?: number } = { last: { x: 0, y: 0 } };

  function rayThrough({ x, y }: Spot): three.Ray {
    const caster = new three.Raycaster();
    caster.setFromCamera(new three.Vector2(x, y), camera);
    return caster.ray;
  }

  return {
    world,
    grip,
    names: {
      ...engine,
      line: (from: Vec, to: Vec) => ends.push(new three.Vector3().copy(from), new three.Vector3().copy(to)),
      follow: (body: Body) => (followed = body),
    },
    press(spot) {
      const { origin, direction } = rayThrough(spot);
      const wide = { shape: engine.Shape.ball(pickMargin), pose: { position: origin }, direction, maxDistance: 200 };
      const hits = [world.castRay({ origin, direction }), world.castShape(wide)];
      const hit = hits.find((each) => each?.body.type === "dynamic");
      drag = { last: spot, depth: hit ? origin.distanceTo(hit.point) : undefined };
      if (hit) grip.take(hit.body, hit.point);
    },
    move(spot) {
      if (drag.depth === undefined) {
        orbit.theta -= 2 * (spot.x - drag.last.x);
        orbit.phi = clamp(orbit.phi + spot.y - drag.last.y, 0.2, 1.55);
      } else grip.move(rayThrough(spot).at(drag.depth, new three.Vector3()));
      drag.last = spot;
    },
    draw({ width, height, pixelRatio }) {
      if (canvas.width !== Math.floor(width * pixelRatio) || canvas.height !== Math.floor(height * pixelRatio)) {
        renderer.setDrawingBufferSize(width, height, pixelRatio);
      }
      if (followed?.valid) middle.copy(followed.interpolatedPose.position);
      camera.aspect = width / height;
      camera.updateProjectionMatrix();
      camera.position.setFromSpherical(orbit).add(middle);
      camera.lookAt(middle);
      grid.centerUnder(middle);
      wireframe.update();
      lines.geometry.dispose();
      lines.geometry = new three.BufferGeometry().setFromPoints(ends.splice(0));
      renderer.render(scene, camera);
      return canvas.transferToImageBitmap();
    },
  };
});
