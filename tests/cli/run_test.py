"""Runs the tumble command as a user would: run_test.py PATH_OF_TUMBLE, from the top of the checkout."""
import json
import os
import re
import select
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TUMBLE = sys.argv.pop(1)
BALL = {"shape": {"type": "ball", "radius": 0.5}}
SPACING = 1.125 + 2**-40  # More bits than a float has, and no more than a position keeps.


def tumble(*words):
    return subprocess.run([TUMBLE, *map(str, words)], capture_output=True, encoding="utf-8", timeout=300, check=False)


def scripted(dim):
    """A row of balls on the ground, and every kind of action."""

    def v(x, y):
        return [x, y, 0][:dim]

    bodies = [{"type": "static", "colliders": [{"shape": {"type": "plane"}}]}]
    bodies += [{"position": v(SPACING * i, 0.625), "colliders": [BALL]} for i in range(5)]
    bodies[1]["name"] = 'a "bäll"\n'
    actions = [
        {"step": 0, "do": "impulse", "body": bodies[1]["name"], "value": v(3, 0)},
        {"step": 7, "do": "remove", "body": "#3"},
        {"step": 10, "do": "set_velocity", "body": "#4", "value": v(-4, 1)},
        {"step": 14, "do": "teleport", "body": "#5", "value": v(1, 2)},
        {"step": 21, "do": "set_type", "body": "#2", "value": "static"},
    ]
    return {"tumble": 1, "dimensions": dim, "bodies": bodies, "actions": actions}


