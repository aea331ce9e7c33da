"""Level files. Each case writes a small map or model, runs `tumble import` on it and probes the scene in a run.

Only behaviour is judged, never the layout of the scene. A tile is a metre wide, and the top of row r lies at y = -r.
"""
import base64
import json
import math
import struct
import subprocess
import tempfile
from pathlib import Path

from cases import SLICK, case, off
from families import worst
from scene import G, Scene, Unsupported, ball

PICTURE, BRICK = 1, 2  # Tiles: the first has no collision shape, and the second one that fills it.
FLOOR = [(x, 10) for x in range(16)]
QUADS = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 2, 6, 4), (1, 5, 7, 3), (2, 3, 7, 6), (0, 4, 5, 1))  # The last is the bottom.
TRIANGLES = [t for a, b, c, d in QUADS for t in ((a, b, c), (a, c, d))]


def imported(run, files, *flags):
    """The scene made of the first of `files`, which maps names to text or bytes. A flag may name another of them."""
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data.encode() if isinstance(data, str) else data)
        words = [str(Path(folder, word)) if word in files else word for word in (next(iter(files)), *flags)]
        done = subprocess.run([run.args[0], "import", *words, "-o", "-"], capture_output=True, timeout=60, check=False)
    if done.returncode:
        raise Unsupported(done.stderr.decode(errors="replace").strip().replace(folder, ""))
    s = Scene(json.loads(done.stdout)["dimensions"])
    s.data.update(json.loads(done.stdout))
    return s


def stored(name):
    return {name: (Path(__file__).resolve().with_name("inputs") / name).read_bytes()}


def rests(run, s, start, tops, z=0):
    """Metres by which small balls, let down from height `start`, miss their surfaces. `tops` maps x to height."""
    for x in tops:
        s.add(f"probe {x}", ball(0.04), (x, start, z), mass=0.05, linear_factor=s.v(0, 1))
    last = run(s, 3, 180).last
    return max(abs(last[f"probe {x}"]["position"][1] - 0.04 - top) for x, top in tops.items())


def masses(run, s, places):
    """The kilograms at each place, from the speed of a plate of 4 kg that 20 N push against them without gravity."""
    for x, y in places:
        s.add(f"probe {x, y}", s.box(0.2, 1.5, 1.5), (x - 0.9, y), mass=4, angular_factor=s.ang(0))
        s.append("forces", type="constant", bodies=[f"probe {x, y}"], force=s.v(20))
    last = run(s.weightless(), 2, 120).last
    return [40 / max(last[f"probe {place}"]["velocity"][0], 1e-6) - 4 for place in places]


def slides(run, s, at, angle):
    """Error in the speed that a slick box gains in 1.5 s, set down at a point of a slope that falls toward +X."""
    centre = (at[0] + 0.32 * math.sin(angle), at[1] + 0.32 * math.cos(angle))
    s.add("probe", s.box(0.6), centre, SLICK, rotation=-angle)
    return off(run(s, 1.5, 90).last["probe"]["velocity"][0], 1.5 * G * math.sin(angle) * math.cos(angle))


def xml(tag, *children, **keys):
    return f"<{tag}" + "".join(f' {key}="{value}"' for key, value in keys.items()) + f">{''.join(children)}</{tag}>"


def props(**values):
    kinds = {bool: "bool", int: "float", float: "float", str: "string"}
    return xml(
        "properties",
        *(
            xml("property", name=name, type=kinds[type(value)], value=str(value).lower())
            for name, value in values.items()
        ),
    )


def thing(x, y, width=0, height=0, *children, **keys):
    """An object, measured in tiles of 32 pixels."""
    return xml("object", *children, x=32 * x, y=32 * y, width=32 * width, height=32 * height, **keys)


def line(kind, *points):
    return xml(kind, points=" ".join(f"{32 * x:g},{32 * y:g}" for x, y in points))


def objects(name, *children, **keys):
    return xml("objectgroup", *children, name=name, **keys)


def tiles(name, cells, tile=PICTURE, **keys):
    """A layer with `tile` in each of `cells`, which may instead map each cell to its tile."""
    cells = cells if isinstance(cells, dict) else dict.fromkeys(cells, tile)
    csv = ",".join(str(cells.get((x, y), 0)) for y in range(12) for x in range(16))
    return xml("layer", xml("data", csv, encoding="csv"), name=name, width=16, height=12, **keys)


