// Writes the section `shapes`. Meshes are written out in full, so a saved game needs no other file.
#include <algorithm>
#include <cmath>

#include "failure.hpp"
#include "save/saver.hpp"
#include "tumble/detail/terrain.hpp"

namespace tumble::io {
namespace {

using nd::Shape;
using nd::Vec;

constexpr Choice<ShapeType> shape_types[] = {{"ball", ShapeType::Ball},       {"box", ShapeType::Box},
                                             {"capsule", ShapeType::Capsule}, {"convex", ShapeType::Convex},
                                             {"plane", ShapeType::Plane},     {"particle", ShapeType::Particle},
                                             {"segment", ShapeType::Segment}, {"heightfield", ShapeType::Heightfield},
                                             {"polygon", ShapeType::Polygon}, {"chain", ShapeType::Chain},
                                             {"cone", ShapeType::Cone},       {"cylinder", ShapeType::Cylinder},
                                             {"mesh", ShapeType::Mesh},       {"compound", ShapeType::Compound},
                                             {"grid", ShapeType::Grid},       {"outlines", ShapeType::Outlines}};

template <int D>
std::vector<Vec<D>> sorted(std::vector<Vec<D>> points) {
  for (Vec<D>& point : points) point += Vec<D>{};  // Turns -0 into 0.
  std::sort(points.begin(), points.end(), [](const Vec<D>& a, const Vec<D>& b) {
    int axis = 0;
    while (axis < D - 1 && a[axis] == b[axis]) ++axis;
    return a[axis] < b[axis];
  });
  return points;
}

template <int D>
ConvexOptions room_for(const std::vector<Vec<D>>& points) {
  return {.max_vertices = std::clamp(int(points.size()), ConvexOptions().max_vertices, 8192)};
}

/// The corners of a hull, less any that building it from them would drop. A sliver that cutting or scaling has left too
/// thin to be built is thickened by a few roundings.
template <int D>
std::vector<Vec<D>> steady_corners(const Shape<D>& hull) {
  std::vector<Vec<D>> points = sorted(hull.points());
  float thickness = 0;
  for (const Vec<D>& point : points) thickness = std::max(thickness, 1e-6f * (length(point) + 1));
  for (int round = 0; round < 32; ++round) {
    if (const Result<Shape<D>> built = Shape<D>::convex(points, room_for(points))) {
      std::vector<Vec<D>> kept = sorted(built->points());
      if (kept == points) return points;
      points = std::move(kept);
      continue;
    }
    const Vec<D> corner = points.front();
    for (int axis = 0; axis < D; ++axis) points.emplace_back(corner)[axis] += thickness;
    thickness *= 2;
  }
  if (const Result<Shape<D>> built = Shape<D>::convex(points, room_for(points)); !built) throw Failure(built.error());
  return points;
}

template <int D>
void write_heightfield(const Members& put, const Shape<D>& shape) {
  const HeightfieldOptions options = shape.heightfield_options();
  const std::vector<float> heights = shape.heights();
  put.always("spacing", options.spacing);
  if constexpr (D == 2) {
    put.always("heights", heights);
  } else {
    if (options.row_spacing != options.spacing) put.unless("row_spacing", options.row_spacing);
    std::vector<std::vector<float>> rows;
    for (auto row = heights.begin(); row != heights.end(); row += options.columns)
      rows.emplace_back(row, row + options.columns);
    put.always("heights", rows);
  }
  put.unless("materials", options.materials);
  put.unless("holes", options.holes);
}

template <int D>
void write_terrain(const Members& put, const Shape<D>& shape) {
  const tumble::detail::TerrainContents<D> stored = tumble::detail::contents_of(shape);
  put.always("counts", stored.counts);
  if (stored.is_grid) {
    put.always("cell_size", stored.size);
  } else {
    put.always("first", stored.first);
    put.always("chunk_size", stored.size.x);
    put.unless("parts", stored.parts);
  }
  put.always("runs", stored.runs);
}

template <int D>
void write_shape(Writer& to, const Shape<D>& shape, bool hollow) {
  const Members put(to.begin_object());
  put.always("type", word_for(shape.type(), shape_types));
  switch (shape.type()) {
    case ShapeType::Plane: break;
    case ShapeType::Ball:
    case ShapeType::Particle: put.always("radius", shape.radius()); break;
    case ShapeType::Box:
      put.always("size", shape.size());
      put.unless("rounding", shape.radius());
      break;
    case ShapeType::Capsule:
    case ShapeType::Cylinder:
    case ShapeType::Cone:
      put.always("radius", shape.radius());
      put.always(shape.type() == ShapeType::Capsule ? "length" : "height", shape.length());
      break;
    case ShapeType::Segment:
      put.always("a", shape.points()[0]);
      put.always("b", shape.points()[1]);
      put.always("radius", shape.radius());
      break;
    case ShapeType::Convex: {
      const std::vector<Vec<D>> corners = steady_corners(shape);
      put.always("points", corners);
      put.unless("rounding", shape.radius());
      put.unless("max_vertices", room_for(corners).max_vertices, ConvexOptions().max_vertices);
      break;
    }
    case ShapeType::Heightfield: write_heightfield(put, shape); break;
    case ShapeType::Grid:
    case ShapeType::Outlines: write_terrain(put, shape); break;
    case ShapeType::Soft: break;
    case ShapeType::Polygon:
      put.always("points", shape.points());
      put.unless("holes", shape.holes());
      put.unless("simplify", shape.polygon_options().simplify);
      put.unless("repair", shape.polygon_options().repair);
      break;
    case ShapeType::Chain:
      put.always("points", shape.points());
      put.unless("loop", shape.chain_options().loop);
      put.unless("one_sided", shape.chain_options().one_sided);
      put.unless("materials", shape.chain_options().materials);
      break;
    case ShapeType::Mesh:
      put.unless("hollow", hollow);
      put.always("vertices", shape.points());
      put.always("triangles", shape.triangles());
      put.unless("one_sided", shape.mesh_options().one_sided);
      put.unless("materials", shape.mesh_options().materials);
      break;
    case ShapeType::Compound:
      to.key("parts").begin_list();
      for (const nd::ShapePart<D>& part : shape.parts()) {
        write_shape(to.begin_object().key("shape"), part.shape, false);
        put.pose(part.pose);
        to.end_object();
      }
      to.end_list();
      break;
  }
  to.end_object();
}

}  // namespace

template <int D>
const std::string& ShapeTable<D>::name_of(const Shape<D>& shape, bool dynamic) {
  const bool hollow = dynamic && shape.type() == ShapeType::Mesh;
  const Entry*& entry = by_shape_[hollow ? 1 : 0][shape];
  if (entry != nullptr) return entry->name;
  Writer text;
  write_shape(text, shape, hollow);
  if (const auto alike = by_text_.find(text.text()); alike != by_text_.end()) {
    entry = alike->second;
  } else {
    std::string name = std::string(word_for(shape.type(), shape_types)) + '_' + std::to_string(entries_.size());
    entry = &entries_.emplace_back(Entry{std::move(name), text.text()});
    by_text_.emplace(entry->text, entry);
  }
  return entry->name;
}

template <int D>
void ShapeTable<D>::write(Writer& to) const {
  if (entries_.empty()) return;
  to.key("shapes").begin_object();
  for (const Entry& entry : entries_) to.key(entry.name).literal(entry.text);
  to.end_object();
}

template class ShapeTable<2>;
template class ShapeTable<3>;

}  // namespace tumble::io