class Run(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, scene):
        path = self.folder / "scène.json"
        path.write_text(json.dumps(scene))
        return path

    def lines(self, scene, *flags):
        done = tumble("run", scene, "--json", *flags)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return [json.loads(line) for line in done.stdout.splitlines()]

    def assert_refused(self, words, *mentions, status=2):
        done = tumble(*words)
        self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (status, "", 1), done.stderr)
        for mention in mentions:
            self.assertIn(str(mention), done.stderr)

    def test_events_are_traced_once_whatever_the_stride_and_the_rollback(self):
        for collision_only in (False, True):
            scene = self.write({
                "tumble": 1, "dimensions": 2, "world": {"collision_only": collision_only},
                "bodies": [{"name": "ground", "type": "static", "colliders": [{"shape": {"type": "plane"}}]},
                           {"name": "ball", "position": [0, 0.499], "colliders": [{**BALL, "events": True}]}],
                "actions": [{"step": 7, "do": "remove", "body": "ball"}]})
            types = ("sensor_enter", "sensor_exit") if collision_only else ("contact_begin", "contact_end")
            for flags in ((), ("--every", 10), ("--rollback", 5)):
                lines = self.lines(scene, "--steps", 20, "--trace", "-", *flags)[:-1]
                events = [(e["step"], e["type"], {e["a"], e["b"]}) for line in lines for e in line["events"]]
                self.assertEqual(events, [(1, types[0], {"ground", "ball"}), (8, types[1], {"ground", "ball"})])

    def test_the_trace_has_the_first_every_kth_and_the_last_step(self):
        for dim in (2, 3):
            *trace, summary = self.lines(self.write(scripted(dim)), "--steps", 25, "--every", 10, "--trace", "-")
            self.assertEqual([line["step"] for line in trace], [0, 10, 20, 25])
            self.assertEqual([body["name"] for body in trace[-1]["bodies"]], ['a "bäll"\n', "#4", "#5"])
            rotation, spin = (0, 0) if dim == 2 else ([0, 0, 0, 1], [0, 0, 0])
            self.assertEqual(trace[0]["bodies"][3], {
                "name": "#4", "position": [SPACING * 3, 0.625, 0][:dim], "rotation": rotation, "velocity": [0] * dim,
                "angular_velocity": spin, "awake": True})
            self.assertEqual(set(summary), {"steps", "step_ms", "hash", "simd", "threads"})
            self.assertEqual((summary["steps"], summary["threads"]), (25, 1))

    def test_rollback_changes_nothing(self):
        for dim in (2, 3):
            scene = self.write(scripted(dim))
            *trace, summary = self.lines(scene, "--steps", 52, "--trace", "-")
            for stretch in (1, 5, 7, 52, 100):
                *again, redone = self.lines(scene, "--steps", 52, "--trace", "-", "--rollback", stretch)
                self.assertEqual((again, redone["hash"], redone["restores"]), (trace, summary["hash"], 52 // stretch))

    def test_the_starter_scenes_give_the_same_bits_on_any_machine(self):
        scenes = sorted(Path("scenes").glob("*.json"))
        self.assertTrue(scenes)
        for scene in scenes:
            [plain] = self.lines(scene, "--steps", 150)
            [other] = self.lines(scene, "--steps", 150, "--simd", "scalar", "--threads", 3)
            self.assertEqual((other["hash"], other["simd"], other["threads"]), (plain["hash"], "scalar", 3))

    def test_the_scene_in_the_manual_runs(self):
        example = re.search(r"```json\n(.*?)```", Path("docs/scene-format.md").read_text(encoding="utf-8"), re.DOTALL)
        *_, last, _ = self.lines(self.write(json.loads(example[1])), "--every", 600, "--trace", "-")
        self.assertAlmostEqual(last["bodies"][0]["position"][1], 0.5, delta=0.01)

    def test_a_trace_file_leaves_standard_output_to_the_summary(self):
        scene, trace = self.write(scripted(2)), self.folder / "trace.jsonl"
        done = tumble("run", scene, "--steps", "010", "--trace", trace)
        self.assertIn("in 10 steps", done.stdout)
        self.assertEqual(trace.read_text(encoding="utf-8"), tumble("run", scene, "--steps", 10, "--trace", "-").stdout)

    def test_the_profile_adds_up_to_no_more_than_the_steps(self):
        [summary] = self.lines(self.write(scripted(3)), "--profile")
        self.assertTrue(0 < sum(summary["profile"].values()) <= summary["step_ms"], summary)
        self.assertIn(next(iter(summary["profile"])), tumble("run", self.write(scripted(3)), "--profile").stdout)

    def test_bad_flags_get_one_message(self):
        scene = self.write(scripted(2))
        for flag, value in (("--steps", -1), ("--steps", "1e99"), ("--every", 0), ("--threads", 0), ("--threads", 257),
                            ("--rollback", 0), ("--simd", "mmx"), ("--simd", "wasm"), ("--stesp", 1)):
            self.assert_refused(["run", scene, flag, value], flag)
        self.assert_refused([], "--help")
        self.assert_refused(["run"], "SCENE")
        self.assert_refused(["run", scene, "--trace", self.folder / "absent/trace"], "absent")
        self.assert_refused(["run", scene, "--trace", scene], "would replace")

    def test_a_bad_scene_is_named_and_leaves_an_old_trace_alone(self):
        scene, trace = scripted(2), self.folder / "trace.jsonl"
        scene["bodies"][3]["colliders"] = [{"shape": {"type": "ball", "radius": -1}}]
        trace.write_text("old")
        path = self.write(scene)
        self.assert_refused(["run", path, "--trace", trace], path, "bodies[3].colliders[0].shape.radius")
        self.assertEqual(trace.read_text(), "old")
        self.assert_refused(["run", self.folder], "folder")

    @unittest.skipUnless(os.path.exists("/dev/full"), "there is no /dev/full")
    def test_a_full_disk_is_reported(self):
        self.assert_refused(["run", self.write(scripted(2)), "--steps", 1, "--trace", "/dev/full"], "space", status=1)

    @unittest.skipUnless(hasattr(os, "openpty"), "there are no pseudo-terminals")
    def test_a_long_run_shows_progress_on_a_terminal(self):
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen([TUMBLE, "run", self.write(scripted(2)), "--steps", str(10**12)], stderr=terminal) as run:
            os.close(terminal)
            shown = os.read(screen, 100) if select.select([screen], [], [], 60)[0] else b""
            run.terminate()
        self.assertRegex(shown, rb"step \d+ of 1000000000000")

    def test_help_and_version(self):
        self.assertRegex(tumble("--version").stdout, r"^tumble \d+\.\d+\.\d+\n$")
        self.assertIn("Examples:", tumble("--help").stdout)
        self.assertIn("--rollback K", tumble("run", "--help").stdout)


if __name__ == "__main__":
    unittest.main()
