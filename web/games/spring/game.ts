// The rules of one level of the spring. It knows nothing of the page.

import { type Collider, Shape, type Vec, World } from "tumble-physics/2d";
import { Terrain } from "tumble-physics/2d/destruction";
import { addLiquid, type Liquid } from "tumble-physics/2d/liquid";
import { add, distance, scale, subtract } from "tumble-physics/2d/math";
import { type Cave, field, type Level, rockThickness, tub } from "./levels.js";

export const spadeRadius = 0.25;
/** The shares of the water that earn one, two and three stars. */
const starShares = [0.6, 0.8, 0.95];
/** A level ends once neither the spade nor the count in the tub has moved for this long. */
const calmSeconds = 2.5;
const spacing = 0.07;

export type Phase = "digging" | "won" | "lost";

declare module "tumble-physics/2d" {
  interface UserEvents {
    springEnded: [];
  }
}

export class SpringGame {
  readonly world = new World();
  /** All that is hollow. */
  readonly holes: Cave[];
  readonly water: Liquid;
  readonly sand: Liquid;
  phase: Phase = "digging";
  /** The particles of water in the tub. */
  score = 0;
  private readonly total: number;
  private readonly earth: Collider;
  private readonly gauge: Collider;
  private readonly spade = Shape.ball(spadeRadius);
  private calm = 0;

  constructor(readonly level: Level) {
    const ground = this.world.addBody({ type: "static" });
    const corners = [{ x: 0, y: 0 }, { x: field.x, y: 0 }, field, { x: 0, y: field.y }];
    this.earth = ground.addCollider(Terrain.outlines([corners]), { friction: 0.3 });
    this.holes = [...level.caves];
    for (const cave of level.caves) Terrain.dig(this.earth, Shape.ball(cave.radius), { position: cave });
    for (const { x, y, length, angle } of level.rocks)
      ground.addCollider(Shape.box({ x: length, y: rockThickness }), { position: { x, y }, rotation: angle });

    const middle = { x: level.tubX, y: tub.bottom + tub.height / 2 };
    const wall = (x: number, y: number, size: Vec): Collider =>
      ground.addCollider(Shape.box(size), { position: { x, y } });
    for (const side of [-1, 1]) {
      wall(field.x / 2 + (side * (field.x + 1)) / 2, field.y / 2, { x: 1, y: 2 * field.y });
      wall(middle.x + (side * (tub.width + 0.1)) / 2, middle.y, { x: 0.1, y: tub.height });
    }
    wall(middle.x, tub.bottom - 0.05, { x: tub.width + 0.2, y: 0.1 });
    this.gauge = ground.addCollider(Shape.box({ x: tub.width, y: tub.height }), { position: middle, sensor: true });

    this.water = this.pour("water");
    this.sand = this.pour("sand");
    this.total = this.water.particleCount;
  }

  /** The score that wins. */
  get goal(): number {
    return Math.ceil(this.total * Math.min(...starShares));
  }

  get stars(): number {
    return starShares.filter((share) => this.score >= share * this.total).length;
  }

  /** Along a stroke. */
  dig(from: Vec, to: Vec): void {
    if (this.phase !== "digging") return;
    const bites = Math.ceil(distance(from, to) / (0.4 * spadeRadius));
    for (let bite = 0; bite <= bites; bite++) {
      const position = add(from, scale(subtract(to, from), bite / Math.max(bites, 1)));
      if (Terrain.dig(this.earth, this.spade, { position }).volume === 0) continue;
      this.holes.push({ ...position, radius: spadeRadius });
      this.calm = 0;
    }
  }

  update(seconds: number): void {
    this.world.advance(seconds);
    if (this.phase !== "digging") return;
    const score = this.water.countIn(this.gauge);
    this.calm = score > this.score ? 0 : this.calm + seconds;
    this.score = Math.max(score, this.score);
    const won = this.score >= this.goal;
    if (this.calm < calmSeconds || (!won && this.water.particleCount >= this.goal)) return;
    this.phase = won ? "won" : "lost";
    this.world.emit("springEnded");
  }

  private pour(type: "water" | "sand"): Liquid {
    const caves = this.level.caves.filter(({ holds }) => holds === type);
    return addLiquid(this.world, {
      spacing,
      material: { type },
      // A slight drag keeps a long fall from splashing out of the tub.
      damping: 1,
      fill: caves.map(({ x, y, radius }) => ({ shape: Shape.ball(radius - spacing), position: { x, y } })),
      drains: [{ min: { x: -99, y: -99 }, max: { x: 99, y: tub.bottom - 1 } }],
    });
  }
}
