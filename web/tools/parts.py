"""Links objects, and makes the package's parts of each link.

The parts are linked by hand, since they share one memory and one function table and have none of Emscripten's
JavaScript. native/host.hpp tells how they work together.
"""
import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from linked import Linked, Symbol
from order import with_similar_functions_named_alike
from split import Part, split
from toolchain import Command, make, run, setting


class Room(NamedTuple):
    """A link's share of the memory and of the function table. Its stack ends where its memory does."""

    first_address: int
    end_address: int
    first_slot: int
    end_slot: int


# What each link gets of the room that src/wire/wire.ts reserves. The first two are cut into a base and extras.
ROOM = {
    "dynamics": Room(2048, 512 << 10, 1, 4096),
    "collision": Room(512 << 10, 1024 << 10, 4096, 6144),
    "scene": Room(1024 << 10, 2048 << 10, 6144, 10240),
}
STACK_BYTES = 384 << 10

JOINT_SETS = ("LoopJoints", "CarriedGears", "DirectJoints", "TreeJoints")

# What a base exports besides its calls.
SERVICE = ["reserve", "glance", "destroy", "serve", "__wasm_call_ctors"]
# What no call reaches until a part has been used, and others therefore leave out: functions, and tables of kernels. The
# engine must test for that before it calls one.
ONLY_AFTER = {
    "dynamics": ["Watches::describe_overlap", "time_of_impact", "screen_pairs", "BodyTable::find_mass",
                 "PairEditor::passer_by", "has_crossed", "estimate_gap", "Space::has_rules", "Listeners::hear",
                 "Watches::is_of_interest"],
    "joints": ["joint_kernels", "Dynamics::remove_joint", "Dynamics::link_joint", "Dynamics::unlink_joint",
               "JointTable::update_anchor", "Sweeper::pose_beside", "SimulatedWorld::break_joints",
               "JointSet::finish", "LoopJoints::measure",
               "LoopJoints::run", "TreeJoints::run", "TreeJoints::mark_dirty", "TreeJoints::remember",
               "TreeJoints::rewind", "DirectJoints::solve_all", "DirectJoints::relax", "CarriedGears::solve",
               "CarriedGears::relax", "CarriedGears::finish",
               *(f"{kind}::{call}" for kind in JOINT_SETS for call in ("plan", "open", "prepare")),
               *(f"{kind}::report" for kind in JOINT_SETS if kind != "TreeJoints")],
    "characters": ["Characters::step", "Characters::ease_contacts", "Characters::body_ending",
                   "Characters::body_teleported", "Characters::take_blows", "Characters::apply_impulse"],
    "vehicles": ["Vehicles::step", "Vehicles::body_ending"],
    "drivetrain": ["accepts_engine", "engine_traits",
                   *(f"VehicleStep::{call}" for call in "couple solve_coupling start_engine finish_engine".split()),
                   *(f"VehicleStep::{call}_balance" for call in ("prepare", "solve", "finish"))],
    "paths": ["plan_path", "path_frames", "read_path", "JointTable::set_path", "follow_path", "list_path_rows"],
    "wind": ["find_wind_load", "expose"],
    "destruction": ["SimulatedWorld::break_bodies"],
    "forces": ["CustomForces::run", "ForceField::accelerate", "ForceField::link_bodies", "ForceField::find_pushes"],
    "shapes": ["collide_composite", "search_composite", "cast_at_composite", "Space::invalidate_pairs_within",
               "Borders::admit", "Borders::neighbour_normal", "find_patch_over", "FacetMover::facet",
               "FacetMover::moved", "Placed::child"],
    "soft": ["SoftWorld::equip", "code_soft_shape", "list_soft_body"],
    "liquid": ["LiquidWorld::equip", "code_liquid_shape"],
    "queries": ["ray_kernels"],
}

