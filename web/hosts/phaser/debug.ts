// Debug drawing on a `Graphics`.
import type Phaser from "phaser";
import type { World } from "tumble-physics/2d";
import { debugDraw, type DrawColor, type Drawer, type DrawOptions } from "tumble-physics/2d/draw";

const packed = ({ r, g, b }: DrawColor): number => (r << 16) | (g << 8) | b;

export function drawWorld(world: World, graphics: Phaser.GameObjects.Graphics, options: DrawOptions): void {
  const drawer: Drawer = {
    segment: (from, to, color) => graphics.lineStyle(1, packed(color)).lineBetween(from.x, from.y, to.x, to.y),
    point: ({ x, y }, color) => graphics.fillStyle(packed(color)).fillPoint(x, y, 4),
  };
  const { cameras } = graphics.scene.cameras;
  const { left, top, right, bottom, width } = graphics.scene.cameras.main.worldView;
  // A camera knows its view only once it has drawn.
  const view =
    cameras.length === 1 && width > 0 ? { min: { x: left, y: top }, max: { x: right, y: bottom } } : undefined;
  debugDraw(world, drawer, { interpolated: true, view, ...options });
}
