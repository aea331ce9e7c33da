// The rules of one level of the slingshot. It knows nothing of the page.

import { type Body, type ContactEvent, Shape, type Vec, World } from "tumble-physics/2d";
import { predictTrajectory } from "tumble-physics/2d/ballistics";
import { add, distance, length, scale } from "tumble-physics/2d/math";
import { type Level, materials, type Plan } from "./levels.js";

/** The pouch rests at `position`, and is pulled back by `minPull` to `maxPull` for a shot. */
export const sling = { position: { x: 0, y: 2.3 }, minPull: 0.35, maxPull: 1.7, speedPerPull: 10.5 };
export const stoneRadius = 0.36;
/** This range along X is always in sight, and what leaves it is gone. */
export const field = { left: -3.5, right: 20.5 };
export const blastRadius = 3;

const stoneCollider = { density: 3.5, friction: 0.6, restitution: 0.25, rollingResistance: 0.15 };
/** Slower touches, such as those of a tower under its own weight, do no harm. */
const harmlessSpeed = 1.2;
/** An imp that lands this far below its perch is out, however softly it came down. */
const toppleHeight = 1;
const longestTurn = 7;
/** Only a piece that never comes to rest makes the verdict wait this long. */
const longestSettling = 30;
const pointsPerSpareShot = 1000;

export interface Piece {
  readonly plan: Plan;
  readonly body: Body;
  /** From 1 down to 0, at which it breaks. */
  health: number;
}

/** After the last stone it is `settling`, since what still moves may yet win the level. */
export type Phase = "aiming" | "flying" | "settling" | "won" | "lost";

declare module "tumble-physics/2d" {
  interface UserEvents {
    stoneShot: [stone: Body];
    stoneSpent: [stone: Body];
    pieceHurt: [piece: Piece];
    /** Its body is removed right afterwards. */
    pieceBroken: [piece: Piece];
    levelEnded: [];
  }
}

export class SlingshotGame {
  readonly world = new World();
  readonly pieces = new Set<Piece>();
  phase: Phase = "aiming";
  score = 0;
  shots: number;
  /** From the sling to the pouch. */
  pull: Vec = { x: 0, y: 0 };
  private readonly stoneShape = Shape.ball(stoneRadius);
  private stone: Body | undefined;
  private turnSeconds = 0;
  private calmSeconds = 0;

  constructor(readonly level: Level) {
    this.shots = level.shots;
    this.world.addBody({ type: "static" }).addCollider(Shape.plane(), { friction: 0.9 });
    for (const plan of level.pieces) {
      const { material, x, y, width, height } = plan;
      const { density, friction } = materials[material];
      const shape = material === "imp" ? Shape.ball(width / 2) : Shape.box({ x: width, y: height });
      const body = this.world.addBody({ position: { x, y } });
      body.addCollider(shape, { density, friction, rollingResistance: material === "imp" ? 0.1 : 0 });
      const piece = { plan, body, health: 1 };
      body.userData = { piece };
      this.pieces.add(piece);
    }
    this.world.on("contactBegin", (contact) => this.collide(contact));
  }

  get imps(): number {
    return [...this.pieces].filter(({ plan }) => plan.material === "imp").length;
  }

  /** Out of three, for a level that is won. */
  get stars(): number {
    return Math.min(this.shots + 1, 3);
  }

  get pouch(): Vec {
    return add(sling.position, this.pull);
  }

  private get armed(): boolean {
    return this.phase === "aiming" && length(this.pull) >= sling.minPull;
  }

  private get launch(): { position: Vec; velocity: Vec; bullet: boolean } {
    return { position: this.pouch, velocity: scale(this.pull, -sling.speedPerPull), bullet: true };
  }

  /** Pulls the pouch back, as far as the bands allow. */
  aim(pull: Vec): void {
    if (this.phase === "aiming") this.pull = scale(pull, Math.min(1, sling.maxPull / length(pull)));
  }

