// An engine as the benchmark of soft bodies drives it. Nothing sleeps.
#pragma once

#include <memory>
#include <vector>

#include "tumble/shape.hpp"

namespace tumble::bench {

using Vec = nd::Vec<3>;

/// A square grid whose vertex (i, k) has the index side × k + i. Its first row is pinned: to its wearer, or else to the
/// world.
struct Sheet {
  int side = 0;
  std::vector<Vec> vertices;
  std::vector<Triangle> triangles;
};

/// A wearer is an upright kinematic capsule of this size.
inline constexpr float wearer_radius = 0.25f, wearer_length = 1.2f;
/// A cube is 1 m wide, with so many points to a side.
inline constexpr int cube_side = 5;
inline constexpr float soft_friction = 0.5f, soft_damping = 0.5f, cloth_thickness = 0.01f;

class SoftEngine {
 public:
  virtual ~SoftEngine() = default;
  virtual void add_terrain(const std::vector<float>& heights, int columns) = 0;
  virtual void add_wearer(const Vec& position) = 0;
  /// The last wearer, if there is one, wears it.
  virtual void add_cloth(const Sheet& sheet) = 0;
  virtual void add_cube(const Vec& center) = 0;
  /// For the next step. It turns about Y.
  virtual void move_wearer(int wearer, const Vec& velocity, float spin) = 0;
  virtual void step() = 0;
  /// In the order of its grid.
  virtual std::vector<Vec> points(int soft_body) = 0;
};

struct SoftEngineOptions {
  int iterations = 0;  ///< Of a peer, or 0 for its default.
  int threads = 1;
  bool self_collision = false;  ///< Jolt has none.
};

std::unique_ptr<SoftEngine> soft_tumble(const SoftEngineOptions& options);
std::unique_ptr<SoftEngine> soft_jolt(const SoftEngineOptions& options);

}  // namespace tumble::bench
