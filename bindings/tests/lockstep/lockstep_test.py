"""One game has one hash in every language, and passes from each to the others: lockstep_test.py NAME=COMMAND...

In a command, {} stands for the dimension.
"""
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMMANDS = dict(word.split("=", 1) for word in sys.argv[1:])


class Lockstep(unittest.TestCase):
    def play(self, language, dimensions, source, target, last):
        command = shlex.split(COMMANDS[language].replace("{}", str(dimensions)))
        done = subprocess.run([*command, str(dimensions), source, target, str(last)], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return int(done.stdout)

    def test_each_goes_on_from_each(self):
        for dimensions in (2, 3):
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                wanted = self.play("C++", dimensions, "-", folder / "end", 300)
                halfway = {self.play(language, dimensions, "-", folder / language, 150) for language in COMMANDS}
                self.assertEqual(len(halfway - {wanted}), 1)
                for second in COMMANDS:
                    for first in (None, *COMMANDS):
                        with self.subTest(dimensions=dimensions, first=first, second=second):
                            source = folder / first if first else "-"
                            self.assertEqual(self.play(second, dimensions, source, folder / "end", 300), wanted)


unittest.main(argv=sys.argv[:1])