  /** Where the stone would be after each step, up to its first hit. */
  arc(): readonly Vec[] {
    if (!this.armed) return [];
    const stone = { body: this.launch, shape: this.stoneShape };
    return predictTrajectory(this.world, stone, { maxTime: 4 }).points;
  }

  /** Lets the pouch go. A slight pull shoots nothing. */
  release(): void {
    if (this.armed) {
      this.stone = this.world.addBody(this.launch);
      this.stone.addCollider(this.stoneShape, stoneCollider);
      this.phase = "flying";
      this.shots--;
      this.turnSeconds = this.calmSeconds = 0;
      this.world.emit("stoneShot", this.stone);
    }
    this.pull = { x: 0, y: 0 };
  }

  /** Judges the time that the world has just been advanced by. */
  update(seconds: number): void {
    if (this.phase === "won" || this.phase === "lost") return;
    for (const piece of this.pieces) {
      if (!inField(piece.body) || toppled(piece)) this.hurt(piece, Infinity);
    }
    this.turnSeconds += seconds;
    if (this.phase === "flying") {
      const moving = this.world.movedBodies().some((body) => inField(body) && length(body.velocity) > 0.4);
      this.calmSeconds = moving ? 0 : this.calmSeconds + seconds;
      if (this.calmSeconds >= 0.6 || this.turnSeconds >= longestTurn) this.endTurn();
    } else if (this.imps === 0) {
      // An imp may yet fall while the next shot is aimed.
      this.end("won");
    } else if (this.phase === "settling") {
      // A leaning tower is slow at first, so only sleep shows that it will stand.
      const asleep = [...this.pieces].every(({ body }) => !body.awake);
      if (asleep || this.turnSeconds >= longestSettling) this.end("lost");
    }
  }

  private endTurn(): void {
    if (this.stone) this.world.emit("stoneSpent", this.stone);
    this.stone?.remove();
    this.stone = undefined;
    this.phase = this.shots > 0 ? "aiming" : "settling";
    if (this.imps === 0) this.end("won");
  }

  private end(phase: Phase): void {
    this.phase = phase;
    this.score += this.shots * pointsPerSpareShot;
    this.world.emit("levelEnded");
  }

  private collide({ bodyA, bodyB, normal, impulse, approachSpeed }: ContactEvent): void {
    if (approachSpeed < harmlessSpeed || this.phase === "won" || this.phase === "lost") return;
    const strike = (struck: Body, striker: Body, direction: number): void => {
      const piece = pieceOf(struck);
      const excess = piece ? this.hurt(piece, impulse) : 0;
      // A piece that broke could not have pushed back so hard, so the stone gets half the rest back and flies on.
      if (excess > 0 && striker === this.stone) striker.applyImpulse(scale(normal, (direction * excess) / 2));
    };
    strike(bodyA, bodyB, -1);
    strike(bodyB, bodyA, 1);
  }

  /** Gives the part of the impulse that was more than the piece could take. */
  private hurt(piece: Piece, impulse: number): number {
    const { strength, points } = materials[piece.plan.material];
    piece.health -= impulse / strength;
    if (piece.health > 0) {
      this.world.emit("pieceHurt", piece);
      return 0;
    }
    const { position } = piece.body;
    this.score += points;
    this.world.emit("pieceBroken", piece);
    this.pieces.delete(piece);
    piece.body.remove();
    if (piece.plan.material === "powder") this.explode(position);
    return -piece.health * strength;
  }

  private explode(position: Vec): void {
    for (const body of this.world.explode({ position, radius: blastRadius, impulse: 9 })) {
      const piece = pieceOf(body);
      if (piece) this.hurt(piece, 6 * Math.max(0, 1 - distance(body.position, position) / blastRadius));
    }
  }
}

/** An earlier contact of the same step, or another keg, may have broken it already. */
const pieceOf = (body: Body): Piece | undefined => (body.valid ? body.userData?.piece : undefined);

function inField({ position }: Body): boolean {
  return position.x > field.left && position.x < field.right;
}

function toppled({ plan, body }: Piece): boolean {
  return plan.material === "imp" && plan.y - body.position.y > toppleHeight && body.velocity.y > -1;
}
