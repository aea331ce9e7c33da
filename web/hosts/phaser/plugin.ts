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

/** Where the steps fall within a frame, in seconds, for the bodies that the game leads. */
interface Clock {
  readonly led: Link[];
  step: number;
  frame: number;
  time: number;
}

interface Run {
  readonly clock: Clock;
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
    const clock: Clock = { led: [], step: 0, frame: 0, time: 0 };
    world.on("beforeStep", () => {
      clock.time += clock.step;
      const share = clock.frame > 0 ? Math.min(clock.time / clock.frame, 1) : 1;
      for (const link of clock.led) link.steer(share, clock.step);
    });
    this.run = { world, links, clock, add: new Factory(this.scene, world, links, new Pairs(world)) };
    this.debug = debug;
  }

  private update(milliseconds: number): void {
    const { run } = this;
    if (!run) return;
    const { world, links, clock } = run;
    for (const link of links) {
      link.pull();
      link.regainLead();
      if (link.led) clock.led.push(link);
    }
    if (clock.led.length > 0) {
      clock.step = world.options().timeStep;
      clock.frame = (world.timeScale * milliseconds) / 1000;
      clock.time = -world.interpolationFraction * clock.step;
    }
    try {
      world.advance(milliseconds / 1000);
    } finally {
      clock.led.length = 0;
      // A callback may have stopped the scene.
      if (this.run === run) this.show(run);
    }
  }

  private show(run: Run): void {
    const { count, stride, values, bodies } = run.world.movedPoses();
    for (let index = 0; index < count; index++) Link.of(bodies[index])?.push(values, index * stride);
    for (const link of run.links) link.endFrame();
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
