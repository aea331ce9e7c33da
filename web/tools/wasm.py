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
from collections import defaultdict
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

# The files of src/ go into batches by the first of these that fits.
GROUPS = {
    "kernels": r".*_kernels\.cpp",
    "choosers": r".*/kernels\.cpp|simd/.*",
    # Where a step spends its time.
    "hot": r"(collision/(broad_phase|pairs|tree_walks|narrow/.*)|geometry/(tree|(../)?(support|gap|gjk))"
    r"|dynamics/(contacts|contact_update|sleep|solver/.*|direct/row_system))\.cpp",
    "world": r"world/.*",
    "geometry": r"(geometry|math|base)/.*",
    "dynamics": r"(dynamics|collision)/.*",
    "rest": r".*",
}
NATIVE = ("runtime", "compact/library", "platform", "wire", "worlds", "draw")
SMALL = ["-Oz", "-Xclang", "-disable-llvm-passes"]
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
    """By the name of what they hold. Cold code is optimised only as a part is linked, when it is known what is used."""
    build, flags = WEB / "build" / dimension, [*ENGINE, f"-DTUMBLE_DIMENSIONS={dimension[0]}"]
    groups = defaultdict(list)
    for file in sources("src", dimension):
        name = str(file.relative_to(ROOT / "src"))
        groups[next(group for group, pattern in GROUPS.items() if re.fullmatch(pattern, name))].append(file)
    groups["native"] = [WEB / f"native/{name}.cpp" for name in NATIVE]
    kernels, choosers, hot = groups.pop("kernels"), groups.pop("choosers"), groups.pop("hot")

    def each_kernel(name, level):
        own = [*flags, *level, "-fno-strict-aliasing", f"-DTUMBLE_KERNELS_{name.upper()}"]
        return [Batch(build / f"{file.stem}_{name}", [file], own) for file in kernels]

    return {
        "cold": [Batch(build / name, files, [*flags, *SMALL]) for name, files in groups.items()],
        "hot": [Batch(build / "hot", hot, [*flags, *SMALL]), *each_kernel("wasm", SMALL)],
        "simd": [Batch(build / "simd", choosers, [*flags, *SMALL])],
        "scalar": [Batch(build / "scalar", choosers, [*flags, *SMALL, "-DTUMBLE_HAS_SCALAR"]), *each_kernel("scalar", SMALL)],
    }


def part_batch(dimension, part):
    build = WEB / "build" / dimension
    own = {"scene": ["scene"], "collision": ["heap"], "dynamics": ["heap"]}.get(part, [])
    files = [build / f"{part}_exports.cpp", *(WEB / f"native/{name}.cpp" for name in own)]
    flags = LOADER if part == "scene" else [*ENGINE, *SMALL]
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
    (output.with_suffix(".inputs")).write_text(" ".join(map(str, inputs)))
    base = FIRST_ADDRESS + place * PART_BYTES
    run(Path(run("em-config", "LLVM_ROOT"), "wasm-ld"), *inputs, "-o", linked, "--no-entry", "--allow-multiple-definition", "--export=__wasm_call_ctors",
        "--import-memory", "--import-table", f"--global-base={base}", "-z", f"stack-size={STACK_BYTES}",
        f"--table-base={1 + place * PART_FUNCTIONS}", "--lto-O2", "--lto-newpm-passes=globaldce,default<O2>", "--strip-debug", "--keep-section=name", "--keep-section=target_features", "-O2",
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
        engine = {one: {name: start(batches) for name, batches in engine_batches(one).items() if name != "scalar" or loader} for one in dimensions}
        own = {target: start([part_batch(*target)]) for target in targets}

        def finish(dimension, part):
            compiled = [*engine[dimension]["cold"], *engine[dimension]["hot"], *own[dimension, part]]
            compiled += engine[dimension]["scalar"] + loader if part == "scene" else engine[dimension]["simd"]
            link(dimension, part, [path for batch in compiled for path in batch.result()] + needed[part])

        for linking in [pool.submit(finish, *target) for target in targets]:
            linking.result()


if __name__ == "__main__":
    main(sys.argv[1:])
