// The trace of `tumble run`.
import type { BasicWorld, Body, Liquid, PairEvent, SoftBody } from "./engine.js";
import type { Output } from "./files.js";

/** Vectors and quaternions are lists. */
const plain = (value: number | object): unknown => (typeof value === "number" ? value : Object.values(value));

const isSoft = (own: SoftBody | Liquid): own is SoftBody => "volume" in own;

const described = (own: SoftBody | Liquid): object => ({
  name: own.body.name,
  positions: own.points().map(plain),
  velocities: own.velocities().map(plain),
  center_of_mass: plain(own.body.position),
  velocity: plain(own.body.velocity),
  volume: isSoft(own) ? own.volume : undefined,
  awake: own.body.awake,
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

  /** A world without dynamics has no list of soft bodies and liquids. */
  write(deformables: readonly (SoftBody | Liquid)[] | undefined): void {
    const standIns = new Set(deformables?.map((own) => own.id));
    const bodies = this.ids.flatMap((id) => {
      const body = this.world.body(id);
      if (!body || body.type === "static" || standIns.has(id)) return [];
      const { position, rotation } = body.pose;
      const motion = { velocity: plain(body.velocity), angular_velocity: plain(body.angularVelocity) };
      return {
        name: this.names.get(body),
        position: plain(position),
        rotation: plain(rotation),
        ...motion,
        awake: deformables !== undefined && body.awake,
      };
    });
    const step = this.world.stepCount - this.firstStep;
    const [soft, liquids] = [true, false].map((wanted) => {
      const chosen = deformables?.filter((own) => isSoft(own) === wanted) ?? [];
      return chosen.length > 0 ? chosen.map(described) : undefined;
    });
    this.output.write(JSON.stringify({ step, bodies, soft_bodies: soft, liquids, events: this.events }));
    this.events = [];
  }
}
