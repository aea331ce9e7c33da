// Writes one module of TypeScript: its types with their doc comments, its codecs, its classes and its functions.
import * as choices from "./choices.js";
import { argument, type CppType } from "./cpp-type.js";
import type { Field, Parameter, Structure } from "./headers.js";
import { largeExtrasOf } from "./layout.js";
import { type Binding, camel, isClass, isQuestion, moduleOf, type Plan } from "./plan.js";
import { nameOf, Types, valueName } from "./ts-types.js";

/** The imports of the types that are not in a file which tools/generate.ts searches. */
const typeImports = `import type { LocalPose, Pose, PoseLike } from "./pose.js";
import type { Copy, Filled } from "./results.js";`;

const internalMark = "/** @internal */\n";

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()];
}

const isSubscription = (binding: Binding): boolean => binding.result.name === "Listener";
const topicOf = (binding: Binding): string => camel(binding.name.replace(/^on_/, ""));

export class ModuleWriter {
  private readonly types: Types;
  private readonly bindings: readonly Binding[];
  /** Codecs that are made by a call get a name, so that each is made once. */
  private readonly shared = new Map<string, string>();

  constructor(
    private readonly plan: Plan,
    private readonly module: string,
  ) {
    this.types = new Types(plan);
    this.bindings = plan.bindings.filter((binding) => binding.module === module);
  }

  /** All but the imports that tools/generate.ts finds. */
  write(): string {
    const owners = groupBy(this.bindings, (binding) => binding.owner ?? "").map((group) => this.owner(group));
    const codecs = this.codecs();
    const shared = [...this.shared].map(([made, name]) => `const ${name} = /* @__PURE__ */ ${made};`);
    return [typeImports, ...this.declarations(), ...codecs, ...shared, ...owners].join("\n\n");
  }

