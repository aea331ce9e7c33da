"""Generates the bindings for C, C# and Python from the description of the API."""
import argparse
from pathlib import Path

import choices
from c_layout import Layout, parse_record
from describe import Api, describe
from emit_c import CWriter
from emit_csharp import CSharpWriter
from emit_python import PythonWriter
from emit_stubs import StubWriter
from model import Model, Unbound

BINDINGS = Path(__file__).resolve().parents[1]
INCLUDES = [f"-I{BINDINGS.parent / folder}" for folder in ("include", "io/include", "bindings")]


def generate(api: Api, record: str) -> dict[str, str]:
    """The text of each file, by its path. `record` is that of c/abi.txt."""
    model = Model(api)
    layout = Layout(model, parse_record(record))
    stubs = StubWriter(model, (BINDINGS / "python/extras.pyi").read_text("utf-8"))
    languages = {
        "c": {**CWriter(model, layout).files(), "abi.txt": layout.text()},
        "csharp": CSharpWriter(model, layout).files(),
        "python": {**PythonWriter(model).files(), **stubs.files()},
    }
    return {f"{language}/{name}": text for language, files in languages.items() for name, text in files.items()}


def save(files: dict[str, str], folder: Path) -> None:
    """Leaves a file alone if it would not change, so that nothing is built again."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists() or path.read_text("utf-8") != text:
            path.write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clang", help="the clang++ that reads the headers")
    parser.add_argument("folder", type=Path, help="where the files go")
    arguments = parser.parse_args()
    api = describe(arguments.clang, choices.HEADERS, INCLUDES)
    try:
        save(generate(api, (BINDINGS / "c/abi.txt").read_text("utf-8")), arguments.folder)
    except Unbound as error:
        raise SystemExit(f"bindings: {error}") from None


if __name__ == "__main__":
    main()
