// How a C++ type reads in TypeScript, and the expression for the codec that carries it.
import * as choices from "./choices.js";
import { argument, type CppType } from "./cpp-type.js";
import type { Field, Structure } from "./headers.js";
import { camel, isClass, type Plan, spatial } from "./plan.js";

/** "given" by JavaScript, or "got" by it. */
export type Way = "given" | "got";

const scalars: Readonly<Record<string, readonly [type: string, codec: string]>> = {
  void: ["void", "nothing"],
  bool: ["boolean", "flag"],
  float: ["number", "real"],
  double: ["number", "real"],
  int: ["number", "int32"],
  int32_t: ["number", "int32"],
  uint32_t: ["number", "uint32"],
  size_t: ["number", "uint32"],
  pointer: ["number", "uint32"],
  uint8_t: ["number", "uint8"],
  string: ["string", "text"],
  string_view: ["string", "text"],
};

const lists = ["vector", "List", "span"];
const isByte = (type: CppType): boolean => type.name === "uint8_t" || type.name === "byte";
const lowerFirst = (name: string): string => name.charAt(0).toLowerCase() + name.slice(1);
/** The length of a std::array, unless it depends on the dimension. */
const lengthOf = (type: CppType): number => (type.name === "array" && Number(argument(type, 1).text)) || 0;

/** A nested struct takes its owner's name in front. */
export const nameOf = (struct: { key: string }): string => struct.key.replace("::", "");
export const valueName = lowerFirst;

export function isRequired(struct: Structure, field: Field): boolean {
  return choices.required.has(struct.name) || choices.required.has(field.key);
}

export class Types {
  constructor(private readonly plan: Plan) {}

  /** `name` is that of the field, parameter or call that has the type. */
  type(written: CppType, way: Way, name = ""): string {
    const type = this.plan.resolve(written);
    const struct = this.plan.struct(type.name);
    if (struct) {
      const filled = way === "got" && this.plan.given.has(type.name) && !choices.required.has(type.name);
      return filled ? `Filled<${nameOf(struct)}>` : nameOf(struct);
    }
    if (type.name === "uint64_t")
      return choices.counts.test(name) ? "number" : way === "given" ? "codecs.Bits" : "bigint";
    if (type.name === "Result") return type.args[0] ? this.type(type.args[0], way) : "void";
    if (type.name === "optional") return `${this.type(argument(type, 0), way, name)} | null`;
    if (type.name === "function") return this.functionType(type);
    if (type.name === "array" || lists.includes(type.name)) return this.listType(type, way);
    if (way === "given" && type.name.endsWith("Pose")) return "PoseLike";
    if (spatial.includes(type.name))
      return way === "got" && type.name !== "Angular" ? `Readonly<${type.name}>` : type.name;
    if (isClass(type.name) || this.plan.api.enumerations.has(type.name)) return type.name;
    return (scalars[type.name] ?? this.refuse(type))[0];
  }

  codec(written: CppType, name = ""): string {
    const type = this.plan.resolve(written);
    const struct = this.plan.struct(type.name);
    if (struct) return `${lowerFirst(nameOf(struct))}Codec`;
    if (type.name === "uint64_t") return choices.counts.test(name) ? "codecs.count" : "codecs.bits";
    if (type.name === "Result") return type.args[0] ? this.codec(type.args[0]) : "codecs.nothing";
    if (type.name === "optional") return `codecs.optional(${this.codec(argument(type, 0), name)})`;
    if (type.name === "function") {
      const [result, ...parameters] = type.args.map((inner) => this.codec(inner));
      const edited = type.args.findIndex((inner) => inner.writable) - 1;
      return `codecs.callback(${result ?? ""}, [${parameters.join(", ")}]${edited < 0 ? "" : `, ${edited}`})`;
    }
    if (type.name === "array" || lists.includes(type.name)) {
      const item = argument(type, 0);
      if (isByte(item)) return "codecs.bytes";
      return `codecs.list(${this.codec(item)}${lengthOf(type) ? `, ${lengthOf(type)}` : ""})`;
    }
    if (type.name === "Position") return "vecCodec";
    if (type.name === "LocalPose") return "poseCodec";
    if (spatial.includes(type.name) || this.plan.api.enumerations.has(type.name))
      return `${lowerFirst(type.name)}Codec`;
    if (choices.handles.includes(type.name)) return `handleCodec(${choices.handles.indexOf(type.name)})`;
    if (choices.worlds.includes(type.name)) return `worldCodec(${choices.worlds.indexOf(type.name)})`;
    if (choices.owned.includes(type.name)) return `ownedCodec("${type.name}", () => ${type.name})`;
    return `codecs.${(scalars[type.name] ?? this.refuse(type))[1]}`;
  }

  /** The lines of a struct's interface that declare a field. */
  field(struct: Structure, field: Field): string {
    const given = this.plan.given.has(struct.name);
    const handle = choices.handles.includes(field.type.name);
    const nullable = handle && (given ? !isRequired(struct, field) : /\bnull\b/i.test(field.doc));
    const type = this.type(field.type, given ? "given" : "got", field.name) + (nullable ? " | null" : "");
    const optional = given && !isRequired(struct, field);
    return `${given ? "" : "readonly "}${camel(field.name)}${optional ? "?" : ""}: ${type};`;
  }

  private listType(type: CppType, way: Way): string {
    const item = this.plan.resolve(argument(type, 0));
    if (isByte(item)) return way === "given" ? "ArrayLike<number>" : "Uint8Array";
    const inner = this.type(item, way);
    const length = lengthOf(type);
    if (length > 0 && length <= 3) return `readonly [${Array<string>(length).fill(inner).join(", ")}]`;
    const array = /^\w+$/.test(inner) ? `${inner}[]` : `(${inner})[]`;
    if (way === "got") return array;
    if (inner === "number") return "ArrayLike<number>";
    const numeric = item.name === "Vec" || (item.name === "array" && argument(item, 0).name === "uint32_t");
    return `readonly ${array}${numeric ? " | ArrayLike<number>" : ""}`;
  }

  private functionType(type: CppType): string {
    const parameters = type.args.slice(1);
    const names = parameters.map((parameter) => lowerFirst(parameter.name.replace(/^(float|List)$/, "value")));
    const declared = parameters.map((parameter, place) => {
      const name = names[place] ?? "";
      const repeated = names.indexOf(name) !== names.lastIndexOf(name);
      return `${name}${repeated ? "AB".charAt(place) : ""}: ${this.type(parameter, "got")}`;
    });
    return `(${declared.join(", ")}) => ${this.type(argument(type, 0), "given")}`;
  }

  private refuse(type: CppType): never {
    throw new Error(`${type.text} cannot be bound: teach web/tools/ts-types.ts, or name its user in choices.ts`);
  }
}
