"""The type stubs of the Python package. python/extras.pyi has those of what is written by hand."""
import re
import textwrap

from emit_python import MODULES, PythonView, is_vector, keyword_parameter, python_doc, python_name
from model import UNITS, Function, Member, Model, Type, snake

IMPORTS = """from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from os import PathLike
from typing import Any, Literal, NoReturn, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self

from tumble.records import Record as _Record
from tumble.vectors import Vec as Vec, VecLike as _VecLike

_Items = tuple[Any, ...] | list[Any] | dict[str, Any] | NDArray[Any]
"""


def docstring(doc: str) -> str:
    return textwrap.indent('"""' + python_doc(doc).replace('"', r"\"") + '"""', "    ") if doc else "    ..."


def may_be_none(doc: str) -> bool:
    return bool(re.search(r"\b[Nn]ull\b|, or none", doc))


class StubWriter(PythonView):
    def __init__(self, model: Model, extras: str):
        super().__init__(model)
        blocks = re.findall(r"^# (\w+)\n(.*?)(?=^# |\Z)", extras, re.MULTILINE | re.DOTALL)
        self.extras = {name: textwrap.dedent(text).strip() for name, text in blocks}

    def given(self, one: Type, nullable: bool = False) -> str:
        """What Python gets."""
        match one.kind:
            case "optional":
                return f"{self.given(one.item)} | None"
            case "list":
                return "bytes" if one.item.name == "uint8_t" else f"list[{self.given(one.item)}]"
            case "array":
                return f"tuple[{self.given(one.item)}, ...]"
            case "function":
                answer = "object" if one.item.kind in ("void", "bool") else self.taken(one.item)
                return f"Callable[[{', '.join(map(self.given, one.args[1:]))}], {answer}]" + " | None" * nullable
            case "number":
                return "float" if one.name in ("float", "double") else "int"
        name = "Vec" if is_vector(one) else {"void": "None", "string": "str"}.get(one.kind, one.name or one.kind)
        return name + " | None" * (nullable and one.kind in ("handle", "owned"))

    def taken(self, one: Type, nullable: bool = False) -> str:
        """What Python may give."""
        if one.kind == "optional":
            return f"{self.taken(one.item)} | None"
        if one.kind in ("list", "array"):
            return f"Iterable[{self.taken(one.item)}] | NDArray[Any]"
        if one.kind == "enum":
            values = ", ".join(f'"{snake(value.name)}"' for value in self.model.enums[one.name].values)
            return f"{one.name} | Literal[{values}]"
        if is_vector(one):
            return "_VecLike"
        if one.kind == "struct":
            is_angle = one == Type("struct", "Rotation", 2)
            return f"{one.name} | _Items" + " | float" * is_angle
        return self.given(one, nullable)

    def keywords(self, fields: list[Member]) -> list[str]:
        return [f"{python_name(one.name)}: {self.taken(one.type, True)} = ..." for one in fields]

    def function(self, one: Function, overloaded: bool) -> str:
        options = keyword_parameter(one)
        parameters = ["self"] * (one.form in ("method", "constructor"))
        for given in one.parameters:
            hint = "str | PathLike[str]" if given.name == "path" else self.taken(given.type, bool(given.fallback))
            default = " = ..." if given.fallback or given is options else ""
            parameters.append(f"{python_name(given.name)}: {hint}{default}")
        if options:
            names = {given.name for given in one.parameters}
            fields = [field for field in self.fields(options.type) if field.name not in names]
            parameters += ["*", *self.keywords(fields)]
        result = self.given(one.result, may_be_none(one.doc))
        if one.form == "constant":
            return f"{one.name}: {result}\n{docstring(one.doc).strip()}"
        name, result = ("__init__", "None") if one.form == "constructor" else (one.name, result)
        marks = ["@overload"] * overloaded + ["@staticmethod"] * (one.form == "static")
        marks += ["@property"] * one.is_property
        lines = [*marks, f"def {name}({', '.join(parameters)}) -> {result}:", docstring(one.doc)]
        if one.setter:
            hint = self.taken(one.setter.parameters[0].type)
            lines += [f"@{name}.setter", f"def {name}(self, value: {hint}) -> None:",
                      docstring(one.setter.doc)]
        return "\n".join(lines)

    def functions_of(self, owner: Type | None, unit: int) -> list[str]:
        return [self.function(one, len(group) > 1) for group in self.overloads(unit) for one in group
                if one.owner == owner]

    def record(self, one: Type) -> list[str]:
        fields, is_input = self.fields(one), one in self.model.inputs
        members = []
        for field in fields:
            name, hint = python_name(field.name), self.given(field.type, is_input or may_be_none(field.doc))
            members.append(f"@property\ndef {name}(self) -> {hint}:\n{docstring(field.doc)}")
            if is_input and not self.is_frozen(one):
                members.append(f"@{name}.setter\ndef {name}(self, value: {self.taken(field.type, True)}) -> None: ...")
        return members + [f"def __init__({', '.join(['self', *self.keywords(fields)])}) -> None: ..."] * is_input

    def class_(self, one: Type) -> str:
        if one.kind == "enum":
            enum = self.model.enums[one.name]
            base, doc = "(str, Enum)", enum.doc
            members = [f'{snake(value.name).upper()} = "{snake(value.name)}"\n{docstring(value.doc).strip()}'
                       for value in enum.values]
        else:
            is_derived = one.kind == "world" and one.name != "BasicWorld"
            base = "(_Record)" if one.kind == "struct" else "(BasicWorld)" * is_derived
            doc = self.model.classes[one].doc if one in self.model.classes else ""
            members = self.record(one) if one.kind == "struct" else []
            members += [*self.functions_of(one, one.dim), self.extras.get(one.kind, ""), self.extras.get(one.name, "")]
            if not any("def __init__" in text for text in members):
                members.append("def __init__(self, only_made_by_the_engine: NoReturn, /) -> None: ...")
        body = textwrap.indent("\n".join(members), "    ")
        return f"class {one.name}{base}:\n{docstring(doc)}\n{body}"

    def stub(self, unit: int) -> str:
        scopes = {one.owner: None for one in self.functions if one.dim == unit and one.owner and not one.owner.dim
                  and one.owner not in self.model.classes}
        parts = ["from tumble.common import *" if unit else "", IMPORTS,
                 *map(self.class_, [*self.classes(unit), *scopes]), *self.functions_of(None, unit),
                 self.extras["dimension" if unit else "common"]]
        return "\n\n".join(filter(None, parts)) + "\n"

    def files(self) -> dict[str, str]:
        return {f"{MODULES[unit]}.pyi": self.stub(unit) for unit in UNITS}
