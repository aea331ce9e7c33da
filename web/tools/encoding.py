"""The pieces of WebAssembly's binary format."""

TYPE, IMPORT, FUNCTION, EXPORT, ELEMENT, CODE, DATA = 1, 2, 3, 7, 9, 10, 11


class Reader:
    def __init__(self, content: bytes):
        self.content, self.at = content, 0

    def __bool__(self) -> bool:
        return self.at < len(self.content)

    def take(self, count: int) -> bytes:
        self.at += count
        return self.content[self.at - count : self.at]

    def number(self) -> int:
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
        return range(self.number())

    def constant(self) -> int:
        """Of an `i32.const` and its `end`."""
        return (self.take(1), self.number(), self.take(1))[1]


def sections_of(module: bytes) -> dict[int | str, bytes]:
    """By number, or a custom section by its name."""
    whole, sections = Reader(module[8:]), {}
    while whole:
        kind, section = whole.number(), Reader(whole.sized())
        name = kind or section.sized().decode()
        sections[name] = section.content[section.at :]
    return sections


def imported_functions(section: bytes) -> list[bytes]:
    imports, functions = Reader(section), []
    for _ in imports.items():
        start, kind = imports.at, (imports.sized(), imports.sized(), imports.number())[2]
        if kind == 0:
            imports.number()
            functions.append(section[start : imports.at])
        elif kind == 3:
            imports.take(2)
        else:
            # A table's type of element, and then the limits of a table or a memory.
            imports.take(int(kind == 1))
            for _ in range(1 + imports.number()):
                imports.number()
    return functions


def number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def constant(value: int) -> bytes:
    """`i32.const`, with a spare byte for the sign."""
    digits = number(value)
    return b"\x41" + digits[:-1] + bytes([digits[-1] | 128, 0])


def sized(content: bytes) -> bytes:
    return number(len(content)) + content


def listed(items: list[bytes]) -> bytes:
    return number(len(items)) + b"".join(items)
