// The importer of each format. Each throws a `Failure` with the place and the cause.
#pragma once

#include <string>

#include "import/draft.hpp"
#include "import/job.hpp"
#include "mesh/mesh.hpp"

namespace tumble::io {

/// The bodies of a Tiled map, in XML or JSON.
Draft<2> import_map(Job& job, std::string_view bytes);

/// The triangles of a glTF or GLB file's scene, each where its nodes put it.
Mesh read_gltf(Job& job, std::string_view bytes);

/// The one body that a model's triangles make.
Draft<3> import_model(Job& job, const Mesh& mesh, const std::string& name);

}  // namespace tumble::io
