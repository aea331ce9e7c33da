// C++ types as clang prints them, taken apart.

export interface CppType {
  /** Without its namespace: "optional", "Body". A function type is "function". */
  readonly name: string;
  /** Its template arguments, or for a function type its result and then its parameters. */
  readonly args: readonly CppType[];
  /** As written, without `const` and `&`. */
  readonly text: string;
  /** It is a reference through which the callee may write. */
  readonly writable: boolean;
}

/** Splits at the commas that no bracket encloses. */
function splitList(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const character of text) {
    if ("<(".includes(character)) depth++;
    if (">)".includes(character)) depth--;
    if (character === "," && depth === 0) items.push("");
    else items.push((items.pop() ?? "") + character);
  }
  return items.filter((item) => item.trim() !== "");
}

/** Where the parameters of a function type begin, or -1. */
function parametersStart(text: string): number {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === "<") depth++;
    else if (text[at] === ">") depth--;
    else if (text[at] === "(" && depth === 0) return at;
  }
  return -1;
}

export function parseType(printed: string): CppType {
  const whole = printed.trim();
  const start = parametersStart(whole);
  if (start >= 0) {
    const parameters = splitList(whole.slice(start + 1, whole.lastIndexOf(")")));
    return {
      name: "function",
      args: [whole.slice(0, start), ...parameters].map(parseType),
      text: whole,
      writable: false,
    };
  }
  if (whole === "const char *") return { name: "string", args: [], text: whole, writable: false };
  const writable = whole.endsWith("&") && !whole.startsWith("const ");
  const text = whole.replace(/^const /, "").replace(/ *&+$/, "");
  const open = text.indexOf("<");
  const name = (open < 0 ? text : text.slice(0, open)).replace(/^.*::/, "");
  const args = open < 0 ? [] : splitList(text.slice(open + 1, text.lastIndexOf(">"))).map(parseType);
  if (name === "function" && args[0]) return { ...args[0], text };
  if (name === "OptionalVector") return { name: "optional", args, text, writable };
  return { name: text.endsWith("*") ? "pointer" : name, args, text, writable };
}

/** The template argument or parameter at a place that must be filled. */
export function argument(type: CppType, place: number): CppType {
  const found = type.args[place];
  if (!found) throw new Error(`${type.text} has no argument ${place}`);
  return found;
}
