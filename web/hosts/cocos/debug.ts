// Debug drawing through the first camera's geometry renderer.
import { Color, director, EPhysicsDrawFlags, Vec3 } from "cc";
import type { BasicWorld } from "tumble-physics/3d";
import { debugDraw, type Drawer } from "tumble-physics/3d/inline/draw";

export function drawWorld(world: BasicWorld, flags: number, markSize: number): void {
  const camera = director.root?.mainWindow?.cameras[0];
  camera?.initGeometryRenderer();
  const renderer = camera?.geometryRenderer;
  if (!renderer) return;
  const drawer: Drawer = {
    segment(from, to, { r, g, b }) {
      renderer.addLine(new Vec3(from.x, from.y, from.z), new Vec3(to.x, to.y, to.z), new Color(r, g, b));
    },
  };
  const has = (flag: EPhysicsDrawFlags): boolean => (flags & flag) !== 0;
  const joints = has(EPhysicsDrawFlags.CONSTRAINT);
  const shapes = has(EPhysicsDrawFlags.WIRE_FRAME);
  debugDraw(world, drawer, { shapes, bounds: has(EPhysicsDrawFlags.AABB), joints, jointLimits: joints, markSize });
}
