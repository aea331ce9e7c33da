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
from functools import cache
from pathlib import Path

WEB = Path(__file__).resolve().parent.parent
ROOT = WEB.parent
sys.path.insert(0, str(ROOT / "scripts/lib"))
from unity import split_until_accepted  # noqa: E402

# The first two bring the heap, and are optimised as a whole. The others load on demand, and are linked quickly.
PARTS = ("dynamics", "collision", "ballistics", "draw", "decompose", "portable", "scene")
BASES = PARTS[:2]
# What each part gets of the room that src/common/wire.ts reserves. The last may take all that is left.
FIRST_ADDRESS, PART_BYTES, STACK_BYTES, PART_FUNCTIONS = 2048, 512 << 10, 384 << 10, 2048

# The files of src/ go into batches by the first of these that fits.
GROUPS = {
    "replaced": r"base/(platform|memory)\.cpp",  # By native/platform.cpp.
    "kernels": r".*_kernels\.cpp",
    "choosers": r".*/kernels\.cpp|simd/.*",
    # Where a step spends its time. These are compiled for speed, and all that follow for size.
    "hot_collision": r"(collision/(broad_phase|pair\w+|tree_walks|narrow/.*)|geometry/(tree|(../)?(support|gap|gjk)))\.cpp",
    "hot_dynamics": r"dynamics/(contacts|contact_update|contact_refresh|sleep|solver/.*|direct/row_system)\.cpp",
    "world": r"world/.*",
    "geometry": r"(geometry|math|base)/.*",
    "motion": r"(dynamics|collision)/.*",
    "controllers": r"controllers/.*",
    "extras": r".*",
}
NATIVE = ("runtime", "compact/library", "platform", "wire", "worlds", "draw")
OWN_FILES = {"dynamics": ["heap"], "collision": ["heap"], "scene": ["scene"]}
# A batch is split only for errors such as these.
CLASH = re.compile("redefinition|ambiguous|differ only in|conflicts with|duplicate explicit|after instantiation")

