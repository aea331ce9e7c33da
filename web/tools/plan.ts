// Decides, for one dimension, what is bound, under which name and number, and how each type crosses over.
import * as choices from "./choices.js";
import { argument, type CppType, plainType } from "./cpp-type.js";
import type { Api, Callable, Field, Structure } from "./headers.js";

/** The WebAssembly parts. The first two are the bases, one of which the others need. */
export const parts = [
  ...new Set(["collision", "dynamics", ...Object.keys(choices.elsewhere), ...Object.keys(choices.modules)]),
].filter((name) => name !== "addons");

export interface Binding extends Callable {
  /** The name of its WebAssembly export. */
  readonly index: number;
  readonly part: string;
  readonly module: string;
  /** It is a method here, and in C++ a function whose first parameter is `self`. */
  readonly added: boolean;
}

export const camel = (name: string): string =>
  choices.renamed[name] ?? name.replace(/_([a-z0-9])/g, (_all, letter: string) => letter.toUpperCase());

/** It takes nothing but its handle, and calls no function of the game's, so it can skip most of the wire. */
export const isQuestion = ({ form, owner, parameters }: Callable): boolean =>
  form === "reader" && parameters.length === 0 && choices.handles.includes(owner ?? "");

export const isExempt = (key: string): boolean => Object.values(choices.exempt).some((keys) => keys.has(key));
export const isClass = (name: string): boolean =>
  choices.handles.includes(name) || choices.worlds.includes(name) || choices.owned.includes(name);

/** Types whose two sides are in src/space and native/wire.hpp. */
export const spatial = ["Vec", "Position", "Rotation", "Angular", "Pose", "LocalPose"];

export function moduleOf(thing: { key: string; header: string; owner?: string | undefined }): string {
  const names = [thing.key, thing.owner ?? "", thing.key.replace(/^.*::/, ""), `${thing.header}.hpp`];
  const found = Object.entries(choices.modules).find(([, keys]) => names.some((name) => keys.has(name)));
  return found?.[0] ?? "collision";
}

const partOf = (key: string): string | undefined =>
  Object.entries(choices.elsewhere).find(([, keys]) => keys.has(key))?.[0];

/** A function of native/additions.hpp joins the class of its `self`, or the class that its name begins with. */
function adopted(callable: Callable): Callable & { added: boolean } {
  const [first, ...rest] = callable.parameters;
  if (callable.form !== "free" || first?.name !== "self") return { ...callable, added: false };
  return { ...callable, owner: first.type.name, parameters: rest, form: "method", added: true };
}

export class Plan {
  readonly bindings: readonly Binding[];
  /** The structs that JavaScript gives, and those that it gets. */
  readonly given = new Set<string>();
  readonly got = new Set<string>();

  constructor(
    readonly api: Api,
    readonly dimensions: number,
  ) {
    const placed = api.callables
      .filter((callable) => this.has(callable.key) && this.has(callable.owner ?? ""))
      .filter((callable) => (callable.only ?? dimensions) === dimensions)
      .map(adopted)
      .map((callable) => {
        const module = moduleOf(callable);
        const part = partOf(callable.key) ?? partOf(callable.owner ?? "") ?? module;
        return { ...callable, module, part };
      });
    this.bindings = parts
      .flatMap((part) => placed.filter((binding) => binding.part === part))
      .map((binding, index) => ({ ...binding, index }));
    for (const binding of this.bindings) this.collect(binding, this.given, this.got);
  }

  /** Whether something is to be generated in this dimension. */
  has(key: string): boolean {
    return !isExempt(key) && !choices.byHand.has(key) && (this.dimensions === 3 || !choices.only3d.has(key));
  }

  /** With aliases replaced by what they stand for. */
  resolve(type: CppType): CppType {
    if (type.name === "T") return plainType("float");
    if (type.name === "Inertia") return this.dimensions === 2 ? plainType("float") : plainType("Tensor", "Tensor<>");
    const alias = this.api.aliases.get(type.name)?.type;
    return alias && !spatial.includes(type.name) ? this.resolve(alias) : type;
  }

  /** The plain struct of a name, with the fields that are bound, those of its bases first. */
  struct(name: string): Structure | undefined {
    if (isClass(name) || !this.has(name)) return undefined;
    const own = this.api.structures.get(name);
    if (!own) return undefined;
    const inherited = (own.base && this.struct(own.base.name)?.fields) ?? [];
    const fields: Field[] = [...inherited, ...own.fields.filter((field) => this.has(field.key))];
    return { ...own, fields };
  }

  /** Adds the structs that a call takes and gives. */
  collect(binding: Binding, given: Set<string>, got: Set<string>): void {
    const visit = (written: CppType, into: Set<string>, other: Set<string>): void => {
      const type = this.resolve(written);
      const struct = this.struct(type.name);
      if (type.name === "function") {
        // A function is never handed back.
        if (into === got) return;
        visit(argument(type, 0), into, other);
        for (const parameter of type.args.slice(1)) {
          visit(parameter, other, into);
          if (parameter.writable) visit(parameter, into, other);
        }
      } else if (!struct) {
        for (const inner of type.args) visit(inner, into, other);
      } else if (!into.has(type.name)) {
        for (const field of struct.fields) visit(field.type, into, other);
        into.add(type.name);
      }
    };
    for (const parameter of binding.parameters) visit(parameter.type, given, got);
    visit(binding.result, got, given);
  }

  /** Whether a flag tells if the argument was given. A struct needs none, since each of its fields has a default. */
  isFlagged(parameter: { type: CppType; fallback: string | undefined }): boolean {
    return parameter.fallback !== undefined && !this.struct(parameter.type.name);
  }
}
