#!/usr/bin/env python3
"""Prints the worst step of each race scene beside the peers', and the serial share of Tumble's step."""
import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path


def last_line(program: Path, scene: Path, steps: int) -> dict[str, float]:
    every = [] if program.name.endswith("tumble") else ["--every", str(steps)]
    command = [str(program), "run", str(scene), "--steps", str(steps), *every]
    return json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the build's bench folder")
    parser.add_argument("acceptance", type=Path, help="the folder that holds workloads.py")
    parser.add_argument("--dim", type=int, choices=(2, 3), required=True)
    args = parser.parse_args()
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(args.acceptance))
    from workloads import WORKLOADS

    names = ["tumble", "box2d"] if args.dim == 2 else ["tumble", "box3d", "jolt"]
    programs = {name: args.programs / f"bench_steps_{name}" for name in names}
    with tempfile.TemporaryDirectory() as folder:
        for workload in WORKLOADS:
            scene, steps = workload(args.dim, random.Random(0))
            path = Path(folder, "scene.json")
            path.write_text(json.dumps(scene.data))
            lines = {name: last_line(program, path, steps) for name, program in programs.items() if program.exists()}
            worst = "  ".join(f"{name} {line['worst_step_ms']:.2f}" for name, line in lines.items())
            print(f"{workload.__name__:<15}serial {lines['tumble']['serial_share']:5.1%}   worst ms: {worst}", flush=True)


if __name__ == "__main__":
    main()
