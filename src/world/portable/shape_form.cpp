#include "world/portable/shape_form.hpp"

#include "geometry/builders/hull_builder.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/surfaces/facet_mesh.hpp"
#include "tumble/detail/terrain.hpp"
#include "world/portable/fields.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_CHOICES(ShapeType::Soft)
TUMBLE_FIELDS(ChainOptions, loop, one_sided, materials)
TUMBLE_FIELDS(MeshOptions, one_sided, materials)
TUMBLE_FIELDS(HeightfieldOptions, spacing, columns, row_spacing, materials, holes)
TUMBLE_FIELDS(PolygonOptions, simplify, repair)
TUMBLE_FIELDS(detail::TerrainContents<dim>, is_grid, first, counts, size, runs, parts)

/// Of a hull that was cut.
struct GivenFace {
  Vec normal;
  Array<uint32_t> corners;
};
TUMBLE_FIELDS(GivenFace, normal, corners)

/// What a shape is made of. Each type uses a few of the fields.
struct ShapeForm::Recipe {
  struct Part {
    uint64_t hash = 0;
    LocalPose pose;

    friend void code(Coder& coder, Part& part) {
      part.hash = coder.fixed(part.hash, 8);
      coder(part.pose);
    }
  };

  ShapeType type = ShapeType::Ball;
  float radius = 0;
  float length = 0;
  Vec size;
  std::vector<Vec> points;
  std::vector<Triangle> triangles;
  std::vector<float> heights;
  Array<Part> parts;
  Array<Array<Vec>> outlines;
  ChainOptions chain;
  MeshOptions mesh;
  HeightfieldOptions field;
  PolygonOptions polygon;
  bool y_down = false;
  Array<GivenFace> faces;
  detail::TerrainContents<dim> terrain;
  std::shared_ptr<const ShapeData> soft;

  friend void code(Coder& coder, Recipe& own) {
    coder(own.type);
    switch (own.type) {
      case ShapeType::Plane: return coder(own.y_down);
      case ShapeType::Ball:
      case ShapeType::Particle: return coder(own.radius);
      case ShapeType::Box: return coder(own.radius, own.size);
      case ShapeType::Capsule:
      case ShapeType::Cylinder:
      case ShapeType::Cone: return coder(own.radius, own.length);
      case ShapeType::Convex: return coder(own.radius, own.points, own.faces);
      case ShapeType::Segment: return coder(own.radius, own.points);
      case ShapeType::Heightfield: return coder(own.heights, own.field, own.y_down);
      case ShapeType::Chain: return coder(own.points, own.chain);
      case ShapeType::Mesh: return coder(own.points, own.triangles, own.mesh);
      case ShapeType::Polygon: return coder(own.parts, own.outlines, own.polygon);
      case ShapeType::Compound: return coder(own.parts);
      case ShapeType::Grid:
      case ShapeType::Outlines: return coder(own.terrain);
      case ShapeType::Soft: return code_soft_shape(coder, own.soft);
    }
  }
};

