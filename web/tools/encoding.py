"""The pieces of WebAssembly's binary format."""

# The sections.
CUSTOM, TYPE, IMPORT, FUNCTION, EXPORT, ELEMENT, CODE, DATA = 0, 1, 2, 3, 7, 9, 10, 11
# The kinds of import and export.
A_FUNCTION, A_TABLE, A_MEMORY, A_GLOBAL = range(4)

HEADER = b"\0asm\1\0\0\0"
UNREACHABLE, END, CALL_INDIRECT, LOCAL_GET, I32_CONST = b"\x00", b"\x0b", b"\x11", b"\x20", b"\x41"


class Reader:
    def __init__(self, content: bytes) -> None:
        self.content, self.at = content, 0

    def __bool__(self) -> bool:
        return self.at < len(self.content)

    def take(self, count: int) -> bytes:
        if self.at + count > len(self.content):
            raise ValueError("The WebAssembly module is cut short.")
        self.at += count
        return self.content[self.at - count : self.at]

    def rest(self) -> bytes:
        return self.take(len(self.content) - self.at)

    def number(self) -> int:
        """Unsigned LEB128, which also reads a signed number that is not negative."""
        value = shift = 0
        while True:
            (byte,) = self.take(1)
            value |= (byte & 127) << shift
            shift += 7
            if byte < 128:
                return value

    def sized(self) -> bytes:
        return self.take(self.number())

    def items(self) -> range:
        """Reads the length of a list. The caller reads the items."""
        return range(self.number())

    def constant(self) -> int:
        """Of an `i32.const` and its `end`."""
        _, value, _ = self.take(1), self.number(), self.take(1)
        return value


def sections_of(module: bytes) -> dict[int | str, bytes]:
    """By number, or a custom section by its name."""
    whole, sections = Reader(module[len(HEADER) :]), {}
    while whole:
        kind, content = whole.number(), Reader(whole.sized())
        name: int | str = kind or content.sized().decode()
        sections[name] = content.rest()
    return sections


def imported_functions(content: bytes) -> list[bytes]:
    """The whole entry of each function in an import section."""
    imports, functions = Reader(content), []
    for _ in imports.items():
        start = imports.at
        imports.sized()  # Its module.
        imports.sized()  # Its name.
        kind = imports.number()
        if kind == A_FUNCTION:
            imports.number()
            functions.append(content[start : imports.at])
        elif kind == A_GLOBAL:
            imports.take(2)
        elif kind in (A_TABLE, A_MEMORY):
            if kind == A_TABLE:
                imports.take(1)  # Its type of element.
            has_maximum = imports.number() & 1
            for _ in range(1 + has_maximum):
                imports.number()
        else:
            raise ValueError(f"An import of kind {kind} cannot be read.")
    return functions


def number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def constant(value: int) -> bytes:
    """`i32.const`, with a spare byte for the sign."""
    digits = number(value)
    return I32_CONST + digits[:-1] + bytes([digits[-1] | 128, 0])


def section(kind: int, content: bytes) -> bytes:
    return bytes([kind]) + sized(content)


def sized(content: bytes) -> bytes:
    return number(len(content)) + content


def listed(items: list[bytes]) -> bytes:
    return number(len(items)) + b"".join(items)
