#!/usr/bin/env python3
"""Counts with callgrind the instructions that a substep takes for each contact of bench_limits's pyramid."""
import re
import subprocess
import sys
import tempfile
from collections import Counter

ARITHMETIC = re.compile(r"v(add|sub|mul|div|sqrt|min|max|cmp\w*|blendv|andn?|x?or)ps$")
SHUFFLE = re.compile(r"v(unpck|shuf|perm|insert|extract|mov[lh][lh]ps)")
STEPS, FEW, MANY = 4, 4, 20


def output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def count(program: str, substeps: int, names: dict[int, str]) -> Counter[str]:
    kinds: Counter[str] = Counter()
    with tempfile.NamedTemporaryFile("r") as dump:
        options = ["--dump-instr=yes", "--dump-line=no", "--compress-pos=no", f"--callgrind-out-file={dump.name}"]
        output("valgrind", "--tool=callgrind", *options, program, str(substeps))
        # The line after a call holds the callee's whole cost.
        for address, cost in re.findall(r"^(0x\w+) (\d+)$", re.sub(r"calls=.*\n.*", "", dump.read()), re.MULTILINE):
            name = names.get(int(address, 16), "")
            kind = "arithmetic" if ARITHMETIC.match(name) else "shuffles" if SHUFFLE.match(name) else "other"
            kinds[kind] += int(cost)
    return kinds


def main(program: str) -> None:
    listing = re.findall(r"^ *(\w+):\t(\w+)", output("objdump", "-d", "--no-show-raw-insn", program), re.MULTILINE)
    names = {int(address, 16): name for address, name in listing}
    contacts = int(output(program).split()[0])
    for kind, extra in (count(program, MANY, names) - count(program, FEW, names)).items():
        print(f"{kind}: {extra / (MANY - FEW) / STEPS / contacts:.1f}")


if __name__ == "__main__":
    main(sys.argv[1])
