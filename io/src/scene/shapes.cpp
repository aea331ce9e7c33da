// Shapes, and the section `shapes`. Each type has a function that reads its keys and calls `finish` before it builds.
#include "failure.hpp"
#include "mesh/mesh.hpp"
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

using nd::Shape;
using nd::Vec;

constexpr float thin_radius_in_meters = 0.002f;

/// The shape, or a failure at the key that its error names.
template <int D>
Shape<D> accept(const Object& object, const Shape<D>& shape, std::string_view fallback_key = {}) {
  if (!shape) object.blame(shape.error(), fallback_key);
  return shape;
}

template <int D>
Shape<D> accept(const Object& object, const Result<Shape<D>>& shape, std::string_view fallback_key) {
  if (!shape) object.blame(shape.error(), fallback_key);
  return *shape;
}

template <int D>
Shape<D> read_ball(BasicLoader<D>& /*loader*/, Object& object) {
  const auto radius = object.get<float>("radius");
  object.finish();
  return accept(object, Shape<D>::ball(radius), "radius");
}

template <int D>
Shape<D> read_box(BasicLoader<D>& /*loader*/, Object& object) {
  const auto size = object.get<Vec<D>>("size");
  float rounding = 0;
  object.read("rounding", rounding);
  object.finish();
  return accept(object, Shape<D>::box(size, rounding), "size");
}

template <int D>
Shape<D> read_hollow_box(BasicLoader<D>& /*loader*/, Object& object) {
  const auto size = object.get<Vec<D>>("size");
  object.finish();
  return accept(object, Shape<D>::hollow_box(size), "size");
}

template <int D>
Shape<D> read_capsule(BasicLoader<D>& /*loader*/, Object& object) {
  const auto radius = object.get<float>("radius");
  const auto length = object.get<float>("length");
  object.finish();
  return accept(object, Shape<D>::capsule(radius, length));
}

template <Shape<3> (*Make)(float, float)>
Shape<3> read_round(BasicLoader<3>& /*loader*/, Object& object) {
  const auto radius = object.get<float>("radius");
  const auto height = object.get<float>("height");
  object.finish();
  return accept(object, Make(radius, height));
}

template <int D>
Shape<D> read_plane(BasicLoader<D>& /*loader*/, Object& object) {
  object.finish();
  return Shape<D>::plane();
}

template <int D>
Shape<D> read_particle(BasicLoader<D>& loader, Object& object) {
  float radius = thin_radius_in_meters * loader.units_per_meter;
  object.read("radius", radius);
  object.finish();
  return accept(object, Shape<D>::particle(radius));
}

template <int D>
Shape<D> read_segment(BasicLoader<D>& loader, Object& object) {
  const auto a = object.get<Vec<D>>("a");
  const auto b = object.get<Vec<D>>("b");
  float radius = thin_radius_in_meters * loader.units_per_meter;
  object.read("radius", radius);
  object.finish();
  return accept(object, Shape<D>::segment(a, b, radius));
}

template <int D>
Shape<D> read_convex(BasicLoader<D>& /*loader*/, Object& object) {
  const auto points = object.get<std::vector<Vec<D>>>("points");
  ConvexOptions options;
  object.read("max_vertices", options.max_vertices);
  object.read("rounding", options.rounding);
  object.finish();
  return accept(object, Shape<D>::convex(points, options), "points");
}

Shape<2> read_polygon(BasicLoader<2>& /*loader*/, Object& object) {
  const auto points = object.get<std::vector<Vec<2>>>("points");
  std::vector<std::vector<Vec<2>>> holes;
  PolygonOptions options;
  object.read("holes", holes);
  object.read("simplify", options.simplify);
  object.read("repair", options.repair);
  object.finish();
  return accept(object, Shape<2>::polygon(points, holes, options), holes.empty() ? "points" : "");
}

Shape<2> read_chain(BasicLoader<2>& /*loader*/, Object& object) {
  const auto points = object.get<std::vector<Vec<2>>>("points");
  ChainOptions options;
  object.read("loop", options.loop);
  object.read("materials", options.materials);
  object.read("one_sided", options.one_sided);
  object.finish();
  return accept(object, Shape<2>::chain(points, options), "points");
}

