// What the importer's WebAssembly may ask. native/import/host.hpp is the other side.

/** @internal */
export const requests = [
  "options",
  "file",
  "base64",
  "deflate",
  "zstd",
  "xml",
  "meshopt",
  "draco",
  "line",
  "finish",
] as const;

/** @internal Gives the answer to a request, or throws its cause. It may keep neither argument. */
export type Answerer = (bytes: Uint8Array, numbers: Uint32Array) => Uint8Array | string;
/** @internal */
export type Answerers = Partial<Record<(typeof requests)[number], Answerer>>;

/** @internal An answerer throws this if it must wait. The import is then run again, since it cannot be paused. */
export class Pending extends Error {
  constructor(readonly _until: Promise<unknown>) {
    super();
  }
}

/** @internal */
export const decoder = new TextDecoder();

/** @internal */
export function joined(pieces: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}
