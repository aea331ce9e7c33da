// The trace of `tumble run`.
import type { BasicWorld, Body, PairEvent, SoftBody } from "./engine.js";
import type { Output } from "./files.js";

/** Vectors and quaternions are lists. */
const plain = (value: number | object): unknown => (typeof value === "number" ? value : Object.values(value));

const described = (soft: SoftBody): object => ({
  name: soft.body.name,
  positions: soft.points().map(plain),
  velocities: soft.velocities().map(plain),
  center_of_mass: plain(soft.body.position),
  velocity: plain(soft.body.velocity),
  volume: soft.volume,
  awake: soft.body.awake,
});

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

  /** A world without dynamics has no list of soft bodies. */
  write(softBodies: readonly SoftBody[] | undefined): void {
    const softIds = new Set(softBodies?.map((soft) => soft.id));
    const bodies = this.ids.flatMap((id) => {
      const body = this.world.body(id);
      if (!body || body.type === "static" || softIds.has(id)) return [];
      const { position, rotation } = body.pose;
      const motion = { velocity: plain(body.velocity), angular_velocity: plain(body.angularVelocity) };
      return {
        name: this.names.get(body),
        position: plain(position),
        rotation: plain(rotation),
        ...motion,
        awake: softBodies !== undefined && body.awake,
      };
    });
    const step = this.world.stepCount - this.firstStep;
    const soft = softIds.size > 0 ? softBodies?.map(described) : undefined;
    this.output.write(JSON.stringify({ step, bodies, soft_bodies: soft, events: this.events }));
    this.events = [];
  }
}
