"""Checks who includes whom: layers.py [ROOT]

Each top folder of src/ includes only those above it in the table of docs/architecture.md, and no folders of C++ or of
web/src include each other, directly or through others. A 2d/ or 3d/ folder counts as the one that holds it.
"""
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

INCLUDE = re.compile(r'^\s*#\s*include\s*(["<])([^">]+)', re.MULTILINE)
IMPORT = re.compile(r'(?:from|import) "(\.[^"]+)\.js"')
CPP = "*.[chi][pn][pc]"
# It sees the engine only through the public API.
NARROWER = {"extras": ["base", "extras"]}

# For each folder, those that it uses, and a file that shows it.
Uses = defaultdict[Path, dict[Path, Path]]


def layer_faults(root: Path) -> Iterator[str]:
    layers = re.findall(r"^\| `(\w+)/` \|", (root / "docs/architecture.md").read_text(), re.MULTILINE)
    for file in sorted([*(root / "src").rglob(CPP), *(root / "include").rglob(CPP)]):
        name = file.relative_to(root)
        layer = name.parts[1] if name.parts[0] == "src" else None
        if layer and layer not in layers:
            yield f"{name}: its folder is not among the layers of docs/architecture.md"
            continue
        allowed = [] if not layer else NARROWER.get(layer, layers[: layers.index(layer) + 1])
        for bracket, header in INCLUDE.findall(file.read_text()):
            folder = header.split("/")[0]
            if ".." in header or (folder not in ["tumble", *allowed] and (bracket == '"' or folder in layers)):
                yield f"{name}: it may include {', '.join(['tumble', *allowed])}, but not {header}"


def subject_of(file: Path) -> Path:
    return file.parent.parent if file.parent.name in ("2d", "3d") else file.parent


def cpp_uses(top: Path) -> Uses:
    uses: Uses = defaultdict(dict)
    for file in sorted(top.rglob(CPP)):
        for _, header in INCLUDE.findall(file.read_text()):
            if (top / header).is_file():
                uses[subject_of(file)].setdefault(subject_of(top / header), file)
    return uses


def typescript_uses(top: Path) -> Uses:
    """Folders may be merged by `rootDirs`, so a module that is not beside its importer is looked for in the others."""
    uses: Uses = defaultdict(dict)
    for file in sorted(top.rglob("*.ts")):
        for module in IMPORT.findall(file.read_text()):
            beside = (file.parent / f"{module}.ts").resolve()
            for found in [beside] if beside.is_file() else sorted(top.rglob(beside.name)):
                uses[subject_of(file)].setdefault(subject_of(found), file)
    return uses


def cycle_faults(uses: Uses, root: Path) -> Iterator[str]:
    try:
        TopologicalSorter({folder: set(used) - {folder} for folder, used in uses.items()}).prepare()
    except CycleError as error:
        yield "These folders include each other:"
        for used, user in pairwise(error.args[1]):
            yield f"  {uses[user][used].relative_to(root)} includes from {used.relative_to(root)}"


def faults(root: Path) -> Iterator[str]:
    yield from layer_faults(root)
    for top in ("src", "io/src", "include", "apps/sandbox"):
        yield from cycle_faults(cpp_uses(root / top), root)
    yield from cycle_faults(typescript_uses(root / "web/src"), root)


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1] if sys.argv[1:] else ".").resolve())) or 0)
