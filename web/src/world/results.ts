// The types of what the engine gives back, where they are stricter than those of what it takes.
import type { Shape } from "./collision-calls.js";

/** Handles, shapes and functions, which stay as they are. */
type Opaque = { readonly id: bigint } | Shape | ((...values: never) => unknown);

/** Options as they are read back: all fields are there, at any depth, and 64 bits are a bigint. Functions are left out. */
export type Filled<T> = bigint extends T
  ? bigint
  : T extends Opaque
    ? T
    : T extends readonly unknown[]
      ? { [Key in keyof T]: Filled<T[Key]> }
      : T extends object
        ? { [Key in keyof T as Exclude<Key, "userData" | "function">]-?: Filled<Exclude<T[Key], undefined>> } & Pick<
            T,
            keyof T & "userData"
          >
        : T;

/** What a property gives. It is a copy, so changing it would change nothing: assign to the property instead. */
export type Copy<T> = T extends Opaque ? T : { readonly [Key in keyof T]: Copy<T[Key]> };
