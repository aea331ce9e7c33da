// Handles. Each object of a world has one, for good, so they can be compared and used as keys.
import { mismatch } from "./codecs.js";
import type { BasicWorld, Body, Collider, JointBreakEvent, Listener, ListenOptions } from "./collision-calls.js";
import { type AnyListener, Emitter } from "./events.js";
import { ask, claim, type Codec, glance, put, stack, take, takeInt, TumbleError } from "./wire.js";
import type { WorldCore } from "./world-core.js";

/** @internal By the link that their handles know them by. */
export const worldsByLink = new Map<number, BasicWorld>();
/** @internal By kind. Each class adds itself. */
export const handleClasses: [name: string, made: { prototype: Handle }][] = [];

const listenerKind = 0;
const bodyKind = 1;
const colliderKind = 2;
const jointKind = 3;
const characterKind = 4;
const softKind = 6;
const liquidKind = 7;

/** It shares the user data and the events of its `body`. */
const hasBody = (kind: number): boolean => kind === characterKind || kind === softKind || kind === liquidKind;

/** @internal Grows at each call that may remove a body or a wheel, so that `Sync` knows when to look. */
export let removals = 0;
/** @internal */
export function noteRemoval(): void {
  removals++;
}

/**
 * The types of `userData`, by the keys `body`, `collider`, `joint`, `vehicle` and `force`. One that is not added here is
 * `unknown`.
 *
 * ```ts
 * declare module "tumble-physics/2d" {
 *   interface UserData { body: Enemy | Crate }
 * }
 * ```
 */
export interface UserData {} // eslint-disable-line @typescript-eslint/no-empty-object-type

/** The `userData` of one kind of object. It is undefined until it is given. */
export type UserDataOf<Kind extends "body" | "collider" | "joint" | "vehicle" | "force"> = Kind extends keyof UserData
  ? UserData[Kind] | undefined
  : unknown;

/**
 * A reference to an object in a world. It goes stale when its object is removed or undone by a restore, or its world is
 * disposed. A call on a stale handle throws, other than `remove`, but its `id` and `userData` can still be read.
 *
 * Bodies, characters, soft bodies, liquids, colliders and joints hear the engine's events about themselves. Any handle carries the game's own.
 */
export abstract class Handle<Known = unknown, Data = unknown> extends Emitter<Known> {
  /** @internal */
  _data: unknown = undefined;
  /** @internal */
  _kind = 0;
  /** @internal The low half of the id. */
  _index = 0;
  /** @internal The high half. */
  _generation = 0;
  /** @internal Unlike the id, it is never used again after a restore. */
  _serial = 0;
  /** @internal The handle of another world that it was made after, by a restore. */
  _model?: Handle;
  /** @internal The last body of a character, a soft body or a liquid. */
  _body?: Body;

  /** The engine makes these. */
  protected constructor(
    /** The world that it belongs to. */
    readonly world: BasicWorld,
  ) {
    super();
  }

  /** Any value of the game's. A restore brings back the one that it had at the snapshot. One that has a `body` has its body's. */
  get userData(): Data {
    return keeperOf(this)._data as Data;
  }
  set userData(value: Data) {
    keeperOf(this)._data = value;
  }

  /** @internal */
  _subscribe(topic: string, hear: AnyListener, filter?: ListenOptions): Listener | undefined {
    const { world, _kind: kind } = this;
    const self = this as unknown as Body & Collider;
    if (kind === jointKind && topic === "jointBreak") {
      if (!this.valid) throw new TumbleError("the joint has been removed");
      // The engine cannot narrow these down to a joint.
      world._breakRelay ??= world._subscribe(topic, (event) =>
        (event as JointBreakEvent).joint.emit(topic, event as JointBreakEvent),
      );
      return undefined;
    }
    if (!(kind === bodyKind || kind === colliderKind || hasBody(kind)) || topic.endsWith("Step"))
      throw new TumbleError(`a ${handleClasses[kind]?.[0] ?? "handle"} has no "${topic}" events`);
    const own = kind === colliderKind ? { collider: self } : { body: kind === bodyKind ? self : self.body };
    return world._subscribe(topic, hear, { ...filter, ...own });
  }

  /** Names the object within its world, the same on every machine and after a restore. Never 0. */
  get id(): bigint {
    return (BigInt(this._generation >>> 0) << 32n) | BigInt(this._index >>> 0);
  }

  /** Whether the object still exists. */
  abstract get valid(): boolean;
}

/** The handle that holds the user data of another. */
function keeperOf(handle: Handle): Pick<Handle, "_data"> {
  if (hasBody(handle._kind) && handle.valid) handle._body = (handle as Handle & { body: Body }).body;
  return handle._body ?? handle;
}

function newHandle(world: BasicWorld, kind: number, index: number, generation: number, serial: number): Handle {
  const handle = new (handleClasses[kind]?.[1] as new (world: BasicWorld) => Handle)(world);
  handle._kind = kind;
  handle._index = index;
  handle._generation = generation;
  handle._serial = serial;
  return handle;
}

/** @internal The handles of one kind and their user data, as they were at a snapshot. */
export interface SavedSlots {
  readonly _handles: (Handle | undefined)[];
  readonly _data: unknown[];
  _recent: Map<number, Handle>;
  _older: Map<number, Handle>;
}

