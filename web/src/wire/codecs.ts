// The codecs of numbers, text, containers and functions.
import { type Codec, encoder, lend, put, putBytes, take, takeBytes, takeInt, takeText } from "./wire.js";

/**
 * 64 bits, as of a category, a mask or an id. JavaScript's operators give only 32, so of a negative number the high bits
 * are as most of the low ones: `1 << 31` is one bit, and `~layer` is all but one.
 */
export type Bits = bigint | number;

/** @internal */
// Not with `typeof` and a test for null, which webpack's minifier gets wrong.
export const isObject = (value: unknown): value is object => Object(value) === value;

/** @internal */
export function mismatch(expected: string, value: unknown): never {
  const plain = !isObject(value);
  const found = plain
    ? typeof value === "string"
      ? `"${value}"`
      : String(value)
    : value.constructor === Object
      ? `{ ${Object.keys(value).join(", ")} }`
      : `an instance of ${(value.constructor as { name?: string } | undefined)?.name ?? "nothing"}`;
  throw new TypeError(`expected ${expected}, found ${found}`);
}

/** @internal An object of the caller's that is to be filled. */
export const target = (out: unknown): object => (isObject(out) ? out : mismatch("an object to write into", out));

function unknownOption(name: string, names: readonly string[]): never {
  throw new TypeError(`unknown option "${name}"; the options are ${names.join(", ")}`);
}

/** @internal For options that never reach the engine. `known` has spaces between the keys. */
export function checkKeys<T>(options: T, known: string): T {
  if (!isObject(options)) mismatch("an object", options);
  const names = known.split(" ");
  for (const name in options) if (!names.includes(name)) unknownOption(name, names);
  return options;
}

/** @internal For numbers that never reach the engine. */
export function checkFinite(name: string, ...values: unknown[]): void {
  if (!values.every(Number.isFinite))
    throw new TypeError(`${name}: expected finite numbers, found ${values.map(String).join(", ")}`);
}

/** @internal Either half of a pose may be left out, so anything else would pass for the origin. */
export function checkPose(value: unknown): void {
  const fits =
    isObject(value) &&
    !("x" in value) &&
    ("position" in value || "rotation" in value || Object.keys(value).length === 0);
  if (!fits) mismatch("{ position, rotation }", value);
}

/** Says where in an argument a fault lies. */
function within(place: string | number, error: unknown): unknown {
  if (error instanceof TypeError) error.message = `${place}: ${error.message}`;
  return error;
}

/** @internal */
export const nothing: Codec<undefined> = { write: () => undefined, read: () => undefined };

/** @internal */
export const flag: Codec<boolean> = {
  write(value) {
    put(typeof value === "boolean" ? Number(value) : mismatch("true or false", value));
  },
  read: () => takeInt() !== 0,
};

/** @internal */
export const real: Codec<number> = {
  write(value) {
    put(typeof value === "number" ? value : mismatch("a number", value));
  },
  read: take,
};

function whole(least: number, most: number): Codec<number> {
  return {
    write(value) {
      const fits = Number.isInteger(value) && (value as number) >= least && (value as number) <= most;
      put(fits ? (value as number) : mismatch(`a whole number from ${least} to ${most}`, value));
    },
    read: take,
  };
}
/** @internal */
export const int32 = whole(-(2 ** 31), 2 ** 31 - 1);
/** @internal */
export const uint32 = whole(0, 2 ** 32 - 1);
/** @internal */
export const uint8 = whole(0, 255);

function widened(value: Bits): bigint {
  if (typeof value === "bigint" || value >= 0 || value !== (value | 0)) return BigInt(value);
  const set = (value >>> 0).toString(2).replaceAll("0", "").length;
  return BigInt(set > 16 ? value : value >>> 0);
}

/** @internal */
export const bits: Codec<bigint> = {
  write(value) {
    const all =
      typeof value === "bigint" || Number.isSafeInteger(value)
        ? widened(value as Bits)
        : mismatch("a bigint or a whole number", value);
    if (all >= 1n << 64n || all < -(1n << 64n)) mismatch("at most 64 bits", value);
    put(Number(all & 0xffffffffn));
    put(Number((all >> 32n) & 0xffffffffn));
  },
  read: () => BigInt(take()) | (BigInt(take()) << 32n),
};

