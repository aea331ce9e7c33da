// Callbacks for collisions and overlaps between objects, groups and tile layers.
import Phaser from "phaser";
import type { Body, Collider, ContactEvent, SensorEvent, World } from "tumble-physics/2d";
import { scale } from "tumble-physics/2d/math";

import { callEach } from "../common/errors.js";

/** One side of a callback. A group or a list counts with the members that it has at the time. */
export type Party = Phaser.GameObjects.GameObject | Phaser.GameObjects.Group | Body | readonly Party[];

/** What has met: an object, a layer's tile, or a body that belongs to neither. */
export type Touched = Phaser.GameObjects.GameObject | Phaser.Tilemaps.Tile | Body;

/** Gets what has met, in the order of the parties. The event's side `a` is the first too. */
export type PairCallback<Event, A = Touched, B = Touched> = (a: A, b: B, event: Event) => void;

function holds(party: Party, body: Body): boolean {
  if (Array.isArray(party)) return party.some((member: Party) => holds(member, body));
  const object = body.userData as Phaser.GameObjects.GameObject;
  if (party === body || party === object) return true;
  // A group that has been destroyed has no children.
  return party instanceof Phaser.GameObjects.Group && Boolean(party.children) && party.contains(object);
}

function touched({ userData }: Collider, body: Body): Touched {
  if (userData instanceof Phaser.Tilemaps.Tile) return userData;
  return body.userData instanceof Phaser.GameObjects.GameObject ? body.userData : body;
}

function flipped<Event extends SensorEvent>(event: Event): Event {
  const sides = { ...event, a: event.b, b: event.a, bodyA: event.bodyB, bodyB: event.bodyA };
  if (!("normal" in event)) return sides;
  const { normal, tangent, frictionImpulse, partA, partB, facetA, facetB } = event as unknown as ContactEvent;
  const turned = {
    normal: scale(normal, -1),
    tangent: scale(tangent, -1),
    frictionImpulse: scale(frictionImpulse, -1),
  };
  return { ...sides, ...turned, partA: partB, partB: partA, facetA: facetB, facetB: facetA };
}

type Topic = "contactBegin" | "contactEnd" | "sensorEnter" | "sensorExit";
type Subscription = [a: Party, b: Party, callback: PairCallback<never, never, never>];
/** For an end, the first side of each pair that has begun: by then a destroyed object has left its group. */
type Entry = [...Subscription, begun: Map<string, Collider>];

const beginnings: Partial<Record<Topic, Topic>> = { contactEnd: "contactBegin", sensorExit: "sensorEnter" };
const keyOf = ({ a, b }: SensorEvent): string => String([a.id, b.id].sort());

export class Pairs {
  private readonly entries = new Map<Topic, { all: Set<Entry>; stop: () => void }>();

  constructor(private readonly world: World) {}

  /** Gives what stops it. */
  listen(topic: Topic, ...[a, b, callback]: Subscription): () => void {
    const entry: Entry = [a, b, callback, new Map<string, Collider>()];
    if (typeof entry[2] !== "function")
      throw new TypeError("bodies collide by their filters, so this is only for a callback");
    // One listener serves them all, so that an event crosses from the engine once.
    const all = this.entries.get(topic)?.all ?? new Set();
    if (all.size === 0)
      this.entries.set(topic, { all, stop: this.world.on(topic, (event: SensorEvent) => this.hear(all, event)) });
    all.add(entry);
    const beginning = beginnings[topic];
    const stopNoting =
      beginning && this.listen(beginning, a, b, (_a, _b, event: SensorEvent) => entry[3].set(keyOf(event), event.a));
    return () => {
      stopNoting?.();
      if (all.delete(entry) && all.size === 0) this.entries.get(topic)?.stop();
    };
  }

  private hear(all: Set<Entry>, given: SensorEvent): void {
    callEach([...all], (entry) => {
      const [a, b, callback, begun] = entry;
      const { bodyA, bodyB, phase } = given;
      // An earlier callback may have destroyed a side, as when two bullets hit one enemy.
      if (!all.has(entry) || (phase === "begin" && !(given.a.valid && given.b.valid))) return;
      const first = begun.size > 0 ? begun.get(keyOf(given)) : undefined;
      if (first) begun.delete(keyOf(given));
      const inOrder = first ? first === given.a : holds(a, bodyA) && holds(b, bodyB);
      const event = inOrder ? given : (first ?? (holds(a, bodyB) && holds(b, bodyA))) && flipped(given);
      if (event)
        callback(touched(event.a, event.bodyA) as never, touched(event.b, event.bodyB) as never, event as never);
    });
  }
}
