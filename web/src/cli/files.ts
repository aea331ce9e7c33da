// The files that the command reads and writes.
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";

import { Failure } from "./flags.js";

function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

export function readScene(path: string): Buffer {
  try {
    return fs.readFileSync(path);
  } catch (error) {
    throw new Failure(`${path}: cannot open the file: ${causeOf(error)}`);
  }
}

/** A file that a scene mentions. It must be an ordinary one, since a pipe or a device might never end. */
export function readMentioned(path: string): Buffer | null {
  try {
    return fs.statSync(path).isFile() ? fs.readFileSync(path) : null;
  } catch {
    return null;
  }
}

const realPath = (path: string): string => (fs.existsSync(path) ? fs.realpathSync(path) : resolve(path));

/** Finds what can be known to be wrong with an output before a long run. */
export function checkOutput(path: string, others: readonly (string | undefined)[]): void {
  const status = fs.statSync(path, { throwIfNoEntry: false });
  if (status?.isDirectory()) throw new Failure(`${path}: this is a folder, not a file`);
  if (!fs.existsSync(dirname(path))) throw new Failure(`${path}: its folder does not exist`);
  const same = others.find((other) => other !== undefined && realPath(other) === realPath(path));
  if (same !== undefined && status?.isFile() !== false) throw new Failure(`${path}: it would replace ${same}`);
}

/** A failure leaves the file that was there whole. */
export function replaceFile(path: string, text: string): void {
  const target = realPath(path);
  const draft = join(dirname(target), `.tumble-${process.pid}.part`);
  try {
    const old = fs.statSync(target, { throwIfNoEntry: false });
    if (old?.isFile() === false) {
      fs.writeFileSync(target, text);
    } else {
      if (old) fs.accessSync(target, fs.constants.W_OK);
      fs.writeFileSync(draft, text, { flush: true, mode: old?.mode });
      fs.renameSync(draft, target);
    }
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw new Failure(`${path}: cannot write the file: ${causeOf(error)}`, 1);
  }
}

/** Lines of text, which are written before `write` returns. */
export class Output {
  static readonly standard = new Output(1, "standard output");
  static readonly errors = new Output(2, "standard error");

  private constructor(
    private readonly descriptor: number,
    private readonly name: string,
  ) {}

  /** "-" is standard output. */
  static open(path: string): Output {
    try {
      return path === "-" ? Output.standard : new Output(fs.openSync(path, "w"), path);
    } catch (error) {
      throw new Failure(`${path}: cannot write the file: ${causeOf(error)}`);
    }
  }

  write(line: string): void {
    const bytes = Buffer.from(`${line}\n`);
    for (let done = 0; done < bytes.length;) {
      try {
        done += fs.writeSync(this.descriptor, bytes, done);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EAGAIN")
          throw new Failure(`${this.name}: cannot write: ${causeOf(error)}`, 1);
        // A pipe that does not block is full.
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      }
    }
  }
}
