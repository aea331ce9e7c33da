// What C++ headers declare in the namespace tumble, read from clang's syntax tree.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";

import { type CppType, parseType } from "./cpp-type.js";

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

interface Place {
  file?: string;
  offset?: number;
  tokLen?: number;
}

interface Syntax {
  kind?: string;
  name?: string;
  text?: string;
  access?: string;
  tagUsed?: string;
  storageClass?: string;
  isImplicit?: boolean;
  completeDefinition?: boolean;
  init?: string;
  type?: { qualType: string };
  bases?: { type: { qualType: string } }[];
  loc?: Place;
  range?: { begin: Place; end: Place };
  inner?: Syntax[];
}

/** Clang names a place's file only when it differs from the last one printed. */
function parseDump(dump: string): Syntax[] {
  let file: string | undefined;
  return JSON.parse(`[${dump.replace(/^}\n(?={)/gm, "},")}]`, (_key, value: Place | null) => {
    if (value?.offset !== undefined) file = value.file ??= file;
    return value;
  }) as Syntax[];
}

function sourceOf(node: Syntax): string {
  const { begin, end } = node.range ?? {};
  if (!begin?.file || end?.offset === undefined) return "";
  return readFileSync(begin.file).toString("utf8", begin.offset, end.offset + (end.tokLen ?? 0));
}

const children = (node: Syntax, kind: string): Syntax[] => node.inner?.filter((child) => child.kind === kind) ?? [];
const textOf = (node: Syntax): string => node.text ?? node.inner?.map(textOf).join("") ?? "";
const typeOf = (node: Syntax): CppType => parseType(node.type?.qualType ?? "");

function declaration(node: Syntax, owner: string | undefined): Declaration {
  const name = node.name ?? "";
  const doc = children(node, "FullComment").map(textOf).join("").replace(/\s+/g, " ").trim();
  return { name, key: owner ? `${owner}::${name}` : name, doc, header: basename(node.loc?.file ?? "", ".hpp") };
}

function callable(node: Syntax, owner: string | undefined): Callable {
  const parameters = children(node, "ParmVarDecl").map((parameter) => ({
    name: parameter.name ?? "",
    type: typeOf(parameter),
    fallback: parameter.init === undefined ? undefined : /= (.*)$/s.exec(sourceOf(parameter))?.[1],
  }));
  const member = node.type?.qualType.endsWith(" const") ? "reader" : "method";
  const only = /requires\(D == (\d)\)/.exec(sourceOf(node))?.[1];
  return {
    ...declaration(node, owner),
    owner,
    parameters,
    result: typeOf(node).args[0] ?? parseType("void"),
    form: node.kind === "FunctionDecl" ? "free" : node.storageClass === "static" ? "static" : member,
    only: only === undefined ? undefined : Number(only),
  };
}

function addStructure(api: Api, node: Syntax, spelling: string, outer?: string): void {
  if (!node.completeDefinition) return;
  const name = node.name ?? "";
  const fields: Field[] = [];
  let open = node.tagUsed === "struct";
  for (const member of node.inner ?? []) {
    if (member.kind === "AccessSpecDecl") open = member.access === "public";
    if (!open || member.isImplicit || member.name?.startsWith("operator")) continue;
    if (member.kind === "FieldDecl") fields.push({ ...declaration(member, name), type: typeOf(member) });
    if (member.kind === "CXXMethodDecl") api.callables.push(callable(member, name));
    if (member.kind === "CXXRecordDecl") addStructure(api, member, `${spelling}::${member.name ?? ""}`, name);
  }
  const base = node.bases?.[0] && parseType(node.bases[0].type.qualType);
  api.structures.set(name, { ...declaration(node, outer), spelling, base, fields });
}

function add(api: Api, node: Syntax, scope: string | undefined): void {
  const name = node.name ?? "";
  if (node.isImplicit || name.startsWith("operator")) return;
  switch (node.kind) {
    case "NamespaceDecl":
      if (name === "detail") break;
      for (const child of node.inner ?? []) add(api, child, /^(tumble|nd|io|web)$/.test(name) ? undefined : name);
      break;
    case "ClassTemplateDecl": {
      const dimensional = children(node, "NonTypeTemplateParmDecl").length > 0;
      for (const child of children(node, "CXXRecordDecl"))
        addStructure(api, child, name + (dimensional ? "<D>" : "<>"));
      break;
    }
    case "CXXRecordDecl":
    case "ClassTemplateSpecializationDecl":
    case "ClassTemplatePartialSpecializationDecl":
      addStructure(api, node, name);
      break;
    case "FunctionTemplateDecl":
    case "TypeAliasTemplateDecl": {
      // The instances come after the template's own declaration.
      const [pattern] = [...children(node, "FunctionDecl"), ...children(node, "TypeAliasDecl")];
      if (pattern) add(api, pattern, scope);
      break;
    }
    case "FunctionDecl":
      api.callables.push(callable(node, scope));
      break;
    case "TypeAliasDecl":
      api.aliases.set(name, { ...declaration(node, scope), type: typeOf(node) });
      break;
    case "VarDecl":
      api.constants.push(declaration(node, scope));
      break;
    case "EnumDecl": {
      const values = children(node, "EnumConstantDecl").map((value) => declaration(value, name));
      api.enumerations.set(name, { ...declaration(node, scope), values });
      break;
    }
  }
}

/** The public declarations of `headers`, which are sought in `folders`. Operators and constructors are left out. */
export function readHeaders(headers: readonly string[], folders: readonly string[]): Api {
  const flags = [
    "-std=c++20",
    "-DTUMBLE_DIMENSIONS=3",
    "-fsyntax-only",
    "-Xclang",
    "-ast-dump=json",
    "-Xclang",
    "-ast-dump-filter=tumble",
  ];
  const dump = execFileSync("em++", [...flags, ...folders.map((folder) => `-I${folder}`), "-x", "c++", "-"], {
    input: headers.map((header) => `#include "${header}"\n`).join(""),
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  const api: Api = { structures: new Map(), enumerations: new Map(), aliases: new Map(), constants: [], callables: [] };
  for (const node of parseDump(dump)) if (node.kind === "NamespaceDecl") add(api, node, undefined);
  return api;
}
