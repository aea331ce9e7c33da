"""Runs the programs of Emscripten and Binaryen, and skips work that is done already."""
import hashlib
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

WEB = Path(__file__).resolve().parent.parent
ROOT = WEB.parent

Command = Sequence[str | Path]


def run(*command: str | Path) -> str:
    """Gives what the command prints, and ends the build if it fails."""
    done = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(f"{Path(command[0]).name} failed")
    return done.stdout.strip()


@cache
def setting(name: str) -> Path:
    """A folder from Emscripten's configuration."""
    return Path(run("em-config", name))


def make(output: Path, inputs: list[Path], *commands: Command) -> Path:
    """Runs the commands, unless `output` was made by the same ones from the same bytes."""
    digest = hashlib.sha256(b"".join([repr(commands).encode(), *(path.read_bytes() for path in inputs)])).hexdigest()
    stamp = Path(f"{output}.stamp")
    if not (output.exists() and stamp.exists() and stamp.read_text() == digest):
        stamp.unlink(missing_ok=True)
        for command in commands:
            run(*command)
        stamp.write_text(digest)
    return output
