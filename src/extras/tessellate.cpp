// Shapes as faces and lines.
#include "extras/drawing.hpp"

namespace tumble::nd {

using namespace drawing;

namespace {

/// In a whole turn. A multiple of four.
template <int D>
constexpr uint32_t slices = D == 2 ? 32 : 20;

template <int D>
void append(Tessellation<D>& whole, const Tessellation<D>& part, const LocalPose<D>& pose = {}) {
  const auto first = uint32_t(whole.points.size());
  for (const Vec<D>& point : part.points) whole.points.push_back(pose.position + pose.rotation * point);
  for (const Vec<D>& normal : part.normals) whole.normals.push_back(pose.rotation * normal);
  for (const auto& [from, to] : part.lines) whole.lines.push_back({first + from, first + to});
  for (std::vector<uint32_t> face : part.faces) {
    for (uint32_t& index : face) index += first;
    whole.faces.push_back(std::move(face));
  }
}

template <int D>
Tessellation<D> wireframe(const Shape<D>& shape) {
  Tessellation<D> result{.points = shape.points(), .lines = shape.edges()};
  if (D == 3) result.normals.assign(result.points.size(), Vec<D>{0, 1});
  return result;
}

template <int D>
void add_ring(Tessellation<D>& result, const std::vector<Vec<D>>& ring, bool filled) {
  const auto first = uint32_t(result.points.size()), count = uint32_t(ring.size());
  result.points.insert(result.points.end(), ring.begin(), ring.end());
  if (filled) result.faces.emplace_back();
  for (uint32_t i = 0; i < count; ++i) {
    result.lines.push_back({first + i, first + (i + 1) % count});
    if (filled) result.faces.back().push_back(first + i);
  }
}

/// The outline of a convex polygon, a segment or a point, grown by `radius`.
template <int D>
std::vector<Vec<D>> rounded(const std::vector<Vec<D>>& core, float radius) {
  if (radius == 0) return core;
  std::vector<Vec<D>> ring;
  const size_t count = core.size();
  const auto outward = [&](size_t edge) {
    const Vec<D> along = core[(edge + 1) % count] - core[edge % count];
    return exact::atan2(-along.x, along.y);
  };
  for (size_t i = 0; i < count; ++i) {
    const double start = outward(i + count - 1);
    double turn = count == 1 ? 2 * pi : outward(i) - start;
    if (turn < -1e-3) turn += 2 * pi;
    const int steps = std::max(1, int(turn / (2 * pi) * slices<D> + 0.5));
    for (int k = 0; k < steps + (count > 1); ++k) ring.push_back(core[i] + spoke<D>(start + turn * k / steps) * radius);
  }
  return ring;
}

template <int D>
  requires(D == 2)
Tessellation<D> of_simple(const Shape<D>& shape) {
  if (shape.type() == ShapeType::Chain) return wireframe(shape);
  if (shape.type() == ShapeType::Heightfield) {
    // A skirt shows which side is solid.
    Tessellation<D> result = wireframe(shape);
    const Bounds<D> box = shape.bounds();
    const auto count = uint32_t(result.points.size());
    const double skirt = (box.max.x - box.min.x) / 16;
    const auto bottom = float(shape.y_down() ? box.max.y + skirt : box.min.y - skirt);
    for (uint32_t i = 0; i < count; ++i) result.points.push_back({result.points[i].x, bottom});
    for (const auto& [from, to] : shape.edges()) {
      result.faces.push_back({from, count + from, count + to, to});
      if (shape.y_down()) std::ranges::reverse(result.faces.back());
    }
    return result;
  }
  Tessellation<D> result;
  std::vector<Vec<D>> core = shape.points();
  if (core.size() == 2 && core[0] == core[1]) core.pop_back();
  if (core.empty()) core.emplace_back();
  add_ring(result, rounded(core, shape.radius()), true);
  if (core.size() == 1) {
    result.lines.push_back({0, uint32_t(result.points.size())});
    result.points.push_back(core[0]);
  }
  return result;
}

/// A point of an outline that is turned about Y.
struct ProfilePoint {
  Vec<2> at, normal;
  bool ring = false;
};

/// The profile runs from the bottom up.
template <int D>
Tessellation<D> lathed(const std::vector<ProfilePoint>& profile) {
  Tessellation<D> result;
  constexpr uint32_t count = slices<D>;
  for (uint32_t row = 0; row < profile.size(); ++row) {
    const auto& [at, normal, ring] = profile[row];
    for (uint32_t i = 0; i < count; ++i) {
      const Vec<2> out = spoke<2>(-2.0 * pi * i / count);
      result.points.push_back({at.x * out.x, at.y, at.x * out.y});
      result.normals.push_back({normal.x * out.x, normal.y, normal.x * out.y});
      const uint32_t here = row * count + i, next = row * count + (i + 1) % count;
      if (ring) result.lines.push_back({here, next});
      if (row == 0 || at == profile[row - 1].at) continue;
      result.faces.push_back({here - count, next - count, next, here});
      if (i % (count / 2) == 0) result.lines.push_back({here - count, here});
    }
  }
  return result;
}

template <int D>
Tessellation<D> capsule(float radius, float length) {
  std::vector<ProfilePoint> profile;
  constexpr int quarter = slices<D> / 4;
  for (const int side : {-1, 1}) {
    for (int i = side < 0 ? -quarter : 0; i <= (side < 0 ? 0 : quarter); ++i) {
      const Vec<2> normal = spoke<2>(pi / 2.0 * i / quarter);
      profile.push_back({normal * radius + Vec<2>{0, side * length / 2}, normal, i == 0 && (side < 0 || length > 0)});
    }
  }
  return lathed<D>(profile);
}

template <int D>
Tessellation<D> faceted(const Shape<D>& shape) {
  Tessellation<D> result = wireframe(shape);
  for (const Triangle& triangle : shape.triangles()) {
    const Vec<D> a = result.points[triangle[0]], b = result.points[triangle[1]], c = result.points[triangle[2]];
    if (triangle[0] == triangle[1]) continue;
    const auto first = uint32_t(result.points.size());
    result.points.insert(result.points.end(), {a, b, c});
    result.normals.insert(result.normals.end(), 3, normalized(cross(b - a, c - a)));
    result.faces.push_back({first, first + 1, first + 2});
  }
  return result;
}

template <int D>
  requires(D == 3)
Tessellation<D> of_simple(const Shape<D>& shape) {
  const float radius = shape.radius(), half = shape.length() / 2;
  switch (shape.type()) {
    case ShapeType::Ball:
    case ShapeType::Particle:
    case ShapeType::Capsule: return capsule<D>(radius, shape.length());
    case ShapeType::Segment: {
      const std::vector<Vec<D>> ends = shape.points();
      Tessellation<D> result;
      append(result, capsule<D>(radius, shape.length()),
             {(ends[0] + ends[1]) / 2, rotation_between(Vec<D>{0, 1}, ends[1] - ends[0])});
      return result;
    }
    case ShapeType::Cylinder:
      return lathed<D>({{{0, -half}, {0, -1}},
                        {{radius, -half}, {0, -1}, true},
                        {{radius, -half}, {1, 0}},
                        {{radius, half}, {1, 0}, true},
                        {{radius, half}, {0, 1}},
                        {{0, half}, {0, 1}}});
    case ShapeType::Cone: {
      const Vec<2> slope = normalized(Vec<2>{2 * half, radius});
      return lathed<D>(
          {{{0, -half}, {0, -1}}, {{radius, -half}, {0, -1}, true}, {{radius, -half}, slope}, {{0, half}, slope}});
    }
    default: break;
  }
  if (radius == 0) return faceted(shape);
  // A rounded hull is shown bevelled, by the hull of 26 points around each corner.
  std::vector<Vec<D>> cloud;
  for (const Vec<D>& point : shape.points()) {
    for (int i = 0; i < 27; ++i) {
      const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
      cloud.push_back(point + normalized(Vec<D>{float(x), float(y), float(z)}) * radius);
    }
  }
  const Result<Shape<D>> hull = Shape<D>::convex(cloud);
  return faceted(hull ? *hull : shape);
}

/// It is smooth wherever its triangles share their points.
template <int D>
Tessellation<D> of_soft(const Shape<D>& shape) {
  Tessellation<D> result = wireframe(shape);
  result.normals.assign(D == 3 ? result.points.size() : 0, {});
  for (const Triangle& triangle : shape.triangles()) {
    result.faces.emplace_back(triangle.begin(), triangle.end());
    if constexpr (D == 3) {
      const auto [a, b, c] = triangle;
      for (const uint32_t corner : triangle)
        result.normals[corner] += cross(result.points[b] - result.points[a], result.points[c] - result.points[a]);
    }
  }
  for (Vec<D>& normal : result.normals) normal = normalized(normal);
  return result;
}

}  // namespace

template <int D>
Tessellation<D> tessellate(const Shape<D>& shape) {
  if (!shape || shape.type() == ShapeType::Plane) return {};
  if (shape.type() == ShapeType::Soft) return of_soft(shape);
  if (shape.type() < ShapeType::Compound && shape.type() != ShapeType::Polygon) return of_simple(shape);
  Tessellation<D> result;
  for (const ShapePart<D>& part : shape.parts()) append(result, tessellate(part.shape), part.pose);
  if (shape.type() == ShapeType::Polygon) {
    result.lines.clear();
    add_ring(result, shape.points(), result.faces.empty());
    for (const std::vector<Vec<D>>& hole : shape.holes()) add_ring(result, hole, false);
  }
  return result;
}

template Tessellation<dim> tessellate(const Shape<dim>&);

}  // namespace tumble::nd
