"""Reads a WebAssembly module that was linked with --emit-relocs, and tells which code and data each symbol needs."""
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from encoding import CODE, DATA, ELEMENT, EXPORT, FUNCTION, IMPORT, TYPE, Reader, imported_functions, sections_of

# The kinds of relocation, from the WebAssembly tool conventions.
CALLS, FUNCTION_ADDRESSES, DATA_ADDRESSES = {0}, {1, 2}, {3, 4, 5}
UNDEFINED, EXPLICIT_NAME = 0x10, 0x40

# A function's index, or the address and the size of some data.
Symbol = int | tuple[int, int]


@dataclass
class Reach:
    """All that some code needs."""

    symbols: set[Symbol] = field(default_factory=set)
    addressed: set[int] = field(default_factory=set)  # The functions that it takes the address of.
    outside: set[int] = field(default_factory=set)  # Those that it calls and that lie elsewhere.


class Linked:
    def __init__(self, content: bytes):
        self.sections = sections_of(content)
        self._read_functions()
        self._read_data()
        self._read_symbols()
        self._read_relocations()

    def _read_functions(self) -> None:
        types, self.parameter_counts = Reader(self.sections[TYPE]), []
        for _ in types.items():
            self.parameter_counts.append(len((types.take(1), types.sized(), types.sized())[1]))
        signatures = Reader(self.sections[FUNCTION])
        self.types = [signatures.number() for _ in signatures.items()]

        self.imports = imported_functions(self.sections[IMPORT])
        code, self.bodies, self._starts = Reader(self.sections[CODE]), {}, []
        for index in code.items():
            self._starts.append(code.at)
            self.bodies[len(self.imports) + index] = code.sized()
        exports = Reader(self.sections[EXPORT])
        listed = [(exports.sized().decode(), exports.number(), exports.number()) for _ in exports.items()]
        self.exports = {name: index for name, kind, index in listed if kind == 0}
        elements = Reader(self.sections[ELEMENT][2:])
        first = elements.constant()
        self.slots = {elements.number(): first + place for place in elements.items()}

    def _read_data(self) -> None:
        data, self.segments = Reader(self.sections[DATA]), []
        for _ in data.items():
            address, content = (data.number(), data.constant())[1], data.sized()
            self.segments.append((address, content, data.at - len(content)))

    def _read_symbols(self) -> None:
        linking, self._symbols, self.named = Reader(self.sections["linking"][1:]), [], {}
        while linking.number() != 8:
            linking.sized()
        table = Reader(linking.sized())
        for _ in table.items():
            kind, flags, symbol = table.number(), table.number(), None
            if kind == 1:
                name = table.sized()
                if not flags & UNDEFINED:
                    segment, offset, size = table.number(), table.number(), table.number()
                    symbol = (self.segments[segment][0] + offset, size) if segment < len(self.segments) else None
            else:
                index = table.number()
                name = table.sized() if kind != 3 and (not flags & UNDEFINED or flags & EXPLICIT_NAME) else b""
                symbol = index if kind == 0 else None
            if symbol is not None:
                self.named[name.decode()] = symbol
            self._symbols.append(symbol)

    def _read_relocations(self) -> None:
        self._needs = defaultdict(list)
        # The linker writes this function itself, as a row of calls, and lists no relocations for it.
        starter = self.exports["__wasm_call_ctors"]
        calls = Reader(self.bodies[starter][1:-1])
        while calls:
            self._needs[starter].append((min(CALLS), (calls.take(1), calls.number())[1]))
        data = [symbol for symbol in set(self._symbols) if isinstance(symbol, tuple)]
        for section in ("reloc.CODE", "reloc.DATA"):
            entries = Reader(self.sections[section])
            entries.number()
            for _ in entries.items():
                kind, offset, index = entries.number(), entries.number(), entries.number()
                if kind in DATA_ADDRESSES:
                    entries.number()
                if kind not in CALLS | FUNCTION_ADDRESSES | DATA_ADDRESSES or self._symbols[index] is None:
                    continue
                if section == "reloc.CODE":
                    owners = [len(self.imports) + bisect_right(self._starts, offset) - 1]
                else:
                    address = max(first + offset - start for first, _, start in self.segments if start <= offset)
                    owners = [(first, size) for first, size in data if first <= address < first + size]
                for owner in owners:
                    self._needs[owner].append((kind, self._symbols[index]))

    def reach(self, roots: set[Symbol], elsewhere: set[Symbol]) -> Reach:
        found, waiting = Reach(set(roots)), list(roots)
        while waiting:
            for kind, symbol in self._needs[waiting.pop()]:
                if kind in FUNCTION_ADDRESSES:
                    found.addressed.add(symbol)
                if symbol in elsewhere and kind in CALLS and symbol in self.bodies:
                    found.outside.add(symbol)
                if symbol not in elsewhere and symbol not in found.symbols:
                    found.symbols.add(symbol)
                    waiting.append(symbol)
        return found
