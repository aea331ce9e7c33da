// `tumble run`: loads a scene and steps it.
import {
  type CollisionWorld,
  type Engine,
  loadEngine,
  type Scene,
  type SceneFile,
  type Snapshot,
  type World,
} from "./engine.js";
import { checkOutput, Output, readMentioned, readScene, replaceFile } from "./files.js";
import type { RunFlags } from "./flags.js";
import { Trace } from "./trace.js";

const countOf = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;

class Run {
  private readonly world: World | CollisionWorld;
  /** The same, if it has dynamics. */
  private readonly simulated: World | undefined;
  private readonly scene: Scene;
  private readonly trace: Trace | undefined;
  private readonly profile: Record<string, number> = {};
  private snapshot: Snapshot | undefined;
  private milliseconds = 0;
  private stepCalls = 0;
  private restores = 0;

  constructor(
    private readonly engine: Engine,
    file: SceneFile,
    private readonly flags: RunFlags,
  ) {
    const load = file.collisionOnly ? engine.loadCollisionWorld : engine.loadWorld;
    ({ world: this.world, scene: this.scene } = load(file, {
      readFile: readMentioned,
      scalar: flags.simd === "scalar",
    }));
    this.simulated = this.world instanceof engine.World ? this.world : undefined;
    if (flags.trace !== undefined) this.trace = new Trace(Output.open(flags.trace), this.world, this.scene.bodies());
    if (flags.profile) this.simulated?.stats();
  }

  toTheEnd(): void {
    const { steps, every, saveScene, picture, json } = this.flags;
    for (let done = 0; done <= steps; done++) {
      if (done % every === 0 || done === steps)
        this.trace?.write(
          this.simulated && [...this.engine.softBodies(this.simulated), ...this.engine.liquids(this.simulated)],
        );
      if (done < steps) this.advance(done);
    }
    if (saveScene !== undefined)
      replaceFile(saveScene, this.engine.writeScene(this.world as World, { scene: this.scene }));
    if (picture !== undefined) replaceFile(picture, this.engine.drawSvg?.(this.world) ?? "");
    const hash = this.world.hash().toString(16).padStart(16, "0");
    if (json) this.printJson(hash);
    else this.printSummary(hash);
  }

  /** Runs the step after `done`. If that ends a stretch of `--rollback`, undoes the stretch and runs it again. */
  private advance(done: number): void {
    const stretch = this.flags.rollback;
    if (stretch > 0 && done % stretch === 0) this.snapshot = this.world.snapshot(this.snapshot);
    this.step(false);
    if (!this.snapshot || (done + 1) % stretch !== 0) return;
    this.world.restore(this.snapshot);
    this.restores++;
    for (let again = 0; again < stretch; again++) this.step(true);
  }

  private step(replaying: boolean): void {
    this.scene.applyActions(this.world);
    const start = performance.now();
    try {
      this.world.step();
    } catch (error) {
      // A fault that the world has set aside, such as a body whose state overflows.
      if (!(error instanceof this.engine.TumbleError)) throw error;
      if (!replaying) Output.errors.write(`tumble: ${this.flags.scene}: warning: ${error.message}`);
    }
    this.milliseconds += performance.now() - start;
    this.stepCalls++;
    if (!replaying) this.trace?.gather();
    if (!this.flags.profile) return;
    for (const { name, milliseconds } of this.simulated?.stats().stages ?? [])
      this.profile[name] = (this.profile[name] ?? 0) + milliseconds;
  }

  private printJson(hash: string): void {
    const { steps, simd, rollback, profile } = this.flags;
    const more = { ...(rollback > 0 && { restores: this.restores }), ...(profile && { profile: this.profile }) };
    Output.standard.write(JSON.stringify({ steps, step_ms: this.milliseconds, hash, simd, threads: 1, ...more }));
  }

  private printSummary(hash: string): void {
    const { scene, steps, simd, rollback, trace } = this.flags;
    // A trace on standard output stays pure JSON Lines.
    const output = trace === "-" ? Output.errors : Output.standard;
    const bodies = this.world.bodies();
    const colliders = bodies.reduce((sum, body) => sum + body.colliders().length, 0);
    const { joints = 0, awakeBodies = 0 } = this.simulated?.stats() ?? {};
    const seconds = Number((steps * (this.simulated?.options().timeStep ?? 1 / 60)).toPrecision(4));
    const perStep = (milliseconds: number): number => milliseconds / Math.max(this.stepCalls, 1);
    const counts = [countOf(bodies.length, "body", "bodies"), countOf(colliders, "collider"), countOf(joints, "joint")];
    output.write(`${scene}: ${this.engine.dimensions}D, ${counts.join(", ")}`);
    const pace = `${this.milliseconds.toFixed(1)} ms (${perStep(this.milliseconds).toFixed(3)} ms a step; ${simd}, 1 thread)`;
    output.write(`Simulated ${seconds} s in ${countOf(steps, "step")}, which took ${pace}.`);
    if (rollback > 0) output.write(`Rolled back ${countOf(this.restores, "time")}.`);
    output.write(`${countOf(awakeBodies, "body is", "bodies are")} awake at the end. Hash ${hash}.`);
    for (const [name, milliseconds] of Object.entries(this.profile))
      output.write(
        `${name.padEnd(24)}${milliseconds.toFixed(2).padStart(12)} ms${perStep(milliseconds).toFixed(4).padStart(12)} ms a step`,
      );
  }
}

export async function run(flags: RunFlags): Promise<void> {
  const trace = flags.trace === "-" ? undefined : flags.trace;
  if (trace !== undefined) checkOutput(trace, [flags.scene]);
  if (flags.picture !== undefined) checkOutput(flags.picture, [flags.scene, trace]);
  if (flags.saveScene !== undefined) checkOutput(flags.saveScene, [trace, flags.picture]);
  const bytes = readScene(flags.scene);
  const open = async (dimensions: number): Promise<[Engine, SceneFile]> => {
    const engine = await loadEngine(dimensions, flags.picture !== undefined);
    const file = engine.SceneFile.parse(bytes, flags.scene);
    return file.dimensions === dimensions ? [engine, file] : open(file.dimensions);
  };
  // Either engine can tell the dimensions, and a good guess spares loading both.
  const [engine, file] = await open(/"dimensions"\s*:\s*3/.test(bytes.toString("latin1", 0, 4096)) ? 3 : 2);
  new Run(engine, file, flags).toTheEnd();
}
