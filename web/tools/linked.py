"""Reads a WebAssembly module that was linked with --emit-relocs, and tells which code and data each symbol needs."""
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from encoding import (
    A_FUNCTION, CODE, DATA, ELEMENT, EXPORT, FUNCTION, IMPORT, TYPE, Reader, imported_functions, sections_of,
)

# These numbers are from the WebAssembly tool conventions. First the kinds of relocation.
CALL, FUNCTION_ADDRESSES, DATA_ADDRESSES = 0, {1, 2}, {3, 4, 5}
SAME_IN_ALL_PARTS = {6, 7, 20}  # The index of a type, a global or a table.
SYMBOL_TABLE = 8
FUNCTION_SYMBOL, DATA_SYMBOL, SECTION_SYMBOL = 0, 1, 3
UNDEFINED, EXPLICIT_NAME = 0x10, 0x40


class Span(NamedTuple):
    address: int
    size: int


# A function's index, or some data.
Symbol = int | Span


class Segment(NamedTuple):
    address: int
    content: bytes
    offset: int  # Of the content, in the data section.


@dataclass
class Reach:
    """All that some code needs."""

    symbols: set[Symbol] = field(default_factory=set)
    addressed: set[int] = field(default_factory=set)  # The functions that it takes the address of.
    outside: set[int] = field(default_factory=set)  # Those that it calls and that lie elsewhere.


class Linked:
    def __init__(self, content: bytes) -> None:
        self.sections = sections_of(content)
        self.imports = imported_functions(self.sections[IMPORT])
        self.parameter_counts: list[int] = []  # Of each type.
        self.bodies: dict[int, bytes] = {}  # By the function's index, in which the imports come first.
        self.types: list[int] = []  # Of each body.
        self.exports: dict[str, int] = {}
        self.slots: dict[int, int] = {}  # Where a function is in the table.
        self.segments: list[Segment] = []
        self.named: dict[str, Symbol] = {}
        self._starts: list[int] = []  # Of each body, in the code section.
        self._symbols: list[Symbol | None] = []  # None for what no part has to hold.
        self._needs: defaultdict[Symbol, list[tuple[int, Symbol]]] = defaultdict(list)  # With the kind of relocation.
        self._read_functions()
        self._read_exports_and_table()
        self._read_data()
        self._read_symbols()
        self._read_constructors()
        self._read_relocations()

    def _read_functions(self) -> None:
        types = Reader(self.sections[TYPE])
        for _ in types.items():
            types.take(1)  # The mark of a function's type.
            self.parameter_counts.append(len(types.sized()))
            types.sized()  # Its results.
        signatures = Reader(self.sections[FUNCTION])
        self.types = [signatures.number() for _ in signatures.items()]
        code = Reader(self.sections[CODE])
        for index in code.items():
            self._starts.append(code.at)
            self.bodies[len(self.imports) + index] = code.sized()

    def _read_exports_and_table(self) -> None:
        exports = Reader(self.sections[EXPORT])
        for _ in exports.items():
            name, kind, index = exports.sized().decode(), exports.number(), exports.number()
            if kind == A_FUNCTION:
                self.exports[name] = index
        elements = Reader(self.sections[ELEMENT])
        count, flags = elements.number(), elements.number()
        if (count, flags) != (1, 0):
            raise ValueError("The function table must be filled by one plain segment.")
        first = elements.constant()
        self.slots = {elements.number(): first + place for place in elements.items()}

    def _read_data(self) -> None:
        data = Reader(self.sections[DATA])
        for _ in data.items():
            data.number()  # Its flags.
            address, content = data.constant(), data.sized()
            self.segments.append(Segment(address, content, data.at - len(content)))

    def _read_symbols(self) -> None:
        linking = Reader(self.sections["linking"])
        linking.number()  # Its version.
        while linking.number() != SYMBOL_TABLE:
            linking.sized()
        table = Reader(linking.sized())
        for _ in table.items():
            name, symbol = self._read_symbol(table)
            if symbol is not None:
                self.named[name.decode()] = symbol
            self._symbols.append(symbol)

    def _read_symbol(self, table: Reader) -> tuple[bytes, Symbol | None]:
        kind, flags = table.number(), table.number()
        if kind != DATA_SYMBOL:
            index = table.number()
            has_name = kind != SECTION_SYMBOL and (not flags & UNDEFINED or flags & EXPLICIT_NAME)
            return table.sized() if has_name else b"", index if kind == FUNCTION_SYMBOL else None
        name = table.sized()
        if flags & UNDEFINED:
            return name, None
        segment, offset, size = table.number(), table.number(), table.number()
        # The linker may leave out the last segment, which is all zeros.
        return name, Span(self.segments[segment].address + offset, size) if segment < len(self.segments) else None

    def _read_constructors(self) -> None:
        """The linker writes this function itself, as a row of calls, and lists no relocations for it."""
        starter = self.exports["__wasm_call_ctors"]
        calls = Reader(self.bodies[starter][1:-1])  # Between the count of its locals and its `end`.
        while calls:
            calls.take(1)  # `call`.
            self._needs[starter].append((CALL, calls.number()))

    def _read_relocations(self) -> None:
        for offset, kind, symbol in self._relocations("reloc.CODE"):
            self._needs[len(self.imports) + bisect_right(self._starts, offset) - 1].append((kind, symbol))
        spans = {span for span in self._symbols if isinstance(span, Span)}
        for offset, kind, symbol in self._relocations("reloc.DATA"):
            segment = [one for one in self.segments if one.offset <= offset][-1]
            address = segment.address + offset - segment.offset
            for span in spans:
                if span.address <= address < span.address + span.size:
                    self._needs[span].append((kind, symbol))

    def _relocations(self, section: str) -> list[tuple[int, int, Symbol]]:
        """The offset, the kind and the target of each that names code or data."""
        entries, found = Reader(self.sections[section]), []
        entries.number()  # The section that they apply to.
        for _ in entries.items():
            kind, offset, index = entries.number(), entries.number(), entries.number()
            if kind in SAME_IN_ALL_PARTS:
                continue
            if kind in DATA_ADDRESSES:
                entries.number()  # The addend.
            elif kind != CALL and kind not in FUNCTION_ADDRESSES:
                # To skip it would leave its target out of the part.
                raise ValueError(f"{section} has a relocation of kind {kind}, which cannot be followed.")
            if (symbol := self._symbols[index]) is not None:
                found.append((offset, kind, symbol))
        return found

    def reach(self, roots: set[Symbol], elsewhere: set[Symbol]) -> Reach:
        """What the roots need, short of what lies `elsewhere` and all that only this leads to."""
        found, waiting = Reach(set(roots)), list(roots)
        while waiting:
            for kind, symbol in self._needs[waiting.pop()]:
                if isinstance(symbol, int):
                    if kind in FUNCTION_ADDRESSES:
                        found.addressed.add(symbol)
                    elif symbol in elsewhere and symbol in self.bodies:
                        found.outside.add(symbol)
                if symbol not in elsewhere and symbol not in found.symbols:
                    found.symbols.add(symbol)
                    waiting.append(symbol)
        return found
