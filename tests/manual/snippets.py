"""Finds the snippets of code in README.md and docs/. docs/contributing.md says how they are written."""
import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LANGUAGES = ("cpp", "ts", "c", "csharp", "python")
# A block with any other label is refused, so that no code can hide from the tests.
NOT_RUN = ("sh", "json", "cmake", "html", "xml", "text")

FENCE = re.compile(r"\s*(?:> *)*(`{3,}|~{3,})(.*)")
NOTE = re.compile(r"\s*<!-- (given|check): (.+) -->\s*")


@dataclass
class Snippet:
    page: str
    line: int  # Of its first line of code.
    language: str
    dimensions: int
    lines: list[str]
    given: str = ""
    check: str = ""

    @property
    def place(self) -> str:
        return f"{self.page}:{self.line}"


class BadPage(Exception):
    pass


def is_of_a_starter(code: list[str]) -> bool:
    """What needs a host to run is quoted from a starter, which is run in that host."""
    wanted = {line.strip() for line in code if line.strip() and not line.startswith("//")}
    return any(wanted <= {line.strip() for line in file.read_text("utf-8").splitlines()}
               for file in ROOT.glob("web/starters/*/*.ts*"))


def snippets_of(page: str, text: str) -> list[Snippet]:
    found, given = [], ""
    last: Snippet | None = None
    lines = enumerate(text.splitlines(), 1)
    for number, line in lines:
        note, fence = NOTE.fullmatch(line), FENCE.fullmatch(line)
        if given and not fence and line.strip():
            raise BadPage(f"{page}:{number}: a snippet must follow `given`")
        if note and note[1] == "given":
            given = note[2]
        elif note:
            if not last or last.check:
                raise BadPage(f"{page}:{number}: `check` must follow a snippet")
            last.check = note[2]
        elif fence:
            code = []
            for _, inner in lines:
                if inner.strip() == fence[1]:
                    break
                code.append(inner)
            else:
                raise BadPage(f"{page}:{number}: the block never ends")
            language, *marks = fence[2].split() or [""]
            last = None
            if language in LANGUAGES and marks in ([], ["3d"]):
                last = Snippet(page, number + 1, language, 3 if marks else 2, code, given)
                found.append(last)
            elif marks == ["starter"] and not given:
                if not is_of_a_starter(code):
                    raise BadPage(f"{page}:{number}: no file of web/starters has these lines")
            elif language not in NOT_RUN or given:
                raise BadPage(f"{page}:{number}: this block would not be run. Label it {', '.join(LANGUAGES)}, with 3d "
                              f"after that if it is for 3D. What is not run is one of: {', '.join(NOT_RUN)}")
            given = ""
        elif line.strip():
            last = None
    return found


def snippets(language: str) -> list[Snippet]:
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    texts = {page.relative_to(ROOT).as_posix(): page.read_text("utf-8") for page in pages}
    try:
        found = [one for page, text in texts.items() for one in snippets_of(page, text)]
    except BadPage as error:
        raise SystemExit(error) from None
    return [one for one in found if one.language == language]
