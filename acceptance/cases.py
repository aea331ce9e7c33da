"""Scenes whose right answer is known in closed form.

A case takes `run`, the dimension and a random source, and returns its error. It holds when the
error is at most its limit. Errors are fractions unless the docstring gives a unit. An infinite error
means that the motion to be measured never took place.
"""
import json
import math
from pathlib import Path

from scene import G, HZ, Scene, Unsupported, ball, capsule, norm, rotate, spin

# Public meshes and outlines, which are not in the repository.
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
CASES = []
ELASTIC = {"restitution": 1, "friction": 0}
SLICK = {"friction": 0}


class MissingData(Exception):
    """The case cannot run here, and is skipped."""


def data(name):
    if not (DATA / name).exists():
        raise MissingData(name)
    return DATA / name


def case(group, limit, dims=(2, 3)):
    def register(function):
        CASES.extend((group, function, dim, limit) for dim in dims)
        return function

    return register


def off(measured, expected):
    return abs(measured / expected - 1)


def period(values, centre):
    """Mean time between upward crossings of `centre`."""
    pairs = enumerate(zip(values, values[1:]))
    times = [(i + (centre - a) / (b - a)) / HZ for i, (a, b) in pairs if a < centre <= b]
    return (times[-1] - times[0]) / (len(times) - 1)


def turned(trace, name):
    """Angle about Z at each frame, counting whole turns."""
    angles = [0.0]
    for frame in trace.frames:
        x, y = rotate(frame[name]["rotation"], [1, 0, 0])[:2]
        angles.append(angles[-1] + math.remainder(math.atan2(y, x) - angles[-1], math.tau))
    return angles[1:]


def slope(dim, angle, **ground):
    """Flat ground under tilted gravity: downhill is +X."""
    s = Scene(dim, sleep=False)
    s.data["world"]["gravity"] = s.v(G * math.sin(angle), -G * math.cos(angle))
    s.ground(**ground)
    return s


def pyramid(s, base, x=0.0, z=0.0, y=0.0):
    for row in range(base):
        for i in range(base - row):
            s.add(None, s.box(1), (x + i - (base - row - 1) / 2, y + row + 0.5, z))


def drift(trace):
    return max(math.dist(b["position"], trace.first[name]["position"]) for name, b in trace.last.items())


# Core


@case("core", 0.005)
def projectile(run, dim, rng):
    vx, vy = rng.uniform(10, 20), rng.uniform(10, 20)
    s = Scene(dim)
    s.add("b", ball(0.2), velocity=s.v(vx, vy))
    return math.dist(run(s, 2).last["b"]["position"], s.v(2 * vx, 2 * vy - 2 * G)) / (2 * G)


@case("core", 0.03)
def sliding_stop(run, dim, rng):
    """A box stops after v^2 / 2 mu g."""
    mu, v = rng.uniform(0.2, 0.5), rng.uniform(4, 7)
    s = Scene(dim)
    s.ground(friction=mu)
    s.add("b", s.box(1), (0, 0.5), {"friction": mu}, velocity=s.v(v))
    return off(run(s, 5).last["b"]["position"][0], v * v / (2 * mu * G))


@case("core", 0.005)
def no_creep(run, dim, rng):
    """Metres crept in 10 s on a slope that friction holds; a frictionless box must slide away."""
    s = slope(dim, rng.uniform(0.3, 0.42))
    s.add("b", s.box(1), (0, 0.5))
    s.add("slick", s.box(1), (5, 0.5), SLICK)
    last = run(s, 10).last
    return abs(last["b"]["position"][0]) if last["slick"]["position"][0] > 100 else math.inf


@case("core", 0.02)
def rolling(run, dim, rng):
    angle = rng.uniform(0.1, 0.3)
    s = slope(dim, angle)
    s.add("b", ball(0.5), (0, 0.5))
    return off(run(s, 3).last["b"]["velocity"][0], 3 * G * math.sin(angle) / (1.5 if dim == 2 else 1.4))


@case("core", 0.01)
def impact(run, dim, rng):
    """Two unequal balls part as momentum and restitution require."""
    e, m, v = rng.uniform(0.2, 1), rng.uniform(2, 6), rng.uniform(3, 6)
    s = Scene(dim).weightless()
    s.add("a", ball(0.5), (-2, 0), {"restitution": e}, mass=1, velocity=s.v(v))
    s.add("b", ball(0.5), (0, 0), {"restitution": e}, mass=m)
    last = run(s, 1).last
    wanted = {"a": v * (1 - e * m) / (1 + m), "b": v * (1 + e) / (1 + m)}
    return max(abs(last[name]["velocity"][0] - speed) for name, speed in wanted.items()) / v