template <int D>
Shape<D> read_heightfield(BasicLoader<D>& /*loader*/, Object& object) {
  std::vector<float> heights;
  HeightfieldOptions options;
  if constexpr (D == 2) {
    heights = object.get<std::vector<float>>("heights");
  } else {
    for (const Reader row : object.at("heights").items()) {
      if (heights.empty()) options.columns = int(row.items().size());
      for (const Reader height : row.numbers(size_t(options.columns))) heights.push_back(height.as<float>());
      if (heights.empty()) row.fail("a row cannot be empty");
    }
    object.read("row_spacing", options.row_spacing);
  }
  options.spacing = object.get<float>("spacing");
  object.read("materials", options.materials);
  object.read("holes", options.holes);
  object.finish();
  return accept(object, Shape<D>::heightfield(heights, options), "heights");
}

Shape<3> read_mesh_file(BasicLoader<3>& loader, const Reader& file, const MeshOptions& options) {
  const std::string_view name = file.string();
  const Result<Shape<3>> shape = guarded<Shape<3>>(excerpt(name), [&] {
    const std::string path = find_beside(loader.scene.path, name);
    std::string key = (options.one_sided ? '1' : '2') + path + '\0';
    key.append(options.materials.begin(), options.materials.end());
    const auto [entry, added] = loader.mesh_files.try_emplace(key);
    if (added) entry->second = mesh_of_obj(read_file(path), options);
    return entry->second;
  });
  if (!shape) file.fail(shape.error());
  return *shape;
}

Shape<3> read_mesh(BasicLoader<3>& loader, Object& object) {
  MeshOptions options;
  object.read("materials", options.materials);
  object.read("one_sided", options.one_sided);
  object.find("hollow");
  const std::optional<Reader> file = object.find("file");
  const bool has_vertices = object.find("vertices").has_value();
  const bool has_triangles = object.find("triangles").has_value();
  object.finish();
  if (file.has_value() == (has_vertices || has_triangles)) {
    object.value().fail(R"(a mesh needs either "file", or "vertices" and "triangles")");
  }
  if (file) return read_mesh_file(loader, *file, options);
  const auto vertices = object.get<std::vector<Vec<3>>>("vertices");
  const auto triangles = object.get<std::vector<Triangle>>("triangles");
  return accept(object, Shape<3>::mesh(vertices, triangles, options), "triangles");
}

Shape<3> read_decomposed(BasicLoader<3>& loader, Object& object) {
  const Reader mesh = object.at("mesh");
  DecomposeOptions options;
  object.read("tolerance", options.tolerance);
  object.read("max_parts", options.max_parts);
  object.finish();
  return accept(object, Shape<3>::decomposed(read_shape(loader, mesh), options), "mesh");
}

template <int D>
Shape<D> read_compound(BasicLoader<D>& loader, Object& object) {
  const Reader::Range sources = object.at("parts").items();
  object.finish();
  std::vector<nd::ShapePart<D>> parts;
  for (const Reader source : sources) {
    Object part(source);
    nd::LocalPose<D> pose;
    const Reader shape = part.at("shape");
    part.read("position", pose.position);
    part.read("rotation", pose.rotation);
    part.finish();
    parts.push_back({read_shape(loader, shape), pose});
  }
  return accept(object, Shape<D>::compound(parts), "parts");
}

template <int D>
using ShapeReader = Shape<D> (*)(BasicLoader<D>&, Object&);

/// Among the types that both dimensions have, and `own`.
template <int D, class... Own>
ShapeReader<D> choose_reader(const Reader& type, const Own&... own) {
  const Choice<ShapeReader<D>> types[] = {
      {"ball", read_ball<D>},
      {"box", read_box<D>},
      {"capsule", read_capsule<D>},
      {"convex", read_convex<D>},
      {"plane", read_plane<D>},
      {"particle", read_particle<D>},
      {"segment", read_segment<D>},
      {"heightfield", read_heightfield<D>},
      {"hollow_box", read_hollow_box<D>},
      {"compound", read_compound<D>},
      {"grid", read_terrain<D>},
      own...,
  };
  return type.choose(types);
}