def tmx(*layers, more_tiles=(), size=32):
    """The files of a map. `more_tiles` holds the contents of the tiles from 3 on."""
    contents = ["", objects("", thing(0, 0, size / 32, size / 32)), *more_tiles]
    grid = {"tilewidth": size, "tileheight": size}
    tileset = xml(
        "tileset",
        xml("image", source="art.png", width=8 * size, height=size),
        *(xml("tile", it, id=i) for i, it in enumerate(contents)),
        name="art",
        columns=8,
        tilecount=8,
        **grid,
    )
    text = xml(
        "map",
        xml("tileset", firstgid=1, source="art.tsx"),
        *layers,
        version="1.10",
        orientation="orthogonal",
        width=16,
        height=12,
        **grid,
    )
    return {"level.tmx": text, "art.tsx": tileset}


def corners(centre, size):
    return [[c + s * (bit - 0.5) for c, s, bit in zip(centre, size, (i >> 2, i >> 1 & 1, i & 1))] for i in range(8)]


def obj(centre, size, faces=QUADS):
    lines = [f"v {x:.3f} {y:.3f} {z:.3f}" for x, y, z in corners(centre, size)]
    return "\n".join([*lines, *("f " + " ".join(str(i - 8) for i in face) for face in faces), ""])


def cube(name, centre, size=(1, 1, 1), **keys):
    return {"name": name, "mesh": 0, "translation": centre, "scale": size, **keys}


def gltf(*nodes, **keys):
    """The file of a model whose mesh 0 is a unit cube."""
    points = corners((0, 0, 0), (1, 1, 1))
    data = struct.pack("<108f", *(c for triangle in TRIANGLES for i in triangle for c in points[i]))
    children = {child for node in nodes for child in node.get("children", ())}
    return {
        "level.gltf": json.dumps(
            {
                "asset": {"version": "2.0"},
                "scene": 0,
                "scenes": [{"nodes": sorted(set(range(len(nodes))) - children)}],
                "nodes": nodes,
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                "accessors": [
                    {
                        "bufferView": 0,
                        "componentType": 5126,
                        "count": 36,
                        "type": "VEC3",
                        "min": points[0],
                        "max": points[7],
                    }
                ],
                "bufferViews": [{"buffer": 0, "byteLength": 432}],
                "buffers": [
                    {
                        "byteLength": 432,
                        "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode(),
                    }
                ],
                **keys,
            }
        )
    }


@case("levels", 0.02, dims=(2,))
def group_name(run, dim, rng):
    """Metres from the floor and a ledge at which balls rest, in a collision layer within groups of common names."""

    def measure(name):
        group = xml("group", tiles("Collision", [*FLOOR, (5, 6)]), name=name)
        return rests(run, imported(run, tmx(group)), -1, {2.5: -10, 5.5: -6})

    return worst(measure, ("Level 1", f"Zone {rng.randint(1, 9)}", "After the checkpoint", "Coin Rush"))


@case("levels", 0.02, dims=(2,))
def one_marked_object(run, dim, rng):
    """Metres from a lift, which alone is marked, and from the unmarked ground at which balls rest."""
    files = tmx(tiles("Tile Layer 1", FLOOR), objects("Things", thing(6, 5, 2, 0.5, props(body_type="kinematic"))))
    return rests(run, imported(run, files), -1, {2.5: -10, 7: -5})


@case("levels", 0.02, dims=(2,))
def property_order(run, dim, rng):
    """Error in the masses of four crates, given as in Tiled by class, tile, template and object: the later wins."""
    kg = rng.sample(range(2, 12), 4)
    members = [
        {"name": "body_type", "type": "string", "value": "dynamic"},
        {"name": "mass", "type": "float", "value": kg[0]},
    ]
    crate = {"id": 1, "name": "Crate", "type": "class", "useAs": ["object", "tile"], "members": members}
    crates = (
        thing(4, 2, 1, 1, gid=PICTURE, type="Crate"),
        thing(4, 5, 1, 1, gid=3, type="Crate"),
        thing(4, 8, 1, 1, template="crate.tx", type="Crate"),
        thing(4, 11, 1, 1, props(mass=kg[3]), template="crate.tx", type="Crate"),
    )
    files = tmx(objects("Things", *crates), more_tiles=[props(mass=kg[1])])
    files["crate.tx"] = xml(
        "template",
        xml("tileset", firstgid=1, source="art.tsx"),
        xml("object", props(mass=kg[2]), gid=3, width=32, height=32),
    )
    files["game.tiled-project"] = json.dumps({"folders": ["."], "propertyTypes": [crate]})
    s = imported(run, files, "--project", "game.tiled-project")
    return max(map(off, masses(run, s, [(4.5, 0.5 - row) for row in (2, 5, 8, 11)]), kg))


