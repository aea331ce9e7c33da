#!/usr/bin/env python3
"""Runs acceptance/race on other kinds of scene, with the same arguments."""
import math
import runpy
import sys
from pathlib import Path
from random import Random
from typing import TypedDict

acceptance = Path(__file__).resolve().parents[2] / "acceptance"
sys.dont_write_bytecode = True
sys.path.insert(0, str(acceptance))
from cases import pyramid  # noqa: E402
from scene import Scene, ball  # noqa: E402
from workloads import MIXED, bin_of  # noqa: E402


class Body(TypedDict, total=False):
    """The keys of a scene file's body that are changed here."""

    colliders: list[dict[str, object]]
    rotation: float | list[float]


def pour_of(dim: int, rng: Random, kinds: tuple[str, ...], **world: bool) -> Scene:
    return bin_of(dim, rng, kinds, *((3000, 120) if dim == 2 else (1500, 14)), **world)


def loose(scene: Scene) -> list[Body]:
    return [body for body in scene.data["bodies"] if body.get("type") != "static"]


def box_pour(dim: int, rng: Random) -> tuple[Scene, int]:
    return pour_of(dim, rng, ("box",), sleep=False), 240


def compounds(dim: int, rng: Random) -> tuple[Scene, int]:
    scene = pour_of(dim, rng, ("box",), sleep=False)
    for body in loose(scene):
        ends = [{"shape": ball(0.2), "position": scene.v(x)} for x in (-0.25, 0.25)]
        body["colliders"] = [{"shape": scene.box(0.2, 0.8, 0.2)}, *ends]
        body["rotation"] = scene.about_z(rng.uniform(0, 3))
    return scene, 200


def bounces(dim: int, rng: Random) -> tuple[Scene, int]:
    scene = pour_of(dim, rng, MIXED, sleep=False)
    for body in loose(scene):
        body["colliders"][0]["restitution"] = 0.6
    return scene, 300


def densities(dim: int, rng: Random, choices: tuple[float, ...] = (0.3, 1, 1, 3, 10)) -> tuple[Scene, int]:
    scene = pour_of(dim, rng, MIXED, sleep=False)
    for body in loose(scene):
        body["colliders"][0]["density"] = rng.choice(choices)
    return scene, 240


def rare_heavy(dim: int, rng: Random) -> tuple[Scene, int]:
    return densities(dim, rng, (1,) * 19 + (200,))


def smash(dim: int, rng: Random) -> tuple[Scene, int]:
    scene = Scene(dim, sleep=False)
    scene.ground(2000)
    for depth in range(1 if dim == 2 else 3):
        pyramid(scene, 70 if dim == 2 else 30, z=depth - 1)
    scene.add(None, ball(4), (-45 if dim == 2 else -25, rng.uniform(8, 9)), {"density": 8}, velocity=scene.v(40))
    return scene, 240


