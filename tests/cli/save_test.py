"""Tests --save-scene: save_test.py PATH_OF_TUMBLE, from the top of the checkout."""
import json
import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from full_scene import full_scene

TUMBLE = sys.argv.pop(1)


def run(*words, **options):
    return subprocess.run([TUMBLE, "run", *map(str, words)], capture_output=True, encoding="utf-8", timeout=300,
                          check=False, **options)


class Save(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.scene, self.saved = self.folder / "scene.json", self.folder / "sauvé.json"
        self.scene.write_text(json.dumps(full_scene(2)))

    def trace(self, *words):
        result = run(*words, "--trace", "-")
        self.assertEqual(result.returncode, 0, result.stderr)
        return [json.loads(line) for line in result.stdout.splitlines()]

    def test_a_saved_run_goes_on_closely_with_its_events_and_actions(self):
        for dim in (2, 3):
            self.scene.write_text(json.dumps(full_scene(dim)))
            whole = self.trace(self.scene, "--steps", 100)
            self.trace(self.scene, "--steps", 60, "--save-scene", self.saved)
            rest = self.trace(self.saved, "--steps", 40)
            self.assertEqual([line["step"] for line in rest], list(range(41)))
            self.assertTrue(any(line["events"] for line in whole[:60]))
            self.assertEqual(*([sorted((e["type"], *sorted((e["a"], e["b"]))) for e in line["events"])]
                               for line in (whole[61], rest[1])))
            for expected, found in zip(whole[-1]["bodies"], rest[-1]["bodies"], strict=True):
                self.assertEqual(found["name"], expected["name"])
                self.assertLess(math.dist(found["position"], expected["position"]), 0.02, found["name"])

    def test_saving_again_gives_the_same_file(self):
        starters = [p.read_text() for p in Path("scenes").glob("*.json")]
        for text in [json.dumps(full_scene(2)), json.dumps(full_scene(3)), *starters]:
            self.scene.write_text(text)
            for steps in (0, 45):
                self.trace(self.scene, "--steps", steps, "--every", 99, "--save-scene", self.saved)
                first = self.saved.read_text()
                self.trace(self.saved, "--steps", 0, "--save-scene", self.saved)
                self.assertEqual(self.saved.read_text().splitlines(), first.splitlines())

    def test_bad_paths_are_refused_before_the_run(self):
        for words in ([self.folder], [self.folder / "none" / "a.json"], ["-"], [self.saved, "--trace", self.saved]):
            result = run(self.scene, "--steps", 10**12, "--save-scene", *words)
            self.assertEqual(result.returncode, 2)
            self.assertEqual(len(result.stderr.splitlines()), 1)

    @unittest.skipUnless(os.name == "posix", "needs a limit on the size of files")
    def test_a_failed_write_leaves_the_old_file_whole(self):
        import resource

        self.saved.write_text("the old game")
        result = run(self.scene, "--steps", 1, "--save-scene", self.saved,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
        self.assertEqual(result.returncode, 1)
        self.assertIn("sauvé.json: cannot write the file", result.stderr)
        self.assertEqual(self.saved.read_text(), "the old game")
        self.assertEqual(set(self.folder.iterdir()), {self.scene, self.saved})

    @unittest.skipUnless(os.name == "posix", "needs links and modes")
    def test_a_link_and_a_mode_are_kept(self):
        self.saved.touch(0o600)
        link = self.folder / "link.json"
        link.symlink_to(self.saved)
        self.trace(self.scene, "--steps", 0, "--save-scene", link)
        self.assertTrue(link.is_symlink())
        self.assertEqual(self.saved.stat().st_mode & 0o777, 0o600)
        self.assertEqual(json.loads(self.saved.read_text())["tumble"], 1)


unittest.main()
