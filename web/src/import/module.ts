// Runs the importer's WebAssembly, and answers what it asks.
import { decoders } from "./decoders.js";
import { compileOffered, fromBase64 } from "./loader.js";
import { type Answerer, type Answerers, decoder, Pending, requests } from "./requests.js";
import { encoder, TumbleError } from "./wire.js";

/** @internal */
export interface Outcome {
  /** 0 if it failed. */
  _dimensions: number;
  /** The scene, or the cause of a failure. Empty if the scene is of the other dimension. */
  _text: string;
  /** What was taken, what was skipped, the warnings and the sources. */
  _lists: [string[], string[], string[], string[]];
}

let compiled: Promise<WebAssembly.Module> | undefined;

async function attempt(module: WebAssembly.Module, request: string, file: Answerer): Promise<Outcome | Pending> {
  const outcome: Outcome = { _dimensions: 0, _text: "", _lists: [[], [], [], []] };
  let pending: Pending | undefined;
  let answer: Uint8Array = new Uint8Array();
  const answerers: Answerers = {
    ...decoders,
    options: () => request,
    file,
    base64: (text) => fromDigits(decoder.decode(text)),
    line: (line, [list = 0]) => (outcome._lists[list]?.push(decoder.decode(line)), ""),
    finish(text, [dimensions = 0]) {
      outcome._dimensions = dimensions;
      outcome._text = decoder.decode(text);
      return "";
    },
  };
  const env: WebAssembly.ModuleImports = {
    ask(kind: number, at: number, size: number, numbersAt: number): number {
      const numbers = new Uint32Array(memory.buffer, numbersAt, 4);
      try {
        const answerer = answerers[requests[kind] as keyof Answerers] as Answerer;
        const given = answerer(new Uint8Array(memory.buffer, at, size), numbers);
        answer = typeof given === "string" ? encoder.encode(given) : given;
        return answer.length;
      } catch (error) {
        if (error instanceof Pending) pending ??= error;
        answer = encoder.encode((error as Error).message);
        return ~answer.length;
      }
    },
    collect(at: number): void {
      new Uint8Array(memory.buffer).set(answer, at);
    },
  };
  const { exports } = await WebAssembly.instantiate(module, { env });
  const memory = exports.memory as WebAssembly.Memory;
  (exports.__wasm_call_ctors as () => void)();
  try {
    (exports.run as () => void)();
  } catch (cause) {
    // Its C++ library cannot throw when the memory runs out.
    throw new TumbleError("there is not enough memory for the import", { cause });
  }
  return pending ?? outcome;
}

function fromDigits(text: string): Uint8Array {
  try {
    return fromBase64(text);
  } catch {
    throw new Error("it is not valid base64");
  }
}

/** @internal */
export async function runImporter(path: string, options: object, file: Answerer): Promise<Outcome> {
  const module = await (compiled ??= compileOffered("import")).catch((error: unknown) => {
    compiled = undefined;
    throw error;
  });
  const request = JSON.stringify({ path, options });
  for (;;) {
    const outcome = await attempt(module, request, file);
    if (!(outcome instanceof Pending)) return outcome;
    await outcome._until;
  }
}
