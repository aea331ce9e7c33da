"""What a change to the C++ headers does to the bindings: generator_test.py CLANG LIBRARY"""
import copy
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BINDINGS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(BINDINGS / "generator"))

import choices  # noqa: E402
from describe import describe  # noqa: E402
from generate import INCLUDES, generate, save  # noqa: E402
from model import Unbound  # noqa: E402

CLANG, LIBRARY = sys.argv[1], Path(sys.argv[2]).resolve()
API = describe(CLANG, choices.HEADERS, INCLUDES)
RECORD = (BINDINGS / "c/abi.txt").read_text()


def changed(*edits):
    """The API with some text of body.hpp replaced."""
    text = (BINDINGS.parent / "include/tumble/body.hpp").read_text()
    for old, new in edits:
        assert old in text
        text = text.replace(old, new + old)
    with tempfile.TemporaryDirectory() as folder:
        save({"tumble/body.hpp": text}, Path(folder))
        return describe(CLANG, choices.HEADERS, [f"-I{folder}", *INCLUDES])


def fields_of(api, name):
    return next(one.fields for one in api.structures if one.name == name)


class Generator(unittest.TestCase):
    def test_the_record_is_current(self):
        self.assertTrue(generate(API, RECORD)["c/abi.txt"] == RECORD, "Copy the build's c/abi.txt to bindings/c")

    def test_a_new_call_and_option_reach_each_language_with_their_comments(self):
        files = generate(changed(("  /// Its joints.\n", "  /// Hops & skips.\n  void hop_by(float reach = 2);\n"),
                                 ("  BodyType type =", "  float spring_rate = 3;  ///< How lively.\n")), RECORD)
        for name, words in {
            "c/include/tumble/c/3d.h": ["tb3_body_hop_by(tb3_Body self, float reach)", "float spring_rate;", "Hops &"],
            "csharp/Tumble.D2.g.cs": ["void HopBy(float reach = 2)", "float SpringRate;", "Hops &amp; skips."],
            "python/d3.pyi": ["def hop_by(self, reach: float = ...)", "spring_rate: float =", "Hops & skips."],
        }.items():
            for text in [*words, "How lively."]:
                self.assertTrue(text in files[name], f"{name} lacks {text}")

    def test_what_cannot_be_bound_stops_the_build(self):
        for declaration, cause in (("void peek(float* at) const;", "Body::peek.*float"),
                                   ("void wake(int times) const;", "body_wake is overloaded")):
            with self.subTest(declaration), self.assertRaisesRegex(Unbound, cause):
                generate(changed(("  /// Its joints.\n", f"  {declaration}\n")), RECORD)

    def test_what_would_break_a_compiled_caller_stops_the_build(self):
        shrunk, reordered = copy.deepcopy(API), copy.deepcopy(API)
        del fields_of(shrunk, "BodyOptions")[3]
        reordered.enumerations[0].values.reverse()
        for api in (shrunk, reordered):
            with self.assertRaisesRegex(Unbound, "would break"):
                generate(api, RECORD)

    def test_a_caller_that_was_compiled_before_some_options_were_added_gets_their_defaults(self):
        older, record = copy.deepcopy(API), RECORD
        for name, count in (("BodyOptions", 12), ("ColliderOptions", 2), ("JointMotor", 2), ("ContactEvent", 3)):
            del fields_of(older, name)[-count:]
            record = "\n".join(" ".join(line.split()[:-count]) if f"_{name} " in line else line
                               for line in record.splitlines())
        with tempfile.TemporaryDirectory() as name:
            folder, hashes = Path(name), set()
            for files in (generate(older, record), generate(API, RECORD)):
                save(files, folder)
                subprocess.run(["cc", "-DDIM=3", f"-I{folder}/c/include", f"-I{BINDINGS}/c/include",
                                "-o", folder / "game", BINDINGS / "tests/lockstep/game.c",
                                LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}"], check=True)
                hashes.add(subprocess.check_output([folder / "game", "3", "-", folder / "end", "200"]))
        self.assertEqual(len(hashes), 1)


unittest.main(argv=sys.argv[:1])
