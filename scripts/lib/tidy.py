"""Runs clang-tidy on each source file once: tidy.py BUILD_FOLDER [FILE_OR_FOLDER...].

Most of its time goes on the standard headers, so the files of a folder are linted in batches that share them.
"""
import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from unity import split_until_accepted

BATCH_SIZE = 40
# These use the same names by design, so a batch of them is not worth a try.
LONERS = ("*_kernels.cpp", "examples/*", "gallery/*")

Flags = tuple[str, ...]


def compile_flags(command: str) -> Flags:
    words = shlex.split(command)
    return tuple(words[1 : words.index("-o")])


def preference(flags: Flags) -> tuple[bool, bool]:
    """A file that is compiled several ways is linted in 3D and, if it holds kernels, without intrinsics."""
    return "-DTUMBLE_DIMENSIONS=3" in flags, "-DTUMBLE_KERNELS_SCALAR" in flags


def batches(build: Path, roots: list[Path]) -> list[tuple[Flags, list[Path]]]:
    ways: defaultdict[Path, list[Flags]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        if any(map(file.is_relative_to, roots)) and not file.is_relative_to(build):
            ways[file].append(compile_flags(entry["command"]))
    groups: defaultdict[tuple[Flags, Path | None], list[Path]] = defaultdict(list)
    for file in sorted(ways):
        groups[max(ways[file], key=preference), file if any(map(file.match, LONERS)) else None].append(file)
    return [
        (flags, files[i : i + BATCH_SIZE])
        for (flags, _), files in groups.items()
        for i in range(0, len(files), BATCH_SIZE)
    ]


def lint(stem: str, flags: Flags, files: list[Path]) -> bool:
    def errors_of(source: Path, alone: bool) -> str | None:
        if alone:
            return None  # clang-tidy reports them.
        command = ["clang++-19", *flags, "-fsyntax-only", "-w", "-ferror-limit=0", str(source)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return done.stderr if done.returncode else None

    config = next(folder / ".clang-tidy" for folder in files[0].parents if (folder / ".clang-tidy").exists())
    sources = split_until_accepted(files, stem, errors_of)
    assert sources, "A lone file is always accepted."
    clean = True
    for source in sources:
        # The compiler's warnings are left to real builds: in a batch, one file's names would shadow another's.
        command = ["clang-tidy-19", "--quiet", f"--config-file={config}", str(source), "--", *flags, "-w"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            print(done.stdout or done.stderr, end="", flush=True)
            clean = False
    return clean


def main(folder: str, *roots: str) -> int:
    build = Path(folder).resolve()
    work = batches(build, [Path(root).resolve() for root in roots or ["."]])
    work.sort(key=lambda batch: -sum(file.stat().st_size for file in batch[1]))
    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count() or 1)) as pool:
        results = list(pool.map(lambda i: lint(f"{build}/batch_{i}", *work[i]), range(len(work))))
    print(f"Linted {sum(len(files) for _, files in work)} files in {len(work)} batches.")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
