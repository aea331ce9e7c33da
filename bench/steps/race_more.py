#!/usr/bin/env python3
"""The acceptance folder's race on other kinds of scene. It takes that folder, and then the race's own arguments."""
import runpy
import sys
from pathlib import Path
from random import Random
from typing import TypedDict

acceptance = Path(sys.argv.pop(1))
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


if __name__ == "__main__":
    race = runpy.run_path(str(acceptance / "race"))
    sys.exit(race["main"]([box_pour, compounds, bounces, densities, rare_heavy, smash, wall, towers, settling]))
