// What C++ headers declare in the namespace tumble: the description that every binding is generated from.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import type { CppType } from "./cpp-type.js";

interface Declaration {
  readonly name: string;
  /** "Body::set_mass", "exact::sin", or the name alone. */
  readonly key: string;
  readonly doc: string;
  /** The name of the header, without its folder and ending. */
  readonly header: string;
}

export interface Parameter {
  readonly name: string;
  readonly type: CppType;
  /** The source text of its default. */
  readonly fallback: string | undefined;
}

export interface Callable extends Declaration {
  /** Its class, struct or inner namespace. */
  readonly owner: string | undefined;
  readonly parameters: readonly Parameter[];
  readonly result: CppType;
  readonly form: "method" | "reader" | "static" | "free";
  /** The one dimension that has it. */
  readonly only: number | undefined;
}

export interface Field extends Declaration {
  readonly type: CppType;
}

export interface Structure extends Declaration {
  /** How C++ names it, given a constant `D`. */
  readonly spelling: string;
  readonly base: CppType | undefined;
  readonly fields: readonly Field[];
}

export interface Enumeration extends Declaration {
  readonly values: readonly Declaration[];
}

export interface Api {
  readonly structures: Map<string, Structure>;
  readonly enumerations: Map<string, Enumeration>;
  readonly aliases: Map<string, Field>;
  readonly constants: Declaration[];
  readonly callables: Callable[];
}

type Listed = { [Key in keyof Api]: Api[Key] extends Map<string, infer Item> ? Item[] : Api[Key] };

const describer = fileURLToPath(new URL("../../bindings/generator/describe.py", import.meta.url));
const byName = <Item extends Declaration>(items: Item[]): Map<string, Item> =>
  new Map(items.map((item) => [item.name, item]));

/** The public declarations of `headers`, which are sought in `folders`. Operators and constructors are left out. */
export function readHeaders(headers: readonly string[], folders: readonly string[]): Api {
  const flags = ["-DTUMBLE_DIMENSIONS=3", ...folders.map((folder) => `-I${folder}`)];
  const text = execFileSync("python3", ["-B", describer, "em++", ...headers, "--", ...flags], {
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  const listed = JSON.parse(text) as Listed;
  return {
    ...listed,
    structures: byName(listed.structures),
    enumerations: byName(listed.enumerations),
    aliases: byName(listed.aliases),
  };
}
