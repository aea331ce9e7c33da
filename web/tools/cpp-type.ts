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

export const plainType = (name: string, text = name): CppType => ({ name, args: [], text, writable: false });

/** The template argument or parameter at a place that must be filled. */
export function argument(type: CppType, place: number): CppType {
  const found = type.args[place];
  if (!found) throw new Error(`${type.text} has no argument ${place}`);
  return found;
}
