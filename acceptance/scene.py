"""Builds scene files (see the project's docs/scene-format.md) and runs an engine on them."""
import json
import math
import subprocess
import tempfile
from pathlib import Path

G = 9.81
HZ = 60


class Unsupported(Exception):
    """The engine refused the scene."""


def ball(radius):
    return {"type": "ball", "radius": radius}


def capsule(radius, length):
    return {"type": "capsule", "radius": radius, "length": length}


def norm(v):
    return math.hypot(*v) if isinstance(v, list) else abs(v)


def rotate(rotation, v):
    if not isinstance(rotation, list):
        c, s = math.cos(rotation), math.sin(rotation)
        return [c * v[0] - s * v[1], s * v[0] + c * v[1]]
    q, w = rotation[:3], rotation[3]
    t = [2 * x for x in cross(q, v)]
    return [a + w * b + c for a, b, c in zip(v, t, cross(q, t))]


def cross(a, b):
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def spin(state):
    """Angular velocity about Z."""
    w = state["angular_velocity"]
    return w[2] if isinstance(w, list) else w


class Scene:
    """A scene in 2D or 3D; the helpers drop or add the third coordinate as needed."""

    def __init__(self, dim, **world):
        self.dim = dim
        self.data = {"tumble": 1, "dimensions": dim, "world": world, "bodies": []}

    def v(self, x=0.0, y=0.0, z=0.0):
        return [x, y, z][: self.dim]

    def about_z(self, angle):
        return angle if self.dim == 2 else [0, 0, math.sin(angle / 2), math.cos(angle / 2)]

    def ang(self, z):
        return z if self.dim == 2 else [0, 0, z]

    def box(self, x, y=None, z=None):
        return {"type": "box", "size": self.v(x, y or x, z or x)}

    def weightless(self):
        self.data["world"]["gravity"] = self.v()
        return self

    def add(self, name, shape, at=(0, 0, 0), collider=None, **body):
        body = {"position": self.v(*at), "colliders": [{"shape": shape, **(collider or {})}], **body}
        if name:
            body["name"] = name
        self.data["bodies"].append(body)
        return body

    def ground(self, size=400, **collider):
        return self.add("ground", self.box(size, 2, size), (0, -1), collider, type="static")

    def walls(self, half, height, **collider):
        """Four (2D: two) walls whose inner faces stand `half` from the Y axis."""
        for side in (-1, 1):
            far = side * (half + 1)
            self.add(None, self.box(2, height, 2 * half + 4), (far, height / 2), collider, type="static")
            if self.dim == 3:
                self.add(None, self.box(2 * half + 4, height, 2), (0, height / 2, far), collider, type="static")

    def append(self, section, **entry):
        self.data.setdefault(section, []).append(entry)

    def joint(self, kind, a, b, **keys):
        if self.dim == 3 and kind in ("hinge", "gear", "motor", "ratchet", "rotary_spring", "rotary_limit"):
            keys.setdefault("axis", [0, 0, 1])
        self.append("joints", type=kind, b=b, **({"a": a} if a else {}), **keys)

    def pivot(self, a, b, at):
        """A joint that leaves all rotation free."""
        self.joint("hinge" if self.dim == 2 else "ball", a, b, anchor=self.v(*at))


class Trace:
    def __init__(self, lines):
        self.summary = lines[-1]
        self.frames = [{b["name"]: b for b in line["bodies"]} for line in lines[:-1]]
        self.soft = [
            {b["name"]: b for key in ("soft_bodies", "liquids") for b in line.get(key, [])} for line in lines[:-1]
        ]
        self.events = [e for line in lines[:-1] for e in line.get("events", [])]
        self.first, self.last = self.frames[0], self.frames[-1]

    def series(self, name, key, axis):
        return [frame[name][key][axis] for frame in self.frames]

    def count(self, kind):
        return sum(e["type"] == kind for e in self.events)


def _finite(text):
    raise ValueError(f"the trace holds {text}")


def run_file(engine, path, steps, every=1, flags=()):
    command = [engine, "run", str(path), "--steps", str(steps), "--every", str(every), "--trace", "-", "--json"]
    done = subprocess.run([*command, *flags], capture_output=True, text=True, timeout=300, check=False)
    if done.returncode == 2:
        raise Unsupported(done.stderr.strip())
    if done.returncode:
        raise RuntimeError(f"exit status {done.returncode}: {done.stderr.strip()[-200:]}")
    return Trace([json.loads(line, parse_constant=_finite) for line in done.stdout.splitlines()])


def run(engine, scene, seconds, every=1, flags=()):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scene.json")
        path.write_text(json.dumps(scene.data))
        return run_file(engine, path, round(seconds * HZ), every, flags)
