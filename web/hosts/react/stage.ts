// What a `Physics` shares with all that is in it. Rendering makes nothing, so a render that is thrown away leaks nothing.
import { World, type WorldOptions } from "tumble-physics/3d";
import { Sync } from "tumble-physics/3d/sync";

import { callEach } from "../common/errors.js";
import { deliverEvents } from "./events.js";
import type { AutoCollider } from "./props.js";

export class Stage {
  /** Each joint makes itself here, if it can and has not. */
  readonly joints = new Set<() => void>();
  /** Called before each step. */
  readonly before = new Set<(world: World) => void>();
  readonly after = new Set<(world: World) => void>();
  /** Work that waits for the next frame, such as fitting colliders to meshes that have come. */
  readonly due = new Set<() => void>();
  /** Asks for a frame, on a canvas that draws on demand. */
  invalidate = (): void => undefined;
  /** Of the last step. */
  seconds = 1 / 60;
  private live: { world: World; sync: Sync } | undefined;
  private users = 0;

  constructor(
    private options: WorldOptions,
    public colliders: AutoCollider,
    public varies: boolean,
    private readonly interpolate: boolean,
  ) {}

  get world(): World {
    return this.running.world;
  }

  get sync(): Sync {
    return this.running.sync;
  }

  /** The world lasts while anything holds it. Children's effects run first, so any of them may be the one to make it. */
  hold(): () => void {
    if (this.users === 0) this.start();
    this.users++;
    return () => {
      if (--this.users > 0) return;
      this.live?.world.dispose();
      this.live = undefined;
      this.due.clear();
    };
  }

  configure(options: WorldOptions): void {
    this.live?.world.setOptions(options);
    this.options = { ...this.options, ...options };
    this.invalidate();
  }

  /** After a body or a joint has come. */
  readonly linkJoints = (): void => callEach(this.joints, (link) => link());

  /** Lets a frame's time pass, and says whether anything is still moving. */
  advance(frameSeconds: number): boolean {
    if (!this.live) return false;
    const { world, sync } = this.live;
    const due = [...this.due];
    this.due.clear();
    callEach(due, (work) => work());
    // A canvas that has been idle gives all that time.
    const seconds = Math.min(frameSeconds, this.varies ? 0.1 : 0.5);
    this.seconds = this.varies ? seconds : (this.options.timeStep ?? 1 / 60);
    try {
      if (!this.varies) world.advance(seconds);
      else if (seconds > 1e-6) world.step(seconds);
    } finally {
      sync.updateVisuals();
    }
    return !world.disposed && world.movedPoses().count > 0;
  }

  private get running(): { world: World; sync: Sync } {
    if (!this.live)
      throw new Error("the world exists only while <Physics> is mounted, so use it in an effect or a frame");
    return this.live;
  }

  private start(): void {
    const world = new World(this.options);
    world.on("beforeStep", () => callEach([...this.before], (call) => call(world)));
    world.on("afterStep", () => {
      const calls = [() => deliverEvents(world.stepEvents(), this.seconds), ...this.after];
      callEach(calls, (call) => call(world));
    });
    this.live = { world, sync: new Sync(world, { interpolated: this.interpolate }) };
  }
}
