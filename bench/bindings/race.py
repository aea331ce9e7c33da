"""Times a frame of 5,000 bodies in each language, against the first: race.py NAME=COMMAND..."""
import shlex
import subprocess
import sys

RUNS = 3
commands = dict(word.split("=", 1) for word in sys.argv[1:])
for dimensions in ("2", "3"):
    runs: dict[str, list[list[str]]] = {name: [] for name in commands if (name, dimensions) != ("pymunk", "3")}
    for _ in range(RUNS):
        for name, own in runs.items():
            own.append(subprocess.check_output([*shlex.split(commands[name]), dimensions, "5000"], text=True).split())
    best = {name: min(float(run[0]) for run in own) for name, own in runs.items()}
    for name, time in best.items():
        heights, begun = runs[name][0][1:]
        print(f"{dimensions}D {name:7} {time:7.3f} ms a frame, {time / next(iter(best.values())):5.2f} of the first; "
              f"heights {heights}, contacts begun {begun}", flush=True)
