"""The one description of the API, read from clang's syntax tree: describe.py CLANG HEADER... -- FLAG...

Every binding is generated from it. As a command it prints JSON, which the web package reads.
"""
import json
import re
import subprocess
import sys
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from cpp_type import CppType, parse_type

Syntax = dict[str, Any]
# Their names are part of no key.
OPEN_NAMESPACES = ("tumble", "nd", "io", "web", "bindings")


@dataclass
class Declaration:
    name: str
    key: str  # "Body::set_mass", "exact::sin", or the name alone.
    doc: str
    header: str  # Without its folder and ending.


@dataclass
class Parameter:
    name: str
    type: CppType
    fallback: str | None  # The source text of its default.


@dataclass
class Callable(Declaration):
    owner: str | None  # Its class, struct or inner namespace.
    parameters: list[Parameter]
    result: CppType
    form: str  # "method", "reader", "static" or "free".
    only: int | None  # The one dimension that has it.
    generic: bool  # It is itself a template over the dimension.


@dataclass
class Field(Declaration):
    type: CppType


@dataclass
class Structure(Declaration):
    spelling: str  # How C++ names it, given a constant `D`.
    base: CppType | None
    fields: list[Field]
    only: int | None


@dataclass
class Enumeration(Declaration):
    values: list[Declaration]


@dataclass
class Api:
    structures: list[Structure] = field(default_factory=list)
    enumerations: list[Enumeration] = field(default_factory=list)
    aliases: list[Field] = field(default_factory=list)
    constants: list[Field] = field(default_factory=list)
    callables: list[Callable] = field(default_factory=list)


def parse_dump(dump: str) -> list[Syntax]:
    """Clang names a place's file only when it differs from the last one printed."""
    file = None

    def fill_in(node: Syntax) -> Syntax:
        nonlocal file
        if "offset" in node:
            file = node.setdefault("file", file)
        return node

    listed = re.sub(r"^}\n(?={)", "},", dump, flags=re.MULTILINE)
    return list(json.loads(f"[{listed}]", object_hook=fill_in))


@cache
def bytes_of(file: str) -> bytes:
    return Path(file).read_bytes()


def source_of(node: Syntax) -> str:
    begin, end = node["range"]["begin"], node["range"]["end"]
    if not begin.get("file") or "offset" not in end:
        return ""
    return bytes_of(begin["file"])[begin["offset"] : end["offset"] + end["tokLen"]].decode()


def children(node: Syntax, *kinds: str) -> list[Syntax]:
    return [child for child in node.get("inner", []) if child.get("kind") in kinds]


def text_of(node: Syntax) -> str:
    return str(node["text"]) if "text" in node else "".join(map(text_of, node.get("inner", [])))


def type_of(node: Syntax) -> CppType:
    return parse_type(node["type"]["qualType"])


def declared(node: Syntax, owner: str | None) -> tuple[str, str, str, str]:
    name = node.get("name", "")
    doc = " ".join("".join(map(text_of, children(node, "FullComment"))).split())
    return name, f"{owner}::{name}" if owner else name, doc, Path(node["loc"].get("file", "")).stem


def parameter_of(node: Syntax) -> Parameter:
    fallback = source_of(node).partition("= ")[2] if "init" in node else None
    return Parameter(node.get("name", ""), type_of(node), fallback)


def callable_of(node: Syntax, owner: str | None, only: int | None, generic: bool) -> Callable:
    if node["kind"] == "FunctionDecl":
        form = "free"
    elif node.get("storageClass") == "static":
        form = "static"
    else:
        form = "reader" if node["type"]["qualType"].endswith(" const") else "method"
    if required := re.search(r"requires\(D == (\d)\)", source_of(node)):
        only = int(required[1])
    parameters = [parameter_of(child) for child in children(node, "ParmVarDecl")]
    return Callable(*declared(node, owner), owner, parameters, type_of(node).args[0], form, only, generic)


def is_hidden(node: Syntax) -> bool:
    return bool(node.get("isImplicit") or node.get("name", "").startswith("operator"))


def add_structure(api: Api, node: Syntax, spelling: str, outer: str | None = None) -> None:
    if not node.get("completeDefinition"):
        return
    name = node["name"]
    only = next((int(one["value"]) for one in children(node, "TemplateArgument") if "value" in one), None)
    fields = []
    public = node["tagUsed"] == "struct"
    for member in node.get("inner", []):
        kind = member.get("kind")
        if kind == "AccessSpecDecl":
            public = member["access"] == "public"
        if not public or is_hidden(member):
            continue
        if kind == "FieldDecl":
            fields.append(Field(*declared(member, name), type_of(member)))
        elif kind == "CXXMethodDecl":
            api.callables.append(callable_of(member, name, only, False))
        elif kind == "CXXRecordDecl":
            add_structure(api, member, f"{spelling}::{member['name']}", name)
    base = parse_type(node["bases"][0]["type"]["qualType"]) if "bases" in node else None
    api.structures.append(Structure(*declared(node, outer), spelling, base, fields, only))


def add(api: Api, node: Syntax, scope: str | None, generic: bool = False) -> None:
    if is_hidden(node):
        return
    name = node.get("name", "")
    dimensional = bool(children(node, "NonTypeTemplateParmDecl"))
    match node.get("kind"):
        case "NamespaceDecl" if name != "detail":
            for child in node.get("inner", []):
                add(api, child, None if name in OPEN_NAMESPACES else name)
        case "ClassTemplateDecl":
            for child in children(node, "CXXRecordDecl"):
                add_structure(api, child, name + ("<D>" if dimensional else "<>"))
        case "CXXRecordDecl" | "ClassTemplateSpecializationDecl" | "ClassTemplatePartialSpecializationDecl":
            add_structure(api, node, name)
        case "FunctionTemplateDecl" | "TypeAliasTemplateDecl":
            # The instances come after the template's own declaration.
            for pattern in children(node, "FunctionDecl", "TypeAliasDecl")[:1]:
                add(api, pattern, scope, dimensional)
        case "FunctionDecl":
            api.callables.append(callable_of(node, scope, None, generic))
        case "TypeAliasDecl":
            api.aliases.append(Field(*declared(node, scope), type_of(node)))
        case "VarDecl":
            api.constants.append(Field(*declared(node, scope), type_of(node)))
        case "EnumDecl":
            values = [Declaration(*declared(value, name)) for value in children(node, "EnumConstantDecl")]
            api.enumerations.append(Enumeration(*declared(node, scope), values))


def describe(clang: str, headers: list[str], flags: list[str]) -> Api:
    """The public declarations of the headers. Operators and constructors are left out."""
    command = [clang, "-std=c++20", "-fsyntax-only", "-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=tumble",
               *flags, "-x", "c++", "-"]
    source = "".join(f'#include "{header}"\n' for header in headers)
    dump = subprocess.run(command, input=source, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    api = Api()
    for node in parse_dump(dump):
        if node["kind"] == "NamespaceDecl":
            add(api, node, None)
    return api


if __name__ == "__main__":
    split = sys.argv.index("--")
    described = describe(sys.argv[1], sys.argv[2:split], sys.argv[split + 1 :])
    print(json.dumps(asdict(described, dict_factory=lambda items: {k: v for k, v in items if v is not None})))
