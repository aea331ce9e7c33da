"""Ropes, cloth, soft solids and liquids (see ../soft-format.md), against closed forms and one experiment."""
import math
import statistics

from cases import SLICK, case, off, period
from families import worst
from scene import G, HZ, Scene, ball, norm, rotate


def rope(s, points, **keys):
    s.append("soft_bodies", name="rope", type="rope", points=[s.v(*p) for p in points], radius=0.02, **keys)


def cloth(s, name, n, y=0, **keys):
    """A level square of 2 m and 1 kg. Vertex (i, k) has the index n k + i."""
    vertices = [[2 * i / (n - 1) - 1, y, 2 * k / (n - 1) - 1] for k in range(n) for i in range(n)]
    cells = [n * k + i for k in range(n - 1) for i in range(n - 1)]
    triangles = [t for c in cells for t in ([c, c + n, c + 1], [c + 1, c + n, c + n + 1])]
    s.append(
        "soft_bodies", name=name, type="cloth", vertices=vertices, triangles=triangles, thickness=0.01, mass=1, **keys
    )


def cube(s, name, at, **keys):
    s.append("soft_bodies", name=name, type="solid", shape=s.box(1), position=s.v(*at), **{"spacing": 0.2, **keys})


@case("soft", 0.01)
def rope_hangs_in_catenary(run, dim, rng):
    """The sag of a rope between two pins 4 m apart, let go from a V."""
    depth = rng.uniform(1, 2)
    s, half = Scene(dim), math.hypot(2, depth)
    rope(
        s,
        [(i / 10, depth * (abs(i) / 20 - 1)) for i in range(-20, 21)],
        mass=1,
        damping=2,
        pins=[{"point": 0}, {"point": 40}],
    )
    a = 2
    for _ in range(200):
        a = 2 / math.asinh(half / a)
    return off(-run(s, 8, 480).soft[-1]["rope"]["positions"][20][1], a * (math.cosh(2 / a) - 1))


@case("soft", 0.01)
def rope_swings_a_load(run, dim, rng):
    """Stretch of a rope of 200 g whose load swings from level to level. Members are kg."""

    def measure(mass):
        s = Scene(dim)
        s.add("load", ball(0.2), (5, 0), mass=mass)
        rope(s, [(i / 6, 0) for i in range(31)], mass=0.2, pins=[{"point": 0}, {"point": 30, "body": "load"}])
        places = [frame["load"]["position"] for frame in run(s, 3).frames]
        return max(map(norm, places)) / 5 - 1 if min(p[0] for p in places) < -4.5 else math.inf

    return worst(measure, (5, rng.randint(20, 200), 1000))


@case("soft", 0.05)
def rope_over_peg(run, dim, rng):
    """Metres of error in the fall of 3 kg against 1 kg: at g/2 on a slick peg, none on a rough one.

    Members are frictions.
    """

    def measure(friction):
        s = Scene(dim)
        if dim == 2:
            s.add(None, ball(0.48), collider={"friction": friction}, type="static")
        else:
            s.add(
                None,
                {"type": "cylinder", "radius": 0.48, "height": 4},
                collider={"friction": friction},
                type="static",
                rotation=[1, 0, 0, 1],
            )
        side = [(-0.5, i / 10 - 3) for i in range(30)]
        arc = [(-0.5 * math.cos(math.pi * i / 24), 0.5 * math.sin(math.pi * i / 24)) for i in range(25)]
        points = side + arc + [(-x, y) for x, y in reversed(side)]
        s.add("light", ball(0.1), points[0], mass=1)
        s.add("heavy", ball(0.1), points[-1], mass=3)
        rope(
            s,
            points,
            mass=0.01,
            friction=friction,
            pins=[{"point": 0, "body": "light"}, {"point": 84, "body": "heavy"}],
        )
        return abs(-3 - run(s, 0.6, 36).last["heavy"]["position"][1] - (0 if friction else G / 4 * 0.36))

    return worst(measure, (0, round(rng.uniform(0.5, 0.9), 2)))