# Each of these makes the package smaller after gzip, by a few hundred bytes.
WHOLE_PROGRAM = [
    *"-disable-lsr -enable-pre=false -enable-load-pre=false -disable-licm-promotion -disable-machine-licm".split(),
    *"-jump-threading-threshold=0 -inline-call-penalty=10 -enable-gvn-hoist -enable-gvn-sink".split(),
]
SHRINK = [
    *"--low-memory-unused --remove-unused-module-elements -tnh -ocimfs 60 -aimfs 5".split(),
    # Merging would only hide the repeats from gzip.
    "--skip-pass=merge-similar-functions",
    *"-Oz --flatten --rereloop -Oz --flatten --local-cse -Oz -Oz".split(),
]


def libraries(link: str) -> list[Path]:
    """Emscripten comes with these, but for a few small ones that `embuilder` makes once."""
    throws = link in ("scene", "import")
    names = [*([] if link == "scene" else ["libemmalloc"]), "libc++-noexcept"]
    names += ["libc++abi-legacyexcept", "libunwind-legacyexcept"] if throws else ["libc++abi-debug-noexcept"]
    names += ["libc-debug", "libcompiler_rt"]
    paths = [setting("CACHE") / f"sysroot/lib/wasm32-emscripten/{name}.a" for name in names]
    if missing := [path.stem for path in paths if not path.exists()]:
        run("embuilder", "build", *missing)
    return paths


def link_module(output: Path, link: str, inputs: list[Path], options: list[str]) -> Path:
    room, map_file = ROOM[link], output.with_suffix(".map")
    linker: Command = [
        setting("LLVM_ROOT") / "wasm-ld", *inputs, "-o", output, f"--Map={map_file}", *options,
        *"--no-entry --export=__wasm_call_ctors --import-memory --import-table -O2".split(),
        # native/ has its own versions of a few functions of the libraries, and comes before them.
        "--allow-multiple-definition",
        *(f"--global-base={room.first_address}", "-z", f"stack-size={STACK_BYTES}", f"--table-base={room.first_slot}"),
    ]
    make(output, inputs, linker)
    sizes = re.findall(r"^ *\w+ +\w+ +(\w+) \.(?:rodata|data|bss)$", map_file.read_text(), re.MULTILINE)
    data_bytes = sum(int(size, 16) for size in sizes) + 1024  # With room for the padding between the sections.
    if room.first_address + data_bytes + STACK_BYTES > room.end_address:
        sys.exit(f"The data of the {link} has outgrown its room.")
    return output


def check_table(link: str, end_slot: int) -> None:
    if end_slot > ROOM[link].end_slot:
        sys.exit(f"The functions of the {link} have outgrown their room in the table.")


def wasm_opt(source: Path, output: Path, options: list[str]) -> None:
    features = "bulk-memory sign-ext mutable-globals nontrapping-float-to-int".split()
    # Without this the optimiser refuses any vector, which proves that those files have none.
    features += [] if output.stem.endswith(("scalar", "import")) else ["simd"]
    command: Command = [setting("BINARYEN_ROOT") / "bin/wasm-opt", source, "-o", output, *options]
    make(output, [source], [*command, *(f"--enable-{name}" for name in features), "--strip-producers"])


def named(symbols: Iterable[str], names: list[str]) -> list[str]:
    """The mangled names, among `symbols`, of the engine's functions and tables with these names."""
    mangled = ["".join(f"{len(word)}{word}" for word in name.split("::")) for name in names]
    namespaces = r"_ZNK?6tumble4core4in\dd(?:8for_wasm(?:12_GLOBAL__N_1)?)?"
    return [symbol for symbol in symbols if any(re.match(f"{namespaces}{name}E", symbol) for name in mangled)]


def kept_apart(part: str) -> list[str]:
    """What an extra alone holds, or what a base leaves out: without dynamics, that which only they reach."""
    if part == "dynamics":
        return []
    return ONLY_AFTER.get("dynamics" if part == "collision" else part, [])


def symbols_apart(linked: Linked, part: str) -> set[Symbol]:
    names = kept_apart(part)
    # After a renaming, the base would otherwise grow without a word.
    if lost := [name for name in names if not named(linked.named, [name])]:
        sys.exit(f"ONLY_AFTER in web/tools/parts.py lists what the engine does not have: {', '.join(lost)}")
    return {linked.named[symbol] for symbol in named(linked.named, names)}


