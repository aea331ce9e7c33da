"""Tests the JSON Schema against the loader: schema_test.py PATH_OF_TUMBLE, from the top of the checkout."""
import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from full_scene import full_scene

try:
    from jsonschema import Draft7Validator
except ImportError:
    print("Skipped: this Python lacks jsonschema (Debian's python3-jsonschema)")
    sys.exit(77)

TUMBLE = sys.argv.pop(1)
FIELDS = Path(TUMBLE).with_name("tumble-fields")
SCHEMA = json.loads(Path("docs/scene.schema.json").read_text())
VALIDATOR = Draft7Validator(SCHEMA)


def places(value, path=(), kind=()):
    """Each (path, kind, container, key) within a value. Places with the same kind obey the same part of the schema."""
    if isinstance(value, dict):
        tag = value.get("do", value.get("type")) if path[:1] != ("joints",) else None
        items = [(key, (tag, key)) for key in value]
    else:
        items = [(index, (type(item).__name__,)) for index, item in enumerate(value)] if isinstance(value, list) else []
    for key, own in items:
        yield path + (key,), kind + own, value, key
        yield from places(value[key], path + (key,), kind + own)


def part_of(scene, path):
    """A scene with only the entry that holds a place, which is much quicker to validate."""
    if len(path) < 3:
        return {key: value for key, value in scene.items() if key in ("tumble", "dimensions", path[0])}
    entry = scene[path[0]][path[1]]
    section = [entry] if isinstance(path[1], int) else {path[1]: entry}
    return {"tumble": 1, "dimensions": scene["dimensions"], path[0]: section}


class Schema(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.scene, self.saved = Path(folder.name) / "scene.json", Path(folder.name) / "saved.json"

    def loads(self, scene, steps=0, *words):
        self.scene.write_text(json.dumps(scene))
        command = [TUMBLE, "run", self.scene, "--steps", str(steps), *words]
        status = subprocess.run(command, capture_output=True, check=False).returncode
        self.assertIn(status, (0, 2))
        return status == 0

    def with_saved(self, scene):
        self.assertTrue(self.loads(scene, 45, "--save-scene", self.saved))
        return [scene, json.loads(self.saved.read_text())]

    def test_it_is_a_schema_and_up_to_date(self):
        Draft7Validator.check_schema(SCHEMA)
        self.assertEqual(json.loads(subprocess.check_output([sys.executable, "scripts/schema", FIELDS])), SCHEMA)

    def test_it_has_the_keys_that_the_loader_asks_for(self):
        source = "".join(path.read_text() for path in Path("io/src/scene").iterdir())
        asked = set(re.findall(r'\b(?:read|find|at|items|visit|get<[^(]*>)\("([\w$]+)"', source))
        asked |= set(re.findall(r'\((?:object|owner), "(\w+)"', source) + re.findall(r'\{"(\w+)", load_', source))
        asked |= set(re.findall(r"FIELD\((\w+),", Path("include/tumble/detail/fields.hpp").read_text()))
        listed = {key for _, _, owner, name in places(SCHEMA) if name == "properties" for key in owner[name]}
        self.assertEqual(listed, asked - {"spring"} | {"rest_length", "rest_angle"})

    def test_scenes_and_saved_games_are_valid(self):
        starters = [json.loads(p.read_text()) for p in Path("scenes").glob("*.json")]
        for scene in [full_scene(2), full_scene(3), *starters]:
            for valid in self.with_saved(scene):
                VALIDATOR.validate(valid)

    def test_it_agrees_with_the_loader_on_damaged_scenes(self):
        for dim in (2, 3):
            seen = set()
            for scene in self.with_saved(full_scene(dim)):
                for path, kind, owner, key in list(places(scene)):
                    if kind not in seen:
                        seen.add(kind)
                        self.damage(scene, path, owner, key)

    def damage(self, scene, path, owner, key):
        """Both refuse a wrong type or key. Beyond that, the loader knows of more faults, but the schema of none."""
        value = owner[key]
        wrong = [0.5 if isinstance(value, bool) else True]
        if isinstance(value, dict) and path not in (("shapes",), ("materials",)):
            wrong.append(value | {"unheard_of": 1})
        for owner[key] in wrong:
            self.assertFalse(VALIDATOR.is_valid(part_of(scene, path)), path)
            self.assertFalse(self.loads(scene), path)
        doubtful = [-1] if isinstance(value, (int, float)) else [value[1:]] if isinstance(value, (list, str)) else \
            [{k: v for k, v in value.items() if k != gone} for gone in value if len(path) > 1] if value else []
        for owner[key] in doubtful:
            if not VALIDATOR.is_valid(part_of(scene, path)):
                self.assertFalse(self.loads(scene), (path, owner[key]))
        owner[key] = value


unittest.main()