@case("soft", 0.01, dims=(3,))
def cloth_keeps_its_length(run, dim, rng):
    """The greatest stretch of a cloth that swings from one edge. Members are vertices to a side."""

    def measure(n):
        s = Scene(dim)
        cloth(s, "c", n, pins=[{"point": i} for i in range(n)])
        threads = [frame["c"]["positions"][n // 2 :: n] for frame in run(s, 3, 5).soft]
        if min(thread[-1][1] for thread in threads) > -1.8:
            return math.inf
        return max(sum(map(math.dist, thread, thread[1:])) for thread in threads) / 2 - 1

    return worst(measure, (16, rng.randint(24, 40), 64))


@case("soft", 0, dims=(3,))
def cloth_catches_balls(run, dim, rng):
    """1 if a ball passes through a framed cloth whose cells are 13 cm wide. Members are (radius, kg, m/s)."""

    def measure(member):
        radius, mass, speed = member
        s = Scene(dim)
        cloth(s, "c", 16, stretch_stiffness=2e4, pins=[{"point": i} for i in range(256) if {i % 16, i // 16} & {0, 15}])
        s.add(
            "b", ball(radius), (rng.uniform(-0.2, 0.2), 1, rng.uniform(-0.2, 0.2)), mass=mass, velocity=[0, -speed, 0]
        )
        return int(not -0.8 < min(run(s, 1).series("b", "position", 1)) < 0.4)

    return worst(measure, ((0.25, 50, 0), (0.02, 0.05, 0), (0.02, 0.05, 30)))


@case("soft", 0, dims=(3,))
def cloths_lie_in_order(run, dim, rng):
    """Faults in three cloths draped over a rough ball: one under the last, one awake, a vertex inside the ball."""
    s = Scene(dim)
    s.ground()
    s.add(None, ball(0.5), (0, 0.5), {"friction": 1}, type="static")
    for i in range(3):
        cloth(s, str(i), 21, 1.1 + 0.15 * i + rng.uniform(0, 0.05), friction=1, damping=1)
    last = run(s, 10, 600).soft[-1]
    tops = [1, *(last[str(i)]["positions"][220][1] for i in range(3))]
    inside = sum(math.dist(p, (0, 0.5, 0)) < 0.495 for c in last.values() for p in c["positions"])
    return sum(not 0 < b - a < 0.1 for a, b in zip(tops, tops[1:])) + sum(c["awake"] for c in last.values()) + inside


@case("soft", 0.1)
def solid_obeys_hooke(run, dim, rng):
    """How far a slab presses a slick cube down, against 3% and the cube's own weight. Members are (Pa, spacing)."""

    def measure(member):
        modulus, spacing = member
        s = Scene(dim)
        s.ground(**SLICK)
        cube(s, "c", (0, 0.5), spacing=spacing, density=100, young_modulus=modulus, friction=0, damping=5)
        s.add(
            "slab",
            s.box(6, 0.2),
            (0, 1.1),
            SLICK,
            mass=0.03 * modulus / G,
            linear_damping=5,
            linear_factor=s.v(0, 1),
            angular_factor=s.ang(0),
        )
        return off(1.1 - run(s, 5, 300).last["slab"]["position"][1], 0.03 + 50 * G / modulus)

    return worst(measure, ((1e5, 0.25), (1e5, 0.1), (round(rng.uniform(2e5, 1e6)), 0.2), (1e7, 0.2)))


@case("soft", 0.002)
def solids_keep_momentum(run, dim, rng):
    """Two soft cubes meet in free space, and part."""
    s, density = Scene(dim).weightless(), rng.uniform(100, 500)
    cube(s, "a", (-1, 0), density=100, young_modulus=5e4, velocity=s.v(3))
    cube(s, "b", (1, rng.uniform(-0.2, 0.2)), density=density, young_modulus=5e4)
    last = run(s, 2, 120).soft[-1]
    a, b = (last[name]["velocity"][0] for name in "ab")
    return off(100 * a + density * b, 300) if b > a + 0.5 else math.inf


@case("soft", 0.02)
def crushed_solid_recovers(run, dim, rng):
    """Error of the volume and of the diagonal of a cube that a press has held at a quarter of its height."""
    s = Scene(dim)
    s.ground()
    cube(s, "c", (0, 0.5), density=10, young_modulus=1e5, poisson_ratio=round(rng.uniform(0.2, 0.45), 2), damping=2)
    s.add("press", s.box(20, 1), (0, 1.5), type="kinematic", velocity=s.v(0, -0.75))
    s.append("actions", step=60, do="set_velocity", body="press", value=s.v())
    s.append("actions", step=90, do="set_velocity", body="press", value=s.v(0, 1))
    frames = [frame["c"] for frame in run(s, 6, 30).soft]
    if max(p[1] for p in frames[3]["positions"]) > 0.27:
        return math.inf
    points = frames[-1]["positions"]
    return max(off(frames[-1]["volume"], 1), off(max(math.dist(p, q) for p in points for q in points), math.sqrt(dim)))


def tank(s, width, depth):
    """Slick walls around 0 < x < width and, in 3D, |z| < depth / 2."""
    s.ground(**SLICK)
    for side in (-1, 1):
        s.add(None, s.box(1, 20, 9), (width / 2 + side * (width + 1) / 2, 10), SLICK, type="static")
        if s.dim == 3:
            s.add(None, s.box(width + 2, 20, 1), (width / 2, 10, side * (depth + 1) / 2), SLICK, type="static")


def water(s, size, corner=(0, 0), spacing=0.05, speed=0):
    centre = s.v(corner[0] + size[0] / 2, corner[1] + size[1] / 2)
    s.append(
        "liquids", name="w", spacing=spacing, fill=[{"shape": s.box(*size), "position": centre, "velocity": s.v(speed)}]
    )


@case("liquids", 0.02)
def column_keeps_its_volume(run, dim, rng):
    """Error of a dropped column's height, or a third of its mean speed after 8 s in m/s. Members are heights."""

    def measure(height):
        s = Scene(dim)
        tank(s, 0.5, 0.5)
        water(s, (0.5, height, 0.5), (0, 0.2))
        last = run(s, 8, 480).soft[-1]["w"]
        return max(off(last["center_of_mass"][1], height / 2), statistics.fmean(map(norm, last["velocities"])) / 3)

    return worst(measure, (1, rng.randint(30, 60) / 20, 5))


@case("liquids", 0.03)
def levels_equalise(run, dim, rng):
    """Error of the share that flows under a wall into the other half of a tank."""
    s = Scene(dim)
    tank(s, 2.1, 0.3)
    s.add(None, s.box(0.1, 4, 9), (1.05, 2.3), SLICK, type="static")
    water(s, (1, rng.randint(24, 36) / 20, 0.3))
    late = [frame["w"]["positions"] for frame in run(s, 20, 15).soft[-24:]]
    return abs(statistics.fmean(p[0] > 1.05 for points in late for p in points) - 0.5)


@case("liquids", 0.025)
def raft_floats(run, dim, rng):
    """Metres of error in a raft's height, by Archimedes. Members are its density over the water's."""

    def measure(share):
        s = Scene(dim)
        tank(s, 1.5, 1.5)
        water(s, (1.5, 0.6, 1.5))
        s.add("raft", s.box(0.8, 0.3), (0.75, 0.8), {"density": 1000 * share})
        level = 0.6 + 0.3 * share * (0.8 / 1.5) ** (dim - 1)
        return abs(statistics.fmean(run(s, 10, 20).series("raft", "position", 1)[-9:]) - (level - 0.3 * share + 0.15))

    return worst(measure, (0.05, round(rng.uniform(0.3, 0.8), 2)))


@case("liquids", 0.2)
def dam_breaks(run, dim, rng):
    """A collapsing column's front, against Martin and Moyce (1952), figure 3, as digitised by PySPH.

    Their gate and floor held the water back a little, so a slick simulation leads by about a tenth.
    """
    s = Scene(dim)
    tank(s, 4, 0.16)
    water(s, (0.5, 1, 0.16), spacing=0.02)
    fronts = [sorted(p[0] for p in frame["w"]["positions"])[-5] for frame in run(s, 0.6).soft]
    errors = []
    for time, front in ((1.219, 1.474), (1.997, 2.292), (2.547, 2.995), (3.345, 4.134)):
        step, part = divmod(time / math.sqrt(2 * G / 0.5) * HZ, 1)
        errors.append(off((1 - part) * fronts[int(step)] + part * fronts[int(step) + 1], 0.5 * front))
    return max(errors)


@case("liquids", 0.05)
def tank_sloshes(run, dim, rng):
    """The period of a tank's first wave, which must last for three."""
    s, height, k = Scene(dim), rng.randint(10, 16) / 20, math.pi / 2
    tank(s, 2, 0.3)
    water(s, (2, height, 0.3), speed=0.3)
    xs = [frame["w"]["center_of_mass"][0] for frame in run(s, 6.5).soft]
    if max(xs[-120:]) - 1 < 0.3 * (max(xs) - 1) or max(xs) < 1.02:
        return math.inf
    return off(period(xs[10:], 1), math.tau / math.sqrt(G * k * math.tanh(k * height)))


def flask(s, **body):
    """A closed cube whose walls are 5 mm thick and 0.6 m apart, half full."""
    walls = [
        {
            "shape": s.box(*(0.005 if k == axis else 0.61 for k in range(3))),
            "position": s.v(*(side * 0.3025 * (k == axis) for k in range(3))),
        }
        for axis in range(s.dim)
        for side in (-1, 1)
    ]
    s.data["bodies"].append({"name": "flask", "colliders": walls, **body})
    water(s, (0.6, 0.3, 0.6), (-0.3, -0.3))


@case("liquids", 0)
def shaken_flask_is_tight(run, dim, rng):
    """Particles outside a thin flask that is thrown to and fro as it spins."""
    s = Scene(dim)
    flask(s, type="kinematic", angular_velocity=s.ang(rng.uniform(2, 6)))
    for i in range(9):
        s.append("actions", step=20 * i, do="set_velocity", body="flask", value=s.v(6 * (-1) ** i, 1))
    trace = run(s, 3, 180)
    at, turn = trace.last["flask"]["position"], trace.last["flask"]["rotation"]
    if at[1] < 2:
        return math.inf
    back = -turn if dim == 2 else [-turn[0], -turn[1], -turn[2], turn[3]]
    return sum(
        max(map(abs, rotate(back, [c - o for c, o in zip(p, at)]))) > 0.3025 for p in trace.soft[-1]["w"]["positions"]
    )


@case("liquids", 0.03)
def flask_weighs_its_water(run, dim, rng):
    """How far a light flask of water pulls a spring down."""
    s, mass = Scene(dim), rng.uniform(2, 20)
    flask(s, mass=mass, linear_factor=s.v(0, 1), angular_factor=s.ang(0))
    s.joint("spring", None, "flask", anchor_a=s.v(0, 2), stiffness=5000, damping=1500)
    return off(-run(s, 6, 360).last["flask"]["position"][1], (mass + 300 * 0.6 ** (dim - 1)) * G / 5000)
