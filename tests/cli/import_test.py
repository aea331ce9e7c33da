"""`tumble import`: import_test.py PATH_OF_TUMBLE, from the top of the checkout."""
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TUMBLE = sys.argv.pop(1)
LEVEL = "examples/level.tmx"
DATA = Path("../shared/data")
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def tumble(*words):
    return subprocess.run([TUMBLE, *map(str, words)], capture_output=True, text=True, timeout=600, check=False)


if "tumble import" not in tumble("--help").stdout:
    print("Skipped: this build has no importers.")
    sys.exit(77)


class Import(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.output = self.folder / "scene.json"

    def scene(self, *words):
        done = tumble("import", *words, "-o", "-")
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def imports_and_runs(self, *words):
        done = tumble("import", *words, "-o", self.output)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn('"colliders"', self.output.read_text())
        self.assertEqual(tumble("run", self.output, "--steps", 30).returncode, 0)
        return done.stdout

    def test_it_says_what_it_took_and_skipped(self):
        account = self.imports_and_runs(LEVEL)
        self.assertIn('took     layer "Solid" (named for collision): 17 tiles as 1 collider\n', account)
        self.assertIn('skipped  layer "Sky": an image\n', account)

    def test_flags_reach_the_scene(self):
        scene = self.scene("--layer", "things", LEVEL, "--scale", "1/2", "--units-per-meter", 8,
                           "--set", "Things:mass=3")
        self.assertEqual(scene["world"], {"units_per_meter": 8})
        self.assertEqual([body["name"] for body in scene["bodies"]], ["boulder", "goal"])
        self.assertEqual((scene["bodies"][0]["position"], scene["bodies"][0]["mass"]), ([12, -7], 3))
        (self.folder / "rock.obj").write_text(TETRAHEDRON)
        scene = self.scene(self.folder / "rock.obj", "--as", "hull", "--body", "kinematic")
        self.assertEqual((scene["bodies"][0]["type"], scene["shapes"]["convex_0"]["type"]), ("kinematic", "convex"))

    def test_a_failure_leaves_the_old_output(self):
        (self.folder / "cut.tmx").write_text(Path(LEVEL).read_text()[:500])
        self.output.write_text("old")
        for words, cause in (
            ([self.folder / "cut.tmx"], "cut.tmx: line 14"),
            (["absent.tmx"], "absent.tmx: cannot open"),
            ([LEVEL, "--scale", "1/0"], "--scale: expected"),
            ([LEVEL, "--set", "friction"], "NAME:KEY=VALUE"),
            ([LEVEL, "--tiles", "all"], "one of auto, marked, cells"),
            ([LEVEL, "--as", "hull", "--max-parts", 3], "for --as parts"),
        ):
            done = tumble("import", *words, "-o", self.output)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(cause, done.stderr)
        self.assertEqual(self.output.read_text(), "old")
        self.assertEqual(tumble("import", LEVEL, "-o", self.folder / "nowhere/scene.json").returncode, 1)
        self.assertEqual(len(list(self.folder.iterdir())), 2)

    @unittest.skipUnless(DATA.exists(), f"there is no {DATA}")
    def test_every_public_map_and_model_runs(self):
        maps = [file for file in DATA.glob("tiled/**/*.*") if file.suffix in (".tmx", ".tmj", ".json")]
        maps = [file for file in maps if file.suffix != ".json" or "layers" in json.loads(file.read_text())]
        models = [*DATA.glob("meshes/*/*.obj"), *DATA.glob("meshes/*/*.glb")]
        self.assertTrue(maps and models)
        for words in [[file] for file in maps + models] + [[file, "--as", "hull"] for file in models]:
            with self.subTest(words):
                self.imports_and_runs(*words)
        for file in DATA.glob("meshes/*/*.glb"):
            self.imports_and_runs(file, "--as", "parts")


unittest.main()
