"""Compiles and runs all TypeScript snippets of the manual, and examples/*.ts. It needs a built web/dist."""
import json
import re
import shutil
import subprocess
import sys

from snippets import ROOT, Snippet, snippets

# Inside the package, its name leads to its own exports.
FOLDER = ROOT / "web/build/manual"
STAGE = (ROOT / "tests/manual/stage.ts").read_text("utf-8")
STAGE_NAMES = set(re.findall(r"^    (\w+)[,:]", STAGE, re.MULTILINE))
# A snippet that does not import the main entry itself may use these. Other entries must be imported in plain sight.
MAIN_NAMES = {"Body", "CollisionWorld", "Ray", "Shape", "Snapshot", "TumbleError", "World", "allCategories", "exact"}
DECLARATION = re.compile(r"(?:^|; )(?:const|let|function|class|import) (\w+|[{\[][^}\]]*)", re.MULTILINE)


def module(snippet: Snippet) -> str:
    """The snippet as it stands, on the same lines as in its page. What it takes for granted is on the first line."""
    code = "\n".join(snippet.lines)
    whole = f"{snippet.given}\n{code}\n{snippet.check}"
    declared = " ".join(DECLARATION.findall(whole))
    free = set(re.findall(r"\w+", whole)) - set(re.findall(r"\w+", declared))
    entry = f'"tumble-physics/{snippet.dimensions}d"'
    first = f'import * as manual from "./stage-{snippet.dimensions}d.js";'
    if f"from {entry}" not in code:
        first += f" import {{ {', '.join(sorted(free & MAIN_NAMES))} }} from {entry};"
    first += f" const {{ {', '.join(sorted(free & STAGE_NAMES))} }} = await manual.stage(); {snippet.given}"
    check = f"manual.check({snippet.check}, {json.dumps(snippet.check)});" if snippet.check else ""
    return first + "\n" * (snippet.line - 1) + f"{code}\n\n{check}\n"


def write() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    files = {re.sub(r"\W", "-", one.place): (one.place, module(one)) for one in snippets("ts")}
    for path in sorted(ROOT.glob("examples/*.ts")):
        files[path.stem] = f"examples/{path.name}", path.read_text("utf-8")
    plays = [f'await play("{place}", () => import("./{name}.js"));' for name, (place, _) in files.items()]
    texts = {name: text for name, (_, text) in files.items()}
    texts |= {"stage-2d": STAGE, "stage-3d": STAGE.replace("tumble-physics/2d", "tumble-physics/3d"),
              "main": "\n".join(['import { play } from "./stage-2d.js";', *plays])}
    for name, text in texts.items():
        (FOLDER / f"{name}.ts").write_text(text, "utf-8")
    config = {"extends": "../../tsconfig.base.json", "include": ["*.ts"],
              "compilerOptions": {"noEmit": False, "noEmitOnError": True, "rootDir": "."}}
    (FOLDER / "tsconfig.json").write_text(json.dumps(config))


write()
for script in (str(ROOT / "web/node_modules/typescript/bin/tsc"), "main.js"):
    if status := subprocess.run(["node", script], cwd=FOLDER, check=False).returncode:
        sys.exit(status)
