// The stage of the slingshot: sprites that follow bodies, the bands, the arc and the debris.
import { Container, Graphics, type Renderer, Sprite, type Texture } from "pixi.js";
import type { Body, Vec } from "tumble-physics/2d";
import { Sync } from "tumble-physics/2d/sync";
import { fullTurn } from "../common/numbers.js";
import { colors, drawLandscape, drawSling, pixelsPerMeter, prongs, Textures } from "./art.js";
import { blastRadius, field, type Piece, type SlingshotGame } from "./game.js";

/** The height that must be in sight, in metres. */
const stageHeight = 12.5;

const centred = (texture: Texture): Sprite => new Sprite({ texture, anchor: 0.5 });

/** What outlasts a level: the landscape, and how it fits the window. */
export class Stage extends Container {
  readonly textures: Textures;

  constructor(private readonly renderer: Renderer) {
    super({ children: [drawLandscape(), drawSling()] });
    this.textures = new Textures(renderer);
    this.fit();
    addEventListener("resize", () => this.fit());
  }

  private fit(): void {
    this.renderer.resize(innerWidth, innerHeight);
    const meter = Math.min(innerWidth / (field.right - field.left), innerHeight / stageHeight);
    this.scale.set(meter / pixelsPerMeter);
    const spare = innerHeight - stageHeight * meter;
    this.x = innerWidth / 2 - ((field.left + field.right) / 2) * meter;
    this.y = innerHeight - 1.6 * meter - 0.33 * spare;
  }
}

interface Spark {
  art: Graphics;
  /** In pixels a second. */
  velocity: Vec;
  gravity: number;
  life: number;
}

/** What belongs to one level. */
export class LevelView extends Container {
  readonly sync: Sync<Sprite>;
  private readonly sparks = new Set<Spark>();
  private readonly lines = this.addChild(new Graphics());
  private readonly stones: Sprite[];

  constructor(
    private readonly game: SlingshotGame,
    private readonly stage: Stage,
  ) {
    super();
    const { world } = game;
    const { textures } = stage;
    this.sync = new Sync<Sprite>(world, { pixelsPerMeter, yDown: true, onRelease: (sprite) => sprite.destroy() });
    this.stones = Array.from({ length: game.shots }, () => this.addChild(centred(textures.stone())));
    for (const { body, plan } of game.pieces) this.bind(body, textures.piece(plan, false));

    world.on("stoneShot", (stone) => this.bind(stone, textures.stone()));
    world.on("stoneSpent", (stone) => this.puff(stone.position, 0xffffff, 0.5));
    world.on("pieceHurt", ({ body, plan, health }) => {
      const [sprite] = this.sync.visualsOf(body);
      if (sprite && health < 0.7) sprite.texture = textures.piece(plan, true);
    });
    world.on("pieceBroken", (piece) => this.shatter(piece));
  }

  /** Advances the world, with the sprites in step. */
  update(seconds: number): void {
    this.sync.advance(seconds);
    for (const spark of this.sparks) {
      const { art, velocity } = spark;
      velocity.y += spark.gravity * seconds;
      art.position.set(art.x + velocity.x * seconds, art.y + velocity.y * seconds);
      art.rotation += velocity.x * 0.04 * seconds;
      spark.life -= seconds;
      art.alpha = Math.min(1, spark.life * 3);
      if (spark.life > 0) continue;
      art.destroy();
      this.sparks.delete(spark);
    }
  }

  /** Draws the bands, the stones that are left and the aiming arc. */
  drawAim(): void {
    const { game, lines, sync } = this;
    const pouch = sync.toView(game.pouch);
    const loaded = game.phase === "aiming" ? 1 : 0;
    this.stones.forEach((stone, index) => {
      stone.visible = index < game.shots;
      if (index < loaded) stone.position.copyFrom(pouch);
      else stone.position.set(-40 - (index - loaded) * 37, -18);
    });

    lines.clear();
    for (const { x, y } of prongs) lines.moveTo(x, y).lineTo(pouch.x, pouch.y + 4);
    lines.stroke({ width: 6, color: 0x9c2f24, cap: "round" });
    // The dots must show on a phone too.
    const radius = Math.max(5.5, 3 / this.stage.scale.x);
    game.arc().forEach((point, step) => {
      if (step % 4 !== 3) return;
      const { x, y } = sync.toView(point);
      lines
        .circle(x, y, radius)
        .fill(0xffffff)
        .stroke({ width: radius / 3, color: 0x3d6f94, alpha: 0.6 });
    });
  }

  private bind(body: Body, texture: Texture): void {
    this.sync.follow(body, this.addChild(centred(texture)));
  }

  private shatter({ body, plan: { material, width, height } }: Piece): void {
    const { fill, light, dark } = colors[material];
    if (material === "imp") this.puff(body.position, light, 0.9);
    if (material === "powder") {
      this.puff(body.position, 0xff7a2e, blastRadius * 0.7);
      this.puff(body.position, light, blastRadius * 0.4);
    }
    for (let shard = 0; shard < 9; shard++) {
      const art = new Graphics().poly([-7, -4, 8, -2, 1, 7]).fill(fill).stroke({ width: 1, color: dark });
      const place = body.worldPoint({ x: (Math.random() - 0.5) * width, y: (Math.random() - 0.5) * height });
      this.spark(art, place, { x: (Math.random() - 0.4) * 320, y: -Math.random() * 260 }, 700, 0.8);
    }
  }

  private puff(place: Vec, color: number, radius: number): void {
    const speed = radius * pixelsPerMeter * 1.8;
    for (let part = 0; part < 9; part++) {
      const art = new Graphics().circle(0, 0, speed * (0.14 + 0.1 * Math.random())).fill(color);
      const angle = (part / 9) * fullTurn;
      this.spark(art, place, { x: speed * Math.cos(angle), y: speed * Math.sin(angle) }, -60, 0.45);
    }
  }

  private spark(art: Graphics, place: Vec, velocity: Vec, gravity: number, life: number): void {
    this.addChild(art).position.copyFrom(this.sync.toView(place));
    this.sparks.add({ art, velocity, gravity, life });
  }
}