@case("levels", 0.02, dims=(2,))
def patrol_path(run, dim, rng):
    """Metres from their surfaces at which balls rest: a polyline for a patrol is no wall, but one of terrain is."""
    path = thing(2, rng.randint(4, 8), 0, 0, line("polyline", (0, 0), (4, 0)), name="patrol")
    bridge = thing(9, 7, 0, 0, line("polyline", (0, 0), (4, 0)), name="bridge")
    files = tmx(tiles("Tile Layer 1", FLOOR, BRICK), objects("Paths", path), objects("Terrain", bridge))
    return rests(run, imported(run, files), -1, {4: -10, 11: -7})


@case("levels", 0.02, dims=(2,))
def scenery(run, dim, rng):
    """Metres off for balls that fall past bricks of a background or a hidden draft, not of a hidden collision layer."""

    def measure(name):
        other = tiles(name, [(3, 6)], BRICK, visible=int(name not in ("Old draft", "Collision")))
        s = imported(run, tmx(other, tiles("Ground", FLOOR, BRICK)))
        return rests(run, s, -1, {3.5: -6 if name == "Collision" else -10, 8.5: -10})

    return worst(measure, ("Collision", "Background", "Old draft"))


@case("levels", 0.02, dims=(2,))
def blocks_and_crates(run, dim, rng):
    """Metres from its top at which a ball rests on an object of the class ItemBlock, and on one that has a mass."""

    def measure(kind):
        block = thing(4, 9, 1, 1, type=kind) if kind == "ItemBlock" else thing(4, 9, 1, 1, props(mass=5), name=kind)
        return rests(run, imported(run, tmx(tiles("Solid", FLOOR), objects("Things", block))), -6, {4.5: -9, 8: -10})

    return worst(measure, ("ItemBlock", "crate"))


@case("levels", 0.03, dims=(2,))
def slope_seams(run, dim, rng):
    """Error in the speed of a box on slope tiles of 64 pixels, whose corners are drawn exactly or under a pixel off."""

    def measure(pixels):
        shape = thing(0, 0, 0, 0, line("polygon", (pixels / 32, -pixels / 32), (2 - pixels / 32, 2), (0, 2)))
        cells = {(x, y): BRICK if x < y else 3 for y in range(12) for x in range(y + 1)}
        s = imported(run, tmx(tiles("Ground", cells), more_tiles=[objects("", shape)], size=64))
        return slides(run, s, (0.5, -0.5), math.pi / 4)

    return worst(measure, (0, 0.4, round(rng.uniform(0.6, 0.9), 2)))


@case("levels", 0.02, dims=(2,))
def ldtk_project(run, dim, rng):
    """Metres from the walls of an LDtk level at which balls rest, one of them past a ladder."""
    return rests(run, imported(run, stored("cave.ldtk")), -1, {1.5: -5, 3.5: -3, 6.5: -5})


@case("levels", 0.1, dims=(3,))
def open_bottom(run, dim, rng):
    """Error in the mass of a dynamic crate without its bottom face, against the same crate closed."""
    size = [rng.uniform(1, 1.4) for _ in range(3)]
    bare, closed = (
        masses(run, imported(run, {"crate.obj": obj((0, 0, 0), size, faces)}, "--body", "dynamic"), [(0, 0)])[0]
        for faces in (QUADS[:5], QUADS)
    )
    return off(bare, closed) if 0.1 < closed < 1e5 else math.inf


def physics_file(run, rng, body, shapes, uses, motion, **keys):
    """A floor without a mesh, a hidden wall, a falling crate, a trigger, and a mesh without a collider."""
    kg, hidden = rng.uniform(2, 9), {"KHR_node_visibility": {"visible": False}}
    boxes = [{"type": "box", "box": {"size": size}} for size in ([20, 1, 20], [1, 1, 1])]
    files = gltf(
        {"translation": [0, -0.5, 0], "extensions": {body: {"collider": uses(0)}}},
        cube("a", [-6, 0.5, 0], extensions={body: {"collider": uses(1)}, **hidden}),
        cube("b", [-3, 0.5, 0], extensions={body: {"trigger": uses(1)}}),
        cube("c", [0, 0.5, 0]),
        cube("d", [3, 3, 0], extensions={body: {"collider": uses(1), "motion": {"mass": kg, **motion}}}),
        extensions={shapes: {"shapes": boxes}},
        extensionsUsed=[body, shapes, *hidden],
        **keys,
    )
    mass = masses(run, imported(run, files), [(3, 3)])[0]
    return max(off(mass, kg), rests(run, imported(run, files), 5, {-6: 1, -3: 0, 0: 0, 3: 1}))


