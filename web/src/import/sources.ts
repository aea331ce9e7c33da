// The files of one import, from a server, a disk or the game's own function.
import { type Answerer, decoder, Pending } from "./requests.js";
import { encoder } from "./wire.js";

/** Gives the contents of a file, or null if there is none. */
export type ReadFile = (path: string) => FileContents | Promise<FileContents>;
export type FileContents = string | Uint8Array | ArrayBuffer | null | undefined;

const disk = (): typeof import("node:fs") | undefined =>
  (globalThis as { process?: Partial<NodeJS.Process> }).process?.getBuiltinModule?.("fs");

/** It must be an ordinary file, since a pipe or a device might never end. */
function fromDisk(path: string | URL): FileContents {
  return disk()?.statSync(path, { throwIfNoEntry: false })?.isFile() ? disk()?.readFileSync(path) : null;
}

async function fromUrl(url: URL): Promise<FileContents> {
  if (url.protocol === "file:" && disk()) return fromDisk(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  if (response.headers.get("content-type")?.includes("html")) throw new Error("the server sent a page");
  return response.arrayBuffer();
}

/** The path by which the importer knows a source, and what reads it and the files that it mentions. */
function readerOf(source: string | URL): [string, ReadFile] {
  const { location, document } = globalThis as Partial<typeof globalThis>;
  const isUrl = source instanceof URL || /^(https?|file|data|blob):/.test(source);
  if (!isUrl && (!location || disk())) return [source, fromDisk];
  const url = new URL(source, document?.baseURI ?? location?.href);
  // Bundlers turn small files into data, whose type then stands for the name's ending.
  const type = /^data:\w+\/(\w+)/.exec(url.href)?.[1];
  const main = type ? `data.${type}` : url.pathname.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
  const beside = (path: string): URL =>
    Object.assign(new URL(url), { pathname: path.split("/").map(encodeURIComponent).join("/"), search: "" });
  return [main, (path) => (path === main ? fromUrl(url) : url.pathname.startsWith("/") ? fromUrl(beside(path)) : null)];
}

/** Tilesets, templates, levels and buffers. It is a hint, so that they are fetched side by side. */
const mention = /\b(?:source|template|externalRelPath|uri)"?\s*[=:]\s*"([^"]{1,500}\.(?:t[sx]?[xj]|json|ldtkl|bin))"/g;

/** @internal */
export class Sources {
  readonly _main: string;
  private readonly _read: ReadFile;
  private readonly _files = new Map<string, Uint8Array | Error>();

  constructor(source: string | URL, read?: ReadFile) {
    [this._main, this._read] = read ? [String(source), read] : readerOf(source);
  }

  async _fetch(path: string): Promise<void> {
    try {
      const contents = await this._read(path);
      if (contents === null || contents === undefined) throw new Error("there is no such file");
      this._files.set(path, typeof contents === "string" ? encoder.encode(contents) : new Uint8Array(contents));
    } catch (error) {
      this._files.set(path, new Error(`cannot open the file: ${(error as Error).message}`));
    }
  }

  readonly _answer: Answerer = (bytes) => {
    const path = decoder.decode(bytes);
    const known = this._files.get(path);
    if (known instanceof Error) throw known;
    if (known) return known;
    const wanted = new Set([path, ...(this._files.size === 1 ? this._mentioned() : [])]);
    throw new Pending(Promise.all([...wanted].map((one) => this._fetch(one))));
  };

  private _mentioned(): string[] {
    const folder = this._main.replace(/[^/\\]*$/, "");
    const text = decoder.decode(this._files.get(this._main) as Uint8Array);
    return [...text.matchAll(mention)].map(([, name = ""]) => folder + name.replace(/\\+\/?/g, "/"));
  }
}
