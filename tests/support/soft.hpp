// Soft bodies for tests, and measures of them.
#pragma once

#include <algorithm>
#include <cmath>

#include "support/scenes.hpp"

namespace tumble::test {

inline SoftBodyOptions rope_between(const Vec& from, const Vec& to, int segments, float mass = 1) {
  return {.type = SoftType::Rope, .points = {from, to}, .spacing = length(to - from) / float(segments), .mass = mass};
}

inline SoftBodyOptions jelly(const Position& where, float young_modulus = 1e5f, float density = 100,
                             float spacing = 0.25f) {
  return {.position = where,
          .shape = cube(1),
          .spacing = spacing,
          .density = density,
          .material = {.young_modulus = young_modulus}};
}

/// A parallelogram from a corner. Vertex (i, k) has the index k * columns + i.
inline SoftBodyOptions sheet(const Vec& corner, const Vec& across, const Vec& down, uint32_t columns, uint32_t rows,
                             float mass = 1) {
  SoftBodyOptions cloth{.type = SoftType::Cloth, .mass = mass};
  for (uint32_t k = 0; k < rows; ++k) {
    for (uint32_t i = 0; i < columns; ++i) {
      cloth.vertices.push_back(corner + across * (float(i) / float(columns - 1)) + down * (float(k) / float(rows - 1)));
      const uint32_t c = k * columns + i;
      if (i + 1 < columns && k + 1 < rows)
        cloth.triangles.insert(cloth.triangles.end(), {{c, c + columns, c + 1}, {c + 1, c + columns, c + columns + 1}});
    }
  }
  return cloth;
}

inline SoftBodyOptions pinned(SoftBodyOptions options, int first, int count, const Body& body = {}) {
  for (int point = first; point < first + count; ++point) options.pins.push_back({.point = point, .body = body});
  return options;
}

/// Along every `stride`th point from `first`.
inline double length_of(const SoftBody& soft, size_t first = 0, size_t stride = 1) {
  const std::vector<Position> points = soft.points();
  double sum = 0;
  for (size_t i = first; i + stride < points.size(); i += stride) sum += length(points[i + stride] - points[i]);
  return sum;
}

inline double lowest(const SoftBody& soft) { return std::ranges::min(soft.points(), {}, &Position::y).y; }
inline double highest(const SoftBody& soft) { return std::ranges::max(soft.points(), {}, &Position::y).y; }
inline float top_speed(const SoftBody& soft) {
  float top = 0;
  for (const Vec& velocity : soft.velocities()) top = std::max(top, length(velocity));
  return top;
}
inline double energy_of(const World& world) { return world.kinetic_energy() + world.potential_energy(); }

/// A round bar along Z.
inline Body add_peg(TestWorld& world, float radius, const Position& where, float friction,
                    BodyOptions body = {.type = BodyType::Static}) {
  body.position = where;
#if TUMBLE_DIMENSIONS == 2
  return world.add(Shape::ball(radius), body, {.friction = friction});
#else
  return world.add(Shape::cylinder(radius, 2), body,
                   {.rotation = Rotation::from_angle({pi / 2, 0, 0}), .friction = friction});
#endif
}

}  // namespace tumble::test
