"""Compiles the engine to WebAssembly and makes the package's parts: wasm.py [2d] [3d].

Emscripten compiles, and gives the C and C++ libraries. The parts are linked by hand, since they share one memory and one
function table and have none of its JavaScript. native/host.hpp tells how they work together.
"""
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from linked import Linked
from order import with_similar_functions_named_alike
from split import Part, split

WEB = Path(__file__).resolve().parent.parent
ROOT = WEB.parent
sys.path.insert(0, str(ROOT / "scripts/lib"))
from unity import split_until_accepted  # noqa: E402

# What each link gets of the room that src/common/wire.ts reserves: the first address and the end, and the same in the
# function table. Its stack ends where its memory does. The first two are cut into a base and extras.
ROOM = {
    "dynamics": (2048, 512 << 10, 1, 4096),
    "collision": (512 << 10, 1024 << 10, 4096, 6144),
    "scene": (1024 << 10, 2048 << 10, 6144, 10240),
}
STACK_BYTES = 384 << 10

SERVICE = ["reserve", "destroy", "serve", "__wasm_call_ctors"]
# What no call reaches until a part has been used, and others therefore leave out: functions, and tables of kernels. The
# engine must test for that before it calls one.
ONLY_AFTER = {
    "dynamics": ["Watches::describe_ghost", "time_of_impact", "screen_pairs", "Dynamics::mass_of"],
    "joints": ["joint_kernels", "list_rigid_rows"],
    "characters": ["Characters::step", "Characters::ease_contacts"],
    "vehicles": ["Vehicles::step"],
    "forces": ["CustomForces::run", "ForceField::accelerate"],
    "shapes": ["collide_composite", "search_composite", "cast_at_composite"],
    "queries": ["ray_kernels"],
}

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
# Each of these makes the package smaller after gzip, by a few hundred bytes.
WHOLE_PROGRAM = "-disable-lsr -enable-pre=false -enable-load-pre=false -disable-licm-promotion -disable-machine-licm".split()
WHOLE_PROGRAM += "-jump-threading-threshold=0 -inline-call-penalty=10 -enable-gvn-hoist -enable-gvn-sink".split()
SHRINK = "--low-memory-unused --remove-unused-module-elements -tnh -ocimfs 200 --flatten --rereloop -Oz -Oz".split()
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


def takes(link, batch):
    """Only a world from a scene file can step without SIMD, and a world without dynamics has no time to save."""
    others = ("simd_only" if link == "scene" else "scalar_", "hot_collision" if link == "collision" else "lean_")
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


def libraries(link):
    """Emscripten comes with these, but for a few small ones that `embuilder` makes once."""
    errors = ["libc++abi-legacyexcept", "libunwind-legacyexcept"] if link == "scene" else ["libc++abi-debug-noexcept"]
    names = (*(["libemmalloc"] if link != "scene" else []), "libc++-noexcept", *errors, "libc-debug", "libcompiler_rt")
    paths = [setting("CACHE") / f"sysroot/lib/wasm32-emscripten/{name}.a" for name in names]
    if missing := [path.stem for path in paths if not path.exists()]:
        run("embuilder", "build", *missing)
    return paths


def link_module(output, link, inputs, options):
    first_address, end_address, first_slot, _ = ROOM[link]
    linker = [
        *(setting("LLVM_ROOT") / "wasm-ld", *inputs, "-o", output, f"--Map={output.with_suffix('.map')}", *options),
        *"--no-entry --export=__wasm_call_ctors --import-memory --import-table -O2".split(),
        # native/ has its own versions of a few functions of the libraries, and comes before them.
        "--allow-multiple-definition",
        *(f"--global-base={first_address}", "-z", f"stack-size={STACK_BYTES}", f"--table-base={first_slot}"),
    ]
    make(output, inputs, linker)
    sections = re.findall(r"^ *\w+ +\w+ +(\w+) \.(?:rodata|data|bss)$", output.with_suffix(".map").read_text(), re.MULTILINE)
    if first_address + sum(int(size, 16) for size in sections) + STACK_BYTES + 1024 > end_address:
        sys.exit(f"The data of the {link} has outgrown its room.")
    return output


def check_table(link, end):
    if end > ROOM[link][3]:
        sys.exit(f"The functions of the {link} have outgrown their room in the table.")


def wasm_opt(source, output, options):
    features = "simd bulk-memory sign-ext mutable-globals nontrapping-float-to-int".split()
    command = [setting("BINARYEN_ROOT") / "bin/wasm-opt", source, "-o", output, *options]
    return make(output, [source], [*command, *(f"--enable-{name}" for name in features), "--strip-producers"])


