// The trace of `tumble run`.
import type { BasicWorld, Body, PairEvent } from "./engine.js";
import type { Output } from "./files.js";

/** Vectors and quaternions are lists. */
const plain = (value: number | object): unknown => (typeof value === "number" ? value : Object.values(value));

export class Trace {
  private readonly firstStep: number;
  /** They are kept, since an event may name a body that is gone. */
  private readonly names: Map<Body | null, string>;
  private events: object[] = [];

  constructor(
    private readonly output: Output,
    private readonly world: BasicWorld,
    private readonly ids: readonly bigint[],
  ) {
    this.firstStep = world.stepCount;
    this.names = new Map(world.bodies().map((body) => [body, body.name]));
  }

  /** Takes the events of the last step. */
  gather(): void {
    const add = (step: number, type: string, a: Body | null, b: Body | null): void => {
      this.events.push({ step: step - this.firstStep, type, a: this.names.get(a), b: this.names.get(b) });
    };
    const addPair = (event: PairEvent, begin: string, end: string): void => {
      if (event.phase !== "stay") add(event.step, event.phase === "begin" ? begin : end, event.bodyA, event.bodyB);
    };
    const { contacts, sensors, jointBreaks, sleeps } = this.world.events();
    for (const event of contacts) addPair(event, "contact_begin", "contact_end");
    for (const event of sensors) addPair(event, "sensor_enter", "sensor_exit");
    for (const event of jointBreaks) add(event.step, "joint_break", event.bodyA, event.bodyB);
    for (const { step, state, body } of sleeps)
      add(step, { awake: "wake", sleepy: "sleepy", asleep: "sleep" }[state], body, null);
  }

  write(hasDynamics: boolean): void {
    const bodies = this.ids.flatMap((id) => {
      const body = this.world.body(id);
      if (!body || body.type === "static") return [];
      const { position, rotation } = body.pose;
      const motion = { velocity: plain(body.velocity), angular_velocity: plain(body.angularVelocity) };
      return {
        name: this.names.get(body),
        position: plain(position),
        rotation: plain(rotation),
        ...motion,
        awake: hasDynamics && body.awake,
      };
    });
    this.output.write(JSON.stringify({ step: this.world.stepCount - this.firstStep, bodies, events: this.events }));
    this.events = [];
  }
}
