"""Families of scenes. Each case sweeps sizes, counts or masses, partly by its seed, and gives its worst error.

What holds for one member must hold for its neighbours. The answers come from statics and conservation laws.
"""
import math

from cases import case, drift, off, turned
from scene import G, Scene, ball, norm, rotate

APART = {"group": -1}


def worst(measure, members):
    errors = {member: measure(member) for member in members}
    member = max(errors, key=errors.get)
    print(f"     worst of {len(errors)}: {member}")
    return errors[member]


def log_uniform(rng, low, high):
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def late(trace, key, frames=60):
    """The greatest speed or spin of any body near the end."""
    return max(norm(b[key]) for frame in trace.frames[-frames:] for b in frame.values())


# Structures: what statics says will stand


@case("structures", 0.02)
def crates_on_pallet(run, dim, rng):
    """Metres moved under crates of 1,000 kg on one light plank on light blocks."""

    def measure(count):
        s = Scene(dim)
        s.ground()
        for i in range(count + 1):
            s.add(None, s.box(0.5), (1.5 * i - 0.75, 0.25), mass=1)
        s.add(None, s.box(1.5 * count + 1, 0.2, 1), (0.75 * (count - 1), 0.6), mass=2 * count)
        for i in range(count):
            s.add(None, s.box(1), (1.5 * i, 1.2), mass=1000)
        return drift(run(s, 5, 300))

    return worst(measure, (2, 5, rng.randint(6, 24)))


@case("structures", 0.05)
def load_on_pyramid(run, dim, rng):
    """Metres moved under a heavy box on a pyramid of 1 kg boxes. Members are (base, kg)."""

    def measure(member):
        base, mass = member
        s = Scene(dim)
        s.ground()
        for row in range(base - 1):
            for i in range(base - row):
                s.add(None, s.box(1), (i - (base - 1 - row) / 2, row + 0.5), mass=1)
        s.add(None, s.box(2, 1, 1), (0, base - 0.5), mass=mass)
        return drift(run(s, 6, 360))

    return worst(measure, ((6, 1000), (8, 1000), (10, 100), (rng.randint(9, 14), rng.randint(200, 1000))))


@case("structures", 0.01)
def graded_stack(run, dim, rng):
    """Metres moved in four balls on a vertical guide, whose masses grow upward by a factor."""

    def measure(factor):
        s = Scene(dim)
        s.ground()
        for i in range(4):
            s.add(None, ball(0.5), (0, i + 0.5), mass=factor**i, linear_factor=s.v(0, 1))
        return drift(run(s, 4, 240))

    return worst(measure, (3, 6, round(rng.uniform(8, 11.5), 1), 15))


