// Debug drawing on a `Graphics` over the scene's first canvas.
import { Canvas, CCObject, Color, director, EPhysics2DDrawFlags, Graphics, Node, Vec3 } from "cc";
import type { World } from "tumble-physics/2d";
import { debugDraw, type Drawer } from "tumble-physics/2d/inline/draw";

import { pixelsPerMeter } from "./units.js";

export class DebugView {
  flags = 0;
  private graphics: Graphics | undefined;

  show(flags: number): void {
    this.flags = flags;
    if (flags === 0 && this.graphics?.isValid) this.graphics.clear();
  }

  draw(world: World): void {
    const graphics = this.graphics?.isValid ? this.graphics : (this.graphics = this.makeGraphics());
    if (!graphics) return;
    graphics.node.worldPosition = Vec3.ZERO;
    graphics.clear();
    const drawer: Drawer = {
      segment(from, to, { r, g, b }) {
        graphics.strokeColor = new Color(r, g, b);
        graphics.moveTo(from.x * pixelsPerMeter, from.y * pixelsPerMeter);
        graphics.lineTo(to.x * pixelsPerMeter, to.y * pixelsPerMeter);
        graphics.stroke();
      },
    };
    const has = (flag: EPhysics2DDrawFlags): boolean => (this.flags & flag) !== 0;
    debugDraw(world, drawer, {
      shapes: has(EPhysics2DDrawFlags.Shape),
      joints: has(EPhysics2DDrawFlags.Joint),
      bounds: has(EPhysics2DDrawFlags.Aabb),
      contactNormals: has(EPhysics2DDrawFlags.Pair),
      centersOfMass: has(EPhysics2DDrawFlags.CenterOfMass),
    });
  }

  private makeGraphics(): Graphics | undefined {
    const canvas = director.getScene()?.getComponentInChildren(Canvas);
    if (!canvas) return undefined;
    const node = new Node("Tumble debug drawing");
    node.hideFlags |= CCObject.Flags.DontSave;
    node.layer = canvas.node.layer;
    node.parent = canvas.node;
    return Object.assign(node.addComponent(Graphics), { lineWidth: 3 });
  }
}
