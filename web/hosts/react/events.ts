// Passes a step's events to the handlers among the props.
import type { Object3D } from "three";
import type { ContactEvent, Events, SensorEvent, Vec } from "tumble-physics/3d";
import { scale } from "tumble-physics/3d/math";

import { callEach } from "../common/errors.js";
import type { BodyHandle } from "./body-handle.js";
import { ColliderHandle } from "./collider-handle.js";
import { ActiveCollisionTypes, type ColliderOptions } from "./props.js";

/** One side of an event. A collider that is in no `RigidBody` has neither that nor its object. */
export interface CollisionTarget {
  rigidBody?: BodyHandle | undefined;
  collider: ColliderHandle;
  rigidBodyObject?: Object3D | undefined;
  colliderObject: Object3D;
}

/** Its own fields are those of `other`. */
export interface CollisionPayload extends CollisionTarget {
  target: CollisionTarget;
  other: CollisionTarget;
}

/** Where two colliders touch. */
export interface Manifold {
  /** From the first collider to the second. The target is the second if the payload is `flipped`. */
  normal(): Vec;
  numSolverContacts(): number;
  solverContactPoint(index: number): Vec | undefined;
  solverContactDist(index: number): number | undefined;
}

export interface CollisionEnterPayload extends CollisionPayload {
  manifold: Manifold;
  flipped: boolean;
  /** Tumble's own, with the impulse and the speed of approach. */
  contact: ContactEvent;
}

export interface ContactForcePayload extends CollisionPayload {
  totalForce: Vec;
  totalForceMagnitude: number;
  maxForceDirection: Vec;
  maxForceMagnitude: number;
}

type Handler = Extract<keyof ColliderOptions, `on${string}`>;

function targetOf(collider: ColliderHandle): CollisionTarget {
  const rigidBody = collider.parent() ?? undefined;
  return { collider, colliderObject: collider.object, rigidBody, rigidBodyObject: rigidBody?.object };
}

/** Tells both sides, and of each the collider and its body. */
function tell(name: Handler, { a, b }: SensorEvent, more: (flipped: boolean) => object = () => ({})): void {
  const sides = [a.userData, b.userData];
  if (!sides.every((side) => side instanceof ColliderHandle)) return;
  callEach(sides.entries(), ([at, own]) => {
    const other = sides[1 - at] as ColliderHandle;
    if (!own.isValid()) return;
    callEach([own.props[name], own.parent()?.props[name]], (handler) =>
      handler?.({ ...targetOf(other), target: targetOf(own), other: targetOf(other), ...more(at === 1) } as never),
    );
  });
}

function tellContact(contact: ContactEvent, seconds: number): void {
  const { phase, normal, points, impulse } = contact;
  if (phase === "end") return tell("onCollisionExit", contact);
  const manifold: Manifold = {
    normal: () => normal,
    numSolverContacts: () => points.length,
    solverContactPoint: (index) => points[index]?.position,
    solverContactDist: (index) => points[index]?.separation,
  };
  if (phase === "begin") tell("onCollisionEnter", contact, (flipped) => ({ manifold, flipped, contact }));
  const force = impulse / seconds;
  const forces = {
    totalForce: scale(normal, force),
    totalForceMagnitude: force,
    maxForceDirection: normal,
    maxForceMagnitude: force,
  };
  if (force > 0) tell("onContactForce", contact, () => forces);
}

function tellOverlap(event: SensorEvent): void {
  const sides = [event.a.userData, event.b.userData];
  if (event.phase === "stay" || !sides.every((side) => side instanceof ColliderHandle)) return;
  const types = sides.map(
    (side) =>
      side
        .parent()
        ?.bodyKind.replace(/[A-Z].*/, "")
        .toUpperCase() ?? "FIXED",
  );
  const names = [types.join("_"), types.reverse().join("_")];
  const bits = Object.entries(ActiveCollisionTypes).find(([name]) => names.includes(name))?.[1] ?? 0;
  if (sides.some(({ options }) => (options.activeCollisionTypes ?? ActiveCollisionTypes.DEFAULT) & bits))
    tell(event.phase === "begin" ? "onIntersectionEnter" : "onIntersectionExit", event);
}

export function deliverEvents({ contacts, sensors }: Events, seconds: number): void {
  const calls = [
    ...contacts.map((event) => () => tellContact(event, seconds)),
    ...sensors.map((event) => () => tellOverlap(event)),
  ];
  callEach(calls, (call) => call());
}
