"""The C headers, and the C++ behind them."""
import textwrap
from collections import Counter
from collections.abc import Iterator

from c_layout import Layout, by_pointer, c_default, c_function, c_stem, c_type, is_scalar
from model import UNITS, Function, Member, Model, Type, Unbound, snake

HEADERS = {0: "common", 2: "2d", 3: "3d"}
CALLBACK_MEMBERS = """  void* context;
  /* May be null. Called with 1 as the library takes a copy, and with -1 as it drops that. */
  void (*hold)(void* context, int32_t change);"""


def comment(doc: str, indent: str = "") -> str:
    lines = textwrap.wrap(f"/* {doc} */", 120, initial_indent=indent, subsequent_indent=f"{indent}   ") if doc else []
    return "".join(f"{line}\n" for line in lines)


def c_parameter(one: Member) -> str:
    if one.type.kind == "list":
        return f"{c_type(one.type.item)} const* {one.name}, size_t {one.name}_count"
    if by_pointer(one.type):
        return f"const {c_type(one.type.item if one.type.kind == 'optional' else one.type)}* {one.name}"
    return f"{c_type(one.type)} {one.name}"


def signature(function: Function) -> str:
    receiver = [Member("self", function.owner)] if function.owner and function.form == "method" else []
    parameters = ", ".join(map(c_parameter, receiver + function.parameters)) or "void"
    result = "tb_Error" if function.result.kind == "void" else c_type(function.result)
    return f"{result} {c_function(function)}({parameters})"


def callback_member(one: Type) -> str:
    """No struct goes by value, since LuaJIT's callbacks cannot take one."""
    parameters = [c_type(arg) if is_scalar(arg) else f"{'' if arg.writable else 'const '}{c_type(arg)}*"
                  for arg in one.args[1:]]
    if not is_scalar(one.item):
        parameters.append(f"{c_type(one.item)}* answer")
    result = c_type(one.item) if is_scalar(one.item) else "void"
    return f"{result} (*call)({', '.join(['void* context', *parameters])});"


