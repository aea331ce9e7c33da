#!/usr/bin/env python3
"""Sweeps mass ratio, count and size for five kinds of scene: sweep.py ENGINE DIMENSIONS [PLOT].

Each row gives the error at default settings, the error with no budget, and the microseconds for each body in a step.
An error is how far any body has moved after 2 s, over the scene's length. All the scenes are at rest by statics.
The plot needs matplotlib.
"""
import math
import sys
from collections.abc import Callable
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "acceptance"))
from cases import drift  # noqa: E402
from scene import HZ, Scene, ball, run  # noqa: E402

APART = {"group": -1}
SECONDS = 2
# Each fills a scene from a mass ratio, a count and a size, and returns its length in sizes.
Kind = Callable[[Scene, float, int, float], float]
# A mass ratio, a count and a size; and the error, that with no budget, and the time.
Point = tuple[float, int, float]
Result = tuple[float, float, float]
SWEEPS: dict[str, list[Point]] = {
    "Mass ratio": [(ratio, 20, 1) for ratio in (1, 3, 10, 30, 100, 300, 1000, 3000, 10000)],
    "Count": [(100, count, 1) for count in (2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)],
    "Size, m": [(100, 20, size) for size in (0.02, 0.06, 0.2, 1, 6, 20)],
}


def stack(scene: Scene, ratio: float, count: int, size: float) -> float:
    """Columns of up to 20 side by side, each with a load on top."""
    height = min(count, 20)
    scene.ground(1000 * size)
    for i in range(count):
        column, row = divmod(i, height)
        scene.add(None, scene.box(size), ((column + 0.005 * (i % 3)) * 1.1 * size, (row + 0.5) * size),
                  mass=ratio if row == height - 1 else 1)
    return height


def pile(scene: Scene, ratio: float, count: int, size: float) -> float:
    """A pyramid whose top is the load."""
    base = max(round(math.sqrt(2 * count + 0.25) - 0.5), 2)
    scene.ground(1000 * size)
    for row in range(base):
        for i in range(base - row):
            scene.add(None, scene.box(size), ((i + row / 2) * size, (row + 0.5) * size),
                      mass=ratio if row == base - 1 else 1)
    return base


def chain(scene: Scene, ratio: float, count: int, size: float) -> float:
    for i in range(count):
        scene.add(str(i), scene.box(size / 5, size, size / 5), (0, -(i + 0.5) * size), APART,
                  mass=ratio if i == count - 1 else 1)
        scene.pivot(str(i - 1) if i else None, str(i), (0, -i * size))
    return count


def net(scene: Scene, ratio: float, count: int, size: float) -> float:
    """Rods on the diagonals, so that the load passes through the joints that close loops."""
    side = max(math.isqrt(count), 2)
    for y in range(side + 1):
        for x in range(side + 1 - y):
            mass = ratio if y == side else 1
            body: dict[str, object] = {"mass": mass} if y else {"type": "static"}
            scene.add(f"{x},{y}", ball(size / 5), ((x + y / 2) * size, -y * size), APART, **body)
            for above in (x, x + 1) if y else ():
                scene.joint("distance", f"{above},{y - 1}", f"{x},{y}")
    return side


def arm(scene: Scene, ratio: float, count: int, size: float) -> float:
    """Level arms of up to 10 servos, each with a load at its tip."""
    length = min(count, 10)
    for i in range(count):
        row, link = divmod(i, length)
        scene.add(str(i), scene.box(size, size / 5, size / 5), ((link + 0.5) * size, row * size), APART,
                  mass=ratio if link == length - 1 else 1)
        scene.joint("hinge", str(i - 1) if link else None, str(i), anchor=scene.v(link * size, row * size),
                    motor={"position": 0})
    return length


def measure(kind: Kind, ratio: float, count: int, size: float, budget: float) -> tuple[float, float]:
    scene = Scene(int(sys.argv[2]), sleep=False, solver_budget=budget)
    length = kind(scene, ratio, count, size) * size
    trace = run(sys.argv[1], scene, SECONDS, SECONDS * HZ)
    return drift(trace) / length, 1000 * trace.summary["step_ms"] / (SECONDS * HZ * len(trace.last))


def plot(path: str, results: dict[str, dict[Point, Result]]) -> None:
    from matplotlib import pyplot, rcParams

    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sweep"})
    figure, panels = pyplot.subplots(2, 3, figsize=(11, 6), sharex="col", sharey="row", layout="constrained")
    for column, (label, points) in enumerate(SWEEPS.items()):
        for name, own in results.items():
            along = [point[column] for point in points]
            errors, plain, times = ([max(own[point][i], 1e-7) for point in points] for i in range(3))
            color = panels[0][column].loglog(along, errors, label=name)[0].get_color()
            panels[0][column].loglog(along, plain, ":", color=color)
            panels[1][column].loglog(along, times)
        panels[1][column].set_xlabel(label)
    panels[0][0].set_ylabel("Error; dotted with no budget")
    panels[1][0].set_ylabel("µs for each body in a step")
    panels[0][2].legend()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    results: dict[str, dict[Point, Result]] = {}
    print("kind,ratio,count,size,error,plain error,microseconds")
    for kind in (stack, pile, chain, net, arm):
        for point in dict.fromkeys(point for points in SWEEPS.values() for point in points):
            (error, time), (plain, _) = (measure(kind, *point, budget) for budget in (1, 0))
            results.setdefault(kind.__name__, {})[point] = error, plain, time
            print(kind.__name__, *point, f"{error:.1e}", f"{plain:.1e}", f"{time:.2f}", sep=",", flush=True)
    if len(sys.argv) > 3:
        plot(sys.argv[3], results)


if __name__ == "__main__":
    main()
