// Liquids for tests, and measures of them.
#pragma once

#include "support/soft.hpp"

namespace tumble::test {

/// Walls around 0 < x < width and, in 3D, |z| < depth / 2.
inline void add_tank(TestWorld& world, float width, float depth, float friction = 0) {
  world.add_ground({.friction = friction});
  for (const float side : {-1.0f, 1.0f}) {
    world.add(Shape::box(vec(1, 40, 9)),
              {.type = BodyType::Static, .position = at(width / 2 + side * (width + 1) / 2, 20)},
              {.friction = friction});
    if (dimensions == 3)
      world.add(Shape::box(vec(width + 2, 40, 1)),
                {.type = BodyType::Static, .position = at(width / 2, 20, side * (depth + 1) / 2)},
                {.friction = friction});
  }
}

/// A block from a corner, and in 3D around z = 0.
inline LiquidOptions block(const Vec& size, const Vec& corner = {}, float spacing = 0.05f,
                           LiquidMaterial material = {}) {
  return {.spacing = spacing,
          .material = material,
          .fill = {{Shape::box(size), at(corner.x + size.x / 2, corner.y + size.y / 2)}}};
}

/// A cube with thin walls, around the body's origin. With `open` it has no lid.
inline Body add_flask(TestWorld& world, const BodyOptions& options, float size = 0.6f, bool open = false) {
  const Body flask = world.add_body(options);
  for (int side = 0; side < 2 * dimensions; ++side) {
    Vec wall = Vec::all(size + 0.01f), place;
    wall[side / 2] = 0.005f;
    place[side / 2] = (size / 2 + 0.0025f) * (side % 2 == 0 ? -1.0f : 1.0f);
    if (!open || side != 3) flask.add_collider(Shape::box(wall), {.position = place});
  }
  return flask;
}

inline float mean_speed(const Liquid& liquid) {
  float sum = 0;
  for (const Vec& velocity : liquid.velocities()) sum += length(velocity);
  return sum / float(liquid.particle_count());
}

/// How many particles lie outside a flask.
inline int leaked(const Liquid& liquid, const Body& flask, float size = 0.6f) {
  return int(std::ranges::count_if(liquid.points(), [&](const Position& point) {
    const Vec local = flask.local_point(point);
    for (int axis = 0; axis < dimensions; ++axis) {
      if (std::abs(local[axis]) > size / 2) return true;
    }
    return false;
  }));
}

}  // namespace tumble::test
