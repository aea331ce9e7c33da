"""The public types of the C# package. csharp/src has what they rest on."""
import re
import textwrap
from html import escape

import choices
from c_layout import Layout, by_pointer, c_default, c_function, c_stem, c_type
from emit_interop import NAMESPACES, Interop, is_alike, lent, public
from model import UNITS, Function, Member, Model, Type, pascal

KEYWORDS = ("base", "default", "event", "fixed", "in", "object", "out", "params", "string")
# These give a span of a buffer that the world keeps, so that a frame makes no garbage.
BUFFERED = choices.ARRAYS - {"cast_rays"}
SYSTEM_TYPES = (Type("struct", "Vec", 2), Type("struct", "Vec", 3))


def camel(name: str) -> str:
    text = name[0] + pascal(name)[1:]
    return f"@{text}" if text in KEYWORDS else text


def summary(doc: str) -> str:
    def code(quoted: re.Match[str]) -> str:
        text: str = quoted[1]
        if "_" in text:
            text = re.sub("[a-z][a-z0-9_]+", lambda word: pascal(word[0]), text)
        return f"<c>{text}</c>"

    return f"/// <summary>{re.sub('`([^`]*)`', code, escape(doc, quote=False)).replace('::', '.')}</summary>\n"


def block(head: str, members: list[str]) -> str:
    return f"{head}\n{{\n" + textwrap.indent("\n".join(members), "    ") + "\n}"


def takes_null(one: Member) -> bool:
    """A struct's defaults are no constant, so null stands for them."""
    return one.type.kind == "struct" and one.fallback is not None


def parameter(one: Member) -> str:
    name = camel(one.name)
    if takes_null(one):
        return f"{public(one.type)}? {name} = null"
    kind = lent(one.type)
    if one.fallback is None:
        return f"{'in ' * (one.type.kind == 'struct' and not one.type.plain)}{kind} {name}"
    fallback = {"{}": "default", "infinity": "float.PositiveInfinity"}.get(one.fallback, one.fallback)
    return f"{kind} {name} = {fallback.replace('::', '.')}"


