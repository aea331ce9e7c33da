// What every kind of world has beyond the engine's calls: its lifetime, its handles and its events.
import { mismatch } from "./codecs.js";
import type { BasicWorld, Native, Snapshot, WorldEvents } from "./collision-calls.js";
import { Emitter } from "./events.js";
import { linkOf, type SavedSlots, Slots, worldsByLink } from "./handle.js";
import { type Codec, destroy, put, whenIdle } from "./wire.js";

/** The kinds of world, as tools/choices.ts numbers them. */
const worldNames = ["world", "CollisionWorld", "World"];

/** A world that the engine has made already. A constructor takes it in place of options. */
export class Adopted {
  constructor(readonly _native: Native) {}
}

const savedSlots = new WeakMap<Snapshot, readonly (SavedSlots | undefined)[]>();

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
  /** @internal How often it has been restored. */
  _restores = 0;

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
  _scope(): [BasicWorld] {
    return [this as unknown as BasicWorld];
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

  /** The present state, with the user data of every handle. Given an older snapshot, it reuses that one's memory. */
  snapshot(into?: Snapshot): Snapshot {
    const snapshot = (this._snapshot(into) ?? into) as Snapshot;
    savedSlots.set(
      snapshot,
      this._slots.map((slots) => slots?._save()),
    );
    return snapshot;
  }

  /** Goes back to a state of this world or of another. The same inputs then give the same bits and ids. */
  restore(snapshot: Snapshot): void {
    this._restore(snapshot);
    this._restores++;
    const saved = savedSlots.get(snapshot) ?? [];
    for (let kind = Math.max(saved.length, this._slots.length); kind-- > 0;)
      (this._slots[kind] ??= new Slots())._restore(this as unknown as BasicWorld, saved[kind]);
  }
}

/** Kind 0 takes any world. None is ever handed back. */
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