def wall(dim: int, rng: Random, gap: float = 0) -> tuple[Scene, int]:
    scene = Scene(dim, sleep=False)
    scene.ground(2000)
    width, height, depth = (150, 20, 1) if dim == 2 else (24, 14, 5)
    for i in range(width * height * depth):
        x, z = (c * (1 + gap) for c in (i % width, i // width % depth - depth // 2))
        scene.add(None, scene.box(1), (x, i // (width * depth) + 0.5, z))
    scene.add(None, ball(2), (-30, rng.uniform(6, 7)), {"density": 20}, velocity=scene.v(30))
    return scene, 240


def towers(dim: int, rng: Random) -> tuple[Scene, int]:
    return wall(dim, rng, gap=0.1)


def settling(dim: int, rng: Random) -> tuple[Scene, int]:
    return pour_of(dim, rng, ("box", "rock")), 600


def trucks(dim: int, rng: Random) -> tuple[Scene, int]:
    scene = Scene(dim, sleep=False)
    scene.ground(6000 if dim == 2 else 600, friction=0.9)
    for i in range(100):
        x, z = (20 * i - 1000, 0) if dim == 2 else (20 * (i % 10), 5 * (i // 10))
        scene.add(str(i), scene.box(6, 0.5, 2), (x, 1.1, z), mass=3000)
        for along in (-2, 2):
            for across in (0,) if dim == 2 else (-1.2, 1.2):
                at, name = (x + along, 0.5, z + across), f"{i} {along} {across}"
                scene.add(name, ball(0.5), at, {"friction": 0.9}, mass=60)
                scene.joint("hinge", str(i), name, anchor=scene.v(*at), motor={"speed": -6, "max_force": 1000})
        for k in range(8):
            scene.add(None, scene.box(0.9), (x + k % 4 - 1.5, 1.8 + 0.9 * (k // 4), z), mass=rng.uniform(30, 300))
    return scene, 240


def footbridges(dim: int, rng: Random) -> tuple[Scene, int]:
    scene = Scene(dim, sleep=False)
    for i in range(60):
        x, z = (15 * i, 0) if dim == 2 else (15 * (i % 6), 3 * (i // 6))
        nodes = [(x + k / 2, -0.01 * k * (20 - k), z) for k in range(21)]
        for k, (start, end) in enumerate(zip(nodes, nodes[1:])):
            scene.add(f"{i},{k}", scene.box(0.48, 0.1, 1.2), (start[0] + 0.25, (start[1] + end[1]) / 2, z), mass=12,
                      rotation=scene.about_z(math.atan2(end[1] - start[1], 0.5)))
        for k, node in enumerate(nodes):
            before = f"{i},{k - 1}" if 0 < k < 20 else None
            scene.joint("hinge", before, f"{i},{min(k, 19)}", anchor=scene.v(*node))
        for k in range(4):
            scene.add(None, scene.box(0.6), (x + 2.5 + 1.6 * k, 0, z), mass=rng.uniform(40, 120))
    return scene, 240


def forts(dim: int, rng: Random) -> tuple[Scene, int]:
    """Storeys of posts and slabs, of wood and of stone, each fort under fire from one ball."""
    scene = Scene(dim, sleep=False)
    scene.ground(6000 if dim == 2 else 600)
    for i in range(40):
        x, z = (40 * i - 800, 0) if dim == 2 else (40 * (i % 5), 6 * (i // 5))
        for storey in range(4):
            for k in range(5 - storey):
                at = x + 2 * k + storey
                scene.add(None, scene.box(0.4, 1.6, 1), (at, 2 * storey + 0.8, z), {"density": rng.choice((600, 2500))})
                if k > 0:
                    scene.add(None, scene.box(1.98, 0.4, 1), (at - 1, 2 * storey + 1.8, z),
                              {"density": rng.choice((600, 2500))})
        scene.add(None, ball(0.5), (x - 15, 3, z), {"density": 2500}, velocity=scene.v(rng.uniform(10, 14), 6))
    return scene, 240


def bullets(dim: int, rng: Random) -> tuple[Scene, int]:
    """2,000 start in a block and are fired at a wall."""
    scene = Scene(dim, sleep=False).weightless()
    scene.add(None, scene.box(1, 60, 60), (30, 0), type="static")
    for i in range(2000):
        y, z = (i // 10, 0) if dim == 2 else (i // 10 % 20, i // 200)
        scene.add(None, ball(0.05), (-0.25 * (i % 10), 0.25 * y - (25 if dim == 2 else 2), 0.25 * z), bullet=True,
                  velocity=scene.v(rng.uniform(290, 310), rng.uniform(-3, 3), rng.uniform(-3, 3)))
    return scene, 30


if __name__ == "__main__":
    race = runpy.run_path(str(acceptance / "race"))
    sys.exit(race["main"]([box_pour, compounds, bounces, densities, rare_heavy, smash, wall, towers, settling,
                           trucks, footbridges, forts, bullets]))
