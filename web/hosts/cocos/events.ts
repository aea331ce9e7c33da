// Collision and trigger events. They are gathered after each step, and emitted when Cocos asks.
import { type CharacterController, type Collider, type IContactEquation, type IVec3Like, Vec3 } from "cc";
import type { BasicWorld, ContactEvent, ContactPoint, Phase, SensorEvent, Vec } from "tumble-physics/3d";
import { penetrations } from "tumble-physics/3d/inline";
import { add, inverse, rotate, scale, subtract } from "tumble-physics/3d/math";

import { callEach } from "../common/errors.js";
import { zero } from "../common/frames.js";
import { GroupAndMask } from "./node-body.js";

/** The `userData` of a collider. */
export interface Side {
  readonly collider: Collider | CharacterController;
  readonly isCharacter: boolean;
  readonly feeler?: unknown;
}

const words: Record<Phase, string> = { begin: "Enter", stay: "Stay", end: "Exit" };

type Touch = Pick<ContactEvent, keyof SensorEvent | "normal" | "points">;

/** One point of a contact. */
class ContactEquation implements IContactEquation {
  constructor(
    private readonly event: Touch,
    readonly impl: ContactPoint,
    readonly isBodyA: boolean,
  ) {}

  getWorldPointOnA(out: IVec3Like): void {
    Vec3.copy(out, this.pointOn(-1));
  }
  getWorldPointOnB(out: IVec3Like): void {
    Vec3.copy(out, this.pointOn(1));
  }
  getLocalPointOnA(out: IVec3Like): void {
    Vec3.copy(out, this.within("a", subtract(this.pointOn(-1), this.nodeOf("a").worldPosition)));
  }
  getLocalPointOnB(out: IVec3Like): void {
    Vec3.copy(out, this.within("b", subtract(this.pointOn(1), this.nodeOf("b").worldPosition)));
  }
  getWorldNormalOnA(out: IVec3Like): void {
    Vec3.copy(out, this.event.normal);
  }
  getWorldNormalOnB(out: IVec3Like): void {
    Vec3.negate(out, this.event.normal);
  }
  getLocalNormalOnA(out: IVec3Like): void {
    Vec3.copy(out, this.within("a", this.event.normal));
  }
  getLocalNormalOnB(out: IVec3Like): void {
    Vec3.negate(out, this.within("b", this.event.normal));
  }

  private pointOn(side: number): Vec {
    return add(this.impl.position, scale(this.event.normal, (side * this.impl.separation) / 2));
  }
  private nodeOf(side: "a" | "b"): Collider["node"] {
    return (this.event[side].userData as Side).collider.node;
  }
  private within(side: "a" | "b", vector: Vec): Vec {
    return rotate(inverse(this.nodeOf(side).worldRotation), vector);
  }
}

/** A game may add colliders of its own, which have no component to tell. */
const sidesOf = ({ a, b }: SensorEvent): [Side, Side] | undefined =>
  a.userData instanceof GroupAndMask && b.userData instanceof GroupAndMask
    ? ([a.userData, b.userData] as unknown as [Side, Side])
    : undefined;

/** A listener may have destroyed it since. */
function tell({ collider }: Side, event: { type: string } & Record<string, unknown>): void {
  if (collider.isValid) collider.emit(event.type, event);
}

function emitContact(event: Touch): void {
  const sides = sidesOf(event);
  if (!sides || sides.some((side) => side.isCharacter)) return;
  const type = `onCollision${words[event.phase]}`;
  callEach([0, 1], (at) => {
    const [self, other] = at === 0 ? sides : [sides[1], sides[0]];
    if (!self.collider.needCollisionEvent) return;
    const contacts = event.points.map((point) => new ContactEquation(event, point, at === 0));
    tell(self, { type, selfCollider: self.collider, otherCollider: other.collider, contacts, impl: event });
  });
}

