"""The description made concrete for each dimension, in the few kinds of type that every language can have."""
from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import choices
from cpp_type import CppType
from describe import Api, Callable, Enumeration, Structure

NUMBERS = ("float", "double", "int32_t", "uint8_t", "uint32_t", "uint64_t")
CLASS_KINDS = ("handle", "world", "owned")
# What has no dimension, and then 2D and 3D.
UNITS = (0, 2, 3)


class Unbound(Exception):
    """Something in the headers that the bindings cannot have until choices.py says how."""


@dataclass(frozen=True)
class Type:
    # void, bool, number, string, enum, struct, handle, world, owned, optional, list, array, function, jobs, or a
    # scope, which only holds functions.
    kind: str
    name: str = ""
    dim: int = 0
    args: tuple[Type, ...] = ()  # The item; of a function, its result and then its parameters.
    size: int = 0  # Of an array.
    writable: bool = field(default=False, compare=False)

    @property
    def item(self) -> Type:
        return self.args[0]

    @property
    def plain(self) -> bool:
        return self.kind == "struct" and self.name in choices.PLAIN


@dataclass
class Member:
    """A field or a parameter."""

    name: str
    type: Type
    doc: str = ""
    fallback: str | None = None
    key: str = ""


@dataclass
class Class:
    """A type with a name of its own, other than an enumeration."""

    type: Type
    doc: str
    cpp: str
    fields: list[Member]


@dataclass
class Function:
    name: str
    key: str
    doc: str
    dim: int
    form: str  # method, static, constructor, free or constant.
    owner: Type | None
    parameters: list[Member]
    result: Type
    cpp: str  # The C++ expression, with `self` for what it is called on and {} for its arguments.
    suffix: str = ""  # Tells overloads apart in C.
    is_property: bool = False
    setter: Function | None = None
    hidden: bool = False  # A property does all that it does.

    @property
    def lenient(self) -> bool:
        return self.name == "valid" or self.key in choices.LENIENT


