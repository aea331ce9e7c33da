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
  return party === body || party === object || (party instanceof Phaser.GameObjects.Group && party.contains(object));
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
type Entry = [a: Party, b: Party, callback: PairCallback<never, never, never>];

export class Pairs {
  private readonly entries = new Map<Topic, { all: Set<Entry>; stop: () => void }>();

  constructor(private readonly world: World) {}

  /** Gives what stops it. */
  listen(topic: Topic, ...entry: Entry): () => void {
    if (typeof entry[2] !== "function")
      throw new TypeError("bodies collide by their filters, so this is only for a callback");
    // One listener serves them all, so that an event crosses from the engine once.
    const all = this.entries.get(topic)?.all ?? new Set();
    if (all.size === 0)
      this.entries.set(topic, { all, stop: this.world.on(topic, (event: SensorEvent) => this.hear(all, event)) });
    all.add(entry);
    return () => {
      if (all.delete(entry) && all.size === 0) this.entries.get(topic)?.stop();
    };
  }

  private hear(all: Set<Entry>, given: SensorEvent): void {
    callEach([...all], (entry) => {
      const [a, b, callback] = entry;
      const { bodyA, bodyB, phase } = given;
      // An earlier callback may have destroyed a side, as when two bullets hit one enemy.
      if (!all.has(entry) || (phase === "begin" && !(given.a.valid && given.b.valid))) return;
      const event = holds(a, bodyA) && holds(b, bodyB) ? given : holds(a, bodyB) && holds(b, bodyA) && flipped(given);
      if (event)
        callback(touched(event.a, event.bodyA) as never, touched(event.b, event.bodyB) as never, event as never);
    });
  }
}
