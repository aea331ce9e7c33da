// The builders of shapes from data: hulls, polygons, chains, meshes, decompositions, heightfields and scaling.
#include <algorithm>
#include <cmath>

#include "fuzz/target.hpp"
#include "player/values.hpp"

namespace tumble::fuzz {
namespace {

using namespace play::TUMBLE_PLAY;

/// As a list for a regression test.
void show_points(const std::vector<Vec>& points) {
  for (const Vec& point : points) {
    for (int axis = 0; axis < dimensions; ++axis) std::fprintf(stderr, "%s%.9g", axis == 0 ? "{" : ", ", point[axis]);
    std::fputs("}, ", stderr);
  }
  std::fputs("\n", stderr);
}

/// Points on a coarse lattice repeat and line up, and nudging them by a few bits is the hardest test of a builder.
class Cloud {
 public:
  explicit Cloud(Values& in) : in_(in), lattice_(2 << in.below(8)), nudge_(in.flag() ? 0 : power(-30, -6)) {
    scale_ = Vec::all(in.flag() ? 1 : power(-22, 22));
    if (in.one_in(4)) scale_.y *= power(-22, 0);
    if (in.one_in(4)) offset_ = Vec::all(scale_.x * power(0, 22));
    if (in.one_in(3)) turn_ = Rotation::from_angle(in.angular(2));
  }

  std::vector<Vec> points(size_t most) {
    std::vector<Vec> made(size_t(in_.below(most + 1)));
    for (Vec& point : made) {
      for (int axis = 0; axis < dimensions; ++axis) {
        point[axis] = in_.wild() ? in_.number(-1, 1) : float(in_.below(size_t(lattice_))) / float(lattice_);
        if (nudge_ != 0) point[axis] += nudge_ * float(in_.below(5) - 2);
      }
      point = turn_ * (point * scale_) + offset_;
    }
    if (std::getenv("TUMBLE_FUZZ_SHOW") != nullptr) show_points(made);
    return made;
  }

 private:
  float power(int low, int high) { return std::ldexp(1.0f, low + in_.below(size_t(high - low) + 1)); }

