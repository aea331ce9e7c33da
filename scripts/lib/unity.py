"""A compiler launcher for unity builds, which compile several files as one so that their headers are read once.

Files may give the same private name to different things. When a batch does not compile, the files that took
such names therefore move to a batch of their own, and the objects of the two are joined.
"""
from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

INSTANTIATION = re.compile(r"^TUMBLE_INSTANTIATE\((\w+)\)$", re.MULTILINE)

# Takes a source, and whether that holds one file alone. Gives the compiler's errors, or None if it accepts it.
Check = Callable[[Path, bool], "str | None"]


def write_batch(source: Path, files: list[Path]) -> None:
    """As cmake/write_batch.cmake does."""
    classes = sorted({name for file in files for name in INSTANTIATION.findall(file.read_text())})
    lines = [
        "#define TUMBLE_BATCHED",
        *(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)' for file in files),
        *(f"template class tumble::nd::{name}<TUMBLE_DIMENSIONS>;" for name in classes),
    ]
    source.write_text("\n".join(lines) + "\n")


def split_until_accepted(files: list[Path], stem: str | Path, errors_of: Check) -> list[Path] | None:
    """Sources that include `files` between them and have no `errors_of(source, alone)`. None if a lone file fails."""
    source = Path(f"{stem}.cpp")
    write_batch(source, files)
    errors = errors_of(source, len(files) == 1)
    if errors is None:
        return [source]
    if len(files) == 1:
        return None
    # The error may lie in an innocent header. The notes under it tell who took the name first.
    note = r"^(.+?):\d+:\d+: note: .*(?:previous|by name lookup|candidates are)"
    blamed = set(re.findall(note, errors, re.MULTILINE))
    moved = [file for file in files if str(file) in blamed]
    if len(moved) in (0, len(files)):
        moved = files[len(files) // 2 :]
    first = split_until_accepted([file for file in files if file not in moved], f"{stem}a", errors_of)
    if not first:
        return None
    second = split_until_accepted(moved, f"{stem}b", errors_of)
    return first + second if second else None


def main(command: list[str]) -> int:
    def value(flag: str) -> str:
        return command[command.index(flag) + 1]

    if Path(value("-c")).parent.name != "Unity":
        return subprocess.run(command, check=False).returncode

    def errors_of(source: Path, alone: bool) -> str | None:
        own = {value("-c"): str(source), value("-o"): f"{source}.o", value("-MF"): f"{source}.d"}
        words = [word if before == "-MT" else own.get(word, word) for before, word in zip(["", *command], command)]
        done = subprocess.run(words, capture_output=not alone, text=True, check=False)
        return (done.stderr or "") if done.returncode else None

    files = [Path(file) for file in re.findall(r'^#include "(.*)"', Path(value("-c")).read_text(), re.MULTILINE)]
    sources = split_until_accepted(files, f"{value('-o')}_", errors_of)
    if not sources:
        return 1
    Path(value("-MF")).write_text("".join(Path(f"{source}.d").read_text() for source in sources))
    if len(sources) == 1:
        Path(f"{sources[0]}.o").replace(value("-o"))
        return 0
    linker = subprocess.check_output([command[0], "-print-prog-name=ld"], text=True).strip()
    return subprocess.run([linker, "-r", "-o", value("-o"), *(f"{s}.o" for s in sources)], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
