"""The C++ of the Python module. python/native has what it rests on."""
import json
import keyword
import re
from collections.abc import Iterator

import choices
from model import CLASS_KINDS, UNITS, Function, Member, Model, Type, snake

MODULES = {0: "common", 2: "d2", 3: "d3"}


def python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def python_doc(doc: str) -> str:
    doc = re.sub(r"`[^`]*`", lambda quoted: quoted[0].replace("::", "."), doc)
    return re.sub(r"(,? or | with )(a null handle|none)\b", r"\1None", doc).replace("Null ", "None ")


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def is_vector(one: Type) -> bool:
    return one.kind == "struct" and one.name in ("Vec", "Position")


def keyword_parameter(function: Function) -> Member | None:
    """The struct whose fields may be given as keywords."""
    last = function.parameters[-1] if function.parameters and not function.hidden else None
    return last if last and last.type.kind == "struct" and not last.type.plain else None


class PythonView:
    """What of the model Python has."""

    def __init__(self, model: Model):
        self.model = model
        self.functions = [one for one in model.functions
                          if one.key not in choices.ONLY_IN_C | choices.ARRAYS and not one.hidden]
        # A change to a copy that a property gave would be lost, so it is refused.
        self.frozen = set(model.reach(one.result for one in self.functions if one.is_property))

    def fields(self, one: Type) -> list[Member]:
        return [field for field in self.model.classes[one].fields if field.key not in choices.ONLY_IN_C]

    def is_frozen(self, one: Type) -> bool:
        return one.plain or one in self.frozen

    def classes(self, unit: int) -> Iterator[Type]:
        """Each comes after its base and its fields."""
        return (one for one in self.model.types if one.dim == unit and not is_vector(one) and one.name != "BodyPose"
                and (one.kind == "enum" or one in self.model.classes))

    def overloads(self, unit: int) -> Iterator[list[Function]]:
        """Those that ask for more classes come first, since that is how they are told apart."""
        groups: dict[tuple[Type | None, str], list[Function]] = {}
        for one in self.functions:
            if one.dim == unit:
                groups.setdefault((one.owner, one.name), []).append(one)
        for group in groups.values():
            yield sorted(group, key=lambda one: -sum(given.type.kind in CLASS_KINDS for given in one.parameters))


class PythonWriter(PythonView):
    def add_class(self, one: Type) -> str:
        cpp = self.model.cpp(one)
        if one.kind == "enum":
            enum = self.model.enums[one.name]
            values = ", ".join(literal(snake(value.name)) for value in enum.values)
            return f'add_enum(kind_of<{cpp}>, module, "{one.name}", {literal(python_doc(enum.doc))}, {{{values}}});'
        head = f'module, "{one.name}", {literal(python_doc(self.model.classes[one].doc))}'
        if one.kind == "scope":
            return f"add_scope({head});"
        if one.kind != "struct":
            return f"add_{one.kind}<{cpp}>({head});"
        names = ", ".join(literal(python_name(field.name)) for field in self.fields(one))
        defaults = f"defaults_of<{cpp}>()" if one in self.model.inputs else "{}"
        return f"add_record(kind_of<{cpp}>, {head}, {{{names}}}, {defaults}, {str(self.is_frozen(one)).lower()});"

    def argument(self, function: Function, one: Member, place: int) -> str:
        cpp, name = self.model.cpp(one.type), literal(python_name(one.name))
        if one is keyword_parameter(function):
            start = "present_options(self)" if function.name == "set_options" else f"{cpp}{{}}"
            return f"auto x{place} = options<{cpp}>(call, {name}, a{place}, keywords, {start});"
        if one.type.kind in ("world", "owned"):
            return f"auto& x{place} = held<{cpp}>(call, {name}, a{place});"
        value = f"argument<{cpp}>(call, {name}, a{place})"
        fallback = cpp + ("{}" if one.fallback == "{}" else f"({one.fallback})")
        return f"auto x{place} = {f'a{place}.is_none() ? {fallback} : {value}' if one.fallback else value};"

    def body(self, function: Function, is_last: bool = True) -> str:
        """A function without captures, so that all with as many parameters share one dispatcher."""
        given = list(enumerate(function.parameters))
        parameters = [f"nb::handle a{i}" for i, _ in given]
        parameters += ["nb::kwargs keywords"] * bool(keyword_parameter(function))
        lines = [f"if (!is<{self.model.cpp(one.type)}>(a{i})) throw nb::next_overload();" for i, one in given
                 if one.type.kind in CLASS_KINDS and not is_last]
        lines.append("Call call;")
        if function.form in ("method", "constructor"):
            parameters.insert(0, "nb::handle object")
        if function.owner and function.form == "method":
            cpp = self.model.cpp(function.owner)
            lines.append(f"auto&& self = receiver<{cpp}>(call, object, {str(function.lenient).lower()});")
        lines += [self.argument(function, one, i) for i, one in given]
        engine = f"[&]() -> decltype(auto) {{ return {function.cpp.format(', '.join(f'x{i}' for i, _ in given))}; }}"
        if function.key in choices.LONG_CALLS:
            engine = f"without_lock({engine})"
        lines.append(f"return construct(call, object, {engine});" if function.form == "constructor"
                     else f"return run(call, {engine});")
        return "\n    ".join([f"+[]({', '.join(parameters)}) -> nb::object {{", *lines]) + "\n  }"

    def add_function(self, function: Function, is_last: bool) -> str:
        scope = f'scope_in(module, "{function.owner.name}")' if function.owner else "module"
        name = "__init__" if function.form == "constructor" else function.name
        doc, body = literal(python_doc(function.doc)), self.body(function, is_last)
        if function.form == "constant":
            return f'module.attr("{name}") = ({body})();'
        if function.is_property:
            setter = self.body(function.setter) if function.setter else "nullptr"
            return f'add_property({scope}, "{name}", {doc}, {body}, {setter});'
        optional = keyword_parameter(function)
        notes = [f"nb::arg({literal(python_name(one.name))})"
                 + (" = nb::none()" if one.fallback or one is optional else ".none()")
                 for one in function.parameters] + ['nb::arg("fields")'] * bool(optional)
        if function.form in ("method", "constructor"):
            notes.insert(0, "nb::is_method()")
        return ", ".join([f'add_function({scope}, "{name}"', doc, body, *notes]) + ");"

    def source(self, unit: int) -> str:
        lines = [self.add_class(one) for one in self.classes(unit)]
        for group in self.overloads(unit):
            lines += [self.add_function(one, one is group[-1]) for one in group]
        head = f"void fill_{MODULES[unit]}(nb::handle module) {{"
        body = "\n  ".join([head, *lines])
        return f'#include "records.hpp"\nnamespace tumble::bindings::python {{\n{body}\n}}\n}}\n'

    def records(self) -> str:
        visits = [f"void visit(auto& f, {self.model.cpp(one)}& v) {{ "
                  + " ".join(f"f(v.{field.name});" for field in self.fields(one)) + " }"
                  for unit in UNITS for one in self.classes(unit) if one.kind == "struct"]
        return "\n".join(['#pragma once\n#include "python/native/classes.hpp"\nnamespace tumble::bindings::python {',
                          *visits, "}\n"])

    def files(self) -> dict[str, str]:
        return {"records.hpp": self.records(), **{f"{MODULES[unit]}.cpp": self.source(unit) for unit in UNITS}}
