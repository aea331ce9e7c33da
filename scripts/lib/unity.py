"""A compiler launcher for unity builds, which compile several files as one so that their headers are read once.

Files may give the same private name to different things. A batch that does not compile is therefore halved until
its parts do, and their objects are joined.
"""
import re
import subprocess
import sys
from pathlib import Path


def split_until_accepted(files, stem, accept):
    """Sources that include `files` between them, each passed by `accept(source, alone)`. None if a lone file fails."""
    source = Path(f"{stem}.cpp")
    source.write_text("".join(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in files))
    if accept(source, len(files) == 1):
        return [source]
    if len(files) == 1:
        return None
    half = len(files) // 2
    first = split_until_accepted(files[:half], f"{stem}a", accept)
    second = first and split_until_accepted(files[half:], f"{stem}b", accept)
    return second and first + second


def main(command):
    def value(flag):
        return command[command.index(flag) + 1]

    if Path(value("-c")).parent.name != "Unity":
        return subprocess.run(command, check=False).returncode

    def compiles(source, alone):
        own = {value("-c"): source, value("-o"): f"{source}.o", value("-MF"): f"{source}.d"}
        words = [word if before == "-MT" else own.get(word, word) for before, word in zip(["", *command], command)]
        return subprocess.run([*words, "-Wfatal-errors"], capture_output=not alone, check=False).returncode == 0

    files = re.findall(r'^#include "(.*)"', Path(value("-c")).read_text(), re.MULTILINE)
    sources = split_until_accepted(files, f"{value('-o')}_", compiles)
    if not sources:
        return 1
    Path(value("-MF")).write_text("".join(Path(f"{source}.d").read_text() for source in sources))
    return subprocess.run(["ld", "-r", "-o", value("-o"), *(f"{s}.o" for s in sources)], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
