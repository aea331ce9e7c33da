#!/usr/bin/env python3
"""Checks that `tumble run --rollback K` gives the trace and the hash of a plain run.

usage: rollback.py TUMBLE

It runs the scenes in scenes/, and every acceptance scene and race scene.
"""
import contextlib
import itertools
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

ROOT = Path(__file__).resolve().parents[2]
ACCEPTANCE = ROOT / "acceptance"

Flags = Sequence[str | int]


class Line(TypedDict, total=False):
    """A line of output. These keys are those of the last, which sums up the run."""

    steps: int
    restores: int
    hash: str


class Checker:
    def __init__(self, engine: str) -> None:
        self.engine = engine
        self.stretches = itertools.cycle((1, 2, 5, 7, 13))
        self.count = 0
        self.failed: list[str] = []

    def trace(self, path: Path, flags: Flags) -> list[Line]:
        command = [self.engine, "run", str(path), "--trace", "-", "--json", *map(str, flags)]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def compare(self, name: str, path: Path, flags: Flags) -> list[Line]:
        """Returns the lines of the plain run."""
        plain = self.trace(path, flags)
        stretch = min(next(self.stretches), max(plain[-1]["steps"], 1))
        redone = self.trace(path, [*flags, "--rollback", stretch])
        restored = redone[-1]["restores"] == plain[-1]["steps"] // stretch
        self.count += 1
        if not (restored and plain[:-1] == redone[:-1] and plain[-1]["hash"] == redone[-1]["hash"]):
            self.failed.append(name)
            print(f"FAIL {name} with --rollback {stretch}", flush=True)
        return plain


def check_acceptance(checker: Checker, path: Path) -> None:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(ACCEPTANCE))
    import cases
    import scene
    import workloads

    for _, case, dim, _ in cases.CASES:
        name = f"{case.__name__}/{dim}d"

        def run(made: scene.Scene, seconds: float, every: int = 1, flags: Flags = (), name: str = name) -> scene.Trace:
            path.write_text(json.dumps(made.data))
            own = [word for pair in zip(flags[::2], flags[1::2]) if pair[0] == "--threads" for word in pair]
            steps = round(seconds * scene.HZ)
            try:
                return scene.Trace(checker.compare(name, path, ["--steps", steps, "--every", every, *own]))
            except subprocess.CalledProcessError as failure:
                if failure.returncode != 2 or "--rollback" in failure.cmd:
                    raise
                # Some cases expect their scene to be refused.
                raise scene.Unsupported(failure.stderr.strip()) from None

        with contextlib.suppress(cases.MissingData):
            case(run, dim, random.Random(f"{name}0"))
    for workload, dim in itertools.product(workloads.WORKLOADS, (2, 3)):
        made, steps = workload(dim, random.Random(0))
        path.write_text(json.dumps(made.data))
        checker.compare(f"{workload.__name__}/{dim}d", path, ["--steps", steps, "--every", steps])


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    checker = Checker(sys.argv[1])
    for path in sorted(ROOT.glob("scenes/*.json")):
        checker.compare(path.name, path, ["--every", 10])
    with tempfile.TemporaryDirectory() as folder:
        check_acceptance(checker, Path(folder, "scene.json"))
    print(f"{checker.count - len(checker.failed)} of {checker.count} runs are the same with rollback")
    return 1 if checker.failed else 0


if __name__ == "__main__":
    sys.exit(main())
