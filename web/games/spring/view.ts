// Draws the earth, what is dug out of it, the water and the tub on a canvas.
import type { Vec } from "tumble-physics/2d";
import type { Liquid } from "tumble-physics/2d/liquid";
import { fitCanvas, penOf } from "../common/canvas.js";
import { at, fullTurn, seeded } from "../common/numbers.js";
import type { SpringGame } from "./game.js";
import { field, rockThickness, tub } from "./levels.js";

/** What must be in sight, in metres. */
const stage = { width: field.x + 0.2, top: field.y + 0.1, bottom: tub.bottom - 0.3 };
const barPixels = 56;

/** The pen works in metres with Y up. */
export class SpringView {
  private readonly pen: CanvasRenderingContext2D;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.pen = penOf(canvas);
  }

  /** Pixels per metre, and where the field's origin is in the window. */
  private get layout(): { scale: number; x: number; y: number } {
    const room = Math.max(innerHeight - barPixels, 1);
    const scale = Math.min(innerWidth / stage.width, room / (stage.top - stage.bottom));
    const y = innerHeight - room / 2 + ((stage.top + stage.bottom) / 2) * scale;
    return { scale, x: (innerWidth - field.x * scale) / 2, y };
  }

  toWorld({ clientX, clientY }: PointerEvent): Vec {
    const { scale, x, y } = this.layout;
    return { x: (clientX - x) / scale, y: (y - clientY) / scale };
  }

  toWindow(place: Vec): Vec {
    const { scale, x, y } = this.layout;
    return { x: x + place.x * scale, y: y - place.y * scale };
  }

  draw(game: SpringGame): void {
    const { pen } = this;
    const { scale, x, y } = this.layout;
    const ratio = fitCanvas(this.canvas);
    pen.setTransform(scale * ratio, 0, 0, -scale * ratio, x * ratio, y * ratio);
    this.box("#3c3a4a", -99, -99, 198, 198);
    this.box("#bfe6f7", -99, field.y, 198, 99);
    this.box("#4a3323", 0, -99, field.x, 99 + field.y);
    this.drawEarth(game);
    this.drawLiquid(game.sand, "#e2c689", "#c4a463");
    this.drawLiquid(game.water, "#3fa3ee", "#c6ecff");
    this.drawTub(game.level.tubX);
  }

  private box(color: string, x: number, y: number, width: number, height: number): void {
    this.pen.fillStyle = color;
    this.pen.fillRect(x, y, width, height);
  }

  private discs(color: string, discs: readonly (Vec & { radius: number })[]): void {
    const { pen } = this;
    pen.fillStyle = color;
    pen.beginPath();
    for (const { x, y, radius } of discs) {
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, fullTurn);
    }
    pen.fill();
  }

  private drawEarth({ holes, level }: SpringGame): void {
    const { pen } = this;
    const random = seeded(3);
    const pebble = () => ({ x: random() * field.x, y: random() * field.y, radius: 0.02 + 0.05 * random() });
    pen.save();
    pen.beginPath();
    pen.rect(0, 0, field.x, field.y);
    pen.clip();
    this.box("#b07c4c", 0, 0, field.x, field.y);
    this.discs("#99683d", Array.from({ length: 160 }, pebble));
    this.box("#6dbb4a", 0, field.y - 0.15, field.x, 0.15);
    this.discs("#4a3323", holes);
    for (const { x, y, length, angle } of level.rocks) {
      pen.save();
      pen.translate(x, y);
      pen.rotate(angle);
      this.box("#7d8494", -length / 2, -rockThickness / 2, length, rockThickness);
      this.box("#a5abb9", -length / 2, rockThickness / 2 - 0.07, length, 0.07);
      pen.restore();
    }
    pen.restore();
  }

  private drawLiquid(liquid: Liquid, fill: string, rim: string): void {
    const { pen } = this;
    const { vertices, outlines } = liquid.surface();
    pen.beginPath();
    for (const ring of outlines) {
      ring.map((index) => at(vertices, index)).forEach(({ x, y }, i) => (i > 0 ? pen.lineTo(x, y) : pen.moveTo(x, y)));
      pen.closePath();
    }
    Object.assign(pen, { fillStyle: fill, strokeStyle: rim, lineWidth: 0.025, lineJoin: "round" });
    pen.fill();
    pen.stroke();
  }

  private drawTub(x: number): void {
    const left = x - tub.width / 2 - 0.1;
    for (const side of [left, left + tub.width + 0.1]) this.box("#f4f1e8", side, tub.bottom, 0.1, tub.height);
    this.box("#f4f1e8", left, tub.bottom - 0.1, tub.width + 0.2, 0.11);
  }
}