@case("structures", 0.05)
def walls(run, dim, rng):
    """Metres moved in columns of 30 cubes that stand side by side. Members are widths."""

    def measure(width):
        s = Scene(dim, sleep=False)
        s.ground()
        for i in range(30 * width):
            s.add(None, s.box(1), (i // 30, i % 30 + 0.5, rng.uniform(-0.01, 0.01)))
        return drift(run(s, 10, 600))

    return worst(measure, (2, 4, rng.randint(5, 10)))


@case("structures", 0.05)
def brick_towers(run, dim, rng):
    """Metres moved in 30 courses of bonded bricks. Members are widths."""

    def measure(width):
        s = Scene(dim, sleep=False)
        s.ground()
        for y in range(30):
            edges = [0, *(i + 0.5 for i in range(width)), width] if y % 2 else list(range(width + 1))
            for a, b in zip(edges, edges[1:]):
                s.add(None, s.box(b - a - 0.005, 0.5, 1), ((a + b) / 2, y / 2 + 0.25, rng.uniform(-0.003, 0.003)))
        return drift(run(s, 10, 600))

    return worst(measure, (2, rng.randint(3, 6)))


@case("structures", 0.2, dims=(3,))
def block_tower(run, dim, rng):
    """Block heights moved in a tower of 18 crossed layers with gaps. Members are scales; 1 is 27 cm tall."""

    def measure(k):
        s = Scene(dim, sleep=False)
        s.ground()
        for y in range(18):
            for i in (-1, 1) if y % 3 == 1 else (-1, 0, 1):
                size, at = ((75, 15, 24), (0, 25 * i)) if y % 2 else ((24, 15, 75), (25 * i, 0))
                s.add(
                    None,
                    s.box(*(c * k / 1000 for c in size)),
                    (at[0] * k / 1000, 0.015 * k * (y + 0.5), at[1] * k / 1000),
                )
        return drift(run(s, 8, 480)) / (0.015 * k)

    return worst(measure, (1, round(rng.uniform(2, 10), 1)))


@case("structures", 0.02)
def boards(run, dim, rng):
    """Height lost by a stack of wide, thin boards. Members are (count, thickness)."""

    def measure(member):
        count, thickness = member
        s = Scene(dim)
        s.ground()
        for i in range(count):
            s.add(str(i), s.box(0.5, thickness, 0.5), (rng.uniform(-0.01, 0.01), thickness * (i + 0.5)))
        return off(run(s, 4, 240).last[str(count - 1)]["position"][1], thickness * (count - 0.5))

    return worst(measure, ((10, 0.02), (rng.randint(12, 20), 0.04), (6, 0.005)))


@case("structures", 0.02)
def overhang(run, dim, rng):
    """Metres moved in books that reach over an edge by 95% of the harmonic sum."""

    def measure(count):
        s, x = Scene(dim, sleep=False), 0
        s.add(None, s.box(10, 2, 4), (-5, -1), type="static")
        for above in range(count, 0, -1):
            x += 0.95 / (2 * above)
            s.add(None, s.box(1, 0.1, 0.6), (x - 0.5, 0.05 + 0.1 * (count - above)))
        return drift(run(s, 10, 600))

    return worst(measure, (5, rng.randint(8, 14)))


@case("structures", 0.01)
def card_house(run, dim, rng):
    """Metres moved in four storeys of cards 30 cm long. Members are thicknesses."""

    def measure(thickness):
        s, lean = Scene(dim), math.radians(20)
        s.ground(friction=0.8)
        half = 0.15 * math.sin(lean) + thickness / 2 * math.cos(lean)
        storey = 0.3 * math.cos(lean) + thickness * math.sin(lean)
        floor = 0
        for count in range(4, 0, -1):
            for i in range(count):
                x = 0.26 * (i - (count - 1) / 2)
                for side in (-1, 1):
                    s.add(
                        None,
                        s.box(thickness, 0.3, 0.2),
                        (x + side * half, floor + storey / 2),
                        {"friction": 0.8},
                        rotation=s.about_z(side * lean),
                    )
            if count > 1:
                s.add(None, s.box(0.26 * count, thickness, 0.2), (0, floor + storey + thickness / 2), {"friction": 0.8})
            floor += storey + thickness
        return drift(run(s, 6, 360))

    return worst(measure, (0.002, round(rng.uniform(0.003, 0.012), 4)))


@case("structures", 0.05)
def any_source_of_weight(run, dim, rng):
    """Metres moved in a column of 30, whatever presses it down."""

    def measure(source):
        s = Scene(dim, sleep=False)
        s.ground()
        for i in range(30):
            at = (rng.uniform(-0.01, 0.01), i + 0.5, rng.uniform(-0.01, 0.01))
            s.add(None, s.box(1), at, mass=1, gravity_scale=8 if source == "scale" else 1)
        if source == "force":
            s.weightless().append("forces", type="constant", force=s.v(0, -G))
        if source == "planet":
            s.weightless().append("forces", type="attractor", position=s.v(0, -1000), strength=G * 1e6)
        return drift(run(s, 10, 600))

    return worst(measure, ("scale", "force", "planet"))


@case("structures", 0.01)
def idle_options(run, dim, rng):
    """An option that should change nothing: metres that a heavy box sinks, or a heavy chain's stretch."""

    def measure(option):
        s = Scene(dim)
        if option == "rolling_resistance":
            s.ground(rolling_resistance=0.001)
            s.add(None, s.box(1), (0, 0.5), mass=1)
            s.add(None, s.box(1), (0.05, 1.5), mass=1000)
            return drift(run(s, 4, 240))
        for i in range(21):
            s.add(str(i), s.box(0.5, 0.1, 0.1), (0.25 + i / 2, 0), APART, mass=1000 if i == 20 else 1)
            s.pivot(str(i - 1) if i else None, str(i), (i / 2, 0))
            s.data["joints"][-1][option] = 1e9
        return max(norm(frame["20"]["position"]) for frame in run(s, 4).frames) / 10.25 - 1

    return worst(measure, ("rolling_resistance", "max_force", "break_force"))


@case("structures", 0.02)
def any_stable_stack(run, dim, rng):
    """Random trees of boxes, each with the weight that it carries well inside its footing: motion over height."""

    def grow(width, depth):
        """(boxes, mass): each box is (x, y, width, height, mass), with the joint centre of mass at x = 0."""
        height, mass = width * rng.uniform(0.15, 0.8), log_uniform(rng, 1, 100)
        boxes, fork = [(0, height / 2, width, height, mass)], depth % 4 == 0 and width > 0.3
        for place in () if depth == 0 else (-0.27, 0.27) if fork else (rng.uniform(-0.15, 0.15),):
            above = grow(width * (rng.uniform(0.25, 0.3) if fork else rng.uniform(0.8, 1.05)), depth - 1)
            boxes += [(x + place * width, y + height, *rest) for x, y, *rest in above]
        centre = sum(b[0] * b[4] for b in boxes) / sum(b[4] for b in boxes)
        return [(x - centre, *rest) for x, *rest in boxes]

    def apart(boxes):
        return all(
            abs(a[0] - b[0]) > (a[2] + b[2]) / 2 or abs(a[1] - b[1]) > (a[3] + b[3]) / 2 - 1e-6
            for i, a in enumerate(boxes)
            for b in boxes[:i]
        )

    def measure(_):
        while not apart(boxes := grow(log_uniform(rng, 1.5, 6), rng.randint(7, 13))):
            pass
        s = Scene(dim, sleep=False)
        s.ground()
        for x, y, width, height, mass in boxes:
            s.add(None, s.box(width, height, width), (x, y), mass=mass)
        return drift(run(s, 6, 360)) / max(b[1] for b in boxes)

    return worst(measure, range(8))


# Machines: joints hold what they are asked to


def arm(s, masses, kind, length=0.5, **keys):
    """Links along +X from the world's origin. Returns the last one's name."""
    for i, mass in enumerate(masses):
        s.add(str(i), s.box(length, 0.1, 0.1), (length * (i + 0.5), 0), APART, mass=mass)
        s.joint(kind, str(i - 1) if i else None, str(i), anchor=s.v(length * i), **keys)
    return str(len(masses) - 1)


@case("machines", 0.01)
def welded_beam(run, dim, rng):
    """The greatest droop of a beam of fixed joints, over its length. Members are counts of links."""

    def measure(count):
        s = Scene(dim)
        tip = arm(s, [1] * count, "fixed")
        return max(map(abs, run(s, 4).series(tip, "position", 1))) / (count / 2)

    return worst(measure, (4, 8, rng.randint(9, 20), 40))


@case("machines", 0.01)
def arm_holds_level(run, dim, rng):
    """The greatest droop of six motorised links, over their length. Members are (kind of motor, payload)."""
    motors = {"brake": {"speed": 0}, "servo": {"position": 0}, "capped servo": {"position": 0, "max_force": 1e4}}

    def measure(member):
        s = Scene(dim, sleep=False)
        tip = arm(s, [2] * 5 + [2 + member[1]], "hinge", motor=motors[member[0]])
        return max(map(abs, run(s, 5).series(tip, "position", 1))) / 3

    return worst(measure, [(kind, load) for kind in motors for load in (0, rng.randint(10, 100))])


@case("machines", 0.01)
def arm_reaches_pose(run, dim, rng):
    """Radians that the last link is off, plus any spin left, after servos bend each joint by 0.3."""

    def measure(member):
        count, cap = member
        s = Scene(dim, sleep=False)
        tip = arm(s, [1] * count, "hinge", motor={"position": 0.3, **({"max_force": cap} if cap else {})})
        trace = run(s, 6)
        return abs(turned(trace, tip)[-1] - 0.3 * count) + late(trace, "angular_velocity")

    return worst(measure, ((2, None), (3, 200), (rng.randint(4, 8), None), (5, 400)))


@case("machines", 0.02)
def sprung_arm_settles(run, dim, rng):
    """Speed left in five links on damped springs, plus the error of the first one's angle. Members are N m/rad."""

    def measure(k):
        s = Scene(dim, sleep=False)
        arm(s, [1] * 5, "hinge", length=0.4, stiffness=k, damping=k / 10)
        trace = run(s, 8)
        return late(trace, "velocity") + abs(turned(trace, "0")[-1] + 5 * G / k)

    return worst(measure, (1e3, round(log_uniform(rng, 2e3, 3e4)), 1e6))


@case("machines", 0.02, dims=(3,))
def steering_hub(run, dim, rng):
    """Spin left after a servo turns a light hub and its wheel. Members are masses of the chassis."""

    def measure(mass):
        s = Scene(dim, sleep=False).weightless()
        s.add("chassis", s.box(4, 0.4, 1.4), (-1.4, 0.2, -0.9), APART, mass=mass)
        s.add("hub", s.box(0.2), collider=APART, mass=5)
        s.add("wheel", ball(0.35), collider=APART, mass=20)
        s.joint("hinge", "chassis", "hub", axis=[0, 1, 0], motor={"position": 0.3, "max_force": 5000})
        s.joint("hinge", "hub", "wheel")
        trace = run(s, 5)
        hub, chassis = (rotate(trace.last[name]["rotation"], [1, 0, 0]) for name in ("hub", "chassis"))
        return late(trace, "angular_velocity") + abs(math.acos(min(1, sum(a * b for a, b in zip(hub, chassis)))) - 0.3)

    return worst(measure, (40, rng.randint(70, 300), 1500))


@case("machines", 0.01)
def loaded_net(run, dim, rng):
    """Stretch of a hanging net of rods with 500 kg on it. Members are widths in knots."""

    def measure(n):
        s = Scene(dim)
        for y in range(n):
            for x in range(n):
                s.add(f"{x},{y}", ball(0.1), (x / 2, -y / 2), APART, **({"mass": 0.2} if y else {"type": "static"}))
                if y:
                    s.joint("distance", f"{x},{y - 1}", f"{x},{y}")
                if x and y:
                    s.joint("distance", f"{x - 1},{y}", f"{x},{y}")
        s.add("load", ball(0.3), (n // 2 / 2, -n / 2), APART, mass=500)
        s.joint("distance", f"{n // 2},{n - 1}", "load")
        return -min(run(s, 3).series("load", "position", 1)) / (n / 2) - 1

    return worst(measure, (7, 11, rng.randint(13, 24)))


@case("machines", 0)
def bridge_bears_itself(run, dim, rng):
    """Joints that break in a slack bridge whose strength is four times its load at rest. Members are planks."""

    def measure(count):
        s, radius = Scene(dim), 3 * count
        half = math.asin(count / 2 / radius)
        nodes = [
            (radius * math.sin(a), -radius * math.cos(a))
            for a in (half * (2 * i / count - 1) for i in range(count + 1))
        ]
        for i, (a, b) in enumerate(zip(nodes, nodes[1:])):
            s.add(
                str(i),
                s.box(math.dist(a, b), 0.2, 1),
                ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2),
                mass=30,
                rotation=s.about_z(math.atan2(b[1] - a[1], b[0] - a[0])),
            )
        for i, node in enumerate(nodes):
            s.joint(
                "hinge",
                str(i - 1) if 0 < i < count else None,
                str(min(i, count - 1)),
                anchor=s.v(*node),
                break_force=4 * 30 * G * radius,
            )
        return run(s, 4, 60).count("joint_break")

    return worst(measure, (10, 20, rng.randint(21, 40)))


@case("machines", 0.01)
def cart_rests(run, dim, rng):
    """Speed left in a cart of 800 kg on wheels of 2 kg. Members are rolling resistances."""

    def measure(resistance):
        s = Scene(dim, sleep=False)
        s.ground()
        s.add("cart", s.box(2.4, 0.4, 1), (0, 0.6), mass=800)
        for x in (-1, 1):
            for z in (0,) if dim == 2 else (-0.6, 0.6):
                s.add(f"{x},{z}", ball(0.15), (x, 0.25, z), {"rolling_resistance": resistance}, mass=2)
                s.joint("hinge", "cart", f"{x},{z}")
        trace = run(s, 6)
        return late(trace, "velocity") + abs(trace.last["cart"]["position"][1] - 0.5)

    return worst(measure, (0, round(rng.uniform(0.01, 0.05), 3)))


@case("machines", 0.01)
def any_locked_tree(run, dim, rng):
    """Random trees of welds, brakes, servos and closed limits keep their pose: the most motion over their reach."""
    kinds = (
        ("fixed", {}),
        ("hinge", {"motor": {"speed": 0}}),
        ("hinge", {"motor": {"position": 0}}),
        ("hinge", {"limits": [0, 0]}),
    )

    def measure(_):
        s, places = Scene(dim, sleep=False), [(0, 0, 0)]
        for i in range(rng.randint(5, 30)):
            parent = rng.randint(max(0, i - 2), i)
            at = tuple(c + rng.uniform(-0.6, 0.6) for c in places[parent])
            s.add(str(i + 1), s.box(rng.uniform(0.2, 0.6), 0.2), at, APART, mass=log_uniform(rng, 0.5, 50))
            kind, keys = rng.choice(kinds)
            axis = {"axis": [rng.uniform(-1, 1), rng.uniform(-1, 1), 1]} if dim == 3 and kind == "hinge" else {}
            anchor = s.v(*((a + b) / 2 for a, b in zip(at, places[parent])))
            s.joint(kind, str(parent) if parent else None, str(i + 1), anchor=anchor, **keys, **axis)
            places.append(at)
        trace = run(s, 4, 5)
        moved = max(
            math.dist(b["position"], trace.first[name]["position"]) for f in trace.frames for name, b in f.items()
        )
        return moved / max(norm(s.v(*at)) for at in places)

    return worst(measure, range(8))


# Motion: fast, thin and turning things


@case("motion", 0.02, dims=(3,))
def thrown_poles(run, dim, rng):
    """The most energy that any of 40 thin poles, thrown at the ground with no bounce, has gained."""

    def measure(kind):
        s, length, radius = Scene(dim), 1.4, 0.02
        shape, inertia = {
            "box": (s.box(2 * radius, length, 2 * radius), ((length**2 + 4 * radius**2) / 12, 2 * radius**2 / 3)),
            "cylinder": (
                {"type": "cylinder", "radius": radius, "height": length},
                (length**2 / 12 + radius**2 / 4, radius**2 / 2),
            ),
        }[kind]
        s.ground(2000)
        for i in range(40):
            s.add(
                None,
                shape,
                (10 * i, 2),
                APART,
                rotation=[rng.gauss(0, 1) for _ in range(4)],
                velocity=[rng.uniform(-8, 8), rng.uniform(-15, 0), rng.uniform(-8, 8)],
                angular_velocity=[rng.uniform(-9, 9) for _ in range(3)],
            )

        def energy(b):
            x, y, z, w = b["rotation"]
            a, along, c = rotate([-x, -y, -z, w], b["angular_velocity"])
            return (
                G * b["position"][1]
                + (norm(b["velocity"]) ** 2 + inertia[0] * (a * a + c * c) + inertia[1] * along**2) / 2
            )

        trace = run(s, 3)
        return max(energy(b) / energy(trace.first[name]) for frame in trace.frames for name, b in frame.items()) - 1

    return worst(measure, ("box", "cylinder"))


@case("motion", 0.02, dims=(3,))
def spinning_rod(run, dim, rng):
    """Tumbling lost by a free rod that also spins about its length. Members are rad/s."""

    def measure(rate):
        s = Scene(dim).weightless()
        s.add("b", {"type": "cylinder", "radius": 0.05, "height": 1}, angular_velocity=[5, rate, 0])
        last = run(s, 2, 120).last["b"]
        x, y, z, w = last["rotation"]
        return off(math.hypot(*rotate([-x, -y, -z, w], last["angular_velocity"])[::2]), 5)

    return worst(measure, (50, rng.randint(80, 160), 400))


@case("motion", 0.05)
def bat_strikes_ball(run, dim, rng):
    """A turning bat sends an elastic ball off at twice its own speed there. Members are (rad/s, the ball's angle)."""

    def measure(member):
        rate, angle = member
        s, elastic = Scene(dim).weightless(), {"restitution": 1, "friction": 0}
        s.add(
            None,
            s.box(1, 0.04, 0.4),
            collider={"position": s.v(0.5), **elastic},
            type="kinematic",
            local_center_of_mass=s.v(),
            angular_velocity=s.ang(rate),
        )
        s.add("b", ball(0.04), (0.8 * math.cos(angle), 0.8 * math.sin(angle)), elastic, bullet=True)
        return off(norm(run(s, angle / rate + 0.05).last["b"]["velocity"]), 2 * 0.8 * rate)

    return worst(measure, [(rate, round(rng.uniform(0.15, 1), 2)) for rate in (8, 15, 15, 30, 30, 40)])


@case("motion", 0)
def flipper_never_misses(run, dim, rng):
    """Pinballs of real size that end behind a motor-driven flipper, of 40."""
    s = Scene(dim, sleep=False).weightless()
    for i in range(40):
        s.add(f"f{i}", s.box(0.08, 0.01, 0.05), (i, 0), {"position": s.v(0.04)}, mass=0.1)
        s.joint("hinge", None, f"f{i}", anchor=s.v(i), limits=[0, 1], motor={"speed": 40, "max_force": 3})
        reach, angle = rng.uniform(0.045, 0.07), rng.uniform(0.45, 0.95)
        s.add(
            f"b{i}",
            ball(0.0135),
            (i + reach * math.cos(angle), reach * math.sin(angle)),
            {"restitution": 0.3},
            mass=0.08,
            velocity=s.v(0.5 * math.sin(angle), -0.5 * math.cos(angle)),
            bullet=True,
        )
    last = run(s, 0.1).last
    return sum(last[f"b{i}"]["velocity"][1] < 0.3 for i in range(40))


@case("motion", 0.02)
def bounce_beside_seam(run, dim, rng):
    """The greatest sideways speed of 40 balls that drop straight onto a floor of tiles, near the seams."""
    s = Scene(dim)
    for i in range(41):
        s.add(None, s.box(2), (2 * i - 1, -1), type="static")
    for i in range(40):
        s.add(None, ball(0.25), (2 * i + rng.uniform(-0.15, 0.15), rng.uniform(1, 4)), {"restitution": 0.8})
    return max(abs(b["velocity"][0]) for b in run(s, 2, 120).last.values())


@case("motion", 0.05)
def laden_barges_collide(run, dim, rng):
    """Metres that two barges overlap after they meet. Members are boxes on each."""

    def measure(count):
        s = Scene(dim, sleep=False)
        s.ground(friction=0)
        for side in (-1, 1):
            s.add(f"barge{side}", s.box(50, 1, 2), (side * 26, 0.5), velocity=s.v(-2 * side), mass=5 * count)
            for i in range(count):
                s.add(None, s.box(0.08), (side * (7 + 40 * i / count), 1.04), velocity=s.v(-2 * side), mass=1)
        last = run(s, 2, 120).last
        return abs(50 - last["barge1"]["position"][0] + last["barge-1"]["position"][0])

    return worst(measure, (100, rng.randint(200, 300), 400))


@case("motion", 0.01, dims=(3,))
def box_on_round_table(run, dim, rng):
    """Spin left in 24 small boxes that lie near the rim of a cylinder. Members are its radii."""

    def measure(radius):
        s = Scene(dim, sleep=False)
        s.add(None, {"type": "cylinder", "radius": radius, "height": 1}, (0, -0.5), type="static")
        for i in range(24):
            a = math.tau * (i + rng.uniform(0, 0.3)) / 24
            s.add(
                None,
                s.box(0.04 * radius),
                (0.96 * radius * math.cos(a), 0.02 * radius + 0.01, 0.96 * radius * math.sin(a)),
            )
        return late(run(s, 4), "angular_velocity")

    return worst(measure, (2, 10))


@case("motion", 0.15, dims=(3,))
def tracks_steer(run, dim, rng):
    """Opposed tracks turn a tank. The rate lies between that of friction at their ends and that of an even load."""
    s = Scene(dim, sleep=False)
    s.ground()
    tracks = [
        {"shape": s.box(0.1, 0.8, 5), "position": [1.5 * k, 0, 0], "surface_velocity": [0, 0, 2 * k]} for k in (-1, 1)
    ]
    s.data["bodies"].append({"name": "b", "position": [0, 0.4, 0], "mass": 20000, "colliders": tracks})
    rate = abs(run(s, 3, 180).last["b"]["angular_velocity"][1])
    return max(0, 1 - rate / 0.353, rate / 0.85 - 1)
