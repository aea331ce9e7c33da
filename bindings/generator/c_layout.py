"""The names and the layout of types in C.

A struct that may grow ends in reserved bytes, from which later fields take their room. c/abi.txt records each one's
size and offsets, and each enumeration's values, so that a change which would break a compiled caller is refused.
"""
import choices
from model import Function, Member, Model, Type, Unbound, pascal, snake

NUMBER_SIZES = {"float": 4, "double": 8, "int32_t": 4, "uint8_t": 1, "uint32_t": 4, "uint64_t": 8}
# On a 64-bit machine.
SIZES = {"bool": 1, "enum": 4, "string": 8, "handle": 24, "world": 8, "owned": 8, "list": 16, "function": 24,
         "jobs": 16}
MARK_SIZE = 8

# For each name, its size and the place of each member.
Record = dict[str, tuple[int, dict[str, int]]]


def prefix(dim: int) -> str:
    return f"tb{dim or ''}_"


def bare_name(one: Type) -> str:
    match one.kind:
        case "optional":
            return f"Optional{bare_name(one.item)}"
        case "list":
            return f"{bare_name(one.item)}List"
        case "array":
            return choices.ARRAY_NAMES.get((one.item.name, one.size), f"{bare_name(one.item)}Array{one.size}")
        case "world":
            return "World"
    return pascal((one.name or one.kind).removesuffix("_t"))


def c_type(one: Type) -> str:
    if one.kind in ("void", "bool", "number"):
        return one.name or one.kind
    return "const char*" if one.kind == "string" else prefix(one.dim) + bare_name(one)


def c_function(function: Function) -> str:
    owner = f"{snake(function.owner.name.removeprefix('Basic'))}_" if function.owner else ""
    return f"{prefix(function.dim)}{owner}{function.name}{function.suffix}"


def c_stem(one: Type) -> str:
    """What starts the names of its own calls, such as `_release`."""
    return prefix(one.dim) + snake(bare_name(one))


def c_default(one: Type) -> str:
    return f"{prefix(one.dim)}default_{snake(one.name)}"


def is_scalar(one: Type) -> bool:
    return one.kind in ("void", "bool", "number", "enum")


def by_pointer(one: Type) -> bool:
    """Of a parameter. A list is a pointer and a count."""
    return one.kind in ("optional", "array") or (one.kind == "struct" and not one.plain)


def round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def parse_record(text: str) -> Record:
    rows = (line.split() for line in text.splitlines() if not line.startswith("#"))
    return {name: (int(size), {member: int(place) for member, place in (one.split("@") for one in members)})
            for name, size, *members in rows}


class Layout:
    def __init__(self, model: Model, released: Record):
        self.model = model
        self.record: Record = {}
        self.fields: dict[Type, list[Member]] = {}
        self.reserved: dict[Type, int] = {}
        self.extents: dict[Type, tuple[int, int]] = {}
        for one in model.types:
            if one.kind == "struct":
                self.lay_out(one, released.get(c_type(one)))
            elif one.kind == "enum":
                self.record[c_type(one)] = 4, {value.name: i for i, value in enumerate(model.enums[one.name].values)}
        for name, (size, places) in self.record.items():
            old_size, old_places = released.get(name, (size, places))
            if size != old_size or not old_places.items() <= places.items():
                raise Unbound(f"{name} no longer fits its line of c/abi.txt, so a compiled caller would break")

    def extent(self, one: Type) -> tuple[int, int]:
        """Its size and its alignment."""
        if one.kind == "struct":
            return self.extents[one]
        if one.kind in ("optional", "array"):
            size, alignment = self.extent(one.item)
            return size * one.size if one.size else size + alignment, alignment
        size = NUMBER_SIZES[one.name] if one.kind == "number" else SIZES[one.kind]
        return size, min(size, 8)

    def lay_out(self, one: Type, released: tuple[int, dict[str, int]] | None) -> None:
        old_size, old_places = released or (0, {})
        # New fields go last, wherever C++ has them.
        self.fields[one] = sorted(self.model.classes[one].fields, key=lambda field: old_places.get(field.name, 1 << 30))
        used, widest = (0, 1) if one.plain else (MARK_SIZE, MARK_SIZE)
        places = {}
        for field in self.fields[one]:
            size, alignment = self.extent(field.type)
            places[field.name] = round_up(used, alignment)
            used, widest = places[field.name] + size, max(widest, alignment)
        size = round_up(used, widest)
        if not one.plain:
            size = old_size if old_size > used else size + round_up(max(32, size // 3), 8)
            self.reserved[one] = size - used
        self.extents[one] = size, widest
        self.record[c_type(one)] = size, places

    def text(self) -> str:
        lines = [" ".join([name, str(size), *(f"{member}@{place}" for member, place in places.items())])
                 for name, (size, places) in sorted(self.record.items())]
        return "\n".join(["# What compiled callers rely on. generator/c_layout.py says more.", *lines, ""])
