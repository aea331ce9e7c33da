// What every kind of world has beyond the engine's calls: its lifetime, its handles and its events.
/// <reference lib="esnext.disposable" preserve="true" />
import { isObject, mismatch } from "./codecs.js";
import type { BasicWorld, Listener, ListenOptions, Native, Snapshot, WorldEvents } from "./collision-calls.js";
import { type AnyListener, Emitter } from "./events.js";
import { linkOf, noteRemoval, type SavedSlots, Slots, worldsByLink } from "./handle.js";
import { type KeptState, restoreKept, saveKept } from "./kept.js";
import { type Codec, destroy, put, TumbleError, whenIdle } from "./wire.js";

/** The kinds of world, as tools/choices.ts numbers them. */
const worldNames = ["world", "CollisionWorld", "World"];

/** @internal A world that the engine has made already. A constructor takes it in place of options. */
export class Adopted {
  constructor(readonly _native: Native) {}
}

/** What a snapshot holds on this side. One from bytes has nothing. */
interface SavedState {
  _world: WorldCore;
  readonly _slots: (SavedSlots | undefined)[];
  _kept?: KeptState | undefined;
}
const savedStates = new WeakMap<Snapshot, SavedState>();

/** Where `_slots` has the custom forces, which a restore leaves alone. */
const customForces = 17;

/** The lists of a world's objects, but for the bodies. */
const objectLists = ["joints", "characters", "vehicles", "forces"] as const;

// Older engines lack `using`, and compilers that lower it look for this symbol.
(Symbol as { dispose?: symbol }).dispose ??= Symbol.for("Symbol.dispose");

/** What every kind of world has beyond the engine's calls. */
export abstract class WorldCore extends Emitter<WorldEvents> {
  /** @internal 0 once it is disposed. */
  _address: number;
  /** @internal */
  readonly _link: number;
  /** @internal */
  readonly _kind: number;
  /** @internal Two for each kind of handle. */
  _slots: (Slots | undefined)[] = [];
  /** @internal Counts the calls that step it. A restore counts as two, since it may move any body. */
  _passes = 0;
  /** @internal It may hold objects that have no handles yet, from a file or from bytes. */
  _hasStrangers = false;
  /** @internal Passes each break on to the listeners of its joint. */
  _breakRelay: Listener | undefined;
  /** @internal What the game has let go of is forgotten. */
  private _kept: WeakRef<object>[] = [];

  /** @internal */
  constructor(native: Native, kind: number) {
    super();
    this._address = native.address;
    this._link = native.link;
    this._kind = kind;
    worldsByLink.set(native.link, this as unknown as BasicWorld);
  }

  /** @internal */
  abstract _snapshot(into?: Snapshot): unknown;
  /** @internal */
  abstract _restore(snapshot: Snapshot): void;

  /** @internal */
  _subscribe(topic: string, hear: AnyListener, filter?: ListenOptions): Listener {
    type Subscribe = (hear: AnyListener, filter?: ListenOptions) => Listener;
    const subscribe = (this as unknown as Partial<Record<string, Subscribe>>)[`$${topic}`];
    if (!subscribe) throw new TumbleError(`a world with no dynamics has no "${topic}" events`);
    const whileAlive: AnyListener = (...values) => {
      if (!this.disposed) hear(...values);
    };
    return subscribe.call(this, whileAlive, topic.endsWith("Step") ? undefined : filter);
  }

  /** Whether `dispose` has been called. */
  get disposed(): boolean {
    return this._address === 0;
  }

  /** Frees the world and all that is in it. Nothing else is ever freed by hand. It is safe anywhere, and twice. */
  dispose(): void {
    const address = this._address;
    if (address === 0) return;
    this._address = 0;
    noteRemoval();
    whenIdle(() => {
      worldsByLink.delete(this._link);
      this._slots = [];
      this.off();
      destroy(address);
    });
  }

  /** Disposes it at the end of a `using` block. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /**
   * Makes an object of the game's go back with the world: a restore puts into it what it held at the snapshot. So it does
   * for the plain objects, arrays, maps, sets and typed arrays within it; other things stay as they are. Gives it back.
   */
  keep<T extends object>(state: T): T {
    this._kept.push(new WeakRef(isObject(state) ? state : mismatch("an object", state)));
    // A game that takes no snapshot would never forget any.
    if (Number.isInteger(Math.log2(this._kept.length))) this._kept = this._kept.filter((kept) => kept.deref());
    return state;
  }

  /**
   * The present state, with the user data of every handle and all that is given to `keep`. Given an older snapshot, it
   * reuses that one's memory.
   */
  snapshot(into?: Snapshot): Snapshot {
    const snapshot = (this._snapshot(into) ?? into) as Snapshot;
    if (this._hasStrangers) this._makeHandles();
    const state: SavedState = savedStates.get(snapshot) ?? { _world: this, _slots: [] };
    savedStates.set(snapshot, state);
    state._world = this;
    state._kept = this._kept.length > 0 ? saveKept(this._kept.map((kept) => kept.deref() ?? {})) : undefined;
    const saved = state._slots;
    for (let kind = 0; kind < customForces; kind++) saved[kind] = this._slots[kind]?._save(saved[kind]);
    return snapshot;
  }

  /** Goes back to a state of this world or of another. The same inputs then give the same bits and ids. */
  restore(snapshot: Snapshot): void {
    this._restore(snapshot);
    const state = savedStates.get(snapshot);
    this._passes += 2;
    this._hasStrangers = !state;
    // The objects are the first world's, which goes on.
    if (state?._kept && state._world === this) restoreKept(state._kept);
    noteRemoval();
    for (let kind = 0; kind < customForces; kind++) {
      const saved = state?._slots[kind];
      const slots = saved ? (this._slots[kind] ??= new Slots()) : this._slots[kind];
      slots?._restore(this as unknown as BasicWorld, saved, state !== undefined && state._world !== this);
    }
  }

  /** @internal So that a snapshot knows the handle and the user data of every object. */
  private _makeHandles(): void {
    const world = this as unknown as BasicWorld & Partial<Record<(typeof objectLists)[number], () => unknown>>;
    for (const body of world.bodies()) body.colliders();
    for (const list of objectLists) world[list]?.();
    this._hasStrangers = false;
  }
}

/** @internal Kind 0 takes any world. None is ever handed back. */
export function worldCodec(kind: number): Codec {
  return {
    write(value) {
      if (!(value instanceof WorldCore) || (kind !== 0 && value._kind !== kind))
        mismatch(`a ${worldNames[kind] ?? ""}`, value);
      linkOf(value);
      put(value._address);
    },
    read: () => undefined,
  };
}
