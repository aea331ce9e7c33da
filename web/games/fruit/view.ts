// Draws the jar, its fruit and the splashes of juice on a canvas.
import { Shape, type Vec } from "tumble-physics/2d";
import { fitCanvas, penOf } from "../common/canvas.js";
import { at, fullTurn } from "../common/numbers.js";
import { disc, drawFruit, looks, type Mood } from "./art.js";
import { type FruitGame, jar, radii } from "./game.js";

/** What must be in sight, in metres. */
const stage = { width: 6.7, top: 9.2, bottom: -1.25 };
const barPixels = 56;
const splashSeconds = 0.55;
const left = -jar.width / 2;

interface Splash {
  kind: number;
  place: Vec;
  start: number;
}

/** The pen works in metres with Y down, so every height is negated. */
export class FruitView {
  private readonly pen: CanvasRenderingContext2D;
  private splashes: Splash[] = [];
  private time = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.pen = penOf(canvas);
  }

  /** Pixels per metre, and where the middle of the jar's floor is in the window. */
  private get layout(): { scale: number; x: number; y: number } {
    const room = Math.max(innerHeight - (innerWidth > 1.4 * innerHeight ? 0 : barPixels), 1);
    const scale = Math.min(innerWidth / stage.width, room / (stage.top - stage.bottom));
    return { scale, x: innerWidth / 2, y: innerHeight - room / 2 + ((stage.top + stage.bottom) / 2) * scale };
  }

  toWorldX(windowX: number): number {
    const { scale, x } = this.layout;
    return (windowX - x) / scale;
  }

  toWindow(place: Vec): Vec {
    const { scale, x, y } = this.layout;
    return { x: x + place.x * scale, y: y - place.y * scale };
  }

  splash(kind: number, place: Vec): void {
    this.splashes.push({ kind, place, start: this.time });
  }

  update(seconds: number): void {
    this.time += seconds;
    this.splashes = this.splashes.filter(({ start }) => this.time - start < splashSeconds);
  }

  draw(game: FruitGame): void {
    const { canvas, pen } = this;
    const { scale, x, y } = this.layout;
    const ratio = fitCanvas(canvas);
    pen.setTransform(scale * ratio, 0, 0, scale * ratio, x * ratio, y * ratio);

    this.drawRoom(x / scale, innerHeight / scale);
    this.drawJar(game.danger);
    this.drawChart(game.next);
    if (game.canDrop) this.drawHand(game);
    for (const { kind, body, merged, age } of game.fruits) {
      const { position, rotation } = body.interpolatedPose;
      const pop = merged ? 1 - 0.3 * Math.exp(-12 * age) * Math.cos(20 * age) : 1;
      const mood = game.danger > 0.1 ? "worried" : (age + kind) % 4.3 < 0.12 ? "blinking" : "happy";
      this.place(kind, position, at(radii, kind) * pop, rotation, mood);
    }
    for (const splash of this.splashes) this.drawSplash(splash);
  }

  private place(kind: number, { x, y }: Vec, radius: number, rotation = 0, mood?: Mood): void {
    const { pen } = this;
    pen.save();
    pen.translate(x, -y);
    pen.rotate(-rotation);
    pen.scale(radius, radius);
    drawFruit(pen, kind, mood);
    pen.restore();
  }

  private drawRoom(halfWidth: number, height: number): void {
    const { pen } = this;
    pen.fillStyle = "#ffe7bd";
    pen.fillRect(-halfWidth, -height, 2 * halfWidth, 2 * height);
    pen.fillStyle = "#ffdfab";
    for (let x = -Math.ceil(halfWidth); x < halfWidth; x++) pen.fillRect(x - 0.25, -height, 0.5, 2 * height);
    pen.fillStyle = "#c98a55";
    pen.fillRect(-halfWidth, 0.16, 2 * halfWidth, height);
    pen.fillStyle = "#e0a56c";
    pen.fillRect(-halfWidth, 0.16, 2 * halfWidth, 0.16);
  }

  private drawJar(danger: number): void {
    const { pen } = this;
    pen.fillStyle = "#fffdf5c8";
    pen.fillRect(left, -jar.height, jar.width, jar.height);
    pen.fillStyle = `rgb(255 70 60 / ${danger * (0.4 + 0.1 * Math.sin(this.time * 12))})`;
    pen.fillRect(left, -jar.height, jar.width, jar.height);

    pen.lineCap = pen.lineJoin = "round";
    pen.strokeStyle = danger > 0 ? "#e4302f" : "#e0b48a";
    this.dashes({ x: left, y: jar.height }, { x: -left, y: jar.height });

    const wall = 0.18;
    const side = -left + wall / 2;
    pen.beginPath();
    pen.moveTo(-side, -jar.height - 0.1);
    pen.lineTo(-side, wall / 2);
    pen.lineTo(side, wall / 2);
    pen.lineTo(side, -jar.height - 0.1);
    pen.strokeStyle = "#6fb8b4";
    pen.lineWidth = wall;
    pen.stroke();
    pen.strokeStyle = "#c4efe9";
    pen.lineWidth = wall / 3;
    pen.stroke();
  }

  private dashes(from: Vec, to: Vec): void {
    const { pen } = this;
    pen.lineWidth = 0.045;
    pen.setLineDash([0.12, 0.16]);
    pen.beginPath();
    pen.moveTo(from.x, -from.y);
    pen.lineTo(to.x, -to.y);
    pen.stroke();
    pen.setLineDash([]);
  }

  /** The kinds in their order on the table, and the one that comes next. */
  private drawChart(next: number): void {
    const { pen } = this;
    pen.fillStyle = "#fffaf0";
    pen.beginPath();
    pen.roundRect(-3.2, 0.45, 1.35, 0.68, 0.34);
    pen.roundRect(-1.75, 0.45, 4.95, 0.68, 0.34);
    pen.fill();
    looks.forEach((_, kind) => this.place(kind, { x: -1.43 + kind * 0.472, y: -0.8 }, 0.13 + kind * 0.011));
    this.place(next, { x: -2.2, y: -0.8 }, 0.24);

    // Some browsers round up a font as small as one in metres.
    pen.save();
    pen.scale(0.01, 0.01);
    pen.fillStyle = "#43302b";
    pen.font = 'bold 21px ui-rounded, "Trebuchet MS", system-ui, sans-serif';
    pen.fillText("Next", -305, 87);
    pen.restore();
  }

  /** The held fruit, and where a cast of its shape says that it would land. */
  private drawHand({ world, held, handX }: FruitGame): void {
    const position = { x: handX, y: jar.dropHeight };
    const radius = at(radii, held);
    const cast = { shape: Shape.ball(radius), pose: { position }, direction: { x: 0, y: -1 } };
    const fall = world.castShape({ ...cast, start: "hitIfClosing" })?.distance ?? 0;
    this.pen.strokeStyle = this.pen.fillStyle = `${at(looks, held).dark}38`;
    this.dashes(position, { x: handX, y: position.y - Math.max(fall - radius, 0) });
    disc(this.pen, handX, fall - position.y, radius);
    this.place(held, position, radius, 0.1 * Math.sin(this.time * 3));
  }

  private drawSplash({ kind, place, start }: Splash): void {
    const life = (this.time - start) / splashSeconds;
    const { skin, light } = at(looks, kind);
    for (let drop = 0; drop < 14; drop++) {
      const angle = (drop / 14) * fullTurn + start;
      const reach = at(radii, kind) + Math.sqrt(life) * (0.6 + 0.25 * (drop % 3));
      const y = reach * Math.sin(angle) - place.y + 0.5 * life * life;
      this.pen.fillStyle = drop % 2 ? skin : light;
      disc(this.pen, place.x + reach * Math.cos(angle), y, 0.13 * (1 - life));
    }
  }
}
