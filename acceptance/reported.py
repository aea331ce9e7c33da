"""More families, for kinds of fault that users of other engines report."""
import math

from cases import SLICK, case, off
from families import APART, worst
from scene import Scene, ball, capsule, norm


def flat_mesh(cells, size):
    n = cells + 1
    return {
        "type": "mesh",
        "vertices": [[size * (i - cells / 2), 0, size * (j - cells / 2)] for j in range(n) for i in range(n)],
        "triangles": [
            t
            for k in (j * n + i for j in range(cells) for i in range(cells))
            for t in ([k, k + n, k + 1], [k + 1, k + n, k + n + 1])
        ],
    }


def poured_coins(rng, floor, r):
    """20 coins above one spot. They have rolling resistance, since without it a coin may rightly roll for ever."""
    s = Scene(3)
    s.ground() if floor == "box" else s.add(None, flat_mesh(20, 2), type="static")
    for i in range(20):
        lean, bearing = rng.uniform(0, 0.25), rng.uniform(0, math.tau)
        s.add(
            None,
            {"type": "cylinder", "radius": r, "height": r / 6},
            (rng.uniform(-r, r), 3 * r * (i + 1), rng.uniform(-r, r)),
            {"rolling_resistance": 0.05},
            rotation=[math.sin(lean) * math.cos(bearing), 0, math.sin(lean) * math.sin(bearing), math.cos(lean)],
        )
    return s


@case("motion", 0, dims=(3,))
def coin_heap_sleeps(run, dim, rng):
    """Of 20 coins 40 cm across, poured in a heap, those awake after 30 s. Members are (floor, try)."""

    def measure(member):
        return sum(b["awake"] for b in run(poured_coins(rng, member[0], 0.2), 30, 1800).last.values())

    return worst(measure, [(floor, i) for floor in ("box", "mesh") for i in range(4)])


@case("motion", 0, dims=(3,))
def coins_stay_on_mesh(run, dim, rng):
    """Of 20 coins of real size, poured from under 75 cm, those that fall through a flat mesh. Members are tries."""

    def measure(_):
        return sum(b["position"][1] < -0.01 for b in run(poured_coins(rng, "mesh", 0.012), 2, 120).last.values())

    return worst(measure, range(8))


@case("motion", 0.01)
def driven_box_slides_along_tiles(run, dim, rng):
    """Way lost by an upright box whose velocity is set each step. Members are m/s (into the wall, along it)."""

    def measure(member):
        push, slide = member
        s = Scene(dim).weightless()
        for i in range(24):
            s.add(None, s.box(1, 1, 4), (0.5, i + 0.5), SLICK, type="static")
        s.add("b", s.box(0.8), (-0.6, 1.3), SLICK, angular_factor=0 if dim == 2 else [0, 0, 0])
        for i in range(240):
            s.append("actions", step=i, do="set_velocity", body="b", value=s.v(push, slide))
        x, y = run(s, 4, 240).last["b"]["position"][:2]
        return off(y - 1.3, 4 * slide) if abs(x + 0.4) < 0.05 else math.inf

    return worst(measure, ((3, 1), (5, 5), (round(rng.uniform(4, 8), 1), round(rng.uniform(1, 4), 1))))


def struck_through(run, dim, rng, speed, striker, bullet):
    """Of 20 resting balls of 0.1 kg, each struck toward a loose board 2 cm thick, those that are ever beyond it."""
    s = Scene(dim).weightless()
    for i in range(20):
        s.add(
            None,
            ball(0.05),
            (-rng.uniform(1, 2), 5 * i),
            {"restitution": 0.8},
            mass=striker,
            velocity=s.v(speed),
            bullet=bullet,
        )
        s.add(f"ball{i}", ball(0.05), (0, 5 * i), {"restitution": 0.8}, mass=0.1, bullet=bullet)
        s.add(f"board{i}", s.box(0.02, 2, 2), (rng.uniform(0.15, 0.45), 5 * i), mass=30)
    trace = run(s, 0.4)
    if not all(
        any(trace.series(f"board{i}", "velocity", 0)) or trace.last[f"ball{i}"]["position"][0] > 0.5 for i in range(20)
    ):
        return math.inf  # A ball never got as far as its board.
    return sum(
        any(f[f"ball{i}"]["position"][0] > f[f"board{i}"]["position"][0] for f in trace.frames) for i in range(20)
    )


@case("motion", 0)
def struck_ball_meets_board(run, dim, rng):
    """Balls of 20 that pass a thin, loose board after an equal ball strikes them. Members are m/s."""
    return worst(lambda speed: struck_through(run, dim, rng, speed, 0.1, False), (15, rng.randint(20, 30), 40))


