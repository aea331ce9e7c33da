"""Compiles the engine and the scene loader to WebAssembly objects: which files go together, and with which flags."""
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from toolchain import ROOT, WEB, Command, make

sys.path.insert(0, str(ROOT / "scripts/lib"))
from unity import split_until_accepted  # noqa: E402

# The files of src/ go into batches by the first of these that fits.
GROUPS = {
    "replaced": r"base/(platform|memory)\.cpp",  # By native/platform.cpp.
    "kernels": r".*_kernels\.cpp",
    "choosers": r"simd/.*",  # And each file that picks among kernels.
    # Where a step spends its time. These are compiled for speed, but for the first in 2D, and all that follow for size.
    "hot_collision": r"(collision|geometry)/.*/(broad_phase|tree_walks|tree|support|gap|gjk)\.cpp",
    "hot_soft": r"soft/solver/(cluster|cluster_store|\w*search)\.cpp",
    "hot_reads": r"math/rotation\.cpp|world/step/clock\.cpp",  # What a frame does for each body that it draws.
    "hot_liquid": r"liquid/solver/(movers|neighbours|walls|wall_search)\.cpp",
    "liquid_solver": r"liquid/solver/.*",
    "liquid": r"(liquid|world/liquid|world/api/liquid)/.*|world/portable/liquid_form\.cpp",
    "soft_solver": r"soft/solver/.*",
    "soft": r"(soft|world/soft|world/api/soft)/.*|world/portable/soft_form\.cpp",
    "world": r"world/.*",
    "geometry": r"(geometry|math|base)/.*",
    "motion": r"(dynamics|collision)/.*",
    "controllers": r"controllers/.*",
    "extras": r".*",
}
NATIVE = ("runtime", "platform", "wire", "worlds", "draw")
# A batch is split only for errors such as these.
CLASH = re.compile("redefinition|ambiguous|differ only in|conflicts with|duplicate explicit|after instantiation")

