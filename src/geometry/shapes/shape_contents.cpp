// Reads back what a shape was made of, for drawing and saving.
#include <algorithm>

#include "base/own_color.hpp"
#include "base/sort.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/surfaces/facet_mesh.hpp"
#include "geometry/surfaces/heightfield.hpp"
#include "geometry/surfaces/soft_surface.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

template <class T>
std::vector<T> listed(const core::Array<T>& items) {
  return {items.begin(), items.end()};
}

using EdgeEnds = std::array<uint32_t, 2>;

const FacetMesh* mesh_of(const Shape& shape) {
  const bool is_mesh = shape && (shape.type() == ShapeType::Chain || shape.type() == ShapeType::Mesh);
  return is_mesh ? static_cast<const FacetMesh*>(ShapeData::of(shape)->surface.get()) : nullptr;
}

const Heightfield* field_of(const Shape& shape) {
  const bool is_field = shape && shape.type() == ShapeType::Heightfield;
  return is_field ? static_cast<const Heightfield*>(ShapeData::of(shape)->surface.get()) : nullptr;
}

bool is_soft(const Shape& shape) { return shape && shape.type() == ShapeType::Soft; }
SoftSurface::Contents soft_contents(const Shape& shape) {
  return static_cast<const SoftSurface&>(*ShapeData::of(shape)->surface).contents();
}

std::vector<FacetMesh::Indices> facets_of(const Shape& shape) {
  const FacetMesh* mesh = mesh_of(shape);
  const Heightfield* field = field_of(shape);
  std::vector<FacetMesh::Indices> facets(mesh ? mesh->facet_count() : field ? field->facet_count() : 0);
  for (uint32_t i = 0; i < facets.size(); ++i) facets[i] = mesh ? mesh->indices(i) : field->indices(i);
  return facets;
}

std::vector<uint32_t> ring_of(size_t count) {
  std::vector<uint32_t> ring(count);
  for (uint32_t i = 0; i < count; ++i) ring[i] = i;
  return ring;
}

