// Random shapes of every kind, and slow measures of them that share no code with the narrow phase.
#pragma once

#include <vector>

#include "geometry/primitives/geometry.hpp"
#include "support/random.hpp"

namespace tumble::core::TUMBLE_DIM {

inline const Geometry& geometry_of(const Shape& shape) { return *ShapeData::of(shape); }

/// In 2D, z is dropped.
inline Vec vec(float x, float y, float z = 0) {
  Vec v = Vec::all(z);
  v.x = x;
  v.y = y;
  return v;
}

inline Pose at(float x, float y, float z = 0) { return {Position{} + vec(x, y, z)}; }

inline Shape rock(Random& random, float radius = 0.45f) {
  std::vector<Vec> points;
  for (int i = 0; i < (dim == 2 ? 7 : 14); ++i) points.push_back(random.direction() * radius);
  return *Shape::convex(points);
}

inline constexpr int convex_kinds = dim == 2 ? 6 : 8;

inline Shape convex_specimen(Random& random, int kind) {
  const float first = random.between(0.2f, 0.6f), second = random.between(0.3f, 1.2f);
  const Vec size = Vec::all(0.8f) + random.vec(0.5f);
  switch (kind) {
    case 0: return Shape::ball(first);
    case 1: return Shape::capsule(0.5f * first, second);
    case 2: return Shape::box(size);
    case 3: return rock(random, 0.2f + first);
    case 4: return Shape::box(size, 0.1f);
#if TUMBLE_DIMENSIONS == 3
    case 6: return Shape::cylinder(first, second);
    case 7: return Shape::cone(first, second);
#endif
    default: return *Shape::convex(rock(random).points(), {.rounding = 0.05f});
  }
}

/// A chain or a mesh of unit cells from -`cells` / 2 on, with its front up, through `height(x, z)`.
template <class Height>
Shape ground(int cells, const Height& height, bool one_sided = false, const Vec& offset = {}) {
  std::vector<Vec> points;
  for (int row = 0; row < (dim == 2 ? 1 : cells + 1); ++row) {
    for (int column = 0; column <= cells; ++column) {
      const auto x = float(column - cells / 2), z = float(dim == 2 ? 0 : row - cells / 2);
      points.push_back(offset + vec(x, height(x, z), z));
    }
  }
#if TUMBLE_DIMENSIONS == 2
  return *Shape::chain(points, {.one_sided = one_sided});
#else
  std::vector<Triangle> triangles;
  const auto n = uint32_t(cells + 1);
  for (uint32_t i = 0; i < n * (n - 1); ++i) {
    if (i % n + 1 == n) continue;
    triangles.push_back({i, i + n, i + 1});
    triangles.push_back({i + 1, i + n, i + n + 1});
  }
  return *Shape::mesh(points, triangles, {.one_sided = one_sided});
#endif
}

inline float flat(float /*x*/, float /*z*/) { return 0; }
inline float hills(float x, float z) { return float(0.6 * exact::sin(x * 0.9) * exact::cos(z * 0.7)); }

/// Flat, from the origin to `cells` along X and Z.
inline Shape flat_field(int cells) {
  const std::vector<float> heights(size_t((cells + 1) * (dim == 2 ? 1 : cells + 1)));
  return *Shape::heightfield(heights, {.columns = cells + 1});
}

/// A convex shape at a pose near the origin.
class Solid {
 public:
  Solid(const Shape& shape, const Pose& pose) : shape_(shape), pose_(pose) {
    for (const Vec& point : shape.points()) points.push_back(pose.world_point(point) - Position{});
    if (shape.type() == ShapeType::Ball) points = {pose.position - Position{}};
  }

  /// How far it reaches along a unit direction.
  [[nodiscard]] float reach(const Vec& direction) const {
    if (shape_.type() == ShapeType::Cylinder || shape_.type() == ShapeType::Cone) {
      const Vec local = pose_.local_vector(direction);
      const float along = local.y * shape_.length() / 2, rim = shape_.radius() * length(local * vec(1, 0, 1));
      const float own = shape_.type() == ShapeType::Cone ? max(along, rim - along) : abs(along) + rim;
      return own + dot(pose_.position - Position{}, direction);
    }
    float most = -infinity;
    for (const Vec& point : points) most = max(most, dot(point, direction));
    return most + shape_.radius();
  }

  /// The corners of its core.
  std::vector<Vec> points;

 private:
  Shape shape_;
  Pose pose_;
};

inline float separation(const Solid& a, const Solid& b, const Vec& axis) { return -b.reach(-axis) - a.reach(axis); }

/// The best separation that a random search finds, starting from `axis`. It is never above the true one.
inline float searched_separation(const Solid& a, const Solid& b, Vec axis, Random& random) {
  float best = separation(a, b, axis);
  for (float step = 2; step > 1e-3f; step *= 0.95f) {
    const Vec tried = normalized(axis + random.direction() * step);
    if (const float found = separation(a, b, tried); found > best) {
      best = found;
      axis = tried;
    }
  }
  return best;
}

}  // namespace tumble::core::TUMBLE_DIM