class CSharpWriter:
    def __init__(self, model: Model, layout: Layout):
        self.model = model
        self.interop = Interop(model, layout)
        self.layout = layout
        self.functions = [one for one in model.functions if one.key not in choices.ONLY_IN_C]

    def argument(self, one: Member, name: str, place: int) -> tuple[str, str]:
        """What prepares it, and what is passed."""
        kind, local, send = one.type, f"c{place}", self.interop.send
        if kind.kind == "list" and is_alike(kind.item):
            return f"fixed ({public(kind.item)}* {local} = {name})", f"{local}, (nuint){name}.Length"
        if kind.kind == "list":
            return f"var {local} = {c_type(kind)}.From(call.Frame, {name});", f"{local}.items, {local}.count"
        if kind.kind == "optional":
            return f"var {local} = {send(kind, name, 'call.Frame')};", f"{local}.present != 0 ? &{local}.value : null"
        if takes_null(one) and kind.plain:
            return "", f"{name} ?? new {public(kind)}()"
        if takes_null(one):
            return (f"var {local} = {name}.HasValue ? {send(kind, f'{name}.Value', 'call.Frame')} : default;",
                    f"{name}.HasValue ? &{local} : null")
        if by_pointer(kind):
            return f"var {local} = {send(kind, name, 'call.Frame')};", f"&{local}"
        return "", send(kind, name, "call.Frame")

    def body(self, function: Function, finish: str = "", names: list[str] | None = None) -> list[str]:
        given = list(zip(function.parameters, names or [camel(one.name) for one in function.parameters]))
        if function.owner and function.form == "method":
            given.insert(0, (Member("self", function.owner), "self" if self.is_foreign(function.owner) else "this"))
        arguments = [self.argument(one, name, i) for i, (one, name) in enumerate(given)]
        pinned = [line for line, _ in arguments if line.startswith("fixed")]
        result = function.result
        lends = any(one.kind in ("string", "list", "owned") for one in self.model.reach([result]))
        if not finish and result.kind != "void":
            finish = f"return {self.interop.receive(result, 'result', self.model.gives_ownership(result))};"
            if result.kind == "owned" and not re.search(r", or none", function.doc):
                finish = finish[:-1] + "!;"
        call = [f"{'var result = ' * (result.kind != 'void')}Native.{c_function(function)}"
                f"({', '.join(passed for _, passed in arguments)});", "call.Check();", finish]
        return [f"using var call = new Call({str(lends).lower()});",
                *(line for line, _ in arguments if line and line not in pinned),
                *([block("\n".join(pinned), call)] if pinned else call)]

    @staticmethod
    def is_foreign(owner: Type) -> bool:
        """A quaternion is .NET's, so its calls are those of a static class."""
        return owner == Type("struct", "Rotation", 3)

    def list_forms(self, function: Function, head: str, parameters: list[str]) -> list[str]:
        item, name = public(function.result.item), pascal(function.name)
        if function.key in BUFFERED:
            doc = summary(f"{function.doc} The span lasts until this is next called on the same world.")
            return [f"private {item}[]? {camel(function.name)}Buffer;",
                    block(f"{doc}{head} ReadOnlySpan<{item}> {name}({', '.join(parameters)})",
                          self.body(function, f"return result.Into(ref {camel(function.name)}Buffer);"))]
        required = sum(one.fallback is None for one in function.parameters)
        filling = [*parameters[:required], f"Span<{item}> into", *parameters[required:]]
        doc = summary(f"{function.doc} This fills as much of the span as it can, and gives how many there are in all.")
        return [block(f"{summary(function.doc)}{head} {item}[] {name}({', '.join(parameters)})", self.body(function)),
                block(f"{doc}{head} int {name}({', '.join(filling)})",
                      self.body(function, "return result.Into(into);"))]

    def members(self, function: Function) -> list[str]:
        owner, name = function.owner, pascal(function.name)
        foreign = bool(owner and function.form == "method" and self.is_foreign(owner))
        is_static = function.form in ("static", "free", "constant") or foreign
        head = "public static" if is_static else "public readonly" if owner and owner.kind == "struct" else "public"
        parameters = ["this Quaternion self"] * foreign + list(map(parameter, function.parameters))
        result, doc = public(function.result), summary(function.doc)
        if function.result.kind == "owned" and re.search(r", or none", function.doc):
            result += "?"
        if function.form == "constructor":
            return [block(f"{doc}public {function.result.name}({', '.join(parameters)})",
                          self.body(function, "key = result;"))]
        if function.result.kind == "list":
            return self.list_forms(function, head, parameters)
        if function.form == "constant":
            getter = block(f"private static {result} Read{name}()", self.body(function))
            return [f"{doc}public static {result} {name} {{ get; }} = Read{name}();", getter]
        if function.is_property and not foreign:
            accessors = [block("get", self.body(function))]
            if function.setter:
                accessors.append(block("set", self.body(function.setter, names=["value"])))
                doc = summary(f"{function.doc} Setting it: {function.setter.doc}")
            return [block(f"{doc}{head} {result} {name}", accessors)]
        if function.result.name != "Listener":
            return [block(f"{doc}{head} {result} {name}({', '.join(parameters)})", self.body(function))]
        event = name.removeprefix("On")
        return [block(f"{doc}{head} {result} On{event}({', '.join(parameters)})", self.body(function)),
                block(f"{doc}public event {public(function.parameters[0].type)} {event}",
                      [f"add => Subscribe(nameof({event}), value, On{event}(value));",
                       f"remove => Unsubscribe(nameof({event}), value);"])]

    def struct_members(self, one: Type) -> list[str]:
        fields = [field for field in self.layout.fields[one] if field.key not in choices.ONLY_IN_C]
        members = [f"{summary(field.doc)}public {public(field.type, one in self.model.inputs)} {pascal(field.name)};"
                   for field in fields]
        if one in self.model.inputs:
            start = f"Native.{c_default(one)}()" + ".Get()" * (not one.plain)
            members.append(f"{summary('The defaults.')}public {one.name}() {{ this = {start}; }}")
        if one.plain:
            parameters = ", ".join(f"{public(field.type)} {camel(field.name)}" for field in fields)
            members.append(block(f"{summary('From its fields.')}public {one.name}({parameters})",
                                 [f"{pascal(field.name)} = {camel(field.name)};" for field in fields]))
        return members + ["internal bool made;"] * (not one.plain and one in self.model.inputs)

    @staticmethod
    def handle_members(name: str) -> list[str]:
        return ["private readonly Handle handle;",
                f"{summary('The same on every machine, even after its object is gone; 0 for a null handle.')}"
                "public ulong Id => handle.Id;",
                f"/// <inheritdoc/>\npublic bool Equals({name} other) => handle == other.handle;",
                "/// <inheritdoc/>\npublic override int GetHashCode() => handle.GetHashCode();",
                f'/// <inheritdoc/>\npublic override string ToString() => $"{name} {{Id}}";']

    @staticmethod
    def owned_members(one: Type) -> list[str]:
        stem = c_stem(one)
        # A shape keeps its identity once it is disposed of, so that it can still be taken out of a set.
        equality = ["private readonly ulong identity;",
                    "/// <inheritdoc/>\npublic override bool Equals(object? other) => this == other as Shape;",
                    "/// <inheritdoc/>\npublic override int GetHashCode() => identity.GetHashCode();",
                    *(f"{summary('Compares identities: two shapes that were made alike are not equal.')}"
                      f"public static bool operator {sign}(Shape? a, Shape? b) => a?.identity {sign} b?.identity;"
                      for sign in ("==", "!="))] * (one.name == "Shape")
        start = f"identity = Native.{stem}_identity(own); " if equality else ""
        return [f"private {one.name}(Key own) {{ key = own; {start}}}",
                f"internal static {one.name}? Of(Key key, bool owned) =>\n"
                f"    key.Value == 0 ? null : new {one.name}(owned ? key : Native.{stem}_copy(key));",
                f"internal override string Name => nameof({one.name});",
                f"private protected override void Release(Key key) => Native.{stem}_release(key);", *equality]

    def declaration(self, one: Type) -> str:
        if one.kind == "enum":
            enum = self.model.enums[one.name]
            return block(f"{summary(enum.doc)}public enum {one.name}",
                         [f"{summary(value.doc)}{value.name}," for value in enum.values])
        if one.kind == "function":
            parameters = ", ".join(f"{'ref ' * arg.writable}{lent(arg)} arg{i}"
                                   for i, arg in enumerate(one.args[1:], 1))
            doc = summary("A function that the engine calls.")
            return f"{doc}public delegate {public(one.item)} {one.name}({parameters});"
        members = [text for function in self.functions if function.owner == one and not function.hidden
                   for text in self.members(function)]
        if one.kind == "scope" or self.is_foreign(one):
            head = f"static unsafe partial class {one.name}"
        elif one.kind == "struct":
            head = f"unsafe partial {'record ' * one.plain}struct {one.name}"
            members = self.struct_members(one) + members
        elif one.kind == "handle":
            head, members = f"readonly unsafe partial record struct {one.name}", self.handle_members(one.name) + members
        elif one.kind == "owned":
            head, members = f"sealed unsafe partial class {one.name} : Owned", self.owned_members(one) + members
        elif one.name == "BasicWorld":
            head = "abstract unsafe partial class BasicWorld : WorldBase<Listener>"
            members += [f"private protected override void Destroy() => Native.{c_stem(one)}_destroy(key);",
                        "private protected override void Remove(Listener listener) => listener.Remove();"]
        else:
            head = f"sealed unsafe partial class {one.name} : BasicWorld"
            members.append(f"internal {one.name}(Key own) {{ key = own; }}")
        doc = self.model.classes[one].doc if one in self.model.classes else "Functions that agree on every machine."
        return block(f"{summary(doc)}public {head}", members)

    @staticmethod
    def fixed_array(size: int) -> str:
        cases = range(size)
        return block(f"{summary(f'{size} items, in place.')}public struct Array{size}<T>", [
            f"internal T {', '.join(f'item{i}' for i in cases)};",
            f"{summary('How many items it has.')}public readonly int Length => {size};",
            block(f"{summary('An item.')}public T this[int index]", [
                block("readonly get => index switch",
                      [*(f"{i} => item{i}," for i in cases), "_ => throw new IndexOutOfRangeException(),"]) + ";",
                block("set", [block("switch (index)", [*(f"case {i}: item{i} = value; break;" for i in cases),
                                                       "default: throw new IndexOutOfRangeException();"])])])])

    def source(self, unit: int) -> str:
        owners = [one.owner for one in self.functions if one.owner]
        types = dict.fromkeys(one for one in [*self.model.types, *owners] if one.dim == unit and one not in SYSTEM_TYPES
                              and one.name and one.kind not in ("number", "jobs"))
        parts = [self.declaration(one) for one in types]
        free = [text for one in self.functions if one.dim == unit and not one.owner for text in self.members(one)]
        name = "Physics" if unit else "Engine"
        doc = summary("The functions that belong to no type.")
        parts.append(block(f"{doc}public static unsafe class {name}", free))
        if not unit:
            sizes = {one.size for one in self.model.types if one.kind == "array" and not is_alike(one)}
            parts += map(self.fixed_array, sorted(sizes))
        head = f"{self.interop.head}using Tumble.Interop;\n\nnamespace {NAMESPACES[unit]};"
        return "\n\n".join([head, *parts]) + "\n"

    def files(self) -> dict[str, str]:
        sources = {f"{NAMESPACES[unit]}.g.cs": self.source(unit) for unit in UNITS}
        return {**sources, "Interop.g.cs": self.interop.source()}
