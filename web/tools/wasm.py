"""Compiles the engine to WebAssembly and links the package's parts: wasm.py [2d] [3d] [PART...].

Emscripten compiles, and gives the C and C++ libraries. The parts are linked by hand, since they share one memory and one
function table and have none of its JavaScript. native/host.hpp tells how they work together.
"""
import hashlib
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

WEB = Path(__file__).resolve().parent.parent
ROOT = WEB.parent
sys.path.insert(0, str(ROOT / "scripts/lib"))
from unity import split_until_accepted  # noqa: E402

PARTS = ("dynamics", "collision", "ballistics", "draw", "scene", "decompose", "portable")
# What each part gets of the room that src/common/wire.ts reserves.
FIRST_ADDRESS, PART_BYTES, STACK_BYTES, PART_FUNCTIONS = 2048, 480 << 10, 320 << 10, 2048

# The files in which a step or a query spends its time. They are compiled for speed, and all else for size.
HOT = re.compile(r"""(
    collision/(broad_phase|pairs|tree_walks|narrow/.*)
  | dynamics/(contacts|contact_update|sleep|solver/.*|direct/row_system)
  | geometry/(tree|support|./support|gap|./gap|./gjk)
)\.cpp$""", re.VERBOSE)
CLASH = re.compile("redefinition|ambiguous|differ only in|conflicts with|duplicate explicit|after instantiation")
# native/platform.cpp stands in for these, or nothing needs them.
REPLACED = {"platform.cpp", "memory.cpp", "replace_file.cpp"}