def pascal(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def snake(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def is_exempt(key: str) -> bool:
    return any(key in keys or key.partition("::")[0] in keys for keys in choices.EXEMPT.values())


def reworded(doc: str) -> str:
    for phrase, other in choices.REWORDINGS.items():
        doc = re.sub(phrase, other, doc)
    return doc


class Model:
    def __init__(self, api: Api):
        self.api = api
        self.enums: dict[str, Enumeration] = {one.name: one for one in api.enumerations if not is_exempt(one.key)}
        self.aliases = {one.name: one for one in api.aliases}
        self.classes: dict[Type, Class] = {}
        for structure in api.structures:
            if not is_exempt(structure.key):
                for dim in (structure.only,) if structure.only else (2, 3):
                    self.add_class(structure, dim)
        self.functions = list(self.bind_all())
        self.pair_properties()
        given = [one.type for function in self.functions for one in function.parameters]
        self.inputs = set(self.reach(given, upcalls=False))
        # Each type comes after those that it is made of.
        used = [*self.classes, *given, *(function.result for function in self.functions)]
        self.types = list(self.reach([*(Type("enum", name) for name in self.enums), *used]))

    def structure(self, name: str, dim: int) -> Structure | None:
        found = (one for one in self.api.structures if one.name == name and one.only in (None, dim))
        return next((one for one in found if not is_exempt(one.key)), None)

    def type_of(self, structure: Structure, dim: int) -> Type:
        name = structure.key.replace("::", "")
        if structure.base and structure.base.name == "Handle":
            kind = "handle"
        elif name in choices.WORLDS or name in choices.OWNED:
            kind = "world" if name in choices.WORLDS else "owned"
        else:
            kind = "struct" if structure.fields or structure.base else "scope"
        return Type(kind, name, dim if structure.only or "<D>" in structure.spelling else 0)

    def add_class(self, structure: Structure, dim: int) -> None:
        cpp = f"{structure.name}<{dim}>" if structure.only else structure.spelling.replace("<D>", f"<{dim}>")
        own = self.type_of(structure, dim)
        self.classes[own] = Class(own, reworded(structure.doc), cpp, self.fields_of(structure, dim))

    def fields_of(self, structure: Structure, dim: int) -> list[Member]:
        base = self.structure(structure.base.name, dim) if structure.base else None
        own = [Member(one.name, self.resolve(one.type, dim, structure.name + pascal(one.name)), reworded(one.doc),
                      key=one.key) for one in structure.fields if not is_exempt(one.key)]
        return (self.fields_of(base, dim) if base else []) + own

    def resolve(self, cpp: CppType, dim: int, label: str = "") -> Type:
        """`label` names it if it is a function."""
        return replace(self.resolve_value(cpp, dim, label), writable=cpp.writable)

    def resolve_value(self, cpp: CppType, dim: int, label: str) -> Type:
        name = {"T": "float", "int": "int32_t", "string_view": "string"}.get(cpp.name, cpp.name)
        if cpp.args and cpp.args[0].name in ("2", "3"):
            dim = int(cpp.args[0].name)
        if name in ("void", "bool", "string"):
            return Type(name)
        if name in NUMBERS:
            return Type("number", name)
        if name in self.enums:
            return Type("enum", name)
        if name in ("Result", "type_identity_t"):
            return self.resolve(cpp.args[0], dim) if cpp.args else Type("void")
        if name in ("Angular", "Inertia"):
            spatial = Type("struct", "Vec", 3) if name == "Angular" else Type("struct", "Tensor")
            return Type("number", "float") if dim == 2 else spatial
        if name in ("optional", "vector", "List", "span", "array") and not cpp.writable:
            item = self.resolve(cpp.args[0], dim)
            if name != "array":
                return Type("optional" if name == "optional" else "list", "", item.dim, (item,))
            sizes = re.fullmatch(r"D == 2 \? (\d+) : (\d+)", cpp.args[1].text)
            return Type("array", "", item.dim, (item,), int(sizes[dim - 1] if sizes else cpp.args[1].text))
        if name == "function":
            args = tuple(self.resolve(one, dim) for one in cpp.args)
            return Type("function", label, max(one.dim for one in args), args)
        if cpp.text == "JobSystem *":
            return Type("jobs", "JobSystem")
        if name in self.aliases:
            return self.resolve(self.aliases[name].type, dim, name)
        if structure := self.structure(name, dim):
            return self.type_of(structure, dim)
        raise Unbound(f"the bindings have no form for {cpp.text}")

    def bind(self, declared: Callable, dim: int) -> Function:
        label = pascal(declared.name)
        parameters = [Member(one.name, self.resolve(one.type, dim, label + pascal(one.name)), fallback=one.fallback)
                      for one in declared.parameters]
        result = self.resolve(declared.result, dim)
        structure = self.structure(declared.owner or "", dim)
        owner = self.type_of(structure, dim) if structure else declared.owner and Type("scope", pascal(declared.owner))
        name, form = choices.RENAMED.get(declared.key, declared.name), "method"
        callee = declared.key + (f"<{dim}>" if declared.generic else "")
        cpp = f"{callee}({{}})"
        if declared.form in ("method", "reader"):
            cpp = f"self.{declared.name}({{}})"
        elif owner:
            form = "static"
            cpp = f"{self.classes[owner].cpp}::{declared.name}({{}})" if structure else cpp
        elif declared.key in choices.CONSTRUCTORS:
            name, form, owner = "create", "constructor", result
        elif parameters and parameters[0].type.kind in CLASS_KINDS and declared.key not in choices.STAY_FREE:
            owner = parameters.pop(0).type
            cpp = f"{callee}(self{', {}' if parameters else ''})"
        else:
            form = "free"
        unit = owner.dim if owner else max(one.dim for one in (result, *(one.type for one in parameters)))
        is_property = (declared.form == "reader" and not parameters and result.kind != "void"
                       and (result.kind == "bool" or not re.fullmatch(choices.STAY_METHODS, name)))
        return Function(name, declared.key, reworded(declared.doc), unit, form, owner or None, parameters, result, cpp,
                        is_property=is_property)

    def bind_all(self) -> Iterator[Function]:
        seen: Counter[tuple[str, int | None]] = Counter()
        for declared in self.api.callables:
            if is_exempt(declared.key):
                continue
            place = seen[declared.key, declared.only]
            seen[declared.key, declared.only] += 1
            suffix = (*choices.OVERLOADS.get(declared.key, ())[place:], "")[0]
            try:
                bound = [self.bind(declared, dim) for dim in ((declared.only,) if declared.only else (2, 3))]
            except Unbound as error:
                raise Unbound(f"{declared.key}: {error}") from None
            for function in {one.dim: one for one in bound}.values():
                yield replace(function, suffix=suffix)
        for constant in self.api.constants:
            yield Function(constant.name, constant.key, constant.doc, 0, "constant", None, [],
                           self.resolve(constant.type, 0), constant.key)

    def pair_properties(self) -> None:
        named = {(one.owner, one.name): one for one in self.functions}
        for reader in self.functions:
            setter = named.get((reader.owner, f"set_{reader.name}"))
            if reader.is_property and setter and len(setter.parameters) == 1:
                taken = setter.parameters[0].type
                setter.hidden = taken == reader.result
                if setter.hidden or (taken.kind == "optional" and taken.item == reader.result):
                    reader.setter = setter

    def reach(self, roots: Iterable[Type], upcalls: bool = True) -> Iterator[Type]:
        """Each type after its parts, once. Without `upcalls`, what a callback only reads is left out."""
        seen: set[Type] = set()

        def visit(one: Type) -> Iterator[Type]:
            if one in seen:
                return
            seen.add(one)
            parts = [member.type for member in self.classes[one].fields] if one in self.classes else list(one.args)
            if one.kind == "function" and not upcalls:
                parts = [parts[0], *(part for part in parts[1:] if part.writable)]
            for part in parts:
                yield from visit(part)
            yield one

        for root in roots:
            yield from visit(root)

    def cpp(self, one: Type) -> str:
        """A C++ type that can hold it."""
        match one.kind:
            case "optional":
                return f"std::optional<{self.cpp(one.item)}>"
            case "list":
                return f"std::vector<{self.cpp(one.item)}>"
            case "array":
                return f"std::array<{self.cpp(one.item)}, {one.size}>"
            case "function":
                return f"std::function<{self.cpp(one.item)}({', '.join(map(self.cpp_parameter, one.args[1:]))})>"
            case "string":
                return "std::string"
        return self.classes[one].cpp if one in self.classes else one.name or one.kind

    def cpp_parameter(self, one: Type) -> str:
        held = f"List<{self.cpp(one.item)}>" if one.kind == "list" else self.cpp(one)
        return f"{held}&" if one.writable else f"const {held}&"

    def gives_ownership(self, result: Type) -> bool:
        """Whether the owned values in a result are the caller's, and not lent to it."""
        return result.kind == "owned" or any(one.kind == "world" for one in self.reach([result]))