def lid_on_balls(dim, rng, count, mass):
    """10,000 kg lies at rest on `count` balls, 10 cm across, that do not touch each other. In 3D, count is a square."""
    s, row = Scene(dim), count if dim == 2 else math.isqrt(count)
    s.ground()
    for i in range(count):
        x, z = i % row - (row - 1) / 2, i // row - (row - 1) / 2
        s.add(
            None,
            ball(0.05),
            (0.11 * x + rng.uniform(-0.002, 0.002), 0.05, 0.11 * z + rng.uniform(-0.002, 0.002)),
            mass=mass,
        )
    s.add("lid", s.box(0.11 * row, 0.4, 0.11 * row), (0, 0.3), mass=10000)
    return s


@case("structures", 0.5)
def lid_throws_no_balls(run, dim, rng):
    """The greatest speed, in m/s, under a lid that starts at rest and so has no energy to give.

    Members are (balls, kg).
    """

    def measure(member):
        return max(
            norm(b["velocity"]) for frame in run(lid_on_balls(dim, rng, *member), 1).frames for b in frame.values()
        )

    return worst(measure, [(count, mass) for count in (25, 36, 49) for mass in (0.001, 0.1)])


@case("structures", 0.005)
def balls_bear_lid(run, dim, rng):
    """Metres that the lid sinks. Members are (balls, kg)."""

    def measure(member):
        return abs(run(lid_on_balls(dim, rng, *member), 1, 60).last["lid"]["position"][1] - 0.3)

    return worst(measure, ((64, 0.1), (rng.randint(9, 11) ** 2, 1)))


@case("motion", 0.05)
def flat_bounce_across_seam(run, dim, rng):
    """The greatest spin, in rad/s, of ten level boxes as they first rise from two flush tiles.

    Members are restitutions.
    """

    def measure(restitution):
        s = Scene(dim)
        for i in range(11):
            s.add(None, s.box(4, 1, 4), (4 * i - 2, -0.5), type="static")
        for i in range(10):
            s.add(
                str(i),
                s.box(1, 0.4, 1),
                (4 * i + rng.uniform(-0.4, 0.4), rng.uniform(1, 3)),
                {"restitution": restitution},
            )
        frames = run(s, 1).frames
        return max(
            next((norm(f[name]["angular_velocity"]) for f in frames if f[name]["velocity"][1] > 0.1), math.inf)
            for name in frames[0]
        )

    return worst(measure, (0.5, round(rng.uniform(0.6, 0.9), 2), 1))


@case("machines", 0.05, dims=(2,))
def linked_track_drives(run, dim, rng):
    """A hull rides on four driven wheels in a slack loop of 36 links of 5 kg. Members are its masses.

    Without slip its speed lies between those of the wheels' rims, 2 m/s, and of the track's outer face, 2.35 m/s.
    """

    def on_loop(way):
        radius, half = 0.48, 1.5
        side, way = divmod(way, 2 * half + math.pi * radius)
        angle = max(0, way - 2 * half) / radius
        x, y = min(way - half, half) + radius * math.sin(angle), -radius * math.cos(angle)
        return [-x, 0.52 - y] if side else [x, 0.52 + y]

    def measure(mass):
        s, nodes = Scene(dim, sleep=False), [on_loop((6 + math.tau * 0.48) * i / 36) for i in range(36)]
        s.ground(friction=1)
        for i, (a, b) in enumerate(zip(nodes, nodes[1:] + nodes[:1])):
            s.add(
                str(i),
                capsule(0.035, math.dist(a, b)),
                ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2),
                {"friction": 1, **APART},
                mass=5,
                rotation=math.atan2(b[1] - a[1], b[0] - a[0]) - math.pi / 2,
            )
            s.joint("hinge", str(i), str((i + 1) % 36), anchor=b)
        s.add("hull", s.box(3, 0.3), (0, 0.52), APART, mass=mass)
        for x in (-1.5, -0.5, 0.5, 1.5):
            s.add(f"wheel{x}", ball(0.4), (x, 0.52), {"friction": 1}, mass=50)
            s.joint("hinge", "hull", f"wheel{x}", motor={"speed": -5, "max_force": 3 * mass})
        x = run(s, 6, 180).series("hull", "position", 0)
        speed = (x[2] - x[1]) / 3
        return max(0, 1 - speed / 2, speed / 2.35 - 1)

    return worst(measure, (200, rng.randint(3000, 8000), 20000))


@case("motion", 0)
def sensors_leave_crates_solid(run, dim, rng):
    """Crates, stacked in twos, that sink into each other when each carries a sensor 20 m in radius.

    Members are counts.
    """

    def measure(count):
        s, row = Scene(dim), count if dim == 2 else 10
        s.ground()
        for i in range(count):
            z, x = divmod(i // 2, row)
            crate = s.add(str(i), s.box(0.3), (0.35 * x, 0.16 + 0.32 * (i % 2), 0.35 * z))
            crate["colliders"].append({"shape": ball(20), "sensor": True})
        last = run(s, 0.75, 45).last
        return sum(abs(last[str(i)]["position"][1] - 0.15 - 0.3 * (i % 2)) > 0.03 for i in range(count))

    return worst(measure, (100, 2 * rng.randint(75, 100)))
