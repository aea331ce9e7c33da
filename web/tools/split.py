"""Cuts one linked module into parts that load apart. They share the memory, the function table and the stack.

The base holds all that its exports need, and each extra what its own need and the base lacks. Every call from one part to
another goes through the table.
"""
from dataclasses import dataclass
from itertools import groupby

from encoding import CODE, DATA, ELEMENT, EXPORT, FUNCTION, IMPORT, TYPE, constant, listed, number, sized
from linked import Linked, Reach, Symbol


@dataclass
class Part:
    exports: list[str]
    # What others reach only once this part has been used, and so can do without.
    takes: set[Symbol]


def runs(places: set[int]) -> list[list[int]]:
    return [[place for _, place in run] for _, run in groupby(enumerate(sorted(places)), lambda pair: pair[1] - pair[0])]


def data_segments(linked: Linked, reach: Reach) -> list[bytes]:
    """Parts may overlap, since all but what starts as zeros is constant. A short gap costs less than a segment."""
    memory = {first + at: byte for first, content, _ in linked.segments for at, byte in enumerate(content)}
    spans = [symbol for symbol in reach.symbols if isinstance(symbol, tuple)]
    used = {place for first, size in spans for place in range(first, first + size) if memory.get(place)}
    places = sorted(used)
    used.update(gap for last, after in zip(places, places[1:]) if after - last <= 8 for gap in range(last, after))
    return [b"\0" + constant(run[0]) + b"\x0b" + sized(bytes(memory.get(at, 0) for at in run)) for run in runs(used)]


def write(linked: Linked, part: Part, reach: Reach, in_table: set[int], slots: dict[int, int], stack: str) -> bytes:
    """Every function keeps its index. The optimiser then drops those that are unused."""

    def body(index: int, kind: int) -> bytes:
        if index in reach.symbols:
            return linked.bodies[index]
        if index not in reach.outside or index not in slots:
            return b"\0\0\x0b"
        arguments = b"".join(b"\x20" + number(place) for place in range(linked.parameter_counts[kind]))
        return b"\0" + arguments + constant(slots[index]) + b"\x11" + number(kind) + b"\0\x0b"

    at = {slots[index]: index for index in in_table & reach.symbols}
    shared = {b"memory": b"\2\0\0", b"__indirect_function_table": b"\1\x70\0\0", stack.encode(): b"\3\x7f\1"}
    sections = {
        TYPE: linked.sections[TYPE],
        IMPORT: listed([*linked.imports, *(sized(b"env") + sized(name) + kind for name, kind in shared.items())]),
        FUNCTION: linked.sections[FUNCTION],
        EXPORT: listed([sized(name.encode()) + b"\0" + number(linked.exports[name]) for name in part.exports]),
        ELEMENT: listed([b"\0" + constant(run[0]) + b"\x0b" + listed([number(at[i]) for i in run]) for run in runs(set(at))]),
        CODE: listed([sized(body(index, kind)) for index, kind in zip(linked.bodies, linked.types)]),
        DATA: listed(data_segments(linked, reach)),
    }
    return b"\0asm\1\0\0\0" + b"".join(bytes([kind]) + sized(content) for kind, content in sections.items())


def split(linked: Linked, base: Part, extras: list[Part], stack: str) -> tuple[list[bytes], int]:
    """Gives the modules of the base and the extras, and the end of the table. The base leaves out what it takes."""
    taken = {symbol for part in extras for symbol in part.takes}
    exported = [{linked.exports[name] for name in part.exports} for part in [base, *extras]]
    reaches = [linked.reach(exported[0], taken | base.takes)]
    for part, roots in zip(extras, exported[1:]):
        reaches.append(linked.reach(roots | part.takes, reaches[0].symbols | (taken - part.takes)))

    wanted = {index for reach in reaches for index in reach.addressed | reach.outside} - base.takes
    wanted |= {index for reach in reaches[1:] for index in reach.addressed}
    first = max(linked.slots.values()) + 1
    added = sorted(wanted - linked.slots.keys(), key=lambda index: (index not in reaches[0].symbols, index))
    slots = linked.slots | {index: first + place for place, index in enumerate(added)}
    modules = [write(linked, part, reach, wanted, slots, stack) for part, reach in zip([base, *extras], reaches)]
    return modules, first + len(added)