  /** A C++ doc comment, with its names and its notions as TypeScript has them. */
  private doc(thing: { key: string; doc: string }, more = ""): string {
    if (choices.hidden.has(thing.key)) return internalMark;
    const isProperty = (name: string): boolean =>
      this.plan.bindings.some((binding) => binding.name === name && this.isProperty(binding));
    const inCode = (code: string): string =>
      code
        .replace(/\bset_(\w+)$|(\w+)\(\)/g, (all, set?: string, got?: string) => {
          const name = set ?? got ?? "";
          return isProperty(name) ? name : all;
        })
        .replaceAll("::", ".");
    const named = (choices.docs[thing.key] ?? thing.doc)
      .replace(/`[^`]*`/g, (quoted) => `\`${inCode(quoted.slice(1, -1))}\``)
      .replace(/\b[a-z]\w*_\w+/g, camel);
    const text =
      choices.rewordings.reduce((so, [phrase, instead]) => so.replace(phrase, instead), named) + this.needs(thing.key);
    return text + more === "" ? "" : `/** ${text}${more} */\n`;
  }

  /** A handle's own methods say nothing, since whatever gave the handle needed the same entry. */
  private needs(key: string): string {
    const part =
      choices.gated[key]?.[0] ?? Object.entries(choices.elsewhere).find(([, keys]) => keys.has(key))?.[0] ?? "dynamics";
    if (part === "dynamics" || part === "collision" || choices.alsoInMain.has(key)) return "";
    const when = largeExtrasOf(`${this.plan.dimensions}d`).includes(part) ? "It" : "With the entry `lean`, it";
    return ` ${when} ${key in choices.gated ? "may need" : "needs"} \`import "tumble-physics/${this.plan.dimensions}d/${part}"\`.`;
  }

  private declarations(): string[] {
    const { api, given, got } = this.plan;
    const here = (thing: { key: string; header: string }): boolean => moduleOf(thing) === this.module;
    const enumerations = [...api.enumerations.values()].filter((one) => here(one) && this.plan.has(one.key));
    const unions = enumerations.map((one) => {
      const meanings = one.values.map((value) => `\n * - \`"${valueName(value.name)}"\` ${value.doc}`).join("");
      const values = one.values.map((value) => `"${valueName(value.name)}"`).join(" | ");
      return `${this.doc({ ...one, doc: one.doc + meanings })}export type ${one.name} = ${values};`;
    });
    const structs = [...new Set([...given, ...got])].flatMap((name) => this.plan.struct(name) ?? []).filter(here);
    const events = this.module === "collision" ? [this.eventMap()] : [];
    return [...unions, ...structs.map((struct) => this.interfaceOf(struct)), ...events];
  }

  private interfaceOf(struct: Structure): string {
    const fields = struct.fields.map((field) => this.doc(field) + this.types.field(struct, field));
    // The options of a handle give what its class holds.
    const data = /UserDataOf<"\w+">/.exec(choices.bases[struct.name.replace(/Options$/, "")] ?? "")?.[0] ?? "unknown";
    if (this.hasUserData(struct.name)) fields.push(`/** Any value of the game's. */\nuserData?: ${data};`);
    return `${this.doc(struct)}export interface ${nameOf(struct)} {\n${fields.join("\n")}\n}`;
  }

  private eventMap(): string {
    const topics = this.plan.bindings.filter(isSubscription).map((binding) => {
      const event = binding.parameters[0] && this.plan.resolve(binding.parameters[0].type).args[1];
      return `${this.doc(binding)}${topicOf(binding)}: [${event ? `event: ${this.types.type(event, "got")}` : ""}];`;
    });
    return `/** The events of a world, with what their listeners get. */\nexport interface WorldEvents {\n${topics.join("\n")}\n}`;
  }

  private hasUserData(name: string): boolean {
    return this.plan.struct(name)?.fields.some((field) => field.name === "user_data") ?? false;
  }

  /** Each module has its own, for the structs and enumerations that its calls use. */
  private codecs(): string[] {
    const given = new Set<string>();
    const got = new Set<string>();
    for (const binding of this.bindings) this.plan.collect(binding, given, got);
    const made = new Map<string, string>();
    const make = (name: string): void => {
      const struct = this.plan.struct(name);
      if (!struct || made.has(name)) return;
      const fields = struct.fields.map((field) => {
        const [part, test] = choices.gated[field.key] ?? [];
        const codec = this.types.codec(field.type, field.name);
        return `${camel(field.name)}: ${part ? `/* @__PURE__ */ gated(${codec}, "${part}", (value) => ${test ?? ""})` : codec}`;
      });
      for (const other of [...given, ...got]) {
        const inner = this.plan.struct(other);
        if (inner && other !== name && new RegExp(`\\b${valueName(nameOf(inner))}Codec`).test(fields.join()))
          make(other);
      }
      const whole = choices.required.has(name) ? ", true" : "";
      // An object literal is built many times sooner than an object that gets its fields one by one.
      const read = (field: Field): string =>
        `${camel(field.name)}: ${this.codec(this.types.codec(field.type, field.name))}.read()`;
      const codec =
        given.has(name) || choices.required.has(name)
          ? `struct({ ${fields.join(", ")} }${whole})`
          : `result(() => ({ ${struct.fields.map(read).join(", ")} }))`;
      made.set(name, `const ${valueName(nameOf(struct))}Codec = /* @__PURE__ */ codecs.${codec};`);
    };
    for (const name of [...given, ...got]) make(name);
    const enumerations = [...this.plan.api.enumerations.values()].map((one) => {
      const values = one.values.map((value) => valueName(value.name)).join(" ");
      return `const ${valueName(one.name)}Codec = /* @__PURE__ */ codecs.choice("${values}");`;
    });
    return [...enumerations, ...made.values()];
  }

  private codec(made: string): string {
    if (!made.includes("(")) return made;
    const name = this.shared.get(made) ?? `codec${this.shared.size}`;
    this.shared.set(made, name);
    return name;
  }

  private owner(group: readonly Binding[]): string {
    const name = group[0]?.owner;
    const overloads = groupBy(group, (binding) => binding.name);
    if (name === undefined) return overloads.map((same) => this.callable(same, "export function ")).join("\n\n");
    if (name === "World" && this.module !== "dynamics") return group.map((one) => this.lateMethod(one)).join("\n");
    const structure = this.plan.api.structures.get(name);
    if (!structure || !isClass(name)) {
      const about = structure ? `Makes a \`${name}\`.` : "Functions that give the same bits on every machine.";
      return `/** ${about} */\nexport const ${name} = {\n${overloads.map((same) => this.callable(same, "")).join(",\n")}\n};`;
    }
    const members = overloads.map((same) => this.member(same, group));
    const late = this.plan.bindings.filter((binding) => binding.owner === name && binding.module !== this.module);
    members.push(...late.map((binding) => this.stub(binding)));
    const kind = choices.handles.indexOf(name);
    if (kind >= 0 && this.module !== "collision")
      members.unshift("/** The world that it belongs to. */\ndeclare readonly world: World;");
    const base = choices.bases[name] ?? (kind >= 0 ? "Handle" : choices.owned.includes(name) ? "Owned" : "BasicWorld");
    // The constructor of a world is written by hand, in a class that extends this one.
    const head = choices.worlds.includes(name)
      ? `abstract class ${name}${name in choices.bases ? "" : "Calls"}`
      : `class ${name}`;
    const registration = kind >= 0 ? `\nhandleClasses[${kind}] = ["${name}", ${name}];` : "";
    return `${this.doc(structure)}export ${head} extends ${base} {\n${members.join("\n")}\n}${registration}`;
  }

  /** A method of the world whose codecs come with another module, so that a program pays only for what it imports. */
  private stub(binding: Binding): string {
    const values = [binding.index, "this", ...binding.parameters.map(({ name }) => camel(name))].join(", ");
    const head = `${camel(binding.name)}(${this.parameters(binding)}): ${this.result(binding)}`;
    return `${this.doc(binding)}${head} { return callLate(${values}); }`;
  }

  private lateMethod(binding: Binding): string {
    const parameters = ["this: World", this.parameters(binding)].filter(Boolean).join(", ");
    return `lateMethods[${binding.index}] = function (${parameters}): unknown { return ${this.call(binding)}; };`;
  }

  private isProperty(binding: Binding): boolean {
    const plain = binding.form === "reader" && binding.parameters.length === 0;
    const method = choices.stayMethods.test(binding.name) || choices.stayMethodKeys.has(binding.key);
    return plain && !method && !["void", "vector", "List", "Result"].includes(binding.result.name);
  }

  private member(same: readonly Binding[], siblings: readonly Binding[]): string {
    const [first] = same;
    if (!first) return "";
    const getter = siblings.find((other) => `set_${other.name}` === first.name && this.isProperty(other));
    if (getter)
      return `${this.doc(first)}set ${camel(getter.name)}(${this.parameters(first)}) { ${this.call(first)}; }`;
    if (!this.isProperty(first))
      return this.callable(same, first.form === "static" ? "static " : "") + this.firstFieldFiller(first);
    const name = camel(first.name);
    const guard = name === "valid" && choices.handles.includes(first.owner ?? "") ? "!this.world.disposed && " : "";
    const property = `${this.doc(first)}get ${name}(): ${this.propertyType(first)} { return ${guard}${this.call(first)}; }`;
    const scalar = this.plan.dimensions === 2 && /Rotation|Angular/.test(first.result.name);
    if (!choices.fillable.test(first.key) || scalar) return property;
    return property + this.filler(first, first.name, first.result, `\`${name}\``);
  }

  /** A method that writes the start of a call's result into an object of the caller's. */
  private filler(binding: Binding, name: string, type: CppType, what: string): string {
    const parameters = [this.parameters(binding), "out: Out"].filter(Boolean).join(", ");
    const head = `${camel(`get_${name}`)}<Out extends ${type.name}>(${parameters}): Out`;
    const body = `${this.call(binding, "codecs.nothing")}; ${this.types.codec(type)}.read(codecs.target(out)); return out;`;
    return `\n/** Writes ${what} into an object of the caller's, which makes no garbage. */\n${head} { ${body} }`;
  }

  private firstFieldFiller(binding: Binding): string {
    const field = choices.firstFieldFillable.has(binding.key) && this.plan.struct(binding.result.name)?.fields[0];
    if (!field) return "";
    const what = `the \`${camel(field.name)}\` of \`${camel(binding.name)}\``;
    return this.filler(binding, `${binding.name}_${field.name}`, field.type, what);
  }

  /** It is read-only at every depth, so that `body.pose.position.x = 1` does not compile. */
  private propertyType(binding: Binding): string {
    const type = this.result(binding);
    if (type === "Angular") return "Readonly<Angular>";
    const own = this.plan.resolve(binding.result);
    const inner = own.name === "optional" ? this.plan.resolve(argument(own, 0)) : own;
    if (!inner.name.endsWith("Pose") && !this.plan.given.has(inner.name)) return type;
    return type.replace(/^Readonly<(\w+)>|^\S+/, (all, pose?: string) => `Copy<${pose ?? all}>`);
  }

  private parameters(binding: Binding): string {
    const declare = ({ name, type, fallback }: Parameter): string => {
      const raw = ["SceneFile::parse", "parse_obj"].includes(binding.key) && name === "text" ? " | Uint8Array" : "";
      const given = this.types.type(type, "given", name);
      const partial = binding.name === "set_options" ? `Partial<${given}>` : given;
      return `${camel(name)}${fallback === undefined ? "" : "?"}: ${partial}${raw}`;
    };
    return binding.parameters.map(declare).join(", ");
  }

  private result(binding: Binding): string {
    if (choices.lending.has(binding.key)) return "Float32Array";
    const found = choices.handles.includes(binding.result.name) && !binding.name.startsWith("add_");
    const nullable = (found && /\bnull\b/i.test(binding.doc)) || binding.name === "find_ragdoll";
    return this.types.type(binding.result, "got", binding.name) + (nullable ? " | null" : "");
  }

  /** The expression that makes a call with the arguments of these names. */
  private call(binding: Binding, result?: string, names = binding.parameters.map(({ name }) => camel(name))): string {
    const owner = { ...binding.result, name: binding.owner ?? "" };
    const self =
      binding.form === "method" || binding.form === "reader" ? [this.codec(this.types.codec(owner)), "this"] : [];
    const values = binding.parameters.flatMap((parameter, place) => {
      const codec = this.types.codec(parameter.type, parameter.name);
      return [this.codec(this.plan.isFlagged(parameter) ? `codecs.optional(${codec})` : codec), names[place] ?? ""];
    });
    const lent = choices.lending.has(binding.key) ? "lentFloats" : undefined;
    const codec = result ?? lent ?? this.codec(this.types.codec(binding.result, binding.name));
    const glance = choices.glanced.indexOf(binding.key);
    const call = isQuestion(binding)
      ? `(${glance < 0 ? "" : `glanceAt(this, ${glance}) || `}askOf(this, ${binding.index}), ${codec}.read() as never)`
      : `call(${[binding.index, codec, ...self, ...values].join(", ")})`;

    if (choices.remembered.has(binding.key))
      return `remembered([${[binding.index, ...names].join(", ")}], () => ${call})`;
    const noted = choices.removing.has(binding.key) ? `noteRemoval(), ${call}` : call;
    const inherit = choices.inheriting[binding.key];
    if (inherit) return `${inherit}((${noted}), ${names[0] ?? ""})`;
    if (binding.result.name === "Ragdoll") return call;
    if (this.hasUserData(binding.result.name)) return `withUserData(${call}, this)`;
    const options = names[binding.parameters.findIndex(({ type }) => this.hasUserData(type.name))];
    if (options === undefined) return noted === call ? call : `(${noted})`;
    return binding.result.name === "void" ? `${noted}, void tagged(this, ${options})` : `tagged(${call}, ${options})`;
  }

  /** A function or a method, with all its overloads. */
  private callable(same: readonly Binding[], prefix: string): string {
    const [first] = same;
    if (!first) return "";
    const internal = choices.hidden.has(first.key) || isSubscription(first);
    const name = isSubscription(first)
      ? `$${topicOf(first)}`
      : (internal && first.owner ? "_" : "") + camel(first.name);
    const more = {
      set_options: " What is left out stays as it is.",
      remove: " If it is gone already, nothing happens.",
    };
    const merges = (more as Partial<Record<string, string>>)[first.name] ?? "";
    const signature = (binding: Binding): string =>
      `${internal ? internalMark : this.doc(binding, merges)}${prefix}${name}(${this.parameters(binding)}): ${this.result(binding)}`;
    // Two listeners may remove one coin, and a clean-up may come after the world's.
    if (first.name === "remove") return `${signature(first)} { if (this.valid) ${this.call(first)}; }`;
    if (same.length === 1) return `${signature(first)} { return ${this.call(first)}; }`;

    const names = Array.from(
      { length: Math.max(...same.map((one) => one.parameters.length)) },
      (_none, at) => `a${at}`,
    );
    const head = `${prefix}${name}(${names.map((one) => `${one}?: unknown`).join(", ")}): unknown`;
    return `${same.map((one) => `${signature(one)};\n`).join("")}${head} { return ${this.choose(same, names)}; }`;
  }

  /** Picks one of two overloads: by a parameter that is a class in only one, or else by the number of arguments. */
  private choose(same: readonly Binding[], names: string[]): string {
    const [a, b] = [...same].sort((one, other) => other.parameters.length - one.parameters.length);
    if (!a || !b || same.length > 2) throw new Error(`${a?.key ?? ""} has more than two overloads`);
    const pick = (test: string, yes: Binding, no: Binding): string =>
      `${test} ? ${this.call(yes, undefined, names)} : ${this.call(no, undefined, names)}`;
    for (const [place, other] of b.parameters.entries()) {
      const own = a.parameters[place]?.type.name ?? "";
      if (own === other.type.name) continue;
      if (isClass(own)) return pick(`a${place} instanceof ${own}`, a, b);
      if (isClass(other.type.name)) return pick(`a${place} instanceof ${other.type.name}`, b, a);
    }
    if (a.parameters.length === b.parameters.length) throw new Error(`the overloads of ${a.key} cannot be told apart`);
    return pick(`a${b.parameters.length} !== undefined`, a, b);
  }
}
