// Calling the WebAssembly parts. native/host.hpp and native/wire.hpp are the other side.
//
// A call's arguments are gathered on a stack here, since a getter among them may make calls of its own. They are then
// copied to the start of the wire, where the result is found afterwards.
import { dimensions, partEnds } from "./parts.js";

/** @internal Carries one type of value. `write` throws if it is given another. */
export interface Codec<T = unknown> {
  write(value: unknown): void;
  /** Some can fill an object of the caller's. */
  read(out?: object): T;
  /** Of a type that a list may give as bare numbers: how many make one, and their codec. */
  readonly _flat?: readonly [count: number, codec: Codec];
}

/** What the engine throws when it refuses a call. The call has changed nothing. */
export class TumbleError extends Error {
  override name = "TumbleError";
}

/** Where the fields of `Host` are, in words. */
const enum Host {
  Wire = 256,
  Capacity,
  Reading,
  Writing,
  Refused,
  Allocated,
  Timing,
  Glance = 264,
}

type Export = (...values: number[]) => void;

/** Room for the data, the stack and the functions of each link. tools/parts.py deals it out. */
const reservedPages = 32;
const reservedFunctions = 10240;
const stackAt = (end: number): WebAssembly.Global => new WebAssembly.Global({ value: "i32", mutable: true }, end);

let memory: WebAssembly.Memory | undefined;
let imports: WebAssembly.Imports | undefined;
let doubles = new Float64Array();
let words = new Int32Array();
/** The place of the next value to read. */
let at = 0;

/** @internal */
export let stack = new Float64Array(256);
let stackWords = new Int32Array(stack.buffer);
let top = 0;

const calls: (Export | undefined)[] = [];
const service: Partial<Record<"reserve" | "destroy", Export>> = {};

/** Functions that C++ holds, each of which reads its arguments and writes its answer. */
const functions = new Map<number, { readonly _run: () => void; _holders: number }>();
let lastFunction = 0;

/** What the present call will throw. It is in an array, since anything can be thrown. */
let failure: [unknown] | undefined;
let depth = 0;
const postponed: (() => void)[] = [];

const word = (place: number): number => words[place] ?? 0;

function makeRoom(count: number): void {
  if (top + count <= stack.length) return;
  const old = stackWords;
  stack = new Float64Array(2 * (top + count));
  stackWords = new Int32Array(stack.buffer);
  stackWords.set(old);
}

/** @internal */
export function put(value: number): void {
  makeRoom(1);
  stack[top++] = value;
}

/** @internal Gives the first of some places on the stack. Writing there boxes no number, as a call of `put` may. */
export function claim(count: number): number {
  makeRoom(count);
  return (top += count) - count;
}

/** @internal */
export function putBytes(bytes: ArrayLike<number>): void {
  const places = (bytes.length + 7) >> 3;
  put(bytes.length);
  makeRoom(places);
  new Uint8Array(stack.buffer).set(bytes, top * 8);
  top += places;
}

/** @internal */
// eslint-disable-next-line @typescript-eslint/no-non-null-assertion -- A default would box every double.
export const take = (): number => doubles[at++]!;
/** @internal For a whole number, which then stays a small integer. */
export const takeInt = (): number => take() | 0;

/** @internal */
export function takeInto(values: Float64Array, count: number): void {
  // eslint-disable-next-line @typescript-eslint/no-non-null-assertion -- A default would box every double.
  for (let index = 0, from = at; index < count; index++) values[index] = doubles[from + index]!;
  at += count;
}

/** @internal They are good until the next call. */
export function takeBytes(): Uint8Array {
  const length = takeInt();
  const bytes = new Uint8Array(doubles.buffer, at * 8, length);
  at += (length + 7) >> 3;
  return bytes;
}

/** @internal Floats that stay in the engine's memory. Only the engine gives them. */
export const lentFloats: Codec<Float32Array> = {
  write: () => undefined,
  read: () => new Float32Array(doubles.buffer, take(), take()),
};

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
/** @internal */
export const takeText = (): string => decoder.decode(takeBytes());
/** @internal */
export const encoder = new TextEncoder();

/** After C++ has run, which may have moved the wire or grown the memory. */
function rewind(): void {
  if (words.length === 0 && memory) {
    doubles = new Float64Array(memory.buffer);
    words = new Int32Array(memory.buffer);
  }
  at = word(Host.Wire) >> 3;
}

/** Moves what is on the stack above `base` to the wire. As words, since bytes may look like a NaN. */
function send(base: number): void {
  rewind();
  words[Host.Reading] = words[Host.Writing] = 0;
  if (top - base > word(Host.Capacity)) {
    service.reserve?.(top - base);
    rewind();
  }
  for (let from = base * 2, to = at * 2; from < top * 2;) words[to++] = stackWords[from++] ?? 0;
  top = base;
}

/** @internal */
export function lacks(part: string): never {
  if (part === "dynamics" && calls[0]) throw new TumbleError("this world has no dynamics");
  const entry =
    Object.keys(partEnds).indexOf(part) > 1 ? `\`import "tumble-physics/${dimensions}d/${part}"\` and then ` : "";
  throw new TumbleError(`this call is not loaded yet: ${entry}\`await init()\``);
}

const notLoaded = (index: number): never => lacks(Object.entries(partEnds).find(([, end]) => index < end)?.[0] ?? "");

/** @internal The methods of a world that an entry brings with it, by the numbers of their calls. */
export const lateMethods: (((...values: never[]) => unknown) | undefined)[] = [];
/** @internal */
export const callLate = (index: number, world: object, ...values: unknown[]): never =>
  Reflect.apply(lateMethods[index] ?? notLoaded(index), world, values) as never;

function leave(): void {
  if (--depth === 0) while (postponed.length > 0) postponed.pop()?.();
}

