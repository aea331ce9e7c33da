"""Writes all C++ snippets of the manual as one program: write_cpp.py OUTPUT."""
import json
import sys
from pathlib import Path

from snippets import ROOT, Snippet, snippets


def unit(snippet: Snippet, name: str) -> list[str]:
    """A snippet is the body of a method of the stage, unless it is a whole program. Errors name the page's lines."""
    def at(line: int) -> str:
        return f"#line {line} {json.dumps((ROOT / snippet.page).as_posix())}"

    code = [at(snippet.line), *("" if line.startswith("#include") else line for line in snippet.lines)]
    if any(line.startswith("int main()") for line in code):
        return [f"namespace {name} {{", *code, 'void play() { manual::check(main() == 0, "main() == 0"); }', "}"]
    check = f"check(bool({snippet.check}), {json.dumps(snippet.check)});" if snippet.check else ""
    return [f"namespace {name} {{", f"using namespace tumble::d{snippet.dimensions};",
            "using manual::check, manual::shown;", f"struct Snippet : manual::Stage<{snippet.dimensions}> {{",
            "void run() {", at(snippet.line - 2), snippet.given, *code, "", check, "finished = true;", "}", "};",
            'void play() { Snippet one; one.run(); check(one.finished, "it runs to its end"); }', "}"]


def main(path: str) -> None:
    found = snippets("cpp")
    includes = {line for one in found for line in one.lines if line.startswith("#include")}
    text = ['#include "manual/stage.hpp"', *sorted(includes)]
    for index, one in enumerate(found):
        text += unit(one, f"snippet_{index}")
    text.append("int main() {")
    text += [f"  manual::play({json.dumps(one.place)}, snippet_{index}::play);" for index, one in enumerate(found)]
    text += ["  return manual::failures == 0 ? 0 : 1;", "}", ""]
    output, program = Path(path), "\n".join(text)
    if not output.exists() or output.read_text("utf-8") != program:
        output.write_text(program, "utf-8")


main(*sys.argv[1:])
