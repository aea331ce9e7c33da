// `on`, `once`, `off`, `has` and `emit`, for worlds and handles.
import { mismatch } from "./codecs.js";
import type { ListenOptions, Listener, WorldEvents } from "./collision-calls.js";
import { isEngineEvent } from "./event-names.js";

/**
 * The game's own events, each with the arguments of its listeners. In TypeScript each must be added here:
 *
 * ```ts
 * declare module "tumble-physics/2d" {
 *   interface UserEvents { scored: [points: number] }
 * }
 * ```
 */
export interface UserEvents {} // eslint-disable-line @typescript-eslint/no-empty-object-type

/** The events of a body, a character or a collider, which is side `a` of each. */
export type BodyEvents = Omit<WorldEvents, "beforeStep" | "afterStep">;

/** The events of a joint. */
export type JointEvents = Pick<WorldEvents, "jointBreak">;

/** What the listeners to an event get. */
export type EventArguments<Known, Name> = Name extends keyof (Known & UserEvents)
  ? Extract<(Known & UserEvents)[Name], unknown[]>
  : any[]; // eslint-disable-line @typescript-eslint/no-explicit-any -- So that every handle passes for a plain `Handle`.

/** One of the engine's events, or of those in `UserEvents`. */
export type EventName<Known> = keyof (Known & UserEvents);

/** @internal */
export type AnyListener = (...values: unknown[]) => void;

interface Subscription {
  readonly _name: unknown;
  readonly _listener: unknown;
  readonly _hear: AnyListener;
  _engine?: Listener | undefined;
}

/** @internal If a call throws, the rest are made before the first error goes on. */
export function callEach<T>(items: readonly T[], call: (item: T) => void): void {
  const errors: unknown[] = [];
  for (const item of items) {
    try {
      call(item);
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
}

/** Something that has events. */
export abstract class Emitter<Known> {
  /** @internal */
  private _subscriptions: Set<Subscription> | undefined;

  /** @internal Asks the engine for one of its events, as far as it concerns this. */
  abstract _subscribe(topic: string, hear: AnyListener, filter?: ListenOptions): Listener | undefined;

  /**
   * Calls a function at each event of a name. The engine's come after the step, where any edit is safe, and `options`
   * narrow them down. If a listener throws, the step and the other listeners carry on, and the call that stepped then
   * throws the same. Gives a function that unsubscribes.
   */
  on<Name extends EventName<Known>>(
    name: Name,
    listener: (...values: EventArguments<Known, Name>) => void,
    options?: ListenOptions,
  ): () => void {
    if (typeof listener !== "function") mismatch("a function", listener);
    const subscriptions = (this._subscriptions ??= new Set());
    const { once, ...filter } = options ?? {};
    const unsubscribe = (): void => {
      this._remove(subscription);
    };
    const subscription: Subscription = {
      _name: name,
      _listener: listener,
      _hear(...values) {
        if (once) unsubscribe();
        (listener as AnyListener)(...values);
      },
    };
    const topic = String(name);
    if (isEngineEvent(topic)) subscription._engine = this._subscribe(topic, subscription._hear, filter);
    subscriptions.add(subscription);
    return unsubscribe;
  }

  /** As `on`, for the next event only. */
  once<Name extends EventName<Known>>(
    name: Name,
    listener: (...values: EventArguments<Known, Name>) => void,
    options?: ListenOptions,
  ): () => void {
    return this.on(name, listener, { ...options, once: true });
  }

  /** Unsubscribes a listener, or all to an event, or all. It holds at once, inside a listener too. */
  off(name?: EventName<Known>, listener?: (...values: never) => void): void {
    for (const subscription of this._matching(name, listener)) this._remove(subscription);
  }

  /** Whether an event has this listener, or any. */
  has(name: EventName<Known>, listener?: (...values: never) => void): boolean {
    return this._matching(name, listener).length > 0;
  }

  /** Calls the listeners to an event at once, in order. If one throws, the rest are called before the error goes on. */
  emit<Name extends EventName<Known>>(name: Name, ...values: EventArguments<Known, Name>): void {
    callEach(this._matching(name), (subscription) => {
      if (this._subscriptions?.has(subscription)) subscription._hear(...values);
    });
  }

  /** @internal */
  private _matching(name: unknown, listener?: unknown): Subscription[] {
    return [...(this._subscriptions ?? [])].filter(
      (one) => (name ?? one._name) === one._name && (listener ?? one._listener) === one._listener,
    );
  }

  /** @internal */
  private _remove(subscription: Subscription): void {
    if (subscription._engine?.world.disposed === false) subscription._engine.remove();
    this._subscriptions?.delete(subscription);
  }
}
