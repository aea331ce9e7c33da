// Values in the engine's heap that the garbage collector frees.
import { mismatch } from "./codecs.js";
import { type Codec, destroy, memoryBytes, put, takeAllocated, takeInt } from "./wire.js";

/** By the address of the data that copies share, so that a shape always comes back as the same object. */
const wrappers = new Map<number, WeakRef<Owned>>();

const registry = new FinalizationRegistry<[address: number, identity: number]>(([address, identity]) => {
  if (!wrappers.get(identity)?.deref()) wrappers.delete(identity);
  destroy(address);
});

/** Something that the garbage collector frees. */
export abstract class Owned {
  /** Keeps a look-alike, or one of the other dimension, from passing for it. */
  declare private readonly owned: never;
  /** @internal */
  _address = 0;
  /** @internal Never touched. It tells the collector how much memory it would gain. */
  _ballast: ArrayBuffer | undefined;

  /** The engine makes these. */
  protected constructor() {} // eslint-disable-line @typescript-eslint/no-empty-function
}

/** @internal */
export function ownedCodec(name: string, classOf: () => { prototype: Owned }): Codec {
  const constructorOf = classOf as () => new () => Owned;
  return {
    write(value) {
      put((value instanceof constructorOf() && value._address) || mismatch(`a ${name}`, value));
    },
    read() {
      const address = takeInt();
      const identity = takeInt();
      if (address === 0) return null;
      let wrapper = wrappers.get(identity)?.deref();
      if (wrapper) {
        destroy(address);
      } else {
        wrapper = new (constructorOf())();
        wrapper._address = address;
        // The count includes scratch memory, which may have been taken and freed many times over.
        const weight = Math.min(takeAllocated(), memoryBytes());
        if (weight > 4096) wrapper._ballast = new ArrayBuffer(weight);
        if (identity) wrappers.set(identity, new WeakRef(wrapper));
        registry.register(wrapper, [address, identity]);
      }
      return wrapper;
    },
  };
}

const recent = new Map<string, Owned>();

/**
 * What `make` gave when it was last asked with these arguments. The collector frees nothing until the program yields, so
 * this keeps a loop that makes the same small shape over and over from filling the memory.
 * @internal
 */
export function remembered<T extends Owned>(values: readonly unknown[], make: () => T): T {
  const numbers = values.flatMap((value) => {
    const { x, y, z } = Object(value) as Record<string, unknown>;
    return typeof value === "object" ? [x, y, z] : value;
  });
  const key = numbers.map((number) => (typeof number === "number" ? number : typeof number)).join();
  const made = recent.get(key) ?? make();
  if (recent.size > 255) recent.clear();
  recent.set(key, made);
  return made as T;
}
