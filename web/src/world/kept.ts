// The game's own objects that go back with a restore.

/** What an object held: the values of its keys, the entries of a map or a set, or a copy of a typed array. */
type Contents = Readonly<Record<string, unknown>> | readonly unknown[] | Uint8Array;

/** @internal Each object that was reached, with what it held. */
export type KeptState = Map<object, Contents>;

const bytesOf = (view: ArrayBufferView): Uint8Array => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** Anything else, such as a handle or a sprite, is held by reference. */
function isData(value: unknown): value is object {
  if (Object(value) !== value) return false;
  const kind: unknown = Object.getPrototypeOf(value);
  const holds = Array.isArray(value) || value instanceof Map || value instanceof Set || ArrayBuffer.isView(value);
  return holds || kind === Object.prototype || kind === null;
}

function contentsOf(object: object): Contents {
  if (ArrayBuffer.isView(object)) return bytesOf(object).slice();
  if (object instanceof Map) return [...(object as Map<unknown, unknown>)].flat();
  return Array.isArray(object) || object instanceof Set ? [...(object as Iterable<unknown>)] : { ...object };
}

/** @internal */
export function saveKept(roots: Iterable<object>): KeptState {
  const state: KeptState = new Map();
  const waiting = [...roots];
  for (let object; (object = waiting.pop());) {
    if (state.has(object)) continue;
    const contents = contentsOf(object);
    state.set(object, contents);
    if (contents instanceof Uint8Array) continue;
    for (const value of Object.values(contents)) if (isData(value)) waiting.push(value);
  }
  return state;
}

/** @internal Each object stays the same one, so whatever refers to it sees the old values. */
export function restoreKept(state: KeptState): void {
  for (const [object, contents] of state) {
    const items = contents as readonly unknown[];
    if (ArrayBuffer.isView(object)) {
      bytesOf(object).set(contents as Uint8Array);
    } else if (object instanceof Map) {
      object.clear();
      for (let at = 0; at < items.length; at += 2) object.set(items[at], items[at + 1]);
    } else if (object instanceof Set) {
      object.clear();
      for (const item of items) object.add(item);
    } else {
      if (Array.isArray(object)) Reflect.set(object, "length", items.length);
      else
        for (const key of Object.keys(object)) if (!Object.hasOwn(contents, key)) Reflect.deleteProperty(object, key);
      // What is frozen has not changed, and this passes over it.
      for (const [key, value] of Object.entries(contents)) Reflect.set(object, key, value);
    }
  }
}