@case("core", 0.05)
def pyramid_rests(run, dim, rng):
    """Metres that any of 210 boxes has moved; all must be asleep."""
    s = Scene(dim)
    s.ground()
    pyramid(s, 20, x=rng.uniform(-5, 5))
    trace = run(s, 10, 600)
    return math.inf if any(b["awake"] for b in trace.last.values()) else drift(trace)


@case("core", 0.01)
def damping(run, dim, rng):
    c = rng.uniform(0.3, 1)
    s = Scene(dim).weightless()
    s.add("b", ball(1), velocity=s.v(10), linear_damping=c)
    return off(run(s, 2).last["b"]["velocity"][0], 10 * math.exp(-2 * c))


@case("core", 0.02)
def platform_carries(run, dim, rng):
    v = rng.uniform(0.5, 2)
    s = Scene(dim)
    s.add("lift", s.box(8, 1, 8), (0, -0.5), type="kinematic", velocity=s.v(v, 0.5))
    s.add("b", s.box(1), (0, 0.5))
    return math.dist(run(s, 3).last["b"]["velocity"], s.v(v, 0.5)) / v


@case("core", 0, dims=(3,))
def real_level(run, dim, rng):
    """Of 2,025 bodies poured on a real terrain mesh 7 km from the origin, how many do not end on it."""
    s = Scene(dim)
    s.add("level", {"type": "mesh", "file": str(data("meshes/recast/undulating.obj"))}, type="static")
    shapes = [ball(0.3), s.box(0.6), capsule(0.2, 0.5)]
    for i in range(45 * 45):
        at = (5027 + i % 45, rng.uniform(8, 12), 5027 + i // 45)
        s.add(None, shapes[i % 3], at, linear_damping=0.5)
    return sum(not -4.1 < b["position"][1] < 8 for b in run(s, 6, 360).last.values())


@case("core", 0)
def same_bits(run, dim, rng):
    """Extra distinct results of a collapsing pile across thread counts and instruction sets."""
    s = Scene(dim)
    s.ground()
    for i in range(1500):
        shape = (ball(0.4), s.box(0.7), capsule(0.2, 0.4))[i % 3]
        z = i // 10 % 10 if dim == 3 else 0
        s.add(None, shape, (i % 10 + rng.uniform(0, 0.1), 1 + i // 10 ** (dim - 1), z))
    results = [run(s, 3, 180, ["--simd", "scalar"])]
    results += [run(s, 3, 180, ["--threads", str(n)]) for n in (1, 2, 5)]
    for simd in ("sse", "avx2", "avx512", "neon"):
        try:
            results.append(run(s, 3, 180, ["--simd", simd]))
        except Unsupported:
            pass  # This CPU lacks it.
    lowest = min(b["position"][1] for b in results[0].last.values())
    if len({r.summary["simd"] for r in results}) < 2 or not -2 < lowest < 0.5:
        return math.inf
    return len({(r.summary["hash"], json.dumps(r.last)) for r in results}) - 1


@case("core", 0)
def rollback_is_exact(run, dim, rng):
    """A collapsing pile ends the same when its steps are undone and run again."""
    s = Scene(dim)
    s.ground()
    pyramid(s, 8)
    s.add("b", ball(0.6), (-12, 2), mass=20, velocity=s.v(rng.uniform(15, 20)))
    plain, redone = (run(s, 6, 360, flags) for flags in ([], ["--rollback", "5"]))
    if drift(plain) < 1 or not redone.summary.get("restores"):
        return math.inf
    return int((plain.last, plain.summary["hash"]) != (redone.last, redone.summary["hash"]))


@case("core", 0)
def bad_input_is_named(run, dim, rng):
    """Bad scenes that are accepted, or refused without naming the fault."""
    wrong = 0
    for body, word in (
        ({"mass": -1}, "mass"),
        ({"velocity": [1]}, "velocity"),
        ({"velocity": [1e300] * dim}, "velocity"),
        ({"type": "floaty"}, "floaty"),
        ({"positon": [0] * dim}, "position"),
        ({"colliders": [{"shape": ball(-1)}]}, "radius"),
        ({"colliders": [{"shape": "nowhere"}]}, "nowhere"),
        ({"colliders": [{"shape": {"type": "convex", "points": [[i] * dim for i in range(5)]}}]}, "points"),
    ):
        s = Scene(dim)
        s.add("b", ball(1)).update(body)
        try:
            run(s, 0.1)
            wrong += 1
        except Unsupported as refusal:
            wrong += word not in str(refusal) or "bodies[0]" not in str(refusal)
    return wrong


# Shapes


def droppable(s):
    """Name to (shape, height of its origin above its lowest point)."""
    hull = [s.v(x, y, z) for x, y in ((-0.5, -0.3), (0.5, -0.3), (0.3, 0.3), (-0.3, 0.3)) for z in (-0.4, 0.4)]
    shapes = {
        "ball": (ball(0.3), 0.3),
        "box": (s.box(0.8, 0.6), 0.3),
        "capsule": (capsule(0.1, 0.4), 0.3),
        "convex": ({"type": "convex", "points": hull}, 0.3),
        "particle": ({"type": "particle"}, 0),
        "segment": ({"type": "segment", "a": s.v(-0.5), "b": s.v(0.5)}, 0),
    }
    if s.dim == 2:
        notched = [[-0.6, -0.3], [0.6, -0.3], [0.6, 0.3], [-0.3, 0.3], [-0.4, 0], [-0.5, 0.3], [-0.6, 0.3]]
        shapes["polygon"] = ({"type": "polygon", "points": notched}, 0.3)
        outline = [[-0.5, -0.3], [0.5, -0.3], [0.5, 0.3], [-0.5, 0.3]]
        shapes["chain"] = ({"type": "chain", "points": outline, "loop": True}, 0.3)
    else:
        shapes["cylinder"] = ({"type": "cylinder", "radius": 0.4, "height": 0.6}, 0.3)
        shapes["cone"] = ({"type": "cone", "radius": 0.4, "height": 0.6}, 0.3)
        corners = [[x, y, z] for x in (-0.5, 0.5) for y in (-0.3, 0.3) for z in (-0.5, 0.5)]
        quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
        triangles = [t for a, b, c, d in quads for t in ([a, b, c], [a, c, d])]
        shapes["mesh"] = ({"type": "mesh", "vertices": corners, "triangles": triangles}, 0.3)
    return shapes


def flat_field(dim, cells):
    row = [0] * (cells + 1)
    return {"type": "heightfield", "spacing": 1, "heights": row if dim == 2 else [row] * 5}


@case("shapes", 0)
def every_pair(run, dim, rng):
    """Pairs of shapes, one lowered onto the other, that rest over 2 cm from where they touch."""
    supports = {name: (shape, top, (0, 0, 0)) for name, (shape, top) in droppable(Scene(dim)).items()}
    supports["plane"] = ({"type": "plane"}, 0, (0, 0, 0))
    supports["heightfield"] = (flat_field(dim, 4), 0, (-2.3, 0, -1.6))
    wrong = []
    for lower, (support, top, at) in supports.items():
        for upper, (shape, bottom) in droppable(Scene(dim)).items():
            if upper == lower == "particle":
                continue
            s = Scene(dim)
            s.add(None, support, at, type="static")
            locks = {"linear_factor": s.v(0, 1, 0), "angular_factor": s.ang(0)}
            s.add("b", shape, (0, top + bottom + rng.uniform(0.1, 0.5)), mass=1, **locks)
            if abs(run(s, 2, 120).last["b"]["position"][1] - top - bottom) > 0.02:
                wrong.append(f"{upper} on {lower}")
    if wrong:
        print("   ", ", ".join(wrong))
    return len(wrong)


def glide(run, s, rng):
    """The largest change in m/s of a frictionless box that slides along +X."""
    v = rng.uniform(4, 7)
    s.add("b", s.box(0.8), (1, 0.4, 2.1), SLICK, velocity=s.v(v))
    trace = run(s, 5)
    mean = [(b - a) / 5 for a, b in zip(trace.first["b"]["position"], trace.last["b"]["position"])]
    return max(math.dist(u, s.v(v)) for u in [mean, *(frame["b"]["velocity"] for frame in trace.frames[10:])])


@case("shapes", 0.05)
def heightfield_seams(run, dim, rng):
    s = Scene(dim)
    s.add(None, flat_field(dim, 50), type="static")
    return glide(run, s, rng)


@case("shapes", 0.02)
def bullet_and_wall(run, dim, rng):
    """Metres from a 2 cm wall at which a plain ball stops, fired at about the speed of sound."""
    s = Scene(dim).weightless()
    s.add(None, s.box(0.02, 10, 10), (7, 0), type="static")
    s.add("b", ball(0.05), velocity=s.v(rng.uniform(250, 340)))
    return abs(run(s, 0.5).last["b"]["position"][0] - 6.94)


@case("shapes", 0, dims=(2,))
def edge_box_holds(run, dim, rng):
    """Fast bouncing balls that leave a hollow box."""
    s = Scene(dim).weightless()
    outline = {"type": "chain", "points": [[-5, -5], [5, -5], [5, 5], [-5, 5]], "loop": True}
    s.add(None, outline, collider=ELASTIC, type="static")
    for i in range(49):
        velocity = s.v(rng.uniform(-60, 60), rng.uniform(-60, 60))
        s.add(None, ball(0.2), (i % 7 - 3, i // 7 - 3), ELASTIC, velocity=velocity)
    trace = run(s, 10, 600)
    return sum(max(map(abs, b["position"])) > 5 for b in trace.last.values()) if drift(trace) > 1 else math.inf


@case("shapes", 1e-3, dims=(2,))
def real_outlines_weigh_their_area(run, dim, rng):
    worst = 0
    for name, scale in (("building", 0.1), ("dude", 0.02), ("hilbert", 0.2), ("eberly-3", 0.02), ("issue35", 0.005)):
        rings = json.loads(data(f"polygons/earcut/{name}.json").read_text())
        worst = max(worst, outline_error(run, [[[x * scale, y * scale] for x, y in ring] for ring in rings]))
    return worst


def outline_error(run, rings):
    areas = [abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(r, r[1:] + r[:1]))) / 2 for r in rings]
    s = Scene(2, sleep=False).weightless()
    s.add("b", {"type": "polygon", "points": rings[0], "holes": rings[1:]})
    s.append("actions", step=0, do="impulse", body="b", value=[areas[0] - sum(areas[1:]), 0])
    return off(run(s, 1 / HZ).last["b"]["velocity"][0], 1)


@case("shapes", 0.05, dims=(3,))
def ring_drops_over_peg(run, dim, rng):
    """Metres above the ground at which a real torus mesh rests after it is dropped over a peg."""
    s = Scene(dim)
    s.ground()
    s.add(None, capsule(0.3, 2), (0, 1), type="static")
    s.add("b", {"type": "mesh", "file": str(data("meshes/v-hacd/torus1.obj"))}, (rng.uniform(-0.1, 0.1), 3))
    x, y, z = run(s, 4, 240).last["b"]["position"]
    return abs(y) if math.hypot(x, z) < 1 else math.inf


# Gameplay


@case("gameplay", 0)
def filters(run, dim, rng):
    """Rows of the filter rule that come out wrong."""
    rows = [
        ({"category": 2, "mask": 1}, {"category": 1, "mask": 2}, True),
        ({"category": 2, "mask": 1}, {"category": 2, "mask": 1}, False),
        ({"category": 2, "mask": 1}, {"category": 1, "mask": 1}, False),
        ({"category": 1 << 63}, {"mask": 1 << 63}, True),
        ({"mask": 0, "group": 3}, {"group": 3}, True),
        ({"group": -3}, {"group": -3}, False),
        ({"group": -3}, {"group": -4}, True),
    ]
    wrong = 0
    for below, above, collide in rows:
        s = Scene(dim)
        s.ground(**below)
        s.add("b", ball(0.5), (0, 1), above)
        wrong += (run(s, 1, 60).last["b"]["position"][1] > 0) != collide
    return wrong


@case("gameplay", 0)
def events_pair_up(run, dim, rng):
    """A box lands inside a sensor, sleeps and is removed: one of each event, the ends only then."""
    s = Scene(dim)
    s.ground()
    s.add("zone", s.box(3), (0, 1.6), {"sensor": True}, type="static")
    s.add("b", s.box(1), (0, 0.5 + rng.uniform(0.03, 0.06)), {"events": True})
    s.append("actions", step=240, do="remove", body="b")
    seen = sorted((e["type"], e["step"] >= 240) for e in run(s, 5).events)
    return int(
        seen != [("contact_begin", False), ("contact_end", True), ("sensor_enter", False), ("sensor_exit", True)]
    )


@case("gameplay", 0)
def sensor_sees_bullet(run, dim, rng):
    s = Scene(dim).weightless()
    s.add("zone", s.box(0.1, 4, 4), (5, 0), {"sensor": True}, type="static")
    s.add("b", ball(0.05), velocity=s.v(rng.uniform(110, 130)), bullet=True)
    return int([e["type"] for e in run(s, 0.5).events] != ["sensor_enter", "sensor_exit"])


@case("gameplay", 0)
def collision_only(run, dim, rng):
    """Without dynamics, bodies pass through each other unmoved and overlaps are reported."""
    s = Scene(dim, collision_only=True)
    s.add("a", s.box(1))
    s.add("b", capsule(0.3, 1), (5, 0))
    s.append("actions", step=10, do="teleport", body="b", value=s.v(0.5))
    s.append("actions", step=20, do="teleport", body="b", value=s.v(-5))
    trace = run(s, 0.5)
    return int([e["type"] for e in trace.events] != ["sensor_enter", "sensor_exit"]) + norm(trace.last["a"]["position"])


@case("gameplay", 0.05)
def wakes_without_support(run, dim, rng):
    s = Scene(dim)
    s.add("shelf", s.box(4, 1, 4), (0, -0.5), type="static")
    s.add("b", s.box(1), (0, 0.5))
    s.append("actions", step=180, do="remove", body="shelf")
    return off(run(s, 4).last["b"]["velocity"][1], -G)


@case("gameplay", 0.01)
def conveyor(run, dim, rng):
    v = rng.uniform(1, 3)
    s = Scene(dim)
    s.ground(surface_velocity=s.v(v))
    s.add("b", s.box(1), (0, 0.5))
    return off(run(s, 3).last["b"]["velocity"][0], v)


@case("gameplay", 0.02)
def one_way_platform(run, dim, rng):
    """Metres from the top of a platform at which a box thrown through it from below rests."""
    s = Scene(dim)
    s.add(None, s.box(4, 0.2, 4), (0, 1.9), {"one_way": s.v(0, 1)}, type="static")
    s.add("b", s.box(0.5), (0, 0.25), velocity=s.v(0, rng.uniform(7, 10)))
    return abs(run(s, 4).last["b"]["position"][1] - 2.25)


@case("gameplay", 0.03)
def material_pair(run, dim, rng):
    mu = rng.uniform(0.1, 0.2)
    s = Scene(dim)
    s.data["materials"] = {"ice": {"friction": 0.9}, "steel": {"friction": 0.9}}
    s.append("material_pairs", a="steel", b="ice", friction=mu)
    s.ground(material="ice")
    s.add("b", s.box(1), (0, 0.5), {"material": "steel"}, velocity=s.v(4))
    return off(run(s, 6).last["b"]["position"][0], 16 / (2 * mu * G))


@case("gameplay", 0.01)
def terminal_velocity(run, dim, rng):
    k = rng.uniform(0.1, 0.5)
    s = Scene(dim)
    s.add("b", ball(0.3), mass=2)
    s.append("forces", type="drag", quadratic=k)
    return off(run(s, 10).last["b"]["velocity"][1], -math.sqrt(2 * G / k))


@case("gameplay", 0.02)
def floats(run, dim, rng):
    """Metres from the draught that Archimedes gives a raft."""
    share = rng.uniform(0.3, 0.7)
    s = Scene(dim, sleep=False)
    s.add("b", s.box(4, 1, 4), (0, 1), {"density": 1000 * share}, linear_damping=2, angular_damping=2)
    s.append("forces", type="buoyancy", level=0, density=1000)
    return abs(run(s, 12).last["b"]["position"][1] - (0.5 - share))


@case("gameplay", 0.01)
def orbit(run, dim, rng):
    r = rng.uniform(8, 12)
    s = Scene(dim).weightless()
    s.add("b", ball(0.2), (r, 0), velocity=s.v(0, math.sqrt(500 / r)))
    s.append("forces", type="attractor", position=s.v(), strength=500)
    trace = run(s, 30)
    year = off(period(trace.series("b", "position", 0), 0), math.tau * math.sqrt(r**3 / 500))
    return max(year, *(off(norm(frame["b"]["position"]), r) for frame in trace.frames))


@case("gameplay", 0.005)
def pixel_units(run, dim, rng):
    """The most metres between a ball's path and its path in the same scene in pixels."""
    v, paths = rng.uniform(3, 5), []
    for k in (1, 30):
        s = Scene(dim, units_per_meter=k)
        s.add(None, s.box(100 * k, 2 * k, 100 * k), (0, -k), type="static")
        s.add("b", ball(0.5 * k), (0, 3 * k), {"restitution": 0.5}, velocity=s.v(v * k))
        paths.append([[x / k for x in frame["b"]["position"]] for frame in run(s, 3).frames])
    return max(map(math.dist, *paths)) if abs(paths[0][-1][1] - 0.5) < 0.02 else math.inf


# Joints


def wheel(s, name="b", x=0, **body):
    """A ball of inertia 1 about Z, hinged to the world."""
    s.add(name, ball(1), (x, 0), mass=2 if s.dim == 2 else 2.5, **body)
    s.joint("hinge", None, name, anchor=s.v(x))
    return s.data["joints"][-1]


@case("joints", 0.005)
def pendulum(run, dim, rng):
    length = rng.uniform(1, 3)
    s = Scene(dim, sleep=False)
    s.add("b", ball(0.05), (length * math.sin(0.1), -length * math.cos(0.1)), mass=1)
    s.joint("distance", None, "b", anchor_a=s.v())
    return off(period(run(s, 12).series("b", "position", 0), 0), math.tau * math.sqrt(length / G))


@case("joints", 0.01)
def spring_period(run, dim, rng):
    k = rng.uniform(20, 100)
    s = Scene(dim, sleep=False).weightless()
    s.add("b", ball(0.1), (2.5, 0), mass=2)
    s.joint("spring", None, "b", anchor_a=s.v(), stiffness=k, rest_length=2)
    return off(period(run(s, 8).series("b", "position", 0), 2), math.tau * math.sqrt(2 / k))


@case("joints", 0.01)
def rotary_spring_period(run, dim, rng):
    k = rng.uniform(10, 40)
    s = Scene(dim, sleep=False).weightless()
    wheel(s, angular_velocity=s.ang(2))
    s.joint("rotary_spring", None, "b", stiffness=k)
    return off(period(turned(run(s, 8), "b"), 0), math.tau / math.sqrt(k))


@case("joints", 0.01)
def motor_torque(run, dim, rng):
    """Speed rises at torque over inertia, then holds."""
    torque = rng.uniform(2, 4)
    s = Scene(dim).weightless()
    wheel(s)
    s.joint("motor", None, "b", motor={"speed": 5, "max_force": torque})
    trace = run(s, 4)
    return max(off(spin(trace.frames[HZ]["b"]), torque), off(spin(trace.last["b"]), 5))


@case("joints", 0.02)
def limits_count_turns(run, dim, rng):
    """Radians from a limit that lies past a half turn."""
    worst = 0
    for upper in (rng.uniform(4, 5), rng.uniform(10, 13)):
        s = Scene(dim).weightless()
        wheel(s).update(limits=[0, upper], motor={"speed": 4, "max_force": 20})
        worst = max(worst, abs(turned(run(s, 5), "b")[-1] - upper))
    s = Scene(dim).weightless()
    wheel(s, angular_velocity=s.ang(-3))
    s.joint("rotary_limit", None, "b", limits=[-4, 1])
    return max(worst, abs(min(turned(run(s, 3), "b")) + 4))


@case("joints", 0.005)
def gear(run, dim, rng):
    ratio = -rng.uniform(1.5, 3)
    s = Scene(dim).weightless()
    wheel(s, "a", -3)["motor"] = {"speed": 3, "max_force": 100}
    wheel(s, "b", 3)
    s.joint("gear", "a", "b", ratio=ratio)
    trace = run(s, 10)
    return off(turned(trace, "b")[-1], ratio * turned(trace, "a")[-1])


@case("joints", 0.02)
def ratchet(run, dim, rng):
    """Radians from the last tooth passed, for a wheel flung against a constant torque."""
    s = Scene(dim).weightless()
    wheel(s, angular_velocity=s.ang(math.sqrt(2 * 2 * rng.uniform(4.1, 4.4))))
    s.joint("ratchet", None, "b", step=0.5)
    s.append("forces", type="constant", torque=s.ang(-2))
    return abs(turned(run(s, 6), "b")[-1] - 4)


@case("joints", 0.01)
def slider_groove_and_rope(run, dim, rng):
    """Metres from where gravity leaves a body on each."""
    reach = rng.uniform(1, 3)
    s = Scene(dim)
    for name, x in (("slider", 0), ("groove", 10), ("rope", 20)):
        s.add(name, s.box(0.4), (x, 0))
    s.joint("slider", None, "slider", anchor=s.v(), axis=s.v(0.6, -0.8), limits=[0, reach])
    s.joint("groove", None, "groove", **{"from": s.v(10), "to": s.v(10 + 0.6 * reach, -0.8 * reach)})
    s.joint("distance", None, "rope", anchor_a=s.v(20, 0.5), limits=[0, 0.5 + reach])
    last = run(s, 4).last
    wanted = {"slider": (0.6 * reach, -0.8 * reach), "groove": (10 + 0.6 * reach, -0.8 * reach), "rope": (20, -reach)}
    return max(math.dist(last[name]["position"], s.v(*at)) for name, at in wanted.items())


@case("joints", 0)
def breaks_above_its_load(run, dim, rng):
    mass = rng.uniform(5, 50)
    s = Scene(dim)
    for name, x, margin in (("holds", 0, 1.5), ("breaks", 5, 0.9)):
        s.add(name, s.box(1), (x, 0), mass=mass)
        s.joint("fixed", None, name, anchor=s.v(x), break_force=margin * mass * G)
    trace = run(s, 2)
    return (
        int(trace.count("joint_break") != 1)
        + (trace.last["holds"]["position"][1] < -0.01)
        + (trace.last["breaks"]["position"][1] > -10)
    )


# Hard: where today's engines go wrong


@case("hard", 0.01)
def heavy_on_light(run, dim, rng):
    """Metres that a 1,000 kg box ends from its place after a 10 cm drop on a 1 kg box."""
    s = Scene(dim)
    s.ground()
    s.add("light", s.box(1), (0, 0.5), mass=1)
    x = rng.uniform(-0.1, 0.1)
    s.add("heavy", s.box(1), (x, 1.6), mass=1000)
    return math.dist(run(s, 5, 300).last["heavy"]["position"], s.v(x, 1.5))


@case("hard", 0.05)
def tall_stack(run, dim, rng):
    """Metres that any box of a column of 30, each up to 1 cm off, has moved after 20 s."""
    s = Scene(dim, sleep=False)
    s.ground()
    for i in range(30):
        s.add(None, s.box(1), (rng.uniform(-0.01, 0.01), i + 0.5, rng.uniform(-0.01, 0.01)))
    return drift(run(s, 20, 1200))


@case("hard", 0.005)
def wrecking_ball(run, dim, rng):
    """The largest stretch of 30 links of 1 kg as 1,000 kg swings down from level."""
    s = Scene(dim)
    names = [None, *(f"link{i}" for i in range(30)), "ball"]
    for i in range(30):
        s.add(names[i + 1], s.box(0.5, 0.1, 0.1), (0.25 + i / 2, 0), {"group": -1}, mass=1)
    s.add("ball", ball(0.5), (15.5, 0), {"group": -1}, mass=rng.uniform(950, 1050))
    for i in range(31):
        s.pivot(names[i], names[i + 1], (i / 2, 0))
    frames = run(s, 10).frames
    if min(frame["ball"]["position"][0] for frame in frames) > -14:
        return math.inf  # It must swing up the far side: damping the motion away is no cure.
    return max(norm(frame["ball"]["position"]) for frame in frames) / 15.5 - 1


@case("hard", 0.005)
def elastic_bounce(run, dim, rng):
    """The largest change in the height of a perfectly elastic ball's bounces over a minute."""
    height = rng.uniform(3, 6)
    s = Scene(dim)
    s.ground(**ELASTIC)
    s.add("b", ball(0.5), (0, height + 0.5), ELASTIC)
    y = run(s, 60).series("b", "position", 1)
    return max(off(b - 0.5, height) for a, b, c in zip(y, y[1:], y[2:]) if a < b >= c)


@case("hard", 0.001)
def elastic_gas(run, dim, rng):
    """Kinetic energy gained or lost by 200 or so elastic balls in a box over 30 s."""
    s = Scene(dim, bounce_threshold=0, sleep=False).weightless()
    n = 14 if dim == 2 else 6
    s.ground(**ELASTIC)
    s.walls(n / 2, n, **ELASTIC)
    s.add(None, s.box(n + 4, 2), (0, n + 1), ELASTIC, type="static")
    for i in range(n**dim):
        at = (i % n - (n - 1) / 2, i // n % n + 0.5, i // n // n - (n - 1) / 2)
        s.add(None, ball(0.3), at, ELASTIC, mass=1, velocity=s.v(*(rng.uniform(-4, 4) for _ in range(3))))
    trace = run(s, 30, 1800)
    if not 1 < drift(trace) < 2 * n:
        return math.inf  # They must mix, and stay in the box.
    return off(*(sum(norm(b["velocity"]) ** 2 for b in frame.values()) for frame in (trace.last, trace.first)))


@case("hard", 0.01)
def newtons_cradle(run, dim, rng):
    """One ball strikes a touching row of four: only the far one leaves."""
    v = rng.uniform(2, 5)
    s = Scene(dim).weightless()
    for i in range(5):
        s.add(str(i), ball(0.5), (i or -1, 0), ELASTIC, velocity=s.v(0 if i else v))
    last = run(s, 2).last
    return max(abs(last[str(i)]["velocity"][0] / v - (i == 4)) for i in range(5))


@case("hard", 0.01)
def bullets_meet(run, dim, rng):
    """Two equal bullets, head on, stop each other."""
    v = rng.uniform(90, 110)
    s = Scene(dim).weightless()
    for side in (-1, 1):
        s.add(None, ball(0.1), (5.5 * side, 0), velocity=s.v(-v * side), bullet=True)
    trace = run(s, 0.5)
    return max(norm(b["velocity"]) for b in trace.last.values()) / v if drift(trace) > 5 else math.inf


@case("hard", 0.05)
def tile_seams(run, dim, rng):
    """The ground is 50 separate static boxes."""
    s = Scene(dim)
    for i in range(50):
        s.add(None, s.box(1, 1, 8), (i + 0.5, -0.5), SLICK, type="static")
    return glide(run, s, rng)


@case("hard", 0.001)
def near_miss(run, dim, rng):
    """A ball that clears a corner by 2 mm flies on unchanged; one aimed at the face is stopped."""
    v = rng.uniform(2.5, 3.5)
    s = Scene(dim).weightless()
    s.add(None, s.box(1), (1, -0.5), type="static")
    s.add("b", ball(0.015), (0, 0.017), velocity=s.v(v))
    s.add("hit", ball(0.015), (0, -0.5), velocity=s.v(v))
    last = run(s, 1).last
    return math.dist(last["b"]["velocity"], s.v(v)) / v if 0.4 < last["hit"]["position"][0] < 0.5 else math.inf


@case("hard", 0.005, dims=(3,))
def free_spin(run, dim, rng):
    """Angular momentum lost by a box that tumbles about its middle axis for a minute."""
    s = Scene(dim).weightless()
    s.add("b", s.box(1, 2, 3), mass=6, angular_velocity=[0.1, rng.uniform(4, 6), 0])

    def momentum(b):
        x, y, z, w = b["rotation"]
        local = rotate([-x, -y, -z, w], b["angular_velocity"])
        return rotate(b["rotation"], [i * a for i, a in zip((6.5, 5, 2.5), local)])

    frames = run(s, 60, 10).frames
    if min(rotate(frame["b"]["rotation"], [0, 1, 0])[1] for frame in frames) > -0.9:
        return math.inf  # It must flip over.
    spins = [momentum(frame["b"]) for frame in frames]
    return max(math.dist(m, spins[0]) for m in spins) / norm(spins[0])


@case("hard", 0.005)
def far_from_origin(run, dim, rng):
    """Metres between a slide 1,000 km out and the same slide at the origin."""
    v, travelled = rng.uniform(3, 5), []
    for x in (0, 1e6):
        s = Scene(dim)
        s.add(None, s.box(100, 2), (x, -1), type="static")
        s.add("b", s.box(1), (x, 0.5), velocity=s.v(v))
        travelled.append(run(s, 3).last["b"]["position"][0] - x)
    return abs(travelled[0] - travelled[1]) if off(travelled[0], v * v / G) < 0.1 else math.inf
