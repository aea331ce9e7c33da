"""C++ types as clang prints them, taken apart."""
from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class CppType:
    name: str  # Without its namespace: "optional", "Body". A function type is "function".
    args: tuple[CppType, ...]  # Its template arguments, or for a function type its result and then its parameters.
    text: str  # As written, without `const` and `&`.
    writable: bool = False  # It is a reference through which the callee may write.


def split_at(separator: str, text: str) -> list[str]:
    """Splits where no bracket encloses the separator."""
    items, depth = [""], 0
    for character in text:
        if character == separator and depth == 0:
            items.append("")
        else:
            items[-1] += character
        depth += (character in "<(") - (character in ">)")
    return items


def parse_list(text: str) -> tuple[CppType, ...]:
    return tuple(parse_type(item) for item in split_at(",", text) if item.strip())


def parse_type(printed: str) -> CppType:
    whole = printed.strip()
    result = split_at("(", whole)[0]
    if result != whole:
        return CppType("function", (parse_type(result), *parse_list(whole[len(result) + 1 : whole.rindex(")")])), whole)
    if whole == "const char *":
        return CppType("string", (), whole)
    writable = whole.endswith("&") and not whole.startswith("const ")
    text = whole.removeprefix("const ").rstrip("& ")
    head, bracket, rest = text.partition("<")
    name = head.rpartition("::")[2]
    args = parse_list(rest[: rest.rindex(">")]) if bracket else ()
    if name == "function" and args:
        return replace(args[0], text=text)
    if name == "OptionalVector":
        name = "optional"
    return CppType("pointer" if text.endswith("*") else name, args, text, writable)
