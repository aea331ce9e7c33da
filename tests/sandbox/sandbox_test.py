"""Uses the sandbox as a person would, in a real window under Xvfb: sandbox_test.py PATH_OF_SANDBOX."""
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

SANDBOX = sys.argv.pop(1)
# The graphics driver keeps memory to the end, which is no leak of ours.
HEADLESS = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}
for variable in ("DISPLAY", "WAYLAND_DISPLAY"):
    HEADLESS.pop(variable, None)
WIDTH, HEIGHT = 640, 336
X, Y = 470, 150  # The middle of the view, beside the panel and above the time bar.


def scene(dim, balls=("ball",)):
    """Weightless balls, in a frame of two static marks that centres the camera on the first."""
    collider = [{"shape": {"type": "ball", "radius": 1}}]
    bodies = [{"name": name, "position": [0, 3 * i, 0][:dim], "colliders": collider} for i, name in enumerate(balls)]
    bodies += [{"type": "static", "position": [s, -s, 0][:dim], "colliders": collider} for s in (-5, 5)]
    return json.dumps({"tumble": 1, "dimensions": dim, "world": {"gravity": [0] * dim}, "bodies": bodies})


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.file = self.folder / "scene.json"


class Recording(InFolder):
    def run_sandbox(self, *words):
        command = [SANDBOX, *map(str, words)]
        return subprocess.run(command, cwd=self.folder, env=HEADLESS, capture_output=True, text=True, timeout=300)

    def record(self, entry, steps, name):
        done = self.run_sandbox(entry, "--steps", steps, "--record", name, "--width", 160, "--height", 100)
        self.assertEqual(done.returncode, 0, done.stderr)
        return (self.folder / name).read_bytes()

    def test_a_png_shows_the_last_step(self):
        first, later = (self.record("rings_3d", steps, "out.png") for steps in (0, 30))
        self.assertEqual((first[1:4], struct.unpack(">II", first[16:24])), (b"PNG", (160, 100)))
        self.assertNotEqual(first, later)

    def test_a_gif_has_a_frame_for_every_third_step(self):
        gif = self.record("wrecking_ball_2d", 30, "out.gif")
        self.assertEqual((gif[:6], struct.unpack("<HH", gif[6:10])), (b"GIF89a", (160, 100)))
        self.assertEqual(len(re.findall(rb"\x21\xf9\x04.\x05\x00", gif, re.S)), 11)

    def test_failures_name_their_cause(self):
        self.file.write_text("{")
        for words, status, cause in (
            (["scene.json"], 2, "scene.json"),
            (["--record", "out.jpg"], 2, ".gif or .png"),
            (["--steps", "5"], 2, "--record"),
            (["--record", "nowhere/out.gif"], 1, "cannot write nowhere/out.gif"),
            ([], 1, "cannot open a window"),
        ):
            done = self.run_sandbox(*words)
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertIn(cause, done.stderr)


@unittest.skipUnless(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb or xdotool is missing")
class Window(InFolder):
    def start(self, command, **options):
        process = subprocess.Popen(command, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def open(self, dim):
        screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
        number = self.start(screen, stdout=subprocess.PIPE, text=True).stdout.readline().strip()
        self.assertTrue(number, "Xvfb did not start")
        self.env = {**HEADLESS, "DISPLAY": ":" + number}
        self.file.write_text(scene(dim))
        command = [SANDBOX, "scene.json", "--width", str(WIDTH), "--height", str(HEIGHT)]
        self.sandbox = self.start(command, cwd=self.folder, env=self.env)
        self.window = self.until(lambda: self.do("search --onlyvisible --name bodies"), "no window")
        self.do(f"windowmove {self.window} 0 0 windowfocus {self.window}")

    def do(self, words):
        done = subprocess.run(["xdotool", *words.split()], env=self.env, capture_output=True, text=True, timeout=60)
        return done.stdout.strip()

    def until(self, condition, complaint):
        deadline = time.monotonic() + 60
        while not (result := condition()):
            self.assertIsNone(self.sandbox.poll(), "the sandbox has stopped")
            self.assertLess(time.monotonic(), deadline, complaint)
            time.sleep(0.03)
        return result

    def title(self, pattern):
        return self.until(lambda: re.search(pattern, self.do(f"getwindowname {self.window}")), f"no title {pattern}")

    def saved_ball(self):
        saved = self.folder / "saved.json"
        saved.unlink(missing_ok=True)
        self.do("key ctrl+s")
        self.until(saved.exists, "nothing was saved")
        return json.loads(saved.read_text())["bodies"][0].get("position", [0, 0])

    def stroke(self, *offsets):
        moves = [f"mousemove {X + x} {Y + y}" for x, y in offsets]
        self.do(" ".join([moves[0], "mousedown 1", *moves[1:], "mouseup 1"]))

    def play(self, dim):
        self.open(dim)
        self.do(f"mousemove {X} {Y} mousedown 1")
        self.title("selected ball")
        self.do(f"mousemove {X} {Y - 70}")
        self.until(lambda: self.saved_ball()[1] > 2, "the ball was not dragged")
        self.do("mouseup 1 key p")
        step = int(self.title(r"paused at step (\d+)")[1])
        self.do("key period")
        self.title(rf"paused at step {step + 1}\b")

        self.do(f"mousemove {WIDTH - 100} {HEIGHT - 18} mousedown 1")
        self.title(rf"paused at step (?!{step + 1}\b)")
        self.do(f"mousemove 0 {HEIGHT - 18}")
        self.title(r"paused at step 0\b")
        self.do("mouseup 1")
        self.assertEqual(self.saved_ball()[:2], [0, 0])

        self.do("key 2")
        self.stroke((-90, 60), (-60, 60))
        self.title("4 bodies")
        self.do("key 3")
        self.stroke((60, -60))
        self.title("5 bodies")
        self.do("key 4")
        self.stroke((40, 0), (100, 0), (100, 50), (70, 20), (40, 50))
        self.title("6 bodies")

        self.file.write_text("{")
        self.title("6 bodies.*failed to load")
        self.file.write_text(scene(dim, ("ball", "other")))
        self.title("4 bodies(?!.*failed)")

    def test_2d(self):
        self.play(2)

    def test_3d(self):
        self.play(3)


unittest.main()
