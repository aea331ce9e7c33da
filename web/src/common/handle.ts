// Handles. Each object of a world has one, for good, so they can be compared and used as keys.
import { isObject, mismatch } from "./codecs.js";
import type { BasicWorld, Body, Collider, ListenOptions } from "./collision-calls.js";
import { Emitter } from "./events.js";
import { claim, type Codec, put, stack, take, takeInt, TumbleError } from "./wire.js";
import type { WorldCore } from "./world-core.js";

/** By the link that their handles know them by. */
export const worldsByLink = new Map<number, BasicWorld>();
/** By kind. Each class adds itself. */
export const handleClasses: [name: string, made: { prototype: Handle }][] = [];

const listenerKind = 0;
const bodyKind = 1;
const colliderKind = 2;
const characterKind = 4;

/**
 * A reference to an object in a world. It goes stale when its object is removed or undone by a restore, or its world is
 * disposed. A call on a stale handle throws, but its `id` and `userData` can still be read.
 *
 * Bodies and colliders hear the engine's events about themselves. Any handle carries the game's own.
 */
export abstract class Handle<Known = unknown> extends Emitter<Known> {
  /** Any value of the game's. A restore brings back the one that it had at the snapshot. */
  userData: unknown;

  /** @internal */
  _kind = 0;
  /** @internal The low half of the id. */
  _index = 0;
  /** @internal The high half. */
  _generation = 0;
  /** @internal Unlike the id, it is never used again after a restore. */
  _serial = 0;

  /** The engine makes these. */
  protected constructor(
    /** The world that it belongs to. */
    readonly world: BasicWorld,
  ) {
    super();
  }

  /** @internal */
  _scope(): [BasicWorld, ListenOptions | null] {
    const self: unknown = this; // eslint-disable-line @typescript-eslint/no-this-alias
    if (this._kind === bodyKind) return [this.world, { body: self as Body }];
    return [this.world, this._kind === colliderKind ? { collider: self as Collider } : null];
  }

  /** Names the object within its world, the same on every machine and after a restore. Never 0. */
  get id(): bigint {
    return (BigInt(this._generation >>> 0) << 32n) | BigInt(this._index >>> 0);
  }

  /** Whether the object still exists. */
  abstract get valid(): boolean;
}

function newHandle(world: BasicWorld, kind: number, index: number, generation: number, serial: number): Handle {
  const handle = new (handleClasses[kind]?.[1] as new (world: BasicWorld) => Handle)(world);
  handle._kind = kind;
  handle._index = index;
  handle._generation = generation;
  handle._serial = serial;
  return handle;
}

/** The handles of one kind and their user data, as they were at a snapshot. */
export type SavedSlots = readonly [handles: readonly (Handle | undefined)[], data: readonly unknown[]];

/** A world's handles of one kind. */
export class Slots {
  /** By index: the newest object that has lain there. */
  private readonly _handles: (Handle | undefined)[] = [];
  /** By serial: those whose slots were taken a short while ago, and that an event may yet name. */
  private _recent = new Map<number, Handle>();
  private _older = this._recent;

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

  _save(): SavedSlots {
    return [this._handles.slice(), this._handles.map((handle) => handle?.userData)];
  }

  /** After the world has gone back to a snapshot, perhaps of another world or from bytes. */
  _restore(world: BasicWorld, [handles, data]: SavedSlots = [[], []]): void {
    const own = this._handles;
    this._older = this._recent = new Map<number, Handle>();
    for (let slot = Math.max(own.length, handles.length); slot-- > 0;) {
      const saved = handles[slot];
      let handle = own[slot];
      if (handle !== saved && !handle?.valid) {
        const foreign = saved && saved.world !== world;
        handle = own[slot] = foreign
          ? newHandle(world, saved._kind, saved._index, saved._generation, saved._serial)
          : saved;
      }
      if (handle && handle._serial === saved?._serial) handle.userData = data[slot];
    }
  }
}

export function linkOf(world: WorldCore): number {
  if (world.disposed) throw new TumbleError("the world has been disposed");
  return world._link;
}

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

/** Gives a handle the user data of its options. A character's body gets it too. */
export function tagged<T extends Handle>(handle: T, options: unknown): T {
  if (isObject(options) && "userData" in options) {
    handle.userData = options.userData;
    if (handle._kind === characterKind) (handle as T & { body: Handle }).body.userData = handle.userData;
  }
  return handle;
}

export function withUserData<T extends { userData?: unknown }>(options: T, handle: Handle): T {
  options.userData = handle.userData;
  return options;
}
