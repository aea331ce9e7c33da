"""Writes the manual's snippets of C, C# and Python, which are whole programs: write_programs.py FOLDER."""
import re
import sys
from pathlib import Path

from snippets import Snippet, snippets


def python(snippet: Snippet, _name: str) -> list[str]:
    return [*snippet.lines, f"assert {snippet.check or True}"]


def csharp(snippet: Snippet, name: str) -> list[str]:
    """All go into one assembly, whose tests run each class called Manual."""
    usings = [line for line in snippet.lines if re.match(r"using [\w.]+;", line)]
    return [*usings, f"namespace Tests.{name};", "static class Manual { public static void Run() {",
            *(line for line in snippet.lines if line not in usings), f"Check.That({snippet.check or 'true'});", "} }"]


for language, ending, program in (("c", "c", None), ("csharp", "cs", csharp), ("python", "py", python)):
    for one in snippets(language):
        stem = re.sub(r"\W", "_", one.place)
        lines = program(one, stem) if program else one.lines
        Path(sys.argv[1], f"{stem}.{ending}").write_text("\n".join([*lines, ""]), "utf-8")