function emitOverlap(event: SensorEvent, phase: Phase): void {
  const sides = sidesOf(event);
  if (!sides) return;
  const character = sides.find((side) => side.isCharacter);
  callEach([sides, [sides[1], sides[0]] as const], ([self, other]) => {
    if (!self.collider.needTriggerEvent) return;
    const [selfCollider, otherCollider] = [self.collider, other.collider];
    if (!character) return tell(self, { type: `onTrigger${words[phase]}`, selfCollider, otherCollider, impl: event });
    const collider = self === character ? otherCollider : selfCollider;
    const type = `onControllerTrigger${words[phase]}`;
    tell(self, { type, collider, characterController: character.collider, impl: event });
  });
}

/** An overlap that a feeler has found, as a contact. */
function touchOf(event: SensorEvent, phase: Phase): Touch {
  const { a, b } = event;
  const [patch] = phase !== "end" && a.valid && b.valid ? penetrations(a.shape, a.pose, b.shape, b.pose, 1e-3) : [];
  const normal = patch?.normal ?? zero;
  const points = patch?.points.map(({ position, depth }) => ({
    position: add(position, scale(normal, -depth / 2)),
    separation: -depth,
  }));
  return { ...event, phase, normal, points: points ?? [] };
}

interface Overlap {
  readonly event: SensorEvent;
  readonly sides: readonly Side[];
  readonly felt: boolean;
  fresh: boolean;
}

const isHeard = ({ sides, felt }: Overlap): boolean => felt || sides.some((side) => side.collider.needTriggerEvent);

function emitPhase({ event, felt }: Overlap, phase: Phase): void {
  if (felt) emitContact(touchOf(event, phase));
  else emitOverlap(event, phase);
}

/** Whether what a feeler has met is a collision, and one that the other side's feeler does not report. */
function isCollision({ a, b, bodyA, bodyB }: SensorEvent, [own, other]: [Side, Side]): boolean {
  if (!a.valid || !b.valid || b.sensor || bodyB.type === "dynamic") return false;
  return (
    (bodyA.type === "kinematic" || bodyB.type === "kinematic") &&
    (!other.feeler || own.collider.uuid < other.collider.uuid)
  );
}

const keyOf = ({ a, b }: SensorEvent): string => (a.id < b.id ? `${a.id} ${b.id}` : `${b.id} ${a.id}`);

export class Events {
  private due: (() => void)[] = [];
  /** Those of the last step only, so that nothing piles up in a game that steps by hand and never emits. */
  private stays: ContactEvent[] = [];
  /** Static ones too have stay events in Cocos. */
  private readonly overlaps = new Map<string, Overlap>();

  constructor(private readonly world: BasicWorld) {}

  /** Has something called with the next events. */
  later(call: () => void): void {
    this.due.push(call);
  }

  gather(): void {
    const { contacts, sensors } = this.world.events();
    this.stays = contacts.filter(({ phase }) => phase === "stay");
    for (const event of contacts) if (event.phase !== "stay") this.later(() => emitContact(event));
    for (const event of sensors) {
      if (event.phase === "stay") continue;
      const key = keyOf(event);
      const overlap = event.phase === "begin" ? this.begin(event) : this.overlaps.get(key);
      if (!overlap) continue;
      if (event.phase === "begin") this.overlaps.set(key, overlap);
      else this.overlaps.delete(key);
      if (isHeard(overlap)) this.later(() => emitPhase(overlap, event.phase));
    }
  }

  emit(): void {
    const calls = this.due;
    for (const event of this.stays) calls.push(() => emitContact(event));
    for (const overlap of this.overlaps.values()) {
      if (!overlap.fresh && isHeard(overlap)) calls.push(() => emitPhase(overlap, "stay"));
      overlap.fresh = false;
    }
    [this.due, this.stays] = [[], []];
    callEach(calls, (call) => call());
  }

  private begin(event: SensorEvent): Overlap | undefined {
    const sides = sidesOf(event);
    if (!sides || sides[1].feeler === event.b) return undefined;
    const felt = sides[0].feeler === event.a;
    return !felt || isCollision(event, sides) ? { event, sides, felt, fresh: true } : undefined;
  }
}