VERSION = re.search(r"project\(tumble VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
FLAGS = [
    *"-std=c++20 -DNDEBUG -msimd128 -ffp-contract=off -fno-math-errno -fno-threadsafe-statics".split(),
    *"-fno-c++-static-destructors -D_LIBCPP_ABI_OPTIMIZED_FUNCTION -DTUMBLE_HAS_WASM".split(),
    f'-DTUMBLE_VERSION="{VERSION}"',
    *(f"-I{ROOT / folder}" for folder in ("include", "src", "io/include", "web/native")),
]
ENGINE = ["-flto", "-fno-exceptions", "-fno-rtti", "-include", str(WEB / "native/compact/prelude.hpp")]
FAST = ["-O2", "-fno-slp-vectorize", "-fno-vectorize", "-fno-unroll-loops"]
BRISK = ["-Os", *FAST[1:]]
# LLVM takes a call to be dearer than it is here, and would inline too much.
SMALL = ["-Oz", "-mllvm", "-inline-call-penalty=0", "-mllvm", "-inline-threshold=0"]
# The scene loader reports bad input with exceptions.
LOADER = ["-Oz", "-fwasm-exceptions", "-Dtinyobj=tumble_tinyobj", f"-I{ROOT / 'io/src'}", "-isystem", str(WEB / "build/include")]
LOADER += ["-include", str(WEB / "native/from_chars.hpp")]


def run(*command):
    done = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(f"{Path(command[0]).name} failed")
    return done.stdout.strip()


@cache
def setting(name):
    return Path(run("em-config", name))


def make(output, inputs, *commands):
    """Runs the commands, unless `output` was made by the same ones from the same bytes."""
    digest = hashlib.sha256(b"".join([repr(commands).encode(), *(path.read_bytes() for path in inputs)])).hexdigest()
    stamp = Path(f"{output}.stamp")
    if not (output.exists() and stamp.exists() and stamp.read_text() == digest):
        stamp.unlink(missing_ok=True)
        for command in commands:
            run(*command)
        stamp.write_text(digest)
    return output


def compile_batch(stem, files, flags):
    """Compiles the files as one, as far as their private names allow, and gives the objects."""

    def errors_of(source, alone):
        command = ["em++", *FLAGS, *flags, "-c", source, "-o", f"{source}.o"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode and (alone or not CLASH.search(done.stderr)):
            sys.exit(done.stderr)
        return done.stderr if done.returncode else None

    return [Path(f"{source}.o") for source in split_until_accepted(files, stem, errors_of)]


def to_machine_code(batch):
    """Gives the objects of a batch of bitcode that can be linked without optimising anew."""
    outputs = {bitcode: bitcode.with_suffix(".code.o") for bitcode in batch.result()}
    generate = ["em++", "-O2", "-msimd128", "-Xclang", "-disable-llvm-passes", "-w", "-c", "-x", "ir"]
    return [make(output, [bitcode], [*generate, bitcode, "-o", output]) for bitcode, output in outputs.items()]


def engine_batches(dimension):
    """By name, the files of each batch and its flags."""
    groups = defaultdict(list)
    for file in sorted((ROOT / "src").rglob("*.cpp")):
        name = file.relative_to(ROOT / "src")
        if {"2d", "3d"} & set(name.parts) <= {dimension}:
            groups[next(group for group, pattern in GROUPS.items() if re.fullmatch(pattern, name.as_posix()))].append(file)
    groups["native"] = [WEB / f"native/{name}.cpp" for name in NATIVE]
    del groups["replaced"]
    kernels, choosers = groups.pop("kernels"), groups.pop("choosers")

    batches = {name: (files, BRISK if name.startswith("hot") else SMALL) for name, files in groups.items()}
    batches["lean_collision"] = groups["hot_collision"], SMALL
    batches["simd_only"] = choosers, SMALL
    batches["scalar_too"] = choosers, [*SMALL, "-DTUMBLE_HAS_SCALAR"]
    for file in kernels:
        batches[f"wide_{file.stem}"] = [file], [*FAST, "-fno-strict-aliasing", "-DTUMBLE_KERNELS_WASM"]
        batches[f"scalar_{file.stem}"] = [file], ["-O1", "-fno-strict-aliasing", "-DTUMBLE_KERNELS_SCALAR"]
    return {name: (files, [*ENGINE, *flags]) for name, (files, flags) in batches.items()}


def takes(part, batch):
    """Only a world from a scene file can step without SIMD, and a world without dynamics has no time to save."""
    others = ("simd_only" if part == "scene" else "scalar_", "hot_collision" if part == "collision" else "lean_")
    return not batch.startswith(others)


def loader_batches():
    """The loader serves both dimensions. Of the system's headers it may see only those of its own libraries."""
    (WEB / "build/include").mkdir(exist_ok=True)
    for name in ("nlohmann", "tiny_obj_loader.h"):
        places = [Path(prefix, "include", name) for prefix in ("/usr", "/usr/local", "/opt/homebrew")]
        found = next((place for place in places if place.exists()), None) or sys.exit(f"The header {name} is missing.")
        (WEB / "build/include" / name).unlink(missing_ok=True)
        (WEB / "build/include" / name).symlink_to(found)
    batches = {name: sorted((ROOT / "io/src" / name).glob("*.cpp")) for name in ("scene", "save", "json", "mesh")}
    batches["json"].append(ROOT / "io/src/text.cpp")
    return batches


def libraries(part):
    """Emscripten comes with these, but for a few small ones that `embuilder` makes once."""
    errors = ["libc++abi-legacyexcept", "libunwind-legacyexcept"] if part == "scene" else ["libc++abi-debug-noexcept"]
    names = (*(["libemmalloc"] if part in BASES else []), "libc++-noexcept", *errors, "libc-debug", "libcompiler_rt")
    paths = [setting("CACHE") / f"sysroot/lib/wasm32-emscripten/{name}.a" for name in names]
    if missing := [path.stem for path in paths if not path.exists()]:
        run("embuilder", "build", *missing)
    return paths


def link(output, part, inputs):
    place, linked = PARTS.index(part), output.with_suffix(".linked")
    linker = [
        *(setting("LLVM_ROOT") / "wasm-ld", *inputs, "-o", linked, f"--Map={output.with_suffix('.map')}"),
        *"--no-entry --export=__wasm_call_ctors --import-memory --import-table -O2 --strip-debug".split(),
        # native/ has its own versions of a few functions of the libraries, and comes before them.
        *"--allow-multiple-definition --keep-section=target_features --lto-O2 -mllvm -disable-lsr".split(),
        f"--global-base={FIRST_ADDRESS + place * PART_BYTES}",
        *("-z", f"stack-size={STACK_BYTES}", f"--table-base={1 + place * PART_FUNCTIONS}"),
    ]
    optimiser = [
        *(setting("BINARYEN_ROOT") / "bin/wasm-opt", linked, "-o", output, "-Oz" if part in BASES else "-O1"),
        *"--low-memory-unused --zero-filled-memory --strip-producers --strip-target-features".split(),
    ]
    make(output, inputs, linker, optimiser)
    check_room(output.with_suffix(".map").read_text(), part)


def check_room(link_map, part):
    """A part that outgrew its room would overwrite the next."""
    sizes = [int(size, 16) for size in re.findall(r"^ *\w+ +\w+ +(\w+) \.(?:rodata|data|bss)$", link_map, re.MULTILINE)]
    elements = int(re.search(r"(\w+) ELEM$", link_map, re.MULTILINE)[1], 16)
    # An element takes a byte at least, and all but 128 take two.
    functions, shares = elements // 2 + 64, 2 if part == PARTS[-1] else 1
    if sum(sizes) + STACK_BYTES + 1024 > shares * PART_BYTES or functions > shares * PART_FUNCTIONS - 1:
        sys.exit(f"The part {part} has outgrown its room.")


def build(pool, dimension, parts, loader):
    """Queues every batch, and gives what links each part. A task waits only for those that were queued before it."""
    folder, own = WEB / "build" / dimension, [f"-DTUMBLE_DIMENSIONS={dimension[0]}"]
    parts = [part for part in parts if (folder / f"{part}_exports.cpp").exists()]
    bitcode = {
        name: pool.submit(compile_batch, folder / name, files, [*flags, *own])
        for name, (files, flags) in engine_batches(dimension).items()
        if any(takes(part, name) for part in parts)
    }
    extras = [part for part in parts if part not in BASES]
    code = {name: pool.submit(to_machine_code, bitcode[name]) for name in bitcode if any(takes(p, name) for p in extras)}

    def finish(part, needed):
        files = [folder / f"{part}_exports.cpp", *(WEB / f"native/{name}.cpp" for name in OWN_FILES.get(part, []))]
        flags = LOADER if part == "scene" else [*ENGINE, *SMALL, *([] if part in BASES else ["-fno-lto"])]
        objects = compile_batch(folder / f"{part}_part", files, [*flags, *own])
        if part not in BASES:
            objects += compile_batch(folder / f"{part}_system", [WEB / "native/no_system.cpp"], ["-Oz"])
        batches = [batch for name, batch in (bitcode if part in BASES else code).items() if takes(part, name)]
        objects += [path for batch in batches + (loader if part == "scene" else []) for path in batch.result()]
        link(folder / f"{part}.wasm", part, objects + needed)

    return [pool.submit(finish, part, libraries(part)) for part in parts]


def main(wanted):
    if shutil.which("ccache"):
        os.environ.setdefault("EM_COMPILER_WRAPPER", "ccache")
    dimensions = [one for one in ("2d", "3d") if one in wanted] or ["2d", "3d"]
    parts = [part for part in PARTS if part in wanted] or PARTS
    pool = ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count())))
    try:
        batches = loader_batches() if "scene" in parts else {}
        loader = [pool.submit(compile_batch, WEB / f"build/loader_{name}", batches[name], LOADER) for name in batches]
        for task in [task for dimension in dimensions for task in build(pool, dimension, parts, loader)]:
            task.result()
    finally:
        pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main(sys.argv[1:])
