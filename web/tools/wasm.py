"""Builds the package's WebAssembly: wasm.py [2d] [3d]. batches.py compiles, and parts.py links and cuts."""
import os
import shutil
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from batches import ENGINE, LOADER, SIMD, SMALL, compile_batch, engine_batches, loader_batches, takes, to_machine_code
from parts import libraries, make_engine_parts, make_importer, make_scalar_engine, make_scene_part
from toolchain import ROOT, WEB

DIMENSIONS = ("2d", "3d")
SCENE_LINKS = ("scene", "scene-scalar")

# By the name of each batch, its objects to come.
Queued = dict[str, Future[list[Path]]]


def build(pool: ThreadPoolExecutor, dimension: str, loader: Queued) -> list[Future[None]]:
    """Queues every batch, and gives what makes the parts. A task waits only for those that were queued before it."""
    folder, own = WEB / "build" / dimension, [f"-DTUMBLE_DIMENSIONS={dimension[0]}"]
    bitcode = {
        name: pool.submit(compile_batch, folder / name, files, [*flags, *own])
        for name, (files, flags) in engine_batches(dimension).items()
    }

    def objects_of(link: str, batches: Queued) -> list[Path]:
        return [path for name, batch in batches.items() if takes(link, name) for path in batch.result()]

    def engine(link: str, archives: list[Path]) -> None:
        scalar = link == "scalar"
        files = [folder / f"{'dynamics' if scalar else link}_exports.cpp", WEB / "native/heap.cpp"]
        objects = compile_batch(folder / f"{link}_part", files, [*ENGINE, *([] if scalar else SIMD), *SMALL, *own])
        if scalar:
            make_scalar_engine(folder, objects + objects_of(link, bitcode) + archives)
        else:
            make_engine_parts(folder, link, objects + objects_of(link, bitcode), archives)

    def machine_code(batch: str) -> list[Path]:
        return to_machine_code(bitcode[batch].result(), simd=not batch.startswith("plain_"))

    def scenes(archives: list[Path]) -> None:
        files = [folder / "scene_exports.cpp", WEB / "native/scene.cpp", WEB / "native/files.cpp"]
        objects = compile_batch(folder / "scene_part", files, [*LOADER, *own])
        objects += compile_batch(folder / "scene_system", [WEB / "native/no_system.cpp"], ["-Oz"])
        for link in SCENE_LINKS:
            make_scene_part(folder / f"{link}.wasm", objects + objects_of(link, {**code, **loader}) + archives)

    def importer(archives: list[Path]) -> None:
        files = [*sorted(WEB.glob("native/import/*.cpp")), WEB / "native/files.cpp"]
        objects = compile_batch(folder / "import_part", files, [*LOADER, *own])
        system = [WEB / "native/heap.cpp", WEB / "native/no_system.cpp"]
        system += [ROOT / "src" / name for name in ("base/memory.cpp", "base/platform.cpp", "math/rotation.cpp")]
        objects += compile_batch(folder / "import_system", system, ["-Oz", *own])
        make_importer(folder / "import.wasm", objects + objects_of("import", {**code, **loader}) + archives)

    engines = [pool.submit(engine, link, libraries(link)) for link in ("dynamics", "collision", "scalar")]
    code = {name: pool.submit(machine_code, name) for name in bitcode if any(takes(one, name) for one in SCENE_LINKS)}
    return [*engines, pool.submit(scenes, libraries("scene")), pool.submit(importer, libraries("import"))]


def main(wanted: list[str]) -> None:
    if unknown := [word for word in wanted if word not in DIMENSIONS]:
        sys.exit(f"{unknown[0]} is no dimension. Usage: wasm.py [2d] [3d]")
    if shutil.which("ccache"):
        os.environ.setdefault("EM_COMPILER_WRAPPER", "ccache")
    dimensions = [one for one in DIMENSIONS if one in wanted or not wanted]
    pool = ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count() or 1))
    try:
        loader = {
            name: pool.submit(compile_batch, WEB / "build" / name, files, flags)
            for name, (files, flags) in loader_batches().items()
        }
        for task in [task for dimension in dimensions for task in build(pool, dimension, loader)]:
            task.result()
    finally:
        pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main(sys.argv[1:])
