"""Cuts a small program into parts with the package's own tools, and runs the parts under Node."""
import json
import tempfile
import unittest
from pathlib import Path

from encoding import CODE, Reader, constant, number, sections_of
from linked import Linked
from order import chain
from parts import shrink
from split import Part, runs, split
from toolchain import run, setting

PROGRAM = r"""
#define CALL(name) __attribute__((export_name(#name), noinline)) int name
static const char base_text[] = "only the base reads this", extra_text[] = "only the extra reads this";
const char* const texts[] = {base_text, base_text + 5};
int counter, is_in_use;
__attribute__((constructor)) static void start(void) { *(volatile int*)&counter = 40; }
__attribute__((noinline)) int bump(void) { return ++counter; }
__attribute__((noinline)) int twice(int value) { return 2 * value; }
int (*volatile chosen)(int);
/* The base calls it, but only once the extra has been used. */
__attribute__((noinline)) int late(int at) { return extra_text[at]; }
CALL(read_base)(int at) { return texts[at / 16][at]; }
CALL(count)(void) { return bump(); }
CALL(step)(int at) { return is_in_use ? chosen(late(at)) : -1; }
CALL(use_extra)(void) { is_in_use = 1; chosen = twice; return bump(); }
"""

RUNNER = """
const [folder, calls] = process.argv.slice(1), fs = require("fs"), parts = {};
const env = {
  memory: new WebAssembly.Memory({ initial: 2 }),
  __indirect_function_table: new WebAssembly.Table({ initial: 16, element: "anyfunc" }),
  stack: new WebAssembly.Global({ value: "i32", mutable: true }, 65536),
};
const load = (name) => new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(`${folder}/${name}`)), { env });
const call = ([part, name, value]) => (parts[part] ??= load(`${part}.wasm`)).exports[name](value) ?? null;
console.log(JSON.stringify(JSON.parse(calls).map(call)));
"""


class Splitting(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (folder / "program.c").write_text(PROGRAM)
        run("emcc", "-O1", "-c", folder / "program.c", "-o", folder / "program.o")
        options = "--no-entry --export=__wasm_call_ctors --import-memory --import-table --emit-relocs".split()
        run(setting("LLVM_ROOT") / "wasm-ld", folder / "program.o", "-o", folder / "linked", *options)
        cls.linked = linked = Linked((folder / "linked").read_bytes())
        base = Part(["read_base", "count", "step", "__wasm_call_ctors"], set())
        modules, cls.end_slot = split(linked, base, [Part(["use_extra"], {linked.named["late"]})], "stack", joined=1)
        cls.modules = dict(zip(("base", "extra"), modules))
        for name, module in zip(("base", "extra", "whole"), modules):
            shrink(folder / f"{name}.wasm", module)

    def results(self, *calls):
        return json.loads(run("node", "-e", RUNNER, self.folder, json.dumps(calls)))

    def holder_of(self, function):
        body = self.linked.bodies[self.linked.named[function]]
        return [name for name, module in self.modules.items() if body in sections_of(module)[CODE]]

    def test_the_base_runs_alone(self):
        calls = ["base", "__wasm_call_ctors"], ["base", "count"], ["base", "read_base", 9], ["base", "step", 0]
        self.assertEqual(self.results(*calls), [None, 41, ord("b"), -1])

    def test_the_parts_share_memory_and_call_each_other(self):
        calls = ["base", "count"], ["extra", "use_extra"], ["base", "count"], ["base", "step", 9]
        self.assertEqual(self.results(*calls), [1, 2, 3, 2 * ord("e")])

    def test_the_joined_module_needs_no_other(self):
        self.assertEqual(self.results(["whole", "use_extra"], ["whole", "step", 9]), [1, 2 * ord("e")])

    def test_each_function_lies_in_one_part(self):
        self.assertEqual([self.holder_of(name) for name in ("bump", "late", "twice")], [["base"], ["extra"], ["extra"]])

    def test_data_goes_with_its_reader(self):
        base, extra = ((self.folder / f"{name}.wasm").read_bytes() for name in self.modules)
        self.assertEqual([b"base reads" in base, b"extra reads" in base], [True, False])
        self.assertEqual([b"base reads" in extra, b"extra reads" in extra], [False, True])

    def test_only_calls_across_parts_take_new_slots(self):
        self.assertEqual(self.end_slot, max(self.linked.slots.values()) + 3)


class Pieces(unittest.TestCase):
    def test_numbers_read_back(self):
        for value in (0, 63, 64, 127, 128, 16383, 16384, 2**31 - 1):
            self.assertEqual(Reader(number(value)).number(), value)
            self.assertEqual(Reader(constant(value) + b"\x0b").constant(), value)
            self.assertFalse(constant(value)[-1] & 64, "It would be read as negative.")

    def test_a_module_that_is_cut_short_is_refused(self):
        with self.assertRaisesRegex(ValueError, "cut short"):
            sections_of(b"\0asm\1\0\0\0\x0a\x05ab")

    def test_runs(self):
        self.assertEqual(runs([7, 1, 2, 5, 6]), [[1, 2], [5, 6, 7]])

    def test_similar_functions_come_together_within_their_group(self):
        bodies = [b"abcdefgh1", b"stuvwxyz1", b"abcdefgh2", b"stuvwxyz2", b"abcdefgh3"]
        order = chain(bodies, [range(4), range(4, 5)])
        self.assertEqual([order[:2], sorted(order[2:4]), order[4:]], [[0, 2], [1, 3], [4]])


if __name__ == "__main__":
    unittest.main()
