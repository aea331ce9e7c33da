"""Speed scenes with what games have: real masses, joints with limits and motors, props, crowds of fast things."""
import math

from scene import Scene, ball, capsule
from workloads import MIXED, bin_of, pour

# Name, parent, centre, radius, length, mass, the joint's place, and its limits: a pair for a hinge, else a cone.
HUMAN = [
    ("hips", None, (0, 1.0), 0.14, 0.06, 14, None, None),
    ("chest", "hips", (0, 1.35), 0.15, 0.1, 22, (0, 1.15), 0.5),
    ("head", "chest", (0, 1.7), 0.1, 0.04, 5, (0, 1.57), 0.6),
    *(
        part
        for k, side in ((-1, "l"), (1, "r"))
        for part in (
            (f"thigh{side}", "hips", (0.09 * k, 0.66), 0.07, 0.26, 8, (0.09 * k, 0.86), 0.9),
            (f"shin{side}", f"thigh{side}", (0.09 * k, 0.24), 0.055, 0.3, 4, (0.09 * k, 0.45), (-2.2, 0.05)),
            (f"arm{side}", "chest", (0.24 * k, 1.33), 0.05, 0.2, 2.2, (0.24 * k, 1.48), 1.4),
            (f"hand{side}", f"arm{side}", (0.24 * k, 1.0), 0.045, 0.25, 1.6, (0.24 * k, 1.17), (-0.05, 2.2)),
        )
    ),
]


def human(s, tag, x, y, z, velocity):
    for name, parent, (px, py), radius, length, mass, joint, limit in HUMAN:
        s.add(tag + name, capsule(radius, length), (x + px, y + py, z), mass=mass, velocity=velocity)
        if not parent:
            continue
        keys = {"anchor": s.v(x + joint[0], y + joint[1], z), "motor": {"speed": 0, "max_force": 1}}
        if isinstance(limit, tuple):
            s.joint(
                "hinge",
                tag + parent,
                tag + name,
                limits=list(limit),
                **keys,
                **({"axis": [1, 0, 0]} if s.dim == 3 else {}),
            )
        elif s.dim == 2:
            s.joint("hinge", tag + parent, tag + name, limits=[-limit, limit], **keys)
        else:
            s.joint("ball", tag + parent, tag + name, axis=[0, 1, 0], cone=limit, twist=[-0.4, 0.4], **keys)


