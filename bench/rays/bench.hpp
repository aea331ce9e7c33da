// The scenes and rays of the ray benchmark, as plain data that every engine is given alike.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "math/dimension.hpp"
#include "tumble/machine.hpp"

namespace tumble::bench {

using core::TUMBLE_DIM::dim;
using Vec = nd::Vec<dim>;
using Rotation = nd::Rotation<dim>;

struct Object {
  enum Kind { Ball, Box, Capsule, Hull };

  Kind kind = Ball;
  bool dynamic = false;
  Vec position;
  Rotation rotation;
  /// Of a box. A ball's or a capsule's radius is its x, and half a capsule's length its y.
  Vec half;
  std::vector<Vec> points;
};

struct Segment {
  Vec origin;
  Vec translation;
};

struct Scene {
  const char* name = "";
  std::vector<Object> objects;
  /// One-sided ground, facing up: a chain from left to right in 2D, a mesh in 3D.
  std::vector<Vec> ground;
  std::vector<std::array<uint32_t, 3>> triangles;
  std::vector<Segment> rays;
};

std::vector<Scene> make_scenes();

/// An engine that holds a scene at rest.
class Engine {
 public:
  virtual ~Engine() = default;
  /// Finds the nearest hit of each of the scene's rays, and gives its fraction, or 1 for a miss.
  virtual void cast(std::span<float> fractions) = 0;
};

/// With a batch size of 0 it casts single rays.
std::unique_ptr<Engine> make_tumble(const Scene& scene, size_t batch_size, Simd simd);
std::unique_ptr<Engine> make_box2d(const Scene& scene);
std::unique_ptr<Engine> make_box3d(const Scene& scene);
std::unique_ptr<Engine> make_jolt(const Scene& scene, bool with_normals);

}  // namespace tumble::bench