@case("levels", 0.02, dims=(3,))
def khr_physics(run, dim, rng):
    """Metres off, or error in a mass, in a file that requires KHR_physics_rigid_bodies and KHR_node_visibility."""
    names = ["KHR_physics_rigid_bodies", "KHR_implicit_shapes", "KHR_node_visibility"]
    return physics_file(run, rng, *names[:2], lambda i: {"geometry": {"shape": i}}, {}, extensionsRequired=names)


@case("levels", 0.02, dims=(3,))
def omi_physics(run, dim, rng):
    """Metres off, or error in a mass, in a file that uses OMI_physics_body and OMI_physics_shape."""
    return physics_file(run, rng, "OMI_physics_body", "OMI_physics_shape", lambda i: {"shape": i}, {"type": "dynamic"})


@case("levels", 0.02, dims=(3,))
def collision_names(run, dim, rng):
    """Metres off where names say what collides: only what has a suffix of Godot's, or a UCX_ hull for its mesh."""
    floor, height = ([0, -0.5, 0], [20, 1, 20]), rng.uniform(1, 2)
    levels = {
        "suffixes": (
            cube("Floor-col", *floor),
            cube("Fence-colonly", [-6, height - 0.5, 0]),
            cube("Guide-noimp", [-3, 2, 0]),
            cube("Bush", [0, 0.5, 0]),
            cube("Crate-rigid", [3, 3, 0]),
            cube("Rock-convcolonly", [6, 0.5, 0]),
        ),
        "UCX_": (
            cube("Floor", *floor),
            cube("UCX_Floor_01", *floor),
            cube("Shed", [0, 2, 0], [14, 4, 2]),
            cube("UCX_Shed_01", [-6, height - 0.5, 0]),
            cube("UCX_Shed_02", [4.5, 0.5, 0], [4, 1, 1]),
        ),
    }
    return worst(
        lambda name: rests(run, imported(run, gltf(*levels[name])), 5, {-6: height, -3: 0, 0: 0, 3: 1, 6: 1}), levels
    )


@case("levels", 0.02, dims=(3,))
def compressed_model(run, dim, rng):
    """Metres from three steps at which balls rest, in a GLB file packed with meshopt, and in one packed with Draco."""
    names = ("steps_meshopt.glb", "steps_draco.glb")
    return worst(lambda name: rests(run, imported(run, stored(name)), 4, {0: 1, 2: 2, 4: 3}), names)


@case("levels", 0.02, dims=(3,))
def far_model(run, dim, rng):
    """Metres from a post 20 cm wide, and from the ground beside it, at which balls rest 4,000 km from the origin."""
    x = 4e6 + rng.randint(0, 999) + 0.11
    s = imported(run, {"site.obj": obj((x, -0.5, 0), (8, 1, 8)) + obj((x, 0.5, 0), (0.2, 1, 0.2))})
    return rests(run, s, 2, {x - 0.16: 0, x - 0.06: 1, x + 0.06: 1, x + 0.16: 0})


@case("levels", 0.02, dims=(3,))
def untidy_obj(run, dim, rng):
    """Metres from a block at which a ball rests, if its file has a face of two corners, or a line that goes on."""
    return worst(
        lambda text: rests(run, imported(run, {"block.obj": obj((0, 0, 0), (2, 2, 2)) + text}), 3, {0.3: 1}),
        ("f 1 2\n", "f 1 2 \\\n 4\n", "g level \\\n floor\n"),
    )


@case("levels", 0.02, dims=(3,))
def stl_model(run, dim, rng):
    """Metres from a cube at which a ball rests, in STL as text, and as binary whose header begins with "solid"."""
    points = corners((0, 0, 0), (3, 3, 3))
    facets = [[points[i] for i in triangle] for triangle in TRIANGLES]
    text = "".join(
        "facet normal 0 0 0\nouter loop\n" + "".join("vertex %e %e %e\n" % (*p,) for p in facet) + "endloop\nendfacet\n"
        for facet in facets
    )
    packed = b"".join(struct.pack("<12x9f2x", *sum(facet, [])) for facet in facets)
    forms = {"text": f"solid cube\n{text}endsolid cube\n", "binary": struct.pack("<80sI", b"solid cube", 12) + packed}
    return worst(lambda form: rests(run, imported(run, {"cube.stl": forms[form]}), 3, {0.3: 1.5}), forms)