  Values& in_;
  int lattice_;
  float nudge_;
  Vec scale_, offset_;
  Rotation turn_;
};

float search_box(const Bounds& box) {
  double reach = 0;
  for (int axis = 0; axis < dimensions; ++axis)
    reach = std::max({reach, std::abs(box.min[axis]), std::abs(box.max[axis])});
  return float(reach);
}

void check_contents(const Shape& shape) {
  const std::vector<Vec> points = shape.points();
  const auto inside = [&](const auto& corners) { return std::ranges::max(corners) < points.size(); };
  require(std::ranges::all_of(shape.edges(), inside) && std::ranges::all_of(shape.triangles(), inside),
          "indices are of points");
  const MassProperties mass = shape.mass_properties();
  require(std::isfinite(mass.mass) && mass.mass >= 0 && std::isfinite(length(mass.local_center_of_mass)),
          "a mass is sound");
  require(std::isfinite(search_box(shape.bounds())), "bounds are finite");
  const Tessellation faces = nd::tessellate(shape);
  for (const std::vector<uint32_t>& face : faces.faces)
    require(std::ranges::max(face) < faces.points.size(), "a face is of points");
}

/// Drops a ball and the shape itself, if it can move, on the shape.
void check_in_use(const Shape& shape) {
  const Bounds box = shape.bounds();
  const float size = std::clamp(length(box.max - box.min), 1e-5f, 1e6f);
  World world({.units_per_meter = size, .on_error = [](const Misuse& /*misuse*/) {}});
  require(world.add_body({.type = BodyType::Static}).add_collider(shape).valid(), "a shape that was made can be used");
  const Position middle = box.min + (box.max - box.min) * 0.5f;
  world.add_body({.position = middle}).add_collider(Shape::ball(size / 4));
  if (shape.parts().size() < 16) world.add_body({.position = {size / 8, size / 4}}).add_collider(shape);
  world.step();
  if (const auto hit = world.cast_ray({middle + Vec{size / 16, 2 * size}, {0, -1}}))
    require(std::abs(length(hit->normal) - 1) < 0.01f && hit->distance >= 0, "a hit is sound");
  for (const Body& body : world.bodies()) require(std::isfinite(body.position().y), "a position is finite");
}

Result<Shape> build_hull(Values& in, Cloud& cloud) {
  const std::vector<Vec> points = cloud.points(80);
  const ConvexOptions options{in.flag() ? 256 : in.integer(3, 16), in.seldom(4, in.number(0, 1))};
  Result<Shape> hull = Shape::convex(points, options);
  if (!hull) return hull;
  require(hull->volume() > 0 && hull->points().size() <= size_t(options.max_vertices), "a hull is a small solid");
  if (size_t(options.max_vertices) < points.size()) return hull;
  for (const Vec& point : points) {
    require(nd::overlaps(*hull, {}, Position{} + point, 2e-3f * search_box(hull->bounds())), "a hull holds its points");
  }
  return hull;
}

Result<Shape> build_heightfield(Values& in, Cloud& cloud) {
  std::vector<float> heights;
  for (const Vec& point : cloud.points(60)) heights.push_back(point.y);
  const HeightfieldOptions options{in.number(-1, 2), dimensions == 2 ? 0 : in.integer(2, 6), in.number(-1, 2)};
  if (options.columns > 0 && !in.wild()) heights.resize(heights.size() - heights.size() % size_t(options.columns));
  return Shape::heightfield(heights, options);
}

template <int D>
Result<nd::Shape<D>> build_polygon(Values& in, Cloud& cloud) {
  std::vector<nd::Vec<D>> outline = cloud.points(40);
  // Few outlines are simple by chance, but one that is sorted around a point is.
  if (in.flag() && in.wildness == 0 && !outline.empty()) {
    const nd::Vec<D> center = (outline.front() + outline.back()) * 0.5f;
    std::ranges::sort(outline, {}, [&](const nd::Vec<D>& p) { return std::atan2(p.y - center.y, p.x - center.x); });
  }
  std::vector<std::vector<nd::Vec<D>>> holes(size_t(in.flag() ? 0 : in.below(4)));
  for (std::vector<nd::Vec<D>>& hole : holes) hole = cloud.points(6);
  Result<nd::Shape<D>> polygon =
      nd::Shape<D>::polygon(outline, holes, {in.seldom(4, in.number(0, 0.25f)), !in.one_in(3)});
  require(!polygon || polygon->volume() > 0, "a polygon is a solid");
  return polygon;
}

/// Loose triangles, or the closed surfaces of hulls that may overlap.
template <int D>
Result<nd::Shape<D>> build_mesh(Values& in, Cloud& cloud) {
  std::vector<nd::Vec<D>> vertices;
  std::vector<Triangle> triangles;
  for (int solids = in.below(4); solids > 0; --solids) {
    const Result<nd::Shape<D>> hull = nd::Shape<D>::convex(cloud.points(10));
    if (!hull) continue;
    const auto first = uint32_t(vertices.size());
    for (const nd::Vec<D>& point : hull->points()) vertices.push_back(point);
    for (const Triangle& t : hull->triangles()) triangles.push_back({first + t[0], first + t[1], first + t[2]});
  }
  if (triangles.empty() || in.one_in(3)) {
    for (const nd::Vec<D>& point : cloud.points(16)) vertices.push_back(point);
    const auto corner = [&] { return uint32_t(in.integer(0, std::max(int(vertices.size()) - 1, 0))); };
    for (int count = in.below(24); count > 0; --count) triangles.push_back({corner(), corner(), corner()});
  }
  return nd::Shape<D>::mesh(vertices, triangles, {in.flag()});
}

template <int D>
Result<nd::Shape<D>> build(Values& in) {
  Cloud cloud(in);
  const int kind = in.below(8);
  if (kind < 3) return build_hull(in, cloud);
  if (kind == 3) return in.flag() ? build_heightfield(in, cloud) : Result(any_shape(in));
  if constexpr (D == 2) {
    if (kind > 4) return build_polygon<D>(in, cloud);
    const std::vector<nd::Vec<D>> points = cloud.points(40);
    return nd::Shape<D>::chain(points, {in.flag(), in.flag()});
  } else {
    Result<nd::Shape<D>> mesh = build_mesh<D>(in, cloud);
    if (!mesh || kind < 7) return mesh;
    return nd::Shape<D>::decomposed(*mesh, {in.number(0, 0.25f), std::min(in.integer(1, 6), 6)});
  }
}

void build_shapes(std::span<const uint8_t> input) {
  Values in(input);
  in.wildness = in.one_in(4) ? 1 << in.below(6) : 0;
  const Result<Shape> built = build<dimensions>(in);
  require(built || !built.error().empty(), "a failure has a cause");
  if (!built || !*built) return;
  check_contents(*built);
  in.wildness = 32;
  const Shape shape = in.one_in(3) ? changed_shape(in, *built) : *built;
  if (!shape) return;
  if (shape != *built) check_contents(shape);
  check_in_use(shape);
}

}  // namespace

template <>
Target target<TUMBLE_DIMENSIONS>() {
  return {build_shapes};
}

}  // namespace tumble::fuzz
