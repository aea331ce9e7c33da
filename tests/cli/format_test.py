"""Tests that files of format 1 keep their meaning: format_test.py PATH_OF_TUMBLE, from the top of the checkout.

The fixtures stand for files that games have, and are never changed. NAME.saved.json is what the writer made of
NAME.json, or of a game in play if there is no such file.
"""
import json
import math
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

try:
    from jsonschema import Draft7Validator
except ImportError:
    print("Skipped: this Python lacks jsonschema (Debian's python3-jsonschema)")
    sys.exit(77)

TUMBLE = sys.argv.pop(1)
FOLDER = Path("tests/io/fixtures/format-1")
FIXTURES = {path.name: json.loads(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.json"))}
SCHEMA = json.loads(Path("docs/scene.schema.json").read_text())
# The schema lets these through in 2D, and the loader does not.
ONLY_3D = ("joints.axis_b", "joints.cone", "joints.twist", "joints.orientation", "joints.path_normals",
           "vehicles.local_up", "progress.vehicles.wheels.compression", "progress.vehicles.wheels.normal")
ONLY_2D = ("bodies.turns",)
# These are allowed and change nothing.
IDLE = ("$schema", "(particle).scale", "(plane).scale", "(grid).scale", "(outlines).scale")


def parts_of(schema, name):
    """The schema and those that it defers to, each with a name and the `if` under which it holds."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        yield from parts_of(SCHEMA["definitions"][name], "" if name.startswith("scene_") else name)
        return
    yield schema, name, {}
    for other in schema.get("anyOf", []):
        yield from parts_of(other, name)
    for case in schema.get("allOf", []):
        ((tag, word),) = case["if"]["properties"].items()
        yield case["then"], f"{name}({word['const']})", {tag: word["const"]}


def dotted(name, key):
    return f"{name}.{key}".lstrip(".")


def listed(schema, name="", found=None):
    """The names of all keys and words of a schema."""
    found = set() if found is None else found
    for part, own, _ in parts_of(schema, name):
        found.update(f"{own}={word}" for word in part.get("enum", []))
        for key, inner in part.get("properties", {}).items():
            if dotted(own, key) not in found:
                found.add(dotted(own, key))
                listed(inner, dotted(own, key), found)
        for inner in (part.get("items"), part.get("additionalProperties")):
            if inner:
                listed(inner, own, found)
    return found


def used(value, schema, name=""):
    """Each (name, object, key) of the keys in a value, and (name, None, None) of its words."""
    for part, own, condition in parts_of(schema, name):
        if value in part.get("enum", []):
            yield f"{own}={value}", None, None
        if isinstance(value, list) and "items" in part:
            for item in value:
                yield from used(item, part["items"], own)
        if isinstance(value, dict) and condition.items() <= value.items():
            for key, item in value.items():
                if key in part.get("properties", {}):
                    yield dotted(own, key), value, key
                    yield from used(item, part["properties"][key], dotted(own, key))
                elif part.get("additionalProperties"):
                    yield from used(item, part["additionalProperties"], own)


def schema_of(dim):
    return {"$ref": f"#/definitions/scene_{dim}d"}


class Format1(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(shutil.copytree(FOLDER, Path(folder.name) / "fixtures"))

    def saved(self, scene, steps=0):
        """What is saved after loading a scene, or the error."""
        source, target = self.folder / "in.json", self.folder / "out.json"
        source.write_text(json.dumps(scene))
        result = subprocess.run([TUMBLE, "run", source, "--steps", str(steps), "--save-scene", target],
                                capture_output=True, encoding="utf-8", check=False)
        self.assertIn(result.returncode, (0, 2), result.stderr)
        return result.stderr if result.returncode or result.stderr else json.loads(target.read_text("utf-8"))

    def assert_holds(self, found, expected, place):
        """A later writer may add keys, and nothing else may differ."""
        if isinstance(expected, dict):
            self.assertIsInstance(found, dict, place)
            for key, value in expected.items():
                self.assertIn(key, found, place)
                self.assert_holds(found[key], value, f"{place}.{key}")
        elif place.endswith(".impulses") and len(expected) in (9, 19):
            # The one migration: a drive's motor and spring, which format 1 lists apart, are added to its row.
            rows = 3 if len(expected) == 9 else 7
            self.assertEqual(len(found), rows, place)
            self.assertAlmostEqual(sum(found), sum(expected), delta=1e-6 * sum(map(abs, expected)), msg=place)
        elif isinstance(expected, list):
            self.assertEqual(len(found), len(expected), place)
            for index, value in enumerate(expected):
                self.assert_holds(found[index], value, f"{place}[{index}]")
        elif not (isinstance(expected, float) and math.isclose(found, expected, rel_tol=1e-6, abs_tol=1e-7)):
            self.assertEqual(found, expected, place)

    def test_they_are_valid(self):
        for scene in FIXTURES.values():
            Draft7Validator(SCHEMA).validate(scene)

    def test_they_have_every_key_and_word_of_the_schema(self):
        for dim in (2, 3):
            wanted = {name for name in listed(schema_of(dim)) if not name.startswith(ONLY_3D if dim == 2 else ONLY_2D)}
            found = {name for scene in FIXTURES.values() if scene["dimensions"] == dim
                     for name, _, _ in used(scene, schema_of(dim))}
            self.assertGreater(len(wanted), 300)
            self.assertEqual(sorted(wanted - found), [], f"Add a {dim}D fixture with these")

    def test_they_open_and_are_saved_as_they_were(self):
        for name, scene in FIXTURES.items():
            with self.subTest(name):
                expected = scene if name.endswith(".saved.json") else FIXTURES[name.replace(".json", ".saved.json")]
                self.assert_holds(self.saved(scene), expected, name)

    def test_they_play_on(self):
        for name, scene in FIXTURES.items():
            with self.subTest(name):
                later = self.saved(scene, 100)
                self.assertIsInstance(later, dict)
                self.assertEqual(int(later["progress"]["step_count"]),
                                 int(scene.get("progress", {}).get("step_count", 0)) + 100)

    def test_no_key_is_passed_over(self):
        """Somewhere, taking it out changes what is saved."""
        uses = defaultdict(list)
        for scene in sorted(FIXTURES.values(), key=lambda scene: len(str(scene))):
            whole = self.saved(scene)
            for name, owner, key in used(scene, schema_of(scene["dimensions"])):
                if owner is not None and not name.endswith(IDLE):
                    uses[scene["dimensions"], name].append((scene, whole, owner, key))

        def matters(scene, whole, owner, key):
            before = dict(owner)
            del owner[key]
            changed = self.saved(scene) != whole
            owner.clear()
            owner.update(before)
            return changed

        self.assertEqual([name for name, places in uses.items() if not any(matters(*place) for place in places)], [])


unittest.main()