(VERSION,) = re.findall(r"project\(tumble VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
FLAGS = [
    *"-std=c++20 -DNDEBUG -ffp-contract=off -fno-math-errno -fno-threadsafe-statics".split(),
    *"-fno-c++-static-destructors -DTUMBLE_WANTS_WASM".split(),
    f'-DTUMBLE_VERSION="{VERSION}"',
    *(f"-I{ROOT / folder}" for folder in ("include", "src", "io/include", "web/native")),
]
ENGINE = ["-flto", "-fno-exceptions", "-fno-rtti", "-DTUMBLE_SAME_FLAGS"]
SIMD = ["-msimd128"]
BRISK = ["-Os", "-fno-slp-vectorize", "-fno-vectorize", "-fno-unroll-loops"]
# LLVM takes a call to be dearer than it is here, and would inline too much.
SMALL = ["-Oz", "-mllvm", "-inline-call-penalty=0", "-mllvm", "-inline-threshold=0"]
SCALAR = [*SMALL, "-DTUMBLE_WANTS_SCALAR"]
# The scene loader reports bad input with exceptions.
LOADER = ["-Oz", "-fwasm-exceptions", f"-I{ROOT / 'io/src'}"]
LOADER += ["-isystem", str(WEB / "build/include")]

# native/import has its own in place of these, and leaves loading and saving to JavaScript.
NOT_IMPORTING = r".*/(import|save|xml|codecs/(unpack|meshes))\.cpp"


class Batch(NamedTuple):
    files: list[Path]
    flags: list[str]


def compile_batch(stem: Path, files: list[Path], flags: list[str]) -> list[Path]:
    """Compiles the files as one, as far as their private names allow, and gives the objects."""

    def errors_of(source: Path, alone: bool) -> str | None:
        command: Command = ["em++", *FLAGS, *flags, "-c", source, "-o", f"{source}.o"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode and (alone or not CLASH.search(done.stderr)):
            sys.exit(done.stderr)
        return done.stderr if done.returncode else None

    sources = split_until_accepted(files, stem, errors_of)
    assert sources, "A lone file that fails has ended the build."
    return [Path(f"{source}.o") for source in sources]


def to_machine_code(batch: list[Path], simd: bool) -> list[Path]:
    """Gives the objects of a batch of bitcode that can be linked without optimising anew."""
    outputs = {bitcode: bitcode.with_suffix(".code.o") for bitcode in batch}
    generate = ["em++", "-O2", *(SIMD if simd else []), "-Xclang", "-disable-llvm-passes", "-w", "-c", "-x", "ir"]
    return [make(output, [bitcode], [*generate, bitcode, "-o", output]) for bitcode, output in outputs.items()]


def engine_batches(dimension: str) -> dict[str, Batch]:
    """Some files are in several batches, with other flags. `takes` tells which of those a link gets."""
    groups: defaultdict[str, list[Path]] = defaultdict(list)
    for file in sorted((ROOT / "src").rglob("*.cpp")):
        name = file.relative_to(ROOT / "src")
        if ("3d" if dimension == "2d" else "2d") not in name.parts:
            group = next(group for group, pattern in GROUPS.items() if re.fullmatch(pattern, name.as_posix()))
            groups["choosers" if "TUMBLE_DISPATCH(" in file.read_text() else group].append(file)
    groups["native"] = [WEB / f"native/{name}.cpp" for name in NATIVE]
    groups["hot_reads"].append(WEB / "native/reads.cpp")
    del groups["replaced"]
    kernels, choosers = groups.pop("kernels"), groups.pop("choosers")

    batches = {name: (files, BRISK if name.startswith("hot") else SMALL) for name, files in groups.items()}
    batches["lean_collision"] = groups["hot_collision"], SMALL
    if dimension == "2d":
        batches["hot_collision"] = batches["lean_collision"]
    batches["simd_only"] = choosers, SMALL
    batches["scalar_too"] = choosers, SCALAR
    for file in kernels:
        batches[f"wide_{file.stem}"] = [file], [*BRISK, "-fno-strict-aliasing", "-DTUMBLE_KERNELS_WASM"]
    plain = {f"plain_{name}": (files, SCALAR) for name, files in (groups | {"choosers": choosers}).items()}
    for file in kernels:
        plain[f"plain_kernels_{file.stem}"] = [file], ["-Os", "-fno-strict-aliasing", "-DTUMBLE_KERNELS_SCALAR"]
    wide = {name: Batch(files, [*ENGINE, *SIMD, *flags]) for name, (files, flags) in batches.items()}
    return wide | {name: Batch(files, [*ENGINE, *flags]) for name, (files, flags) in plain.items()}


def takes(link: str, batch: str) -> bool:
    """A world from a scene file can choose the scalar kernels, and a world without dynamics has no time to save."""
    if link == "import":
        return batch.startswith(("import_", "loader_", "plain_geometry", "plain_hot_collision"))
    if batch.startswith("import_"):
        return False
    if link.endswith("scalar"):
        return batch.startswith(("plain_", "loader_"))
    if batch.startswith("plain_"):
        return link == "scene" and batch.startswith("plain_kernels_")
    other_kernels = "simd_only" if link == "scene" else "scalar_too"
    other_collision = "hot_collision" if link == "collision" else "lean_collision"
    return not batch.startswith((other_kernels, other_collision))


def loader_batches() -> dict[str, Batch]:
    """The loader serves both dimensions. Of the system's headers it may see only those of its own libraries."""
    (WEB / "build/include").mkdir(exist_ok=True)
    for name in ("nlohmann", "stb/stb_image.h"):
        places = [Path(prefix, "include", name) for prefix in ("/usr", "/usr/local", "/opt/homebrew")]
        found = next((place for place in places if place.exists()), None)
        if not found:
            sys.exit(f"The header {name} is missing.")
        link = WEB / "build/include" / found.name
        link.unlink(missing_ok=True)
        link.symlink_to(found)
    groups = {name: sorted((ROOT / "io/src" / name).glob("*.cpp")) for name in ("scene", "save", "json", "mesh")}
    groups["json"].append(ROOT / "io/src/text.cpp")
    batches = {f"loader_{name}": Batch(files, LOADER) for name, files in groups.items()}
    importers = sorted((ROOT / "io/src/import").rglob("*.cpp"))
    importers = [file for file in importers if not re.fullmatch(NOT_IMPORTING, file.as_posix())]
    maps = [file for file in importers if file.parent.name in ("tiled", "ldtk")]
    models = [file for file in importers if file.parent.name in ("models", "gltf")]
    groups = {"maps": maps, "models": models, "others": [file for file in importers if file not in maps + models]}
    return batches | {f"import_{name}": Batch(files, LOADER) for name, files in groups.items()}