/** @internal */
export const count: Codec<number> = { ...bits, read: () => take() + take() * 2 ** 32 };

/** @internal */
export const text: Codec<string> = {
  write(value) {
    putBytes(
      typeof value === "string"
        ? encoder.encode(value)
        : value instanceof Uint8Array
          ? value
          : mismatch("a string", value),
    );
  },
  read: takeText,
};

/** @internal An enumeration, given its values with spaces between them. */
export function choice(names: string): Codec {
  const values = names.split(" ");
  return {
    write(value) {
      const index = values.indexOf(value as string);
      put(index < 0 ? mismatch(`one of "${values.join('", "')}"`, value) : index);
    },
    read: () => values[takeInt()],
  };
}

/** @internal */
export function optional(codec: Codec): Codec {
  return {
    write(value) {
      put(value == null ? 0 : 1);
      if (value != null) codec.write(value);
    },
    read: () => (takeInt() ? codec.read() : null),
  };
}

function listOf(value: unknown): ArrayLike<unknown> {
  const listed = Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
  return listed ? (value as ArrayLike<unknown>) : mismatch("an array", value);
}

/** @internal With a `length`, it must have just so many items. */
export function list(codec: Codec, length?: number): Codec {
  return {
    write(value) {
      const items = listOf(value);
      const [width, each] = (typeof items[0] === "number" ? codec._flat : undefined) ?? [1, codec];
      if (items.length % width || (length ?? items.length) !== items.length)
        mismatch(length ? `${length} items` : `a multiple of ${width} numbers`, items.length);
      put(items.length / width);
      let index = 0;
      try {
        for (; index < items.length; index++) {
          // An array of fixed length has its count in front, as any list has.
          if (each !== codec && each !== real && index % width === 0) put(width);
          each.write(items[index]);
        }
      } catch (error) {
        throw within(index, error);
      }
    },
    read() {
      const items = [];
      for (let left = takeInt(); left > 0; left--) items.push(codec.read());
      return items;
    },
    ...(length && codec === uint32 && { _flat: [length, codec] }),
  };
}

/** @internal */
export const bytes: Codec<Uint8Array> = {
  write(value) {
    const items = listOf(value) as ArrayLike<number>;
    if (!(value instanceof Uint8Array))
      for (const item of Array.from(items)) if ((item & 255) !== item) mismatch("whole numbers from 0 to 255", item);
    putBytes(items);
  },
  read: () => takeBytes().slice(),
};

/**
 * A struct, of which JavaScript gives the fields that it wants, each after its number. A key that is not a field is an
 * error, unless the struct is `complete`: then every field must be there, and other keys are passed over.
 * @internal
 */
export function struct(fields: Readonly<Record<string, Codec>>, complete = false): Codec {
  const names = Object.keys(fields);
  return {
    write(value = {}) {
      if (!isObject(value) || Array.isArray(value)) mismatch("an object", value);
      for (const name in complete ? fields : value) {
        const field: unknown = (value as Record<string, unknown>)[name];
        const index = names.indexOf(name);
        if ((field === undefined && !complete) || (name === "userData" && fields.userBits)) continue;
        if (index < 0) unknownOption(name, names);
        put(index);
        try {
          fields[name]?.write(field);
        } catch (error) {
          throw within(name, error);
        }
      }
      put(-1);
    },
    read(out) {
      const value = (out ?? {}) as Record<string, unknown>;
      for (const name of names) {
        const field = fields[name]?.read(out && (value[name] as object));
        if (field !== undefined) value[name] = field;
      }
      return value;
    },
  };
}

/** @internal A struct that only the engine gives. */
export const result = (read: () => unknown): Codec => ({ ...nothing, read });

/** @internal A function that C++ calls. It may change its argument at the place `edited`. None is ever handed back. */
export function callback(answer: Codec, parameters: readonly Codec[], edited?: number): Codec {
  return {
    write(value) {
      if (value != null && typeof value !== "function") mismatch("a function", value);
      const run = (): void => {
        const values = parameters.map((parameter) => parameter.read());
        const answered = (value as (...values: unknown[]) => unknown)(...values);
        if (edited !== undefined) parameters[edited]?.write(values[edited]);
        answer.write(answer === flag ? Boolean(answered) : answered);
      };
      put(value ? lend(run) : 0);
    },
    read: () => undefined,
  };
}
