"""`tumble run --picture`: picture_test.py PATH_OF_TUMBLE, from the top of the checkout."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

TUMBLE = sys.argv.pop(1)


def draw(scene, path, steps=0):
    command = [TUMBLE, "run", f"scenes/{scene}.json", "--steps", str(steps), "--picture", path]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


class Picture(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_it_shows_the_last_step(self):
        for scene in ("joints_2d", "wrecking_ball_3d"):
            pictures = []
            for steps in (0, 20):
                self.assertEqual(draw(scene, self.folder / "out.svg", steps).returncode, 0)
                pictures.append([path.get("d") for path in ElementTree.parse(self.folder / "out.svg").getroot()])
            self.assertGreater(len(pictures[0]), 100)
            self.assertNotEqual(*pictures)

    def test_a_bad_path_is_named(self):
        for name, cause in (("out.png", "must end in .svg"), ("nowhere/out.svg", "nowhere/out.svg")):
            done = draw("joints_2d", self.folder / name)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)


unittest.main()
