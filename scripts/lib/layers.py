"""Checks that each folder of src/ includes only itself and those above it in the table of docs/architecture.md."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')
# It sees the engine only through the public API.
NARROWER = {"extras": ["base", "extras"]}


def faults(root: Path) -> Iterator[str]:
    layers = re.findall(r"^\| `(\w+)/` \|", (root / "docs/architecture.md").read_text(), re.MULTILINE)
    for file in sorted([*(root / "src").rglob("*.[chi][pn][pc]"), *(root / "include").rglob("*.[hi][pn][pc]")]):
        name = file.relative_to(root)
        layer = name.parts[1] if name.parts[0] == "src" else None
        if layer and layer not in layers:
            yield f"{name}: its folder is not among the layers of docs/architecture.md"
            continue
        allowed = [] if not layer else NARROWER.get(layer, layers[: layers.index(layer) + 1])
        for number, line in enumerate(file.read_text().splitlines(), 1):
            found = INCLUDE.match(line)
            if not found:
                continue
            bracket, header = found.groups()
            folder = header.split("/")[0]
            if ".." in header or (folder not in ["tumble", *allowed] and (bracket == '"' or folder in layers)):
                yield f"{name}:{number}: it may include {', '.join(['tumble', *allowed])}, but not {header}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1] if sys.argv[1:] else "."))) or 0)