namespace {

Shape or_nothing(const Result<Shape>& made) { return made ? *made : Shape(); }

/// `Shape::convex` would refuse the slivers that a polygon or a decomposed mesh may have.
Shape hull_of(std::span<const Vec> points, float rounding) {
  const bool usable = points.size() > dim && points.size() <= max_hull_vertices && check_points("", points).empty() &&
                      check_size("", rounding, true).empty() &&
                      max_coordinate(bounds_of_points(points).half()) >= square(min_shape_size);
  if (!usable) return {};
  Result<Hull> hull = build_hull(points, max_hull_vertices);
  return hull ? ShapeData::wrap(hull_data(std::move(*hull), rounding)) : Shape();
}

template <class AnyHull>
Array<GivenFace> given_faces(const AnyHull& hull) {
  Array<GivenFace> faces;
  if constexpr (dim == 3) {
    for (size_t i = 0; hull.is_cut && i < hull.faces.size(); ++i) {
      const auto corners = std::span(hull.corners).subspan(hull.faces[i].first_corner, hull.faces[i].corner_count);
      faces.push_back({hull.faces[i].normal, {corners.begin(), corners.end()}});
    }
  }
  return faces;
}

template <class AnyHull>
Shape hull_with_faces([[maybe_unused]] std::span<const Vec> points, [[maybe_unused]] std::span<const GivenFace> faces) {
  if constexpr (dim == 3) {
    AnyHull hull{{points.begin(), points.end()}};
    for (const auto& [normal, corners] : faces) {
      if (abs(length(normal) - 1) > 1e-3f || corners.size() < 3 || hull.corners.size() + corners.size() > UINT16_MAX ||
          std::ranges::max(corners) >= min(points.size(), size_t{UINT16_MAX}))
        return {};
      hull.faces.push_back({normal, 0, uint16_t(hull.corners.size()), uint16_t(corners.size())});
      hull.corners.insert(hull.corners.end(), corners.begin(), corners.end());
    }
    if (!check_points("", points).empty() || !complete_hull(hull)) return {};
    const std::shared_ptr<ShapeData> data = hull_data(std::move(hull));
    if (data->solid.mass > 0 && data->inner_radius >= 0) return ShapeData::wrap(data);
  }
  return {};
}

/// The types that only one dimension has.
template <int D, class Recipe>
nd::Shape<D> build_own_type(const Recipe& recipe) {
  using Made = nd::Shape<D>;
  if constexpr (D == 2) {
    if (recipe.type == ShapeType::Chain) return or_nothing(Made::chain(recipe.points, recipe.chain));
  } else {
    if (recipe.type == ShapeType::Mesh) return or_nothing(Made::mesh(recipe.points, recipe.triangles, recipe.mesh));
    if (recipe.type == ShapeType::Cylinder) return Made::cylinder(recipe.radius, recipe.length);
    if (recipe.type == ShapeType::Cone) return Made::cone(recipe.radius, recipe.length);
  }
  return {};
}

}  // namespace

ShapeForm::ShapeForm(std::span<const Shape> known) {
  for (const Shape& shape : known) {
    if (shape) hash_of(shape);
    recipes_.clear();
  }
}

ShapeForm::Recipe ShapeForm::recipe_of(const Shape& shape) {
  const ShapeType type = shape.type();
  Recipe recipe{type, shape.radius(), shape.length(), shape.size()};
  recipe.y_down = is_y_down(*ShapeData::of(shape));
  if (type == ShapeType::Heightfield) {
    recipe.heights = shape.heights();
    recipe.field = shape.heightfield_options();
  } else if (type == ShapeType::Polygon || type == ShapeType::Compound) {
    const ShapeData& data = *ShapeData::of(shape);
    for (const Geometry::Child& child : data.children) recipe.parts.push_back({hash_of(shape_of(child)), child.pose});
    recipe.outlines = data.outlines;
    recipe.polygon = data.polygon_options;
  } else if (type == ShapeType::Soft) {
    recipe.soft = ShapeData::shared(shape);
  } else if (ShapeData::of(shape)->chunks) {
    recipe.terrain = detail::contents_of(shape);
  } else if (type != ShapeType::Box) {
    if (type == ShapeType::Convex) recipe.faces = given_faces(*ShapeData::of(shape)->hull);
    recipe.points = shape.points();
    recipe.chain = shape.chain_options();
    recipe.mesh = shape.mesh_options();
    if (type == ShapeType::Mesh) recipe.triangles = shape.triangles();
  }
  return recipe;
}

uint64_t ShapeForm::hash_of(const Shape& shape) {
  if (const auto found = hashes_.find(ShapeData::of(shape)); found != hashes_.end()) return found->second;
  Recipe recipe = recipe_of(shape);
  Coder writer;
  writer(recipe);
  const uint64_t hash = hash_bytes(writer.output());
  if (by_hash_.try_emplace(hash, Entry{shape}).second)
    recipes_.insert(recipes_.end(), writer.output().begin(), writer.output().end());
  return hashes_[ShapeData::of(shape)] = hash;
}

uint32_t ShapeForm::place_of(const Shape& shape) {
  const uint64_t hash = hash_of(shape);
  uint32_t& place = by_hash_[hash].place;
  if (place == none) {
    place = uint32_t(list_.size());
    list_.push_back(hash);
  }
  return place;
}

