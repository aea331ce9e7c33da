// The scene plug-in: a world for each run of a scene, and the frame.
import Phaser from "phaser";
import { World, type WorldOptions } from "tumble-physics/2d";
import type { DrawOptions } from "tumble-physics/2d/draw";

import { drawWorld } from "./debug.js";
import { Factory } from "./factory.js";
import { Link } from "./link.js";
import { Pairs } from "./pairs.js";

/** The world's options, in pixels. It has 50 of them to the metre unless it says otherwise. */
export interface TumbleConfig extends WorldOptions {
  /** Draws the world over the scene. */
  debug?: boolean | DrawOptions;
}

interface Run {
  readonly world: World;
  readonly add: Factory;
  readonly links: Set<Link>;
  graphics?: Phaser.GameObjects.Graphics;
}

const { Events } = Phaser.Scenes;

/** A scene's `tumble`. It steps after the scene's `update`. */
export class TumblePlugin {
  /** Whether the world is drawn, or which things of it. It can be changed at any time. */
  debug: boolean | DrawOptions = false;
  private run: Run | undefined;

  constructor(private readonly scene: Phaser.Scene) {
    const { events } = scene.sys;
    events.on(Events.START, () => this.start());
    events.on(Events.POST_UPDATE, (_time: number, milliseconds: number) => this.update(milliseconds));
    events.on(Events.SHUTDOWN, () => this.stop());
    events.once(Events.DESTROY, () => this.stop());
  }

  /** Tumble's own, for joints, queries, pausing and all else. It goes when the scene shuts down. */
  get world(): World {
    return this.running.world;
  }

  /** Makes sprites with bodies, gives bodies to objects and tile layers, and listens for collisions. */
  get add(): Factory {
    return this.running.add;
  }

  private get running(): Run {
    if (!this.run) throw new Error("a scene has a world only from its start to its shutdown");
    return this.run;
  }

  private start(): void {
    const { game, settings } = this.scene.sys;
    const [ofGame, ofScene] = [game.config.physics, settings.physics] as ({ tumble?: TumbleConfig } | undefined)[];
    const { debug = false, ...options } = { pixelsPerMeter: 50, ...ofGame?.tumble, ...ofScene?.tumble };
    this.stop();
    const [world, links] = [new World(options), new Set<Link>()];
    this.run = { world, links, add: new Factory(this.scene, world, links, new Pairs(world)) };
    this.debug = debug;
  }

  private update(milliseconds: number): void {
    const { run } = this;
    if (!run) return;
    for (const link of run.links) link.pull();
    try {
      run.world.advance(milliseconds / 1000);
    } finally {
      // A callback may have stopped the scene.
      if (this.run === run) this.show(run);
    }
  }

  private show(run: Run): void {
    const { count, stride, values, bodies } = run.world.movedPoses();
    for (let index = 0; index < count; index++) Link.of(bodies[index])?.push(values, index * stride);
    run.graphics?.clear();
    if (!this.debug) return;
    run.graphics ??= this.scene.add.graphics().setDepth(Number.MAX_VALUE);
    drawWorld(run.world, run.graphics, this.debug === true ? {} : this.debug);
  }

  private stop(): void {
    this.run?.world.dispose();
    this.run = undefined;
  }
}
