// The four contact events. A listener may disable a contact as it begins, so that is told from inside the step.
import { Contact2DType, PhysicsSystem2D } from "cc";
import type { ContactEvent, ContactSettings, SensorEvent, World } from "tumble-physics/2d";
import { penetrations } from "tumble-physics/2d/inline";

import { callEach } from "../common/errors.js";
import { Contact } from "./contact.js";
import { newestFirst, ShapePart } from "./shapes.js";

/** Nearer than this they touch, in metres. Box2D's polygons have such a skin. */
const skin = 0.005;

function emit(type: string, contact: Contact): void {
  const { a, b, colliderA, colliderB } = contact;
  const calls = [
    () => a.shared?.listens && colliderA.isValid && colliderA.emit(type, colliderA, colliderB, contact),
    () => b.shared?.listens && colliderB.isValid && colliderB.emit(type, colliderB, colliderA, contact),
    () => PhysicsSystem2D.instance.emit(type, colliderA, colliderB, contact),
  ];
  if (a.shared?.listens || b.shared?.listens) callEach(calls, (call) => call());
}

/** A game may add colliders of its own, which have no component to tell. */
const partsOf = ({ a, b }: SensorEvent): [ShapePart, ShapePart] | undefined =>
  a.userData instanceof ShapePart && b.userData instanceof ShapePart ? [a.userData, b.userData] : undefined;

const keyOf = ([a, b]: ShapePart[]): string => [a?.serial ?? 0, b?.serial ?? 0].sort().join();

const isAwake = ({ impl, shared }: ShapePart): boolean => !impl || !shared?.body.enabled || shared.body.awake;

/** Whether Cocos reports an overlap that a feeler has found. */
function isReported([a, b]: [ShapePart, ShapePart]): boolean {
  const types = [a.shared?.type, b.shared?.type];
  return types.some((type) => type !== "static") && (a.sensor || b.sensor || !types.includes("dynamic"));
}

export class Contacts {
  private readonly solid = new Map<string, Contact>();
  private readonly felt = new Map<string, Contact>();
  /** By the pair of Tumble's colliders. */
  private readonly overlaps = new Map<string, Contact>();
  private readonly found = new Set<Contact>();
  private seconds = 0;

  constructor(private readonly world: World) {
    world.setHooks({ beforeSolve: (event, settings) => this.beforeSolve(event, settings) });
  }

  beforeStep(seconds: number): void {
    this.seconds = seconds;
    this.found.clear();
    for (const contact of this.solid.values()) {
      contact.expected = isAwake(contact.a) || isAwake(contact.b);
      contact.disabledOnce = contact.solved = false;
    }
  }

  afterStep(): void {
    const { contacts, sensors } = this.world.events();
    const calls: (() => void)[] = [];
    const end = (contact: Contact): void => {
      contact.touching = false;
      calls.push(() => emit(Contact2DType.END_CONTACT, contact));
    };
    for (const event of contacts) {
      const parts = event.phase === "end" ? undefined : partsOf(event);
      if (!parts) continue;
      // It was struck within the step, after the hook had seen it as a near miss.
      const late = !this.solid.has(keyOf(parts));
      const contact = this.open(this.solid, parts);
      this.found.add(contact);
      contact.take(event, parts[0]);
      if (late) calls.push(() => emit(Contact2DType.BEGIN_CONTACT, contact));
      contact.solved = true;
      calls.push(() => emit(Contact2DType.POST_SOLVE, contact));
    }
    for (const [key, contact] of this.solid) {
      if (contact.expected && !this.found.has(contact) && this.solid.delete(key)) end(contact);
    }
    for (const event of sensors) {
      const contact = event.phase === "stay" ? undefined : this.feel(event);
      if (contact?.overlaps === 0) end(contact);
      else if (contact) calls.push(() => emit(Contact2DType.BEGIN_CONTACT, contact));
    }
    callEach(calls, (call) => call());
  }

  private beforeSolve(event: ContactEvent, settings: ContactSettings): void {
    const parts = partsOf(event);
    if (!parts) return;
    const known = this.solid.get(keyOf(parts));
    const reach = (known ? 2 * skin : skin) + Math.max(event.approachSpeed, 0) * this.seconds;
    if (!event.points.some(({ separation }) => separation <= reach)) return known?.adjust(settings, event);
    const contact = known ?? this.open(this.solid, parts);
    const first = !this.found.has(contact);
    this.found.add(contact);
    contact.take(event, parts[0]);
    if (!known) emit(Contact2DType.BEGIN_CONTACT, contact);
    if (first) emit(Contact2DType.PRE_SOLVE, contact);
    contact.adjust(settings, event);
  }

  private open(table: Map<string, Contact>, parts: [ShapePart, ShapePart]): Contact {
    const [a, b] = [...parts].sort(newestFirst) as typeof parts;
    const contact = table.get(keyOf(parts)) ?? new Contact(a, b);
    table.set(keyOf(parts), contact);
    return contact;
  }

  /** Gives the contact if this begins or ends it. Two parts that both have feelers overlap several times. */
  private feel(event: SensorEvent): Contact | undefined {
    const { a, b } = event;
    const [parts, key] = [partsOf(event), [a.id, b.id].sort().join()];
    if (!parts) return undefined;
    if (event.phase === "end") {
      const contact = this.overlaps.get(key);
      this.overlaps.delete(key);
      return contact && --contact.overlaps === 0 && this.felt.delete(keyOf(parts)) ? contact : undefined;
    }
    if (!isReported(parts)) return undefined;
    const contact = this.open(this.felt, parts);
    this.overlaps.set(key, contact);
    const blocks = !parts[0].sensor && !parts[1].sensor && a.valid && b.valid;
    const [patch] = blocks ? penetrations(a.shape, a.pose, b.shape, b.pose, skin) : [];
    const points = patch?.points.map(({ position, depth }) => ({ position, separation: -depth }));
    if (patch && points) contact.take({ normal: patch.normal, points }, parts[0]);
    return contact.overlaps++ === 0 ? contact : undefined;
  }
}
