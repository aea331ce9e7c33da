// The geometry of a glTF collider: an implicit shape, or meshes.
#include <algorithm>
#include <numbers>

#include "failure.hpp"
#include "import/gltf/physics.hpp"

namespace tumble::io::gltf {
namespace {

using Shape = nd::Shape<3>;

enum class Form : uint8_t { Box, Sphere, Capsule, Cylinder, Plane, Convex, Trimesh };
constexpr json::Choice<Form> forms[] = {
    {"box", Form::Box},     {"sphere", Form::Sphere}, {"capsule", Form::Capsule}, {"cylinder", Form::Cylinder},
    {"plane", Form::Plane}, {"convex", Form::Convex}, {"trimesh", Form::Trimesh}};

/// The hull of two discs or balls on the Y axis.
Result<Shape> tapered(float bottom, float top, float height, bool round) {
  constexpr int around = 24, across = 8;
  std::vector<nd::Vec<3>> points;
  for (const auto& [radius, y] : {std::pair(bottom, -height / 2), {top, height / 2}}) {
    for (int ring = round ? -across / 2 : 0; ring <= (round ? across / 2 : 0); ++ring) {
      const double latitude = std::numbers::pi * ring / across, reach = radius * exact::cos(latitude);
      for (int i = 0; i < around; ++i) {
        const double angle = 2 * std::numbers::pi * i / around;
        points.push_back(
            narrowed<3>({reach * exact::cos(angle), y + radius * exact::sin(latitude), reach * exact::sin(angle)}));
      }
    }
  }
  return Shape::convex(points);
}

Result<Shape> round_shape(const Reader& sizes, bool capsule, bool omi) {
  // OMI's first form had one radius, and a capsule's whole height.
  const bool old = Object(sizes).find("radius").has_value();
  const float radius = value_or(sizes, "radius", omi ? 0.5f : 0.25f);
  const float bottom = value_or(sizes, "radiusBottom", radius), top = value_or(sizes, "radiusTop", radius);
  float height = value_or(sizes, "height", !omi ? 0.5f : capsule && !old ? 1.0f : 2.0f);
  if (capsule && old && omi) height = std::max(height - 2 * radius, 0.0f);
  if (bottom != top) return top == 0 && !capsule ? Shape::cone(bottom, height) : tapered(bottom, top, height, capsule);
  return !capsule ? Shape::cylinder(top, height) : height == 0 ? Shape::ball(top) : Shape::capsule(top, height);
}

Result<Shape> plane_shape(const Reader& sizes, bool dynamic) {
  constexpr float endless = 2e4f;
  const float x = value_or(sizes, "sizeX", endless) / 2, z = value_or(sizes, "sizeZ", endless) / 2;
  const bool two_sided = value_or(sizes, "doubleSided", false);
  if (x == endless / 2 && z == x && !two_sided && !dynamic) return Shape::plane();
  return Shape::mesh({{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}}, {{0, 1, 2}, {0, 2, 3}},
                     {.one_sided = !two_sided && !dynamic});
}

Result<Shape> implicit_shape(Form form, const Reader& sizes, bool omi, bool dynamic) {
  if (form == Form::Box) return Shape::box(value_or(sizes, "size", nd::Vec<3>::all(1)));
  if (form == Form::Sphere) return Shape::ball(value_or(sizes, "radius", 0.5f));
  return form == Form::Plane ? plane_shape(sizes, dynamic) : round_shape(sizes, form == Form::Capsule, omi);
}

/// The meshes of a node and of all that it holds, in its own frame.
std::vector<Piece> pieces_under(const Model& model, uint32_t top) {
  std::vector<Piece> pieces;
  std::vector<std::pair<uint32_t, Affine<3>>> waiting{{top, {}}};
  while (!waiting.empty()) {
    const auto [node, place] = waiting.back();
    waiting.pop_back();
    model.meshes.add_node(node, place, pieces);
    for (const Reader child : Object(model.file.all("nodes")[node]).items("children"))
      waiting.emplace_back(child.as<uint32_t>(), place * model.tree.nodes[child.as<uint32_t>()].local);
  }
  return pieces;
}

}  // namespace

std::optional<DraftCollider<3>> collider_of(const Model& model, const Reader& source, bool omi, uint32_t node,
                                            const Rigid& body, bool dynamic) {
  const Affine<3> place = body.inverse().map() * model.place_of(node);
  if (length(place.axes[0]) + length(place.axes[1]) + length(place.axes[2]) == 0) return std::nullopt;
  Object geometry(Object(source).find("geometry").value_or(source));
  const std::optional<Reader> index = geometry.find("shape");
  const auto shape =
      index ? model.item(omi ? "OMI_physics_shape" : "KHR_implicit_shapes", "shapes", *index) : std::nullopt;
  const Form form = shape                                             ? Object(*shape).at("type").choose(forms)
                    : value_or(geometry.value(), "convexHull", false) ? Form::Convex
                                                                      : Form::Trimesh;
  // A shape's sizes lie under the name of its type, unless all are the defaults.
  const Reader sizes =
      !shape ? geometry.value() : Object(*shape).find(Object(*shape).at("type").string()).value_or(*shape);

  DraftCollider<3> collider;
  if (form <= Form::Plane) {
    const Result<Shape> plain = implicit_shape(form, sizes, omi, dynamic);
    if (!plain || !*plain) sizes.fail(plain ? plain->error() : plain.error());
    Point<3> scale{length(place.axes[0]), length(place.axes[1]), length(place.axes[2])};
    // Rounding in a node's matrix must not turn a ball into a hull.
    for (const auto& [to, from] : {std::pair(1, 0), {2, 0}}) {
      if (std::abs(scale[to] - scale[from]) < 1e-4 * scale[from]) scale[to] = scale[from];
    }
    const bool as_it_is = plain->type() == ShapeType::Plane || length(scale - Point<3>::all(1)) < 1e-6;
    collider.shape = as_it_is ? *plain : plain->scaled(narrowed(scale));
    if (!collider.shape) source.fail(collider.shape.error());
    const Rigid pose = Rigid::of(place);
    collider.position = length(pose.position) < 1e-9 ? Point<3>{} : pose.position;
    pose.write_rotation(collider.keys);
    return collider;
  }

  std::vector<Piece> pieces;
  if (const std::optional<Reader> mesh = Object(sizes).find("mesh"))
    model.meshes.add_mesh(model.file.position("meshes", *mesh), {}, pieces);
  if (const std::optional<Reader> top = Object(sizes).find("node"))
    pieces = pieces_under(model, model.file.position("nodes", *top));
  if (pieces.empty()) return std::nullopt;
  const ImportShape wanted = form == Form::Convex ? ImportShape::Hull
                             : dynamic            ? ImportShape::Parts
                                                  : ImportShape::Mesh;
  try {
    collider.shape = shape_of(welded(pieces, place), wanted, model.job.options,
                              narrowed(body.inverse().rotation * Point<3>{0, 1, 0}));
  } catch (const Failure& failure) {
    source.fail(failure.what());
  }
  return collider;
}

}  // namespace tumble::io::gltf