/** @internal A world's handles of one kind. */
export class Slots {
  /** By index: the newest object that has lain there. */
  private readonly _handles: (Handle | undefined)[] = [];
  /** By serial: those whose slots were taken a short while ago, and that an event may yet name. */
  private _recent = new Map<number, Handle>();
  private _older = this._recent;
  /** Those that have been made for the handles in other worlds' snapshots. */
  private _copies: WeakMap<Handle, Handle> | undefined;

  _find(world: BasicWorld, kind: number, index: number, generation: number, serial: number): Handle {
    // Custom forces are told apart by the top bit.
    const slot = index & 0x7fffffff;
    const present = this._handles[slot];
    if (present?._serial === serial) return present;
    const handle =
      this._recent.get(serial) ?? this._older.get(serial) ?? newHandle(world, kind, index, generation, serial);
    const newest = !present || present._serial < serial;
    const displaced = newest ? present : handle;
    if (newest) this._handles[slot] = handle;
    if (displaced) this._recent.set(displaced._serial, displaced);
    if (this._recent.size > 2 * this._handles.length + 128) {
      this._older = this._recent;
      this._recent = new Map();
    }
    return handle;
  }

  /** It reuses the arrays of an older one. */
  _save(saved?: SavedSlots): SavedSlots {
    const own = this._handles;
    saved ??= { _handles: [], _data: [], _recent: this._recent, _older: this._older };
    for (let slot = 0; slot < own.length; slot++) saved._data[slot] = (saved._handles[slot] = own[slot])?._data;
    saved._handles.length = saved._data.length = own.length;
    saved._recent = this._recent;
    saved._older = this._older;
    return saved;
  }

  /** After the world has gone back to a snapshot. Nothing is `saved` with one from bytes. */
  _restore(world: BasicWorld, saved: SavedSlots | undefined, foreign: boolean): void {
    const own = this._handles;
    // The events that were due at the snapshot may name what had been removed by then. Serials mean nothing elsewhere.
    if (foreign) this._older = this._recent = new Map<number, Handle>();
    else if (saved) [this._recent, this._older] = [saved._recent, saved._older];
    for (let slot = Math.max(own.length, saved?._handles.length ?? 0); slot-- > 0;) {
      const then = saved?._handles[slot];
      let handle = own[slot];
      if (handle !== then && !handle?.valid) handle = own[slot] = then && this._adopt(world, then);
      if (handle && handle._serial === then?._serial) handle._data = saved?._data[slot];
    }
  }

  /** The world's own handle for one in a snapshot, which is the same each time. */
  private _adopt(world: BasicWorld, saved: Handle): Handle {
    const model = saved.world === world ? saved : (saved._model ?? saved);
    if (model.world === world) return model;
    const copies = (this._copies ??= new WeakMap());
    const copy = copies.get(model) ?? newHandle(world, model._kind, model._index, model._generation, model._serial);
    copy._model = model;
    copies.set(model, copy);
    return copy;
  }
}

/** @internal */
export function linkOf(world: WorldCore): number {
  if (world.disposed) throw new TumbleError("the world has been disposed");
  return world._link;
}

/** @internal Makes a call that takes nothing but the handle. Its result is then on the wire. */
export function askOf(handle: Handle, call: number): void {
  ask(call, linkOf(handle.world), handle._index, handle._generation, handle._serial);
}

/** @internal As `askOf`, for one of a body's most wanted properties. If it fails, `askOf` will tell why. */
export const glanceAt = (body: Handle, what: number): boolean =>
  body.world._address !== 0 && glance(body.world._link, body._index, body._serial, what);

/** @internal */
export const bodyOf = (world: BasicWorld, index: number, generation: number, serial: number): Handle =>
  (world._slots[2 * bodyKind] ??= new Slots())._find(world, bodyKind, index, generation, serial);

/** @internal */
export function handleCodec(kind: number): Codec<Handle | null> {
  return {
    write(value) {
      if (value === null) {
        for (let place = 0; place < 5; place++) put(0);
      } else if (value instanceof Handle && value._kind === kind) {
        const link = linkOf(value.world);
        const at = claim(5);
        stack[at] = link;
        stack[at + 1] = value._index;
        stack[at + 2] = value._generation;
        stack[at + 3] = value._serial % 2 ** 32;
        stack[at + 4] = Math.floor(value._serial / 2 ** 32);
      } else {
        mismatch(`a ${handleClasses[kind]?.[0] ?? "handle"}`, value);
      }
    },
    read() {
      const world = worldsByLink.get(takeInt());
      const index = takeInt();
      const generation = takeInt();
      const low = takeInt();
      const high = take();
      const serial = high || low < 0 ? (low >>> 0) + high * 2 ** 32 : low;
      if (!world) return null;
      if (kind === listenerKind) return newHandle(world, kind, index, generation, serial);
      return (world._slots[2 * kind + (index >>> 31)] ??= new Slots())._find(world, kind, index, generation, serial);
    },
  };
}

/** @internal Gives a handle the user data of its options. */
export function tagged<T extends Handle>(handle: T, options: unknown): T {
  const { userData } = Object(options) as { userData?: unknown };
  // It brings a body and a collider, which get their handles now.
  if (hasBody(handle._kind)) (keeperOf(handle) as Body).colliders();
  if (userData !== undefined) handle.userData = userData;
  return handle;
}

/** @internal */
export function withUserData<T extends { userData?: unknown }>(options: T, handle: Handle): T {
  options.userData = handle.userData;
  return options;
}