template <int D>
ShapeReader<D> reader_for(const Reader& type) {
  using Type = Choice<ShapeReader<D>>;
  if constexpr (D == 2) {
    return choose_reader<D>(type, Type{"polygon", read_polygon}, Type{"chain", read_chain},
                            Type{"outlines", read_terrain<2>});
  } else {
    return choose_reader<D>(type, Type{"cylinder", read_round<Shape<3>::cylinder>},
                            Type{"cone", read_round<Shape<3>::cone>}, Type{"mesh", read_mesh},
                            Type{"decomposed", read_decomposed});
  }
}

template <int D>
Shape<D> build_shape(BasicLoader<D>& loader, const Reader& value) {
  Object object(value);
  Vec<D> factors = Vec<D>::all(1);
  if (const std::optional<Reader> scale = object.find("scale")) {
    factors = scale->is_list() ? scale->as<Vec<D>>() : Vec<D>::all(scale->as<float>());
  }
  Shape<D> shape = reader_for<D>(object.at("type"))(loader, object);
  if (factors != Vec<D>::all(1)) shape = shape.scaled(factors);
  if (!shape) object.at("scale").fail(shape.error());
  bool hollow = object.at("type").string() == "hollow_box";
  object.read("hollow", hollow);
  if (hollow) loader.dynamic_meshes[shape] = shape;
  return shape;
}

/// Shapes that are written alike share their geometry, which saves memory, cache misses and decompositions.
template <int D>
Shape<D> build_shared_shape(BasicLoader<D>& loader, const Reader& value) {
  constexpr size_t most_values_worth_comparing = 100'000;
  std::optional<std::string> signature = value.signature(most_values_worth_comparing);
  if (!signature) return build_shape(loader, value);
  const auto known = loader.shapes_by_signature.find(*signature);
  if (known != loader.shapes_by_signature.end()) return known->second;
  Shape<D> shape = build_shape(loader, value);
  loader.shapes_by_signature.emplace(std::move(*signature), shape);
  return shape;
}

template <int D>
Shape<D> build_named_shape(BasicLoader<D>& loader, NamedShape<D>& named) {
  if (named.shape) return *named.shape;
  if (named.building) named.source.fail("the shape is part of itself");
  named.building = true;
  return named.shape.emplace(read_shape(loader, named.source));
}

}  // namespace

template <int D>
Shape<D> read_shape(BasicLoader<D>& loader, const Reader& value) {
  if (++loader.shape_depth > json::max_depth) value.fail("shapes lie too deep within each other");
  Shape<D> shape =
      value.is_string() ? build_named_shape(loader, loader.shapes.find(value)) : build_shared_shape(loader, value);
  --loader.shape_depth;
  return shape;
}

template <int D>
Shape<D> read_dynamic_shape(BasicLoader<D>& loader, const Reader& value) {
  Shape<D> shape = read_shape(loader, value);
  if constexpr (D == 3) {
    if (shape.type() != ShapeType::Mesh) return shape;
    const auto [entry, added] = loader.dynamic_meshes.try_emplace(shape);
    if (added) {
      const Result<Shape<3>> solid = Shape<3>::decomposed(shape);
      if (!solid) value.fail("the mesh of a dynamic body cannot be decomposed: " + solid.error());
      entry->second = *solid;
    }
    return entry->second;
  } else {
    return shape;
  }
}

template <int D>
void load_shapes(BasicLoader<D>& loader, const Reader& section) {
  for (const Reader entry : section.members()) loader.shapes.add(std::string(entry.key()), {entry}, entry);
  // Those that nothing uses are checked too.
  for (const Reader entry : section.members()) build_named_shape(loader, *loader.shapes.find(std::string(entry.key())));
}

template Shape<2> read_shape(BasicLoader<2>&, const Reader&);
template Shape<3> read_shape(BasicLoader<3>&, const Reader&);
template Shape<2> read_dynamic_shape(BasicLoader<2>&, const Reader&);
template Shape<3> read_dynamic_shape(BasicLoader<3>&, const Reader&);
template void load_shapes(BasicLoader<2>&, const Reader&);
template void load_shapes(BasicLoader<3>&, const Reader&);

}  // namespace tumble::io
