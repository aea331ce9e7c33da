// The plug-in's collision and trigger events.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import {
  type IBasePhysicsCollisionEvent,
  type IPhysicsCollisionEvent,
  PhysicsEventType,
} from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { ContactEvent, Phase, SensorEvent } from "tumble-physics/3d";

import { callEach } from "../common/errors.js";
import { Instance, instanceOf, instancesOf } from "./instance.js";
import { QueryCalls } from "./queries.js";

/** Havok's bits. */
const bits: Record<Phase, number> = { begin: 1, stay: 2, end: 4 };

const collisionTypes: Record<Phase, PhysicsEventType> = {
  begin: PhysicsEventType.COLLISION_STARTED,
  stay: PhysicsEventType.COLLISION_CONTINUED,
  end: PhysicsEventType.COLLISION_FINISHED,
};

/** A game may add bodies of its own to the world, and an observer may have disposed of one. */
function sidesOf({ bodyA, bodyB }: SensorEvent): [Instance, Instance] | undefined {
  const sides = [bodyA.userData, bodyB.userData];
  return sides.every((side) => side instanceof Instance && side.body.valid)
    ? (sides as [Instance, Instance])
    : undefined;
}

const eventOf = (type: PhysicsEventType, a: Instance, b: Instance): IBasePhysicsCollisionEvent => ({
  type,
  collider: a.owner,
  colliderIndex: a.index,
  collidedAgainst: b.owner,
  collidedAgainstIndex: b.index,
});

function observableIn<Event>(
  table: Map<PhysicsBody, Map<number, Observable<Event>>>,
  body: PhysicsBody,
  index: number,
): Observable<Event> {
  const own = table.get(body) ?? new Map<number, Observable<Event>>();
  const observable = own.get(index) ?? new Observable();
  table.set(body, own.set(index, observable));
  return observable;
}

/** The index of an observable that hears all of a body's instances. */
const every = -1;

export abstract class EventCalls extends QueryCalls {
  readonly onCollisionObservable = new Observable<IPhysicsCollisionEvent>();
  readonly onCollisionEndedObservable = new Observable<IBasePhysicsCollisionEvent>();
  readonly onTriggerCollisionObservable = new Observable<IBasePhysicsCollisionEvent>();
  private readonly touching = new Map<PhysicsBody, Map<number, Observable<IPhysicsCollisionEvent>>>();
  private readonly parting = new Map<PhysicsBody, Map<number, Observable<IBasePhysicsCollisionEvent>>>();

  setEventMask(body: PhysicsBody, mask: number, index?: number): void {
    for (const instance of instancesOf(body, index)) instance.setEventMask(mask);
  }
  getEventMask(body: PhysicsBody, index?: number): number {
    return instanceOf(body, index).eventMask;
  }
  setCollisionCallbackEnabled(body: PhysicsBody, enabled: boolean, index?: number): void {
    this.setEventMask(body, enabled ? bits.begin | bits.stay | bits.end : 0, index);
  }
  setCollisionEndedCallbackEnabled(body: PhysicsBody, enabled: boolean, index?: number): void {
    for (const instance of instancesOf(body, index))
      instance.setEventMask(enabled ? instance.eventMask | bits.end : instance.eventMask & ~bits.end);
  }

  getCollisionObservable(body: PhysicsBody, index = every): Observable<IPhysicsCollisionEvent> {
    return observableIn(this.touching, body, index);
  }
  getCollisionEndedObservable(body: PhysicsBody, index = every): Observable<IBasePhysicsCollisionEvent> {
    return observableIn(this.parting, body, index);
  }

  disposeBody(body: PhysicsBody): void {
    this.removeBody(body);
    this.touching.delete(body);
    this.parting.delete(body);
  }

  protected notify(): void {
    const { contacts, sensors } = this.world.events();
    const calls = [
      ...contacts.map((event) => () => this.notifyCollision(event)),
      ...sensors.map((event) => () => this.notifyTrigger(event)),
    ];
    callEach(calls, (call) => call());
  }

  private notifyTrigger(event: SensorEvent): void {
    const sides = event.phase === "stay" ? undefined : sidesOf(event);
    if (!sides || sides.every(({ body }) => body.type === "static")) return;
    const type = event.phase === "begin" ? PhysicsEventType.TRIGGER_ENTERED : PhysicsEventType.TRIGGER_EXITED;
    this.onTriggerCollisionObservable.notifyObservers(eventOf(type, sides[1], sides[0]));
  }

  private notifyCollision(event: ContactEvent): void {
    const { phase, point, normal, impulse, points } = event;
    const sides = sidesOf(event);
    if (!sides?.some(({ eventMask }) => eventMask & bits[phase])) return;
    const [a, b] = sides;
    const distance = Math.min(...points.map(({ separation }) => separation));
    const seenFrom = (own: Instance, other: Instance): IPhysicsCollisionEvent => ({
      ...eventOf(collisionTypes[phase], own, other),
      point: new Vector3(point.x, point.y, point.z),
      normal: new Vector3(normal.x, normal.y, normal.z).scaleInPlace(own === a ? 1 : -1),
      distance: phase === "end" ? 0 : distance,
      impulse,
    });
    (phase === "end" ? this.onCollisionEndedObservable : this.onCollisionObservable).notifyObservers(seenFrom(a, b));
    for (const [own, other] of [sides, [b, a] as const]) {
      const observables = (phase === "end" ? this.parting : this.touching).get(own.owner);
      for (const index of [every, own.index]) observables?.get(index)?.notifyObservers(seenFrom(own, other));
    }
  }
}