const Shape* ShapeForm::at(uint32_t place) const {
  return place < list_.size() ? &by_hash_.find(list_[place])->second.shape : nullptr;
}

Shape ShapeForm::find(Coder& coder, uint64_t hash) {
  const auto found = by_hash_.find(hash);
  if (found != by_hash_.end()) return found->second.shape;
  if (coder.ok()) missing = hash;
  coder.require(false, "a shape is missing");
  return {};
}

// Not through `Shape::compound` or `Shape::polygon`, which would arrange the parts anew.
Shape ShapeForm::build_compound(Coder& coder, const Recipe& recipe) {
  const bool polygon = recipe.type == ShapeType::Polygon;
  if (recipe.parts.empty() || (polygon && (dim != 2 || recipe.outlines.empty()))) return {};
  for (const Array<Vec>& outline : recipe.outlines) {
    if (!check_points("", outline).empty()) return {};
  }
  Array<Geometry::Child> children;
  for (const auto& [hash, pose] : recipe.parts) {
    const Shape part = find(coder, hash);
    const bool fits = part && !ShapeData::of(part)->has_children() && part.type() != ShapeType::Plane &&
                      part.type() != ShapeType::Heightfield && part.type() != ShapeType::Soft &&
                      (!polygon || part.type() == ShapeType::Convex);
    // Compounds within compounds add up their offsets.
    if (!fits || max_coordinate(abs(pose.position)) > 1000 * max_shape_size) return {};
    children.push_back({ShapeData::shared(part), pose});
  }
  const std::shared_ptr<ShapeData> data = compound_data(recipe.type, std::move(children));
  data->outlines = recipe.outlines;
  data->polygon_options = recipe.polygon;
  return ShapeData::wrap(data);
}

Shape ShapeForm::build(Coder& coder, const Recipe& recipe) {
  switch (recipe.type) {
    case ShapeType::Plane: return facing(Shape::plane(), recipe.y_down);
    case ShapeType::Ball: return Shape::ball(recipe.radius);
    case ShapeType::Particle: return Shape::particle(recipe.radius);
    case ShapeType::Box: return Shape::box(recipe.size, recipe.radius);
    case ShapeType::Capsule: return Shape::capsule(recipe.radius, recipe.length);
    case ShapeType::Convex:
      return recipe.faces.empty() ? hull_of(recipe.points, recipe.radius)
                                  : hull_with_faces<Hull>(recipe.points, recipe.faces);
    case ShapeType::Segment:
      return recipe.points.size() == 2 ? Shape::segment(recipe.points[0], recipe.points[1], recipe.radius) : Shape();
    case ShapeType::Heightfield: {
      const Result<Shape> field = Shape::heightfield(recipe.heights, recipe.field);
      return field ? facing(*field, recipe.y_down) : Shape();
    }
    case ShapeType::Polygon:
    case ShapeType::Compound: return build_compound(coder, recipe);
    case ShapeType::Grid:
    case ShapeType::Outlines: return or_nothing(detail::terrain_of(recipe.terrain));
    case ShapeType::Soft: return ShapeData::wrap(recipe.soft);
    default: return build_own_type<dim>(recipe);
  }
}

void ShapeForm::code_list(Coder& coder) {
  const size_t size = coder.count(recipes_.size()), end = coder.rest().size() - size;
  if (!coder.reading()) coder.output().insert(coder.output().end(), recipes_.begin(), recipes_.end());
  while (coder.reading() && coder.rest().size() > end) {
    const std::span<const uint8_t> start = coder.rest();
    Recipe recipe;
    coder(recipe);
    if (!coder.ok()) return;
    const uint64_t hash = hash_bytes(start.first(start.size() - coder.rest().size()));
    if (by_hash_.contains(hash)) continue;
    const Shape shape = build(coder, recipe);
    if (coder.require(bool(shape), "a shape cannot be built")) by_hash_[hash] = {shape};
  }
  for (size_t i = 0, count = coder.count(list_.size()); i < count && coder.ok(); ++i) {
    uint64_t& hash = coder.reading() ? list_.emplace_back() : list_[i];
    find(coder, hash = coder.fixed(hash, 8));
  }
}

}  // namespace tumble::core::TUMBLE_DIM
