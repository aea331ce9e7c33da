"""Cuts one linked module into parts that load apart. They share the memory, the function table and the stack.

The base holds all that its exports need, and each extra what its own need and the base lacks. Every call from one part
to another goes through the table.
"""
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise

from encoding import (
    A_FUNCTION, A_GLOBAL, A_MEMORY, A_TABLE, CALL_INDIRECT, CODE, DATA, ELEMENT, END, EXPORT, FUNCTION, HEADER, IMPORT,
    LOCAL_GET, TYPE, UNREACHABLE, constant, listed, number, section, sized,
)
from linked import Linked, Reach, Span, Symbol

NO_LOCALS = FIRST_TABLE = NO_MAXIMUM = b"\0"
FUNCTION_REFERENCES, MUTABLE_I32 = b"\x70", b"\x7f\1"
# Two bytes of data that are this near each other share a segment, since the gap costs less than a new one.
NEAR_BYTES = 8


@dataclass
class Part:
    exports: list[str]
    # Of an extra, what others reach only once it has been used, and so can do without. Of a base, what it leaves out.
    apart: set[Symbol]


def runs(places: Iterable[int]) -> list[list[int]]:
    """The places in order, in lists of those that follow each other without a gap."""
    groups = groupby(enumerate(sorted(places)), lambda pair: pair[1] - pair[0])
    return [[place for _, place in run] for _, run in groups]


def segment(first: int, content: bytes) -> bytes:
    """It fills the memory or the table from `first` on, when the part loads."""
    return b"\0" + constant(first) + END + content


def data_segments(linked: Linked, reach: Reach) -> list[bytes]:
    """Parts may overlap, since all but what starts as zeros is constant."""
    memory = {one.address + at: byte for one in linked.segments for at, byte in enumerate(one.content)}
    spans = [symbol for symbol in reach.symbols if isinstance(symbol, Span)]
    used = {place for first, size in spans for place in range(first, first + size) if memory.get(place)}
    gaps = {gap for last, after in pairwise(sorted(used)) if after - last <= NEAR_BYTES for gap in range(last, after)}
    return [segment(run[0], sized(bytes(memory.get(at, 0) for at in run))) for run in runs(used | gaps)]


def shared_imports(stack: str) -> list[bytes]:
    kinds = {
        "memory": number(A_MEMORY) + NO_MAXIMUM + number(0),
        "__indirect_function_table": number(A_TABLE) + FUNCTION_REFERENCES + NO_MAXIMUM + number(0),
        stack: number(A_GLOBAL) + MUTABLE_I32,
    }
    return [sized(b"env") + sized(name.encode()) + kind for name, kind in kinds.items()]


def write(linked: Linked, part: Part, reach: Reach, in_table: set[int], slots: dict[int, int], stack: str) -> bytes:
    """Every function keeps its index. The optimiser then drops those that are unused."""

    def body(index: int, type_index: int) -> bytes:
        if index in reach.symbols:
            return linked.bodies[index]
        if index not in reach.outside or index not in slots:
            return NO_LOCALS + UNREACHABLE + END
        arguments = b"".join(LOCAL_GET + number(place) for place in range(linked.parameter_counts[type_index]))
        return NO_LOCALS + arguments + constant(slots[index]) + CALL_INDIRECT + number(type_index) + FIRST_TABLE + END

    exports = [sized(name.encode()) + number(A_FUNCTION) + number(linked.exports[name]) for name in part.exports]
    table = {slots[index]: index for index in in_table if index in reach.symbols}
    sections = {
        TYPE: linked.sections[TYPE],
        IMPORT: listed(linked.imports + shared_imports(stack)),
        FUNCTION: linked.sections[FUNCTION],
        EXPORT: listed(exports),
        ELEMENT: listed([segment(run[0], listed([number(table[slot]) for slot in run])) for run in runs(table)]),
        CODE: listed([sized(body(index, type_index)) for index, type_index in zip(linked.bodies, linked.types)]),
        DATA: listed(data_segments(linked, reach)),
    }
    return HEADER + b"".join(section(kind, content) for kind, content in sections.items())


def split(linked: Linked, base: Part, extras: list[Part], stack: str, joined: int = 0) -> tuple[list[bytes], int]:
    """Gives the modules of the base and the extras, and the end of the table. They import their stack as `stack`.

    With `joined`, one more module holds the base and so many of the first extras. The other extras fit it too.
    """

    def exported(part: Part) -> set[Symbol]:
        return {linked.exports[name] for name in part.exports}

    of_extras = {symbol for part in extras for symbol in part.apart}
    of_base = linked.reach(exported(base), of_extras | base.apart)
    reaches = [of_base]
    for part in extras:
        reaches.append(linked.reach(exported(part) | part.apart, of_base.symbols | (of_extras - part.apart)))

    # What the base leaves out needs no slot, unless an extra takes its address.
    in_table = {index for reach in reaches for index in reach.addressed | reach.outside if index not in base.apart}
    in_table |= {index for reach in reaches[1:] for index in reach.addressed}
    # New slots follow the linker's. The base's come first, so that one segment fills them.
    first = max(linked.slots.values()) + 1
    added = sorted(in_table - linked.slots.keys(), key=lambda index: (index not in of_base.symbols, index))
    slots = linked.slots | {index: first + place for place, index in enumerate(added)}
    modules = [write(linked, part, reach, in_table, slots, stack) for part, reach in zip([base, *extras], reaches)]
    if joined:
        whole = Part([name for part in [base, *extras[:joined]] for name in part.exports], set())
        wanted = {index for reach in reaches[1 + joined :] for index in reach.addressed | reach.outside}
        of_joined = {symbol for part in extras[:joined] for symbol in part.apart}
        reach = linked.reach(exported(whole) | (wanted & of_base.symbols) | of_joined, of_extras - of_joined)
        modules.append(write(linked, whole, reach, reach.addressed | wanted, slots, stack))
    return modules, first + len(added)
