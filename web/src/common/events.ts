// `on`, `once`, `off`, `has` and `emit`, for worlds, bodies and colliders.
import { mismatch } from "./codecs.js";
import type { BasicWorld, ListenOptions, Listener, WorldEvents } from "./collision-calls.js";
import { TumbleError } from "./wire.js";

/**
 * The game's own events, each with the arguments of its listeners. Any name can be used without being listed, but one
 * that is added here is checked:
 *
 * ```ts
 * declare module "tumble-physics/2d" {
 *   interface UserEvents { scored: [points: number] }
 * }
 * ```
 */
export interface UserEvents {} // eslint-disable-line @typescript-eslint/no-empty-object-type

/** The events of a body or a collider, which is side `a` of each. */
export type BodyEvents = Omit<WorldEvents, "beforeStep" | "afterStep">;

/** What the listeners to an event get. */
export type EventArguments<Known, Name> = Name extends keyof (Known & UserEvents)
  ? (Known & UserEvents)[Name] & unknown[]
  : any[]; // eslint-disable-line @typescript-eslint/no-explicit-any -- The game alone knows them.

/** One of the engine's events, or any other name. */
export type EventName<Known> = keyof (Known & UserEvents) | (string & {});

const engineEvents = /^(sensor(Enter|Stay|Exit)|contact(Begin|Stay|End)|sleepy?|wake|jointBreak)$/;

type AnyListener = (...values: unknown[]) => void;

interface Subscription {
  readonly _name: unknown;
  readonly _listener: unknown;
  readonly _hear: AnyListener;
  _engine?: Listener | undefined;
}

/** Something that has events. */
export abstract class Emitter<Known> {
  private _subscriptions: Set<Subscription> | undefined;

  /** @internal Its world, and the options that narrow the world's events down to its own; null if it has none. */
  abstract _scope(): [world: BasicWorld, narrowing?: ListenOptions | null];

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
    const [world, narrowing] = this._scope();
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
    const stepping = /^(before|after)Step$/.test(topic);
    if (narrowing !== null && (stepping ? !narrowing : engineEvents.test(topic))) {
      const subscribe = (
        world as unknown as Record<string, ((hear: AnyListener, options?: ListenOptions) => Listener) | undefined>
      )[`$${topic}`];
      if (!subscribe) throw new TumbleError(`a world with no dynamics has no "${topic}" events`);
      const hear: AnyListener = (...values) => {
        if (!world.disposed) subscription._hear(...values);
      };
      subscription._engine = subscribe.call(world, hear, stepping ? undefined : { ...filter, ...narrowing });
    }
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
    const errors: unknown[] = [];
    for (const subscription of this._matching(name)) {
      try {
        if (this._subscriptions?.has(subscription)) subscription._hear(...values);
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }

  private _matching(name: unknown, listener?: unknown): Subscription[] {
    return [...(this._subscriptions ?? [])].filter(
      (one) => (name ?? one._name) === one._name && (listener ?? one._listener) === one._listener,
    );
  }

  private _remove(subscription: Subscription): void {
    if (!this._scope()[0].disposed) subscription._engine?.remove();
    this._subscriptions?.delete(subscription);
  }
}
