// The codecs of numbers, text, containers and functions.
import { type Codec, encoder, lend, put, putBytes, take, takeBytes, takeInt, takeText } from "./wire.js";

/** 64 bits, as of a category, a mask or an id. A negative number has all its high bits set, so `~layer` works. */
export type Bits = bigint | number;

// Not with `typeof` and a test for null, which webpack's minifier gets wrong.
export const isObject = (value: unknown): value is object => Object(value) === value;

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

/** Says where in an argument a fault lies. */
function within(place: string | number, error: unknown): unknown {
  if (error instanceof TypeError) error.message = `${place}: ${error.message}`;
  return error;
}

export const nothing: Codec<undefined> = { write: () => undefined, read: () => undefined };

export const flag: Codec<boolean> = {
  write(value) {
    put(typeof value === "boolean" ? Number(value) : mismatch("true or false", value));
  },
  read: () => takeInt() !== 0,
};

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
export const int32 = whole(-(2 ** 31), 2 ** 31 - 1);
export const uint32 = whole(0, 2 ** 32 - 1);
export const uint8 = whole(0, 255);

export const bits: Codec<bigint> = {
  write(value) {
    const all =
      typeof value === "bigint" || Number.isSafeInteger(value)
        ? BigInt(value as Bits)
        : mismatch("a bigint or a whole number", value);
    if (all >= 1n << 64n || all < -(1n << 64n)) mismatch("at most 64 bits", value);
    put(Number(all & 0xffffffffn));
    put(Number((all >> 32n) & 0xffffffffn));
  },
  read: () => BigInt(take()) | (BigInt(take()) << 32n),
};

export const count: Codec<number> = { ...bits, read: () => take() + take() * 2 ** 32 };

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

/** An enumeration, given its values with spaces between them. */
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

/** With a `length`, it must have just so many items. */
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
    read: () => Array.from({ length: takeInt() }, () => codec.read()),
    ...(length && codec === uint32 && { _flat: [length, codec] }),
  };
}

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
        if (index < 0) throw new TypeError(`unknown option "${name}"; the options are ${names.join(", ")}`);
        put(index);
        try {
          fields[name]?.write(field);
        } catch (error) {
          throw within(name, error);
        }
      }
      put(-1);
    },
    read() {
      const value: Record<string, unknown> = {};
      for (const name of names) {
        const field = fields[name]?.read();
        if (field !== undefined) value[name] = field;
      }
      return value;
    },
  };
}

/** A function that C++ calls. It may change its argument at the place `edited`. None is ever handed back. */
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