def shrink(output: Path, module: bytes) -> None:
    whole, small, ranked = (output.with_suffix(suffix) for suffix in (".whole", ".small", ".named"))
    whole.write_bytes(module)
    wasm_opt(whole, small, SHRINK)
    ranked.write_bytes(with_similar_functions_named_alike(small.read_bytes()))
    # Engines ignore the hints of alignment, which are cheapest all alike.
    wasm_opt(ranked, output, ["--dealign", "--reorder-functions-by-name", "--generate-stack-ir", "--optimize-stack-ir"])


def link_engine(output: Path, link: str, inputs: list[Path], kept: list[str]) -> Linked:
    options = [f"--export={symbol}" for symbol in kept]
    options += ["--emit-relocs", "--lto-O2", *(word for option in WHOLE_PROGRAM for word in ("-mllvm", option))]
    return Linked(link_module(output, link, inputs, options).read_bytes())


def make_scalar_engine(folder: Path, inputs: list[Path]) -> None:
    """All of the engine in one file, for a host without SIMD."""
    linked = link_engine(folder / "scalar.linked", "dynamics", inputs, [])
    (module,), end_slot = split(linked, Part(list(linked.exports), set()), [], stack="dynamics")
    check_table("dynamics", end_slot)
    shrink(folder / "scalar.wasm", module)


def make_engine_parts(folder: Path, link: str, objects: list[Path], archives: list[Path]) -> None:
    listing = run(setting("LLVM_ROOT") / "llvm-nm", "--defined-only", "--extern-only", "-j", *objects)
    symbols = sorted(set(listing.split()))
    # The exports of each part, from generate.ts. The first part is the base, and has the link's name.
    # The main entry has all but the large ones in one file with the base.
    given = json.loads((folder / f"{link}_parts.json").read_text())
    plan: dict[str, list[str]] = dict(sorted(given["calls"].items(), key=lambda part: part[0] in given["large"]))
    # What is exported is not inlined.
    kept = [symbol for name in plan for symbol in named(symbols, kept_apart(name))]
    linked = link_engine(folder / f"{link}.linked", link, objects + archives, kept)

    base, *extras = (Part(exports, symbols_apart(linked, name)) for name, exports in plan.items())
    base.exports += SERVICE
    joined = len(extras) - len(given["large"]) if link == "dynamics" else 0
    modules, end_slot = split(linked, base, extras, link, joined)
    check_table(link, end_slot)
    for name, module in zip([*plan, "full"], modules):
        # An extra fits only the base that it was cut from, so each link has its own.
        suffix = "-collision" if link == "collision" and name != link else ""
        shrink(folder / f"{name}{suffix}.wasm", module)


def make_scene_part(output: Path, inputs: list[Path]) -> None:
    linked = output.with_suffix(".linked")
    link_module(linked, "scene", inputs, ["--strip-debug", "--keep-section=target_features"])
    (element_bytes,) = re.findall(r"(\w+) ELEM$", linked.with_suffix(".map").read_text(), re.MULTILINE)
    # An element takes a byte at least, and all but 128 take two.
    check_table("scene", ROOM["scene"].first_slot + int(element_bytes, 16) // 2 + 64)
    options = ["-O1", "--low-memory-unused", "--zero-filled-memory", "--strip-target-features"]
    wasm_opt(linked, output, options)


def make_importer(output: Path, inputs: list[Path]) -> None:
    """A module with a memory of its own. Its stack has room for files that are nested as deeply as they may be."""
    linked = output.with_suffix(".linked")
    options = "--no-entry --export=__wasm_call_ctors -O2 --allow-multiple-definition --strip-debug".split()
    options += ["--stack-first", "--keep-section=target_features", "-z", f"stack-size={4 << 20}"]
    make(linked, inputs, [setting("LLVM_ROOT") / "wasm-ld", *inputs, "-o", linked, *options])
    wasm_opt(linked, output, ["-O1", "--zero-filled-memory", "--strip-target-features"])
