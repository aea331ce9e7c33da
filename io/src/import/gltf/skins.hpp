// The skins of a glTF file as ragdolls, as thick as their meshes.
#pragma once

#include "import/gltf/meshes.hpp"

namespace tumble::io::gltf {

Draft<3> import_skins(Job& job, File& file, const Tree& tree, Meshes& meshes);

}  // namespace tumble::io::gltf