def named(symbols, names):
    """The mangled names, among `symbols`, of the engine's functions with these names."""
    mangled = ["".join(f"{len(word)}{word}" for word in name.split("::")) for name in names]
    namespaces = r"_ZNK?6tumble4core4in\dd(?:8for_wasm(?:12_GLOBAL__N_1)?)?"
    return [symbol for symbol in symbols if any(re.match(f"{namespaces}{name}E", symbol) for name in mangled)]


def shrink(output, module):
    whole, small, sorted_ = (output.with_suffix(suffix) for suffix in (".whole", ".small", ".named"))
    whole.write_bytes(module)
    wasm_opt(whole, small, SHRINK)
    sorted_.write_bytes(with_similar_functions_named_alike(small.read_bytes()))
    wasm_opt(sorted_, output, ["--reorder-functions-by-name", "--generate-stack-ir", "--optimize-stack-ir"])


def make_engine_parts(folder, link, objects, needed):
    symbols = sorted(set(run(setting("LLVM_ROOT") / "llvm-nm", "--defined-only", "--extern-only", "-j", *objects).split()))
    plan = json.loads((folder / f"{link}_parts.json").read_text())
    # The base of a program without dynamics leaves out what only they reach.
    apart = {name: ONLY_AFTER.get({"collision": "dynamics", "dynamics": ""}.get(name, name), []) for name in plan}
    # What is exported is not inlined.
    options = [f"--export={symbol}" for names in apart.values() for symbol in named(symbols, names)]
    options += ["--emit-relocs", "--lto-O2", *(word for option in WHOLE_PROGRAM for word in ("-mllvm", option))]
    linked = Linked(link_module(folder / f"{link}.linked", link, objects + needed, options).read_bytes())

    base, *extras = (Part(plan[name], {linked.named[one] for one in named(linked.named, apart[name])}) for name in plan)
    base.exports += SERVICE
    modules, table_end = split(linked, base, extras, stack=link)
    check_table(link, table_end)
    for name, module in zip(plan, modules):
        shrink(folder / (f"{name}.wasm" if link in (name, "dynamics") else f"{name}-collision.wasm"), module)


def make_scene_part(folder, inputs):
    linked = link_module(folder / "scene.linked", "scene", inputs, ["--strip-debug", "--keep-section=target_features"])
    elements = int(re.search(r"(\w+) ELEM$", linked.with_suffix(".map").read_text(), re.MULTILINE)[1], 16)
    # An element takes a byte at least, and all but 128 take two.
    check_table("scene", ROOM["scene"][2] + elements // 2 + 64)
    wasm_opt(linked, folder / "scene.wasm", ["-O1", "--low-memory-unused", "--zero-filled-memory", "--strip-target-features"])


def build(pool, dimension, loader):
    """Queues every batch, and gives what makes the parts. A task waits only for those that were queued before it."""
    folder, own = WEB / "build" / dimension, [f"-DTUMBLE_DIMENSIONS={dimension[0]}"]
    bitcode = {
        name: pool.submit(compile_batch, folder / name, files, [*flags, *own])
        for name, (files, flags) in engine_batches(dimension).items()
    }

    def objects_of(link, batches):
        return [path for name, batch in batches.items() if takes(link, name) for path in batch.result()]

    def engine(link, needed):
        files = [folder / f"{link}_exports.cpp", WEB / "native/heap.cpp"]
        objects = compile_batch(folder / f"{link}_part", files, [*ENGINE, *SMALL, *own])
        make_engine_parts(folder, link, objects + objects_of(link, bitcode), needed)

    def scene(needed):
        files = [folder / "scene_exports.cpp", WEB / "native/scene.cpp"]
        objects = compile_batch(folder / "scene_part", files, [*LOADER, *own])
        objects += compile_batch(folder / "scene_system", [WEB / "native/no_system.cpp"], ["-Oz"])
        make_scene_part(folder, objects + objects_of("scene", {**code, **loader}) + needed)

    engines = [pool.submit(engine, link, libraries(link)) for link in ("dynamics", "collision")]
    code = {name: pool.submit(to_machine_code, batch) for name, batch in bitcode.items() if takes("scene", name)}
    return [*engines, pool.submit(scene, libraries("scene"))]


def main(wanted):
    if shutil.which("ccache"):
        os.environ.setdefault("EM_COMPILER_WRAPPER", "ccache")
    dimensions = [one for one in ("2d", "3d") if one in wanted] or ["2d", "3d"]
    pool = ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count())))
    try:
        loader = {
            f"loader_{name}": pool.submit(compile_batch, WEB / f"build/loader_{name}", files, LOADER)
            for name, files in loader_batches().items()
        }
        for task in [task for dimension in dimensions for task in build(pool, dimension, loader)]:
            task.result()
    finally:
        pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main(sys.argv[1:])