def ragdolls(dim, rng):
    """People with joint limits and joint friction fall in heaps."""
    s = Scene(dim, sleep=False)
    s.ground(1000)
    for i in range(300 if dim == 2 else 200):
        heap, level = divmod(i, 5)
        x, z = (4 * heap - 120, 0) if dim == 2 else (4 * (heap % 7), 4 * (heap // 7))
        human(
            s, f"{i} ", x + rng.uniform(-0.3, 0.3), 0.2 + 2 * level, z, s.v(rng.uniform(-1, 1), 0, rng.uniform(-1, 1))
        )
    return s, 240


def cars(dim, rng):
    """Cars of 600 kg on driven wheels of 40 kg go over bumps."""
    s = Scene(dim, sleep=False)
    s.ground(6000 if dim == 2 else 600, friction=0.9)
    for i in range(300 if dim == 2 else 200):
        x, z = (16 * i - 2400, 0) if dim == 2 else (16 * (i % 10), 4 * (i // 10))
        s.add(f"{i}", s.box(3.6, 0.6, 1.5), (x, 0.85, z), mass=600)
        s.add(None, s.box(0.5, 0.1, 3), (x + rng.uniform(3, 6), 0.05, z), type="static")
        for along in (-1.3, 1.3):
            for across in (0,) if dim == 2 else (-0.9, 0.9):
                at, name = (x + along, 0.4, z + across), f"{i} {along} {across}"
                s.add(name, ball(0.4), at, {"friction": 0.9}, mass=40)
                s.joint("hinge", f"{i}", name, anchor=s.v(*at), motor={"speed": -8, "max_force": 600})
    return s, 240


def ropes(dim, rng):
    """Ropes of 30 links, each with a lamp ten times a link's mass, swing into their neighbours."""
    s = Scene(dim, sleep=False)
    for i in range(100 if dim == 2 else 64):
        x, z = (1.5 * i, 0) if dim == 2 else (i % 8, i // 8)
        push = s.v(rng.uniform(-3, 3), 0, rng.uniform(-3, 3))
        for k in range(31):
            shape, mass = (capsule(0.05, 0.2), 0.5) if k < 30 else (ball(0.15), 5)
            s.add(f"{i},{k}", shape, (x, -0.15 - 0.3 * k, z), mass=mass, velocity=[c * k / 30 for c in push])
            s.pivot(f"{i},{k - 1}" if k else None, f"{i},{k}", (x, -0.3 * k, z))
    return s, 240


def bulldozer(dim, rng):
    """A kinematic blade ploughs through a field of junk."""
    width = 400 if dim == 2 else 30
    s = bin_of(dim, rng, MIXED, 4000 if dim == 2 else 2700, width, sleep=False)
    s.add(None, s.box(0.6, 14, width / 2), (-width / 2 - 0.4, 7), type="kinematic", velocity=s.v(3))
    return s, 240


def furniture(dim, rng):
    """Bodies of nine parts tumble on finely meshed ground."""
    s = Scene(dim, sleep=False)
    if dim == 2:
        points = [[i / 5, 0.3 * math.sin(i / 7)] for i in range(-2100, 2101)]
        s.add(None, {"type": "chain", "points": points}, type="static")
    else:
        n = 151
        vertices = [
            [x / 5 - 15, 0.3 * math.sin(x / 7) * math.cos(z / 9), z / 5 - 15] for z in range(n) for x in range(n)
        ]
        cells = [z * n + x for z in range(n - 1) for x in range(n - 1)]
        triangles = [t for i in cells for t in ([i, i + n, i + 1], [i + 1, i + n, i + n + 1])]
        s.add(None, {"type": "mesh", "vertices": vertices, "triangles": triangles}, type="static")
    parts = [((1, 0.1, 1), (0, 0, 0))]
    parts += [((0.1, 0.6, 0.1), (x, y, z)) for x in (-0.45, 0.45) for y in (-0.35, 0.35) for z in (-0.45, 0.45)]
    parts = parts if dim == 3 else [parts[0], *parts[1::2]]
    for i in range(1200 if dim == 2 else 300):
        x, y, z = (
            (2 * (i % 400) - 400, i // 400, 0) if dim == 2 else (2 * (i % 10) - 9, i // 100, 2 * (i // 10 % 10) - 9)
        )
        s.data["bodies"].append(
            {
                "position": s.v(x + rng.uniform(-0.2, 0.2), 1.5 + 2 * y, z),
                "angular_velocity": s.ang(rng.uniform(-2, 2)),
                "colliders": [{"shape": s.box(*size), "position": s.v(*at)} for size, at in parts],
            }
        )
    return s, 240


def shrapnel(dim, rng):
    """Bouncy things at up to 40 m/s in a closed room."""
    s = Scene(dim, sleep=False).weightless()
    width = 50 if dim == 2 else 12
    s.ground()
    s.walls(width, 2 * width)
    s.add(None, s.box(2 * width + 4, 2), (0, 2 * width + 1), type="static")
    first = len(s.data["bodies"])
    pour(s, rng, MIXED, width**dim, width, 0)
    for body in s.data["bodies"][first:]:
        body["position"] = [1.9 * c for c in body["position"]]
        body["position"][1] += 1.5
        body["velocity"] = s.v(*(rng.uniform(-23, 23) for _ in range(3)))
        body["colliders"][0].update(restitution=0.9, friction=0.05)
    return s, 60


GAMES = [ragdolls, cars, ropes, bulldozer, furniture, shrapnel]
