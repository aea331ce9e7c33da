// The importer of each format. Each throws a `Failure` with the place and the cause.
#pragma once

#include <string>

#include "import/codecs/codecs.hpp"
#include "import/draft.hpp"
#include "import/element.hpp"
#include "import/job.hpp"

namespace tumble::io {

enum class Format : uint8_t { Tiled, Ldtk, Obj, Stl, Gltf, Svg, Png };

struct Input {
  std::string bytes;
  Format format{};
  int dimensions = 0;  ///< Of the scene that it makes.
  Image image;         ///< Of a PNG.
};

/// Reads the job's file, and refuses options that do not suit its format.
Input open_input(Job& job);

template <int D>
Draft<D> import_input(Job& job, const Input& input);
template <>
Draft<2> import_input<2>(Job& job, const Input& input);
template <>
Draft<3> import_input<3>(Job& job, const Input& input);

/// The first source is a map in the shape of TMX, whose elements may lie in the others.
Draft<2> import_map(Job& job, std::vector<std::unique_ptr<Source>> sources);
Draft<2> import_tiled(Job& job, std::string_view bytes);
Draft<2> import_ldtk(Job& job, std::string_view bytes);

Draft<3> import_obj(Job& job, std::string_view bytes);
Draft<3> import_stl(Job& job, std::string_view bytes);
Draft<3> import_gltf(Job& job, std::string_view bytes);

Draft<2> import_svg(Job& job, std::string_view bytes);
/// The outline of what is opaque.
Draft<2> import_sprite(Job& job, const Image& image);
Draft<3> import_heights(Job& job, const Image& image);

}  // namespace tumble::io