/// The polygons that bound a 3D hull, or the one that a 2D hull is.
template <class AnyHull>
std::vector<std::vector<uint32_t>> polygons_of(const AnyHull& hull) {
  if constexpr (requires { hull.faces; }) {
    std::vector<std::vector<uint32_t>> polygons;
    for (const auto& face : hull.faces) {
      const auto first = hull.corners.begin() + face.first_corner;
      polygons.emplace_back(first, first + face.corner_count);
    }
    return polygons;
  } else {
    return {ring_of(hull.vertices.size())};
  }
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core::TUMBLE_DIM;

template <int D>
float Shape<D>::radius() const {
  if (!*this) return 0;
  if (type() == ShapeType::Cylinder || type() == ShapeType::Cone) return data_->convex.half.x;
  if (type() == ShapeType::Segment && data_->form == Form::Compound) return data_->children[0].geometry->rounding;
  return data_->rounding;
}

template <int D>
float Shape<D>::length() const {
  if (!*this || type() == ShapeType::Box) return 0;
  if (type() == ShapeType::Segment) return nd::length(data_->outlines[0][1] - data_->outlines[0][0]);
  return 2 * data_->convex.half.y;
}

template <int D>
Vec<D> Shape<D>::size() const {
  return data_ ? data_->box_size : Vec<D>{};
}

template <int D>
std::vector<Vec<D>> Shape<D>::points() const {
  if (!*this) return {};
  if (is_soft(*this)) return soft_contents(*this).points;
  if (!data_->outlines.empty()) return listed(data_->outlines[0]);
  if (data_->hull) return listed(data_->hull->vertices);
  if (type() == ShapeType::Capsule) return {-data_->convex.half, data_->convex.half};
  if (const FacetMesh* surface = mesh_of(*this)) return listed(surface->vertices());
  std::vector<Vec<D>> vertices;
  if (const Heightfield* field = field_of(*this)) {
    for (int row = 0; row < field->rows(); ++row) {
      for (int column = 0; column < field->columns(); ++column) vertices.push_back(field->vertex(column, row));
    }
  }
  return vertices;
}

template <int D>
std::vector<std::vector<Vec<D>>> Shape<D>::holes() const {
  std::vector<std::vector<Vec<D>>> found;
  for (size_t i = 1; *this && i < data_->outlines.size(); ++i) found.push_back(listed(data_->outlines[i]));
  return found;
}

template <int D>
std::vector<EdgeEnds> Shape<D>::edges() const {
  if (!*this) return {};
  if (is_soft(*this)) return soft_contents(*this).edges;
  if (type() == ShapeType::Segment || type() == ShapeType::Capsule) return {EdgeEnds{0, 1}};
  std::vector<EdgeEnds> lines;
  const auto add_ring = [&lines](std::span<const uint32_t> ring) {
    for (size_t i = 0; i < ring.size(); ++i) {
      const uint32_t a = ring[i], b = ring[(i + 1) % ring.size()];
      if (a != b) lines.push_back({core::min(a, b), core::max(a, b)});
    }
  };
  if (type() == ShapeType::Polygon) add_ring(ring_of(data_->outlines[0].size()));
  if (data_->hull) {
    for (const std::vector<uint32_t>& ring : polygons_of(*data_->hull)) add_ring(ring);
  }
  for (const FacetMesh::Indices& facet : facets_of(*this)) add_ring(facet);
  core::sort_items(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return lines;
}

template <int D>
std::vector<Triangle> Shape<D>::triangles() const {
  if (is_soft(*this)) return soft_contents(*this).triangles;
  if (*this && data_->hull) {
    std::vector<Triangle> fans;
    for (const std::vector<uint32_t>& ring : polygons_of(*data_->hull)) {
      for (size_t i = 2; i < ring.size(); ++i) fans.push_back({ring[0], ring[i - 1], ring[i]});
    }
    return fans;
  }
  if constexpr (D == 3) {
    return facets_of(*this);
  } else {
    return {};
  }
}

template <int D>
std::vector<ShapePart<D>> Shape<D>::parts() const {
  if (!*this || type() == ShapeType::Segment) return {};
  if (data_->chunks) return parts_within(*data_->chunks, data_->core_bounds);
  std::vector<ShapePart<D>> result;
  for (const Geometry::Child& child : data_->children) result.push_back({shape_of(child), child.pose});
  return result;
}

template <int D>
std::vector<float> Shape<D>::heights() const {
  if (field_of(*this) == nullptr) return {};
  std::vector<float> result;
  for (const Vec<D>& point : points()) result.push_back(point.y);
  return result;
}

template <int D>
ChainOptions Shape<D>::chain_options() const {
  const FacetMesh* surface = D == 2 ? mesh_of(*this) : nullptr;
  if (surface == nullptr) return {};
  return {surface->facet_count() == surface->vertices().size(), surface->one_sided, listed(surface->materials)};
}

template <int D>
MeshOptions Shape<D>::mesh_options() const {
  const FacetMesh* surface = D == 3 ? mesh_of(*this) : nullptr;
  return surface ? MeshOptions{surface->one_sided, listed(surface->materials)} : MeshOptions{};
}

template <int D>
bool Shape<D>::y_down() const {
  return *this && is_y_down(*data_);
}

template <int D>
HeightfieldOptions Shape<D>::heightfield_options() const {
  const Heightfield* field = field_of(*this);
  return field ? field->options() : HeightfieldOptions{};
}

template <int D>
PolygonOptions Shape<D>::polygon_options() const {
  return data_ ? data_->polygon_options : PolygonOptions{};
}

template float Shape<dim>::radius() const;
template float Shape<dim>::length() const;
template Vec<dim> Shape<dim>::size() const;
template std::vector<Vec<dim>> Shape<dim>::points() const;
template std::vector<std::vector<Vec<dim>>> Shape<dim>::holes() const;
template std::vector<EdgeEnds> Shape<dim>::edges() const;
template std::vector<Triangle> Shape<dim>::triangles() const;
template std::vector<ShapePart<dim>> Shape<dim>::parts() const;
template std::vector<float> Shape<dim>::heights() const;
template ChainOptions Shape<dim>::chain_options() const;
template MeshOptions Shape<dim>::mesh_options() const;
template HeightfieldOptions Shape<dim>::heightfield_options() const;
template bool Shape<dim>::y_down() const;
template PolygonOptions Shape<dim>::polygon_options() const;

}  // namespace tumble::nd

namespace tumble::core {

template <int D>
std::optional<Color> own_color(const nd::Shape<D>& shape) {
  if (shape.type() != ShapeType::Soft) return std::nullopt;
  return TUMBLE_DIM::soft_surface(*TUMBLE_DIM::ShapeData::of(shape)).own_color();
}
template std::optional<Color> own_color(const nd::Shape<TUMBLE_DIMENSIONS>&);

}  // namespace tumble::core
