#!/usr/bin/env python3
"""Prints the worst step of each race scene beside the peers', and the serial share of Tumble's step.

Every run of an engine does the same steps, so each step counts with its least time, which leaves out the machine's
hiccups.
"""
import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TypedDict


class Run(TypedDict):
    """The last line of a program's output."""

    step_ms: list[float]
    serial_share: float  # Tumble alone gives this.


def last_line(program: Path, scene: Path, steps: int) -> Run:
    every = [] if program.name.endswith("tumble") else ["--every", str(steps)]
    command = [str(program), "run", str(scene), "--steps", str(steps), *every]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    run: Run = json.loads(done.stdout.splitlines()[-1])
    return run


def worst_step(runs: list[Run]) -> str:
    times = [min(step) for step in zip(*(run["step_ms"] for run in runs))]
    return f"{max(times):.2f} (step {times.index(max(times)) + 1})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the build's bench folder")
    parser.add_argument("--dim", type=int, choices=(2, 3), required=True)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", nargs="*", help="the scenes to run")
    args = parser.parse_args()
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "acceptance"))
    from workloads import WORKLOADS

    names = ["tumble", "box2d"] if args.dim == 2 else ["tumble", "box3d", "jolt"]
    programs = {name: args.programs / f"bench_steps_{name}" for name in names}
    with tempfile.TemporaryDirectory() as folder:
        for workload in WORKLOADS:
            if args.only and workload.__name__ not in args.only:
                continue
            scene, steps = workload(args.dim, random.Random(0))
            path = Path(folder, "scene.json")
            path.write_text(json.dumps(scene.data))
            runs: dict[str, list[Run]] = {name: [] for name in programs if programs[name].exists()}
            for _ in range(args.runs):
                for name, lines in runs.items():
                    lines.append(last_line(programs[name], path, steps))
            serial = statistics.median(line["serial_share"] for line in runs["tumble"])
            worst = "  ".join(f"{name} {worst_step(lines)}" for name, lines in runs.items())
            print(f"{workload.__name__:<15}serial {serial:5.1%}   worst ms: {worst}", flush=True)


if __name__ == "__main__":
    main()
