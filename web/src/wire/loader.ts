// Which WebAssembly files a program needs, and loading them. tools/flavours.ts says where each file is.
import { largeExtras, partEnds } from "./parts.js";
import { type Codec, install, lacks, TumbleError } from "./wire.js";

/** The bytes of a WebAssembly file, or where to get them. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

/** How the engine is loaded. */
export interface InitOptions {
  /**
   * Gives a WebAssembly file of the package in place of `url`, for a game that serves or stores them itself. It is not
   * asked for those that are inside the script.
   */
  locate?: (url: URL) => WasmSource | Promise<WasmSource>;
}

/** @internal Where a file is, or what gives its bytes. */
export type Place = URL | (() => WasmSource | Promise<WasmSource>);

/** By the name of each file that an imported entry has brought. */
const places = new Map<string, Place>();
const loaded = new Set<string>();
let loading: Promise<unknown> = Promise.resolve();
let latest: InitOptions = {};

/** @internal An entry calls this as it is imported. */
export function offer(files: Readonly<Record<string, Place>>): void {
  for (const [name, place] of Object.entries(files)) places.set(name, place);
}

/** @internal Refuses a value whose code is not loaded, since a step could not. */
export const gated = (codec: Codec, part: string, needs: (value: unknown) => unknown): Codec => ({
  ...codec,
  write(value) {
    if (needs(value) && !loaded.has(part) && !loaded.has("scalar")) lacks(part);
    codec.write(value);
  },
});

/** @internal */
export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

/** It asks about a module with the type of a function that returns a vector. */
const hasSimd = (): boolean =>
  WebAssembly.validate(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123]));

/** Bases first. Some of these names are of no file. */
function neededFiles(): string[] {
  if (!hasSimd()) return ["scalar", "scene-scalar"];
  const extras = Object.keys(partEnds).slice(2);
  const full = places.has("full");
  const dynamics = full ? ["full", ...largeExtras] : places.has("dynamics") ? ["dynamics", ...extras] : [];
  // The dynamics have all that collision has, but a world that was made before them goes on using some of its code.
  const alone = places.has("collision") && (dynamics.length === 0 || loaded.has("collision"));
  const collision = alone ? ["collision", ...extras.map((extra) => `${extra}-collision`)] : [];
  return [...new Set([...collision, ...dynamics, "scene"])];
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source !== "string" && !(source instanceof URL)) return WebAssembly.compile(source);
  // Many bundles define a `process` of their own.
  const files = (globalThis as { process?: Partial<NodeJS.Process> }).process?.getBuiltinModule?.("fs");
  if (files && String(source).startsWith("file:")) return WebAssembly.compile(files.readFileSync(new URL(source)));
  const response = await fetch(source);
  if (!response.ok || response.headers.get("content-type")?.includes("html")) {
    const cause = response.ok ? "the server sent a page" : `status ${response.status}`;
    throw new TumbleError(`cannot load ${String(source)}: ${cause}. Serve that file, or import the entry "inline"`);
  }
  // Streaming lets a browser keep the compiled code, but only with this type.
  if (response.headers.get("content-type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @internal One of the files that an entry has offered. */
export async function compileOffered(name: string): Promise<WebAssembly.Module> {
  const place = places.get(name) as Place;
  return compile(typeof place === "function" ? await place() : ((await latest.locate?.(place)) ?? place));
}

async function loadNeeded(options: InitOptions): Promise<void> {
  latest = options;
  const due = neededFiles().filter((name) => places.has(name) && !loaded.has(name));
  const modules = await Promise.all(due.map(compileOffered));
  for (const module of modules) await install(module);
  for (const name of due) loaded.add(name);
}

/**
 * Loads the WebAssembly of every entry that has been imported. Await it before anything else, and again after importing
 * another entry on demand.
 */
export function init(options: InitOptions = {}): Promise<void> {
  const load = (): Promise<void> => loadNeeded(options);
  const done = loading.then(load, load);
  loading = done;
  return done;
}