/**
 * Calls an export, with each argument after its codec. The first error within it is thrown once it has ended.
 * @internal
 */
// prettier-ignore
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- The headers give the type.
export function call<Result>(
  index: number, result: Codec, c0?: Codec, v0?: unknown, c1?: Codec, v1?: unknown, c2?: Codec, v2?: unknown,
  c3?: Codec, v3?: unknown, c4?: Codec, v4?: unknown, c5?: Codec, v5?: unknown,
): Result {
  const run = calls[index] ?? notLoaded(index);
  const base = top;
  const firstFunction = lastFunction + 1;
  // From here on, since a getter among the arguments may dispose the world.
  depth++;
  try {
    c0?.write(v0);
    c1?.write(v1);
    c2?.write(v2);
    c3?.write(v3);
    c4?.write(v4);
    c5?.write(v5);
  } catch (error) {
    for (let id = firstFunction; id <= lastFunction; id++) hold(id, 0);
    top = base;
    leave();
    throw error;
  }
  send(base);
  words[Host.Refused] = words[Host.Allocated] = 0;

  const outer = failure;
  failure = undefined;
  try {
    run();
    rewind();
    // eslint-disable-next-line @typescript-eslint/no-unnecessary-condition -- `run` may have set it.
    if (failure) throw (failure as [unknown])[0];
    return result.read() as Result;
  } finally {
    failure = outer;
    leave();
  }
}

/** @internal Calls an export that takes a handle's fields, and that runs none of the game's code. */
export function ask(index: number, link: number, slot: number, generation: number, serial: number): void {
  const run = calls[index] ?? notLoaded(index);
  rewind();
  words[Host.Writing] = words[Host.Refused] = words[Host.Allocated] = 0;
  const outer = failure;
  failure = undefined;
  run(link, slot, generation, serial);
  const own = failure as [unknown] | undefined;
  failure = outer;
  if (own) throw own[0];
  rewind();
}

let glanceExport: ((...values: number[]) => number) | undefined;

/** @internal If this succeeds, the values are next to be taken. It allocates nothing, so the views stay good. */
export function glance(link: number, slot: number, serial: number, what: number): boolean {
  at = Host.Glance >> 1;
  return glanceExport?.(link, slot, serial, what) === 1;
}

/** @internal Runs something once C++ is not running, which may be at once. */
export function whenIdle(work: () => void): void {
  if (depth === 0) work();
  else postponed.push(work);
}

/** @internal */
export function destroy(address: number): void {
  service.destroy?.(address);
}

/** @internal How many bytes the present or last call has taken from the heap since this was last asked. */
export function takeAllocated(): number {
  const bytes = word(Host.Allocated) >>> 0;
  words[Host.Allocated] = 0;
  return bytes;
}

/** @internal */
export function startTiming(): void {
  rewind();
  words[Host.Timing] = 1;
}

/** The size of the engine's memory in bytes. It never shrinks, but what is freed is used again. */
export const memoryBytes = (): number => memory?.buffer.byteLength ?? 0;

/** @internal Gives the number by which C++ calls a function. */
export function lend(run: () => void): number {
  // A world that lives for days may use up the numbers.
  do lastFunction = (lastFunction % 0x3fffffff) + 1;
  while (functions.has(lastFunction));
  functions.set(lastFunction, { _run: run, _holders: 0 });
  return lastFunction;
}

function hold(id: number, change: number): void {
  const held = functions.get(id);
  if (held && (held._holders += change) === 0) functions.delete(id);
}

/** Nothing may be thrown through C++, which could not clean up. */
function invoke(id: number): boolean {
  const base = top;
  let answered = true;
  try {
    rewind();
    functions.get(id)?._run();
  } catch (error) {
    failure ??= [error];
    top = base;
    answered = false;
  }
  send(base);
  words[Host.Refused] = 0;
  return answered;
}

/** Names are as TypeScript has them, but for what is in quotes. */
const inCamelCase = (text: string): string =>
  text.replace(/".*?"|_([a-z])/g, (all, letter?: string) => letter?.toUpperCase() ?? all).replace("::", ".");

function refuse(): void {
  rewind();
  const name = takeText();
  const cause = takeText();
  failure ??= [new TumbleError(name ? inCamelCase(`${name}: ${cause}`) : cause)];
}

function spell(value: number): void {
  const base = top;
  putBytes(encoder.encode(String(Number(value.toPrecision(6)))));
  send(base);
}

function halt(outOfMemory: number): never {
  throw new WebAssembly.RuntimeError(outOfMemory ? "Tumble is out of memory" : "Tumble has failed");
}

/** @internal Makes the calls of a part available. */
export async function install(module: WebAssembly.Module): Promise<void> {
  memory ??= new WebAssembly.Memory({ initial: reservedPages });
  imports ??= {
    env: {
      memory,
      dynamics: stackAt(512 << 10),
      collision: stackAt(1024 << 10),
      __indirect_function_table: new WebAssembly.Table({
        element: "anyfunc",
        initial: reservedFunctions,
        maximum: reservedFunctions,
      }),
      refuse,
      invoke,
      hold,
      spell,
      halt,
      now: () => performance.now(),
    },
  };
  const exports = (await WebAssembly.instantiate(module, imports)).exports as Partial<Record<string, Export>>;
  if (!service.reserve) exports.serve?.();
  // A second heap is never started.
  if (!service.reserve || !exports.serve) exports.__wasm_call_ctors?.();
  service.reserve ??= exports.reserve;
  service.destroy ??= exports.destroy;
  glanceExport ??= exports.glance as typeof glanceExport;
  rewind();
  for (const name in exports) if (Number(name) >= 0) calls[Number(name)] = exports[name];
}