class CWriter:
    def __init__(self, model: Model, layout: Layout):
        self.model = model
        self.layout = layout
        # One C type serves every kind of world.
        self.types = [one for one in model.types if one.kind != "world" or one.name == "World"]
        for name, count in Counter(map(c_function, model.functions)).items():
            if count > 1:
                raise Unbound(f"{name} is overloaded. Give it endings in choices.OVERLOADS")

    def members(self, one: Type) -> str | None:
        match one.kind:
            case "struct":
                fields = [f"{comment(field.doc, '  ')}  {c_type(field.type)} {field.name};"
                          for field in self.layout.fields[one]]
                if one.plain:
                    return "\n".join(fields)
                return "\n".join(["  uint64_t mark;", *fields, f"  uint8_t reserved[{self.layout.reserved[one]}];"])
            case "handle":
                return "  uint64_t world;\n  /* The same on every machine; 0 if it is null. */\n  uint64_t id;\n" \
                       "  uint64_t serial;"
            case "world" | "owned":
                return "  uint64_t key;"
            case "optional":
                return f"  bool present;\n  {c_type(one.item)} value;"
            case "list":
                return f"  {c_type(one.item)} const* items;\n  size_t count;"
            case "array":
                return f"  {c_type(one.item)} items[{one.size}];"
            case "function":
                return f"  {callback_member(one)}\n{CALLBACK_MEMBERS}"
        return None

    def definition(self, one: Type) -> str:
        name = c_type(one)
        if one.kind == "enum":
            enum = self.model.enums[one.name]
            values = [f"{comment(value.doc, '  ')}  TB_{snake(one.name + value.name).upper()}" for value in enum.values]
            return f"{comment(enum.doc)}typedef int32_t {name};\nenum {{\n" + ",\n".join(values) + "\n};\n"
        members = self.members(one)
        doc = self.model.classes[one].doc if one in self.model.classes else ""
        return f"{comment(doc)}typedef struct {name} {{\n{members}\n}} {name};\n" if members else ""

    def upkeep(self, unit: int) -> Iterator[tuple[str, str, str]]:
        """The calls that types bring with them: each one's comment, signature and body."""
        for one in self.types:
            if one.dim != unit:
                continue
            name, stem = c_type(one), c_stem(one)
            if one.kind == "struct" and one in self.model.inputs:
                yield f"The defaults of {name}.", f"{name} {c_default(one)}(void)", \
                    f"return defaults<{name}, {self.model.cpp(one)}>(__func__);"
            elif one.kind == "owned":
                yield "The same under a key of its own, which the caller must release.", \
                    f"{name} {stem}_copy({name} self)", f"return copy<{self.model.cpp(one)}>(__func__, self);"
                yield "Gives up a key. What uses the value keeps it. A null key is ignored.", \
                    f"tb_Error {stem}_release({name} self)", f"return release<{self.model.cpp(one)}>(__func__, self);"
            elif one.kind == "world":
                yield "Ends a world of either kind, unless a call on it is running. A null one is ignored.", \
                    f"tb_Error {stem}_destroy({name} self)", "return destroy(__func__, self.key);"

    def header(self, unit: int) -> str:
        include = '#include "tumble/c/common.h"' if unit else '#include "tumble/c/runtime.h"'
        parts = [self.definition(one) for one in self.types if one.dim == unit]
        parts += [f"{comment(doc)}{declaration};\n" for doc, declaration, _ in self.upkeep(unit)]
        parts += [f"{comment(one.doc + ' Release what it gives.' * (one.result.kind == 'owned'))}{signature(one)};\n"
                  for one in self.model.functions if one.dim == unit]
        guard = f"TUMBLE_C_{HEADERS[unit].upper()}_H"
        return "\n".join(["/* Generated from the C++ headers. tumble/c/runtime.h tells of errors and memory. */",
                          f"#ifndef {guard}\n#define {guard}\n\n{include}\n",
                          '#ifdef __cplusplus\nextern "C" {\n#endif\n',
                          *filter(None, parts), "#ifdef __cplusplus\n}\n#endif\n#endif\n"])

    def upcall(self, one: Type) -> str:
        cpp = self.model.cpp
        given = list(enumerate(one.args[1:]))
        parameters = "".join(f", {self.model.cpp_parameter(arg)} a{i}" for i, arg in given)
        lines = [f"auto c{i} = put<{c_type(arg)}>(call, a{i});" for i, arg in given]
        arguments = ["callback.context", *(f"{'' if is_scalar(arg) else '&'}c{i}" for i, arg in given)]
        if is_scalar(one.item):
            lines.append(f"{'' if one.item.kind == 'void' else 'auto answer = '}callback.call({', '.join(arguments)});")
        else:
            lines.append(f"auto answer = put<{c_type(one.item)}>(call, {cpp(one.item)}{{}});")
            lines.append(f"callback.call({', '.join(arguments)}, &answer);")
        lines += [f"a{i} = get<{cpp(arg)}>(call, c{i});" for i, arg in given if arg.writable]
        if one.item.kind != "void":
            lines.append(f"return get<{cpp(one.item)}>(call, answer);")
        head = f"inline {cpp(one.item)} invoke([[maybe_unused]] Call& call, const {c_type(one)}& callback{parameters})"
        return "\n  ".join([f"{head} {{", *lines]) + "\n}"

    def conversions(self) -> str:
        lines = []
        for one in self.types:
            if one.kind == "enum":
                lines.append(f"template <> inline constexpr int count_of<{one.name}> = "
                             f"{len(self.model.enums[one.name].values)};")
            elif one.kind == "struct":
                name = c_type(one)
                pairs = " ".join(f'f("{field.name}", c.{field.name}, v.{field.name});'
                                 for field in self.layout.fields[one])
                lines.append(f"static_assert(sizeof(void*) != 8 || sizeof({name}) == {self.layout.extents[one][0]});")
                lines.append(f"void pair(auto f, {name}& c, {self.model.cpp(one)}& v) {{ {pairs} }}")
        lines += [self.upcall(one) for one in self.types if one.kind == "function"]
        return "\n".join(['#pragma once\n#include "c/native/convert.hpp"\n#include "tumble/c/2d.h"',
                          '#include "tumble/c/3d.h"\nnamespace tumble::bindings::c {', *lines, "}\n"])

    def argument(self, one: Member) -> str:
        cpp, name = self.model.cpp(one.type), one.name
        if one.type.kind == "world":
            return f"auto& {name}_ = world_of<{cpp}>(call, {name}.key);"
        if one.type.kind == "owned":
            return f'const auto {name}_held = owned_of<{cpp}>(call, {name}.key); auto& {name}_ = *{name}_held;'
        if one.type.kind == "list":
            return f'auto {name}_ = get_list<{cpp}>(call.about("{name}"), {name}, {name}_count);'
        if by_pointer(one.type):
            may_be_null = "true" if one.fallback or one.type.kind == "optional" else "false"
            return f'auto {name}_ = get_from<{cpp}>(call.about("{name}"), {name}, {may_be_null});'
        return f'auto {name}_ = get<{cpp}>(call.about("{name}"), {name});'

    def body(self, function: Function) -> str:
        lines, owner = [], function.owner
        if owner and function.form == "method":
            if function.name == "valid" and owner.kind == "owned":
                lines.append("if (self.key == 0) return false;")
            lines.append(self.argument(Member("self", owner)))
            if owner.kind == "handle" and not function.lenient:
                lines.append("require_valid(call, self_, self.world);")
        lines += map(self.argument, function.parameters)
        call = function.cpp.replace("self", "self_").format(", ".join(f"{one.name}_" for one in function.parameters))
        result = "void" if function.result.kind == "void" else c_type(function.result)
        gives = "true" if self.model.gives_ownership(function.result) else "false"
        lines.append(f"return run<{result}>(call, {gives}, [&]() -> decltype(auto) {{ return {call}; }});")
        return "\n    ".join([f"return guard<{result}>(__func__, [&](Call& call) {{", *lines]) + "\n  });"

    def source(self, unit: int) -> str:
        bodies = [(declaration, body) for _, declaration, body in self.upkeep(unit)]
        bodies += [(signature(one), self.body(one)) for one in self.model.functions if one.dim == unit]
        spaces = (f"using namespace tumble{space};" for space in ("", "::nd", "::io", "::bindings", "::bindings::c"))
        definitions = (f"{head} {{\n  {body}\n}}" for head, body in bodies)
        return "\n".join(['#include "conversions.hpp"', *spaces, *definitions, ""])

    def files(self) -> dict[str, str]:
        files = {"conversions.hpp": self.conversions()}
        for unit in UNITS:
            files[f"include/tumble/c/{HEADERS[unit]}.h"] = self.header(unit)
            files[f"{HEADERS[unit]}.cpp"] = self.source(unit)
        return files
