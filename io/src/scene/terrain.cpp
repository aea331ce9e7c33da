// Terrain, as people write it or as a saved game holds it.
#include "tumble/detail/terrain.hpp"

#include "scene/loader.hpp"

namespace tumble::io {
namespace {

template <int D>
Result<nd::Shape<D>> read_grid(Object& object) {
  tumble::detail::TerrainContents<D> stored{.is_grid = true, .size = nd::Vec<D>::all(1)};
  stored.counts = object.get<std::array<int32_t, D>>("counts");
  if (const std::optional<Reader> size = object.find("cell_size"))
    stored.size = size->is_list() ? size->as<nd::Vec<D>>() : nd::Vec<D>::all(size->as<float>());
  const std::optional<Reader> cells = object.find("cells"), runs = object.find("runs");
  object.finish();
  if (cells.has_value() == runs.has_value()) object.value().fail(R"(a grid needs either "cells" or "runs")");
  if (runs) {
    decode(*runs, stored.runs);
    return terrain_of(stored);
  }
  const auto values = cells->is_list() ? cells->as<std::vector<uint8_t>>() : std::vector{cells->as<uint8_t>()};
  return nd::Terrain<D>::grid(values,
                              {stored.counts[0], stored.counts[1], D == 3 ? stored.counts[D - 1] : 1, stored.size});
}

Result<nd::Shape<2>> read_outlines(Object& object) {
  OutlineOptions options;
  object.read("chunk_size", options.chunk_size);
  if (const std::optional<Reader> outlines = object.find("outlines"); outlines || !object.find("runs")) {
    const auto points = object.get<std::vector<std::vector<nd::Vec<2>>>>("outlines");
    object.finish();
    return nd::Terrain<2>::outlines(points, options);
  }
  tumble::detail::TerrainContents<2> stored{.size = nd::Vec<2>::all(object.get<float>("chunk_size"))};
  object.read("first", stored.first);
  object.read("counts", stored.counts);
  object.read("runs", stored.runs);
  object.read("parts", stored.parts);
  object.finish();
  return terrain_of(stored);
}

}  // namespace

template <int D>
nd::Shape<D> read_terrain(BasicLoader<D>& /*loader*/, Object& object) {
  const Result<nd::Shape<D>> shape = [&] {
    if constexpr (D == 2) {
      if (object.at("type").string() == "outlines") return read_outlines(object);
    }
    return read_grid<D>(object);
  }();
  if (!shape) object.blame(shape.error());
  return *shape;
}

template nd::Shape<2> read_terrain(BasicLoader<2>&, Object&);
template nd::Shape<3> read_terrain(BasicLoader<3>&, Object&);

}  // namespace tumble::io