VERSION = re.search(r"project\(tumble VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
FLAGS = [
    "-std=c++20", "-DNDEBUG", "-msimd128", "-ffp-contract=off", "-fno-math-errno", "-fno-threadsafe-statics",
    "-fno-c++-static-destructors", "-D_LIBCPP_ABI_OPTIMIZED_FUNCTION", "-DTUMBLE_HAS_WASM", f'-DTUMBLE_VERSION="{VERSION}"',
    *(f"-I{ROOT / folder}" for folder in ("include", "src", "io/include", "web/native")),
]
ENGINE = ["-flto", "-fno-exceptions", "-fno-rtti", "-include", str(WEB / "native/compact/prelude.hpp")]
# The scene loader reports bad input with exceptions, and is not worth optimising across files.
LOADER = ["-Oz", "-fwasm-exceptions", "-Dtinyobj=tumble_tinyobj", f"-I{ROOT / 'io/src'}", f"-I{WEB / 'build/include'}"]
FEATURES = ["simd", "bulk-memory", "nontrapping-float-to-int", "sign-ext", "mutable-globals", "exception-handling"]


def run(*command):
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


@dataclass
class Batch:
    """Files that are compiled as one, as far as their private names allow."""

    stem: Path
    files: list
    flags: list

    def compile(self):
        def errors_of(source, alone):
            done = subprocess.run(["em++", *FLAGS, *self.flags, "-c", source, "-o", f"{source}.o"],
                                  capture_output=not alone, text=True, check=False)
            if done.returncode and not alone and not CLASH.search(done.stderr):
                sys.exit(done.stderr)
            return (done.stderr or "") if done.returncode else None

        sources = split_until_accepted(self.files, self.stem, errors_of)
        if not sources:
            sys.exit(f"{self.stem.name} does not compile")
        return [Path(f"{source}.o") for source in sources]


def sources(folder, dimension=None):
    other = {"2d": "3d", "3d": "2d"}.get(dimension)
    files = sorted((ROOT / folder).rglob("*.cpp"))
    return [file for file in files if other not in file.relative_to(ROOT).parts and file.name not in REPLACED]


def engine_batches(dimension):
    """Hot code comes first, since the linker keeps the first copy of a function that several batches have."""
    build, flags = WEB / "build" / dimension, [*ENGINE, f"-DTUMBLE_DIMENSIONS={dimension[0]}"]
    files = sources("src", dimension)
    kernels = [file for file in files if file.name.endswith("_kernels.cpp")]
    hot = [file for file in files if HOT.search(str(file)) and file not in kernels]
    cold = [file for file in files if file not in kernels + hot]
    world = [file for file in cold if file.is_relative_to(ROOT / "src/world")]
    geometry = [file for file in cold if file.is_relative_to(ROOT / "src/geometry")]
    native = [WEB / f"native/{name}.cpp" for name in ("runtime", "compact/library", "platform", "wire", "worlds", "draw")]
    wide = [*flags, "-O2", "-fno-strict-aliasing", "-DTUMBLE_KERNELS_WASM"]
    return [
        *(Batch(build / file.stem, [file], wide) for file in kernels),
        Batch(build / "hot", hot, [*flags, os.environ.get("HOTO", "-Oz")]),
        Batch(build / "world", world, [*flags, "-Oz"]),
        Batch(build / "geometry", geometry, [*flags, "-Oz"]),
        Batch(build / "rest", [file for file in cold if file not in world + geometry], [*flags, "-Oz"]),
        Batch(build / "native", native, [*flags, "-Oz"]),
    ]


def part_batch(dimension, part):
    build = WEB / "build" / dimension
    own = {"scene": ["scene"], "collision": ["heap"], "dynamics": ["heap"]}.get(part, [])
    files = [build / f"{part}_exports.cpp", *(WEB / f"native/{name}.cpp" for name in own)]
    flags = LOADER if part == "scene" else [*ENGINE, "-Oz"]
    return Batch(build / f"{part}_part", files, [*flags, f"-DTUMBLE_DIMENSIONS={dimension[0]}"])


def loader_batches():
    """The loader serves both dimensions. Of the system's headers it may see only its own libraries'."""
    (WEB / "build/include").mkdir(exist_ok=True)
    for name in ("nlohmann", "tiny_obj_loader.h"):
        link = WEB / "build/include" / name
        found = [path for path in (Path(prefix, "include", name) for prefix in ("/usr", "/usr/local", "/opt/homebrew")) if path.exists()]
        if not found:
            sys.exit(f"The header {name} is missing: install nlohmann-json and tinyobjloader.")
        link.unlink(missing_ok=True)
        link.symlink_to(found[0])
    files = [file for folder in ("json", "mesh", "save", "scene") for file in sources(f"io/src/{folder}")]
    return [Batch(WEB / "build/loader", [ROOT / "io/src/text.cpp", *files], LOADER)]


def libraries(part):
    """Emscripten comes with these, but for two small ones that `embuilder` makes once."""
    folder = Path(run("em-config", "CACHE"), "sysroot/lib/wasm32-emscripten")
    unwinding = ["libc++abi-legacyexcept", "libunwind-legacyexcept"] if part == "scene" else ["libc++abi-debug-noexcept"]
    paths = [folder / f"{name}.a" for name in ("libemmalloc", "libc++-noexcept", *unwinding, "libc-debug", "libcompiler_rt")]
    if missing := [path.stem for path in paths if not path.exists()]:
        run("embuilder", "build", *missing)
    return paths


def link(dimension, part, inputs):
    place = PARTS.index(part)
    linked, output = (WEB / "build" / dimension / f"{part}{ending}" for ending in (".linked.wasm", ".wasm"))
    # Links are slow, so their results are kept by the hash of all that goes in.
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in [Path(__file__), *inputs])).hexdigest()
    stamp = output.with_suffix(".stamp")
    if output.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    base = FIRST_ADDRESS + place * PART_BYTES
    run(Path(run("em-config", "LLVM_ROOT"), "wasm-ld"), *inputs, "-o", linked, "--no-entry", "--allow-multiple-definition", "--export=__wasm_call_ctors",
        "--import-memory", "--import-table", f"--global-base={base}", "-z", f"stack-size={STACK_BYTES}",
        f"--table-base={1 + place * PART_FUNCTIONS}", "--lto-O2", "--strip-debug", "--keep-section=name", "--keep-section=target_features", "-O2",
        "-mllvm", "-disable-lsr", f"--Map={output.with_suffix('.map')}")
    wasm_opt = Path(run("em-config", "BINARYEN_ROOT"), "bin/wasm-opt")
    run(wasm_opt, linked, "-o", output, "-Oz", "--low-memory-unused", "--zero-filled-memory", "--strip-producers",
        "--strip-target-features", *(["-g"] if os.environ.get("TUMBLE_WASM_NAMES") else []))
    stamp.write_text(digest)


def main(wanted):
    if shutil.which("ccache"):
        os.environ.setdefault("EM_COMPILER_WRAPPER", "ccache")
    dimensions = [one for one in ("3d", "2d") if one in wanted] or ["3d", "2d"]
    parts = [part for part in PARTS if part in wanted] or PARTS
    targets = [(one, part) for part in parts for one in dimensions if (WEB / f"build/{one}/{part}_exports.cpp").exists()]
    needed = {part: libraries(part) for part in parts}
    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count()))) as pool:
        def start(batches):
            return [pool.submit(batch.compile) for batch in batches]

        loader = start(loader_batches()) if "scene" in parts else []
        engine = {one: start(engine_batches(one)) for one in dimensions}
        own = {target: start([part_batch(*target)]) for target in targets}

        def finish(dimension, part):
            compiled = engine[dimension] + own[dimension, part] + (loader if part == "scene" else [])
            link(dimension, part, [path for batch in compiled for path in batch.result()] + needed[part])

        for linking in [pool.submit(finish, *target) for target in targets]:
            linking.result()


if __name__ == "__main__":
    main(sys.argv[1:])
