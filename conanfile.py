"""The Conan recipe of the engine alone, which depends on nothing: `conan create . -s compiler.cppstd=20`."""
import re
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout


class Tumble(ConanFile):  # type: ignore[misc]  # Conan has no types.
    name = "tumble"
    description = "A rigid-body physics engine for 2D and 3D games"
    license = "MIT"
    package_type = "library"
    settings: Any = "os", "arch", "compiler", "build_type"
    options: Any = {"shared": [True, False], "fPIC": [True, False], "dimensions": ["both", "2", "3"]}
    default_options = {"shared": False, "fPIC": True, "dimensions": "both"}
    implements = ["auto_shared_fpic"]
    exports_sources = "CMakeLists.txt", "LICENSE", "cmake/*", "include/*", "src/*", "docs/scene.schema.json"

    def set_version(self) -> None:
        text = Path(self.recipe_folder, "CMakeLists.txt").read_text()
        (self.version,) = re.findall(r"project\(tumble VERSION (\S+)", text)

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.user_presets_path = False
        for part in ("IO", "APPS", "TESTS"):
            toolchain.cache_variables[f"TUMBLE_BUILD_{part}"] = False
        dimensions = str(self.options.dimensions)
        toolchain.cache_variables["TUMBLE_DIMENSIONS"] = "2;3" if dimensions == "both" else dimensions
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()

    def package_info(self) -> None:
        self.cpp_info.libs = ["tumble"]
        if self.settings.os in ("Linux", "FreeBSD"):
            self.cpp_info.system_libs = ["m", "pthread"]
