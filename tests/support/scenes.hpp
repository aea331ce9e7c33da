// Short names and small scenes for tests of the public API, in the dimension being compiled.
#pragma once

#include <gtest/gtest.h>

#include <limits>
#include <string>
#include <vector>

#if TUMBLE_DIMENSIONS == 2
#include "tumble/2d.hpp"
namespace tumble::test {
using namespace d2;
}
#else
#include "tumble/3d.hpp"
namespace tumble::test {
using namespace d3;
}
#endif

namespace tumble::test {

/// The gravity of these tests.
inline constexpr float g = 10;
inline constexpr float step_seconds = 1.0f / 60;
inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
inline const WorldOptions no_gravity{.gravity = Vec{}};

/// Z is dropped in 2D.
inline Vec vec(float x, float y = 0, float z = 0) {
  Vec v{x, y};
  if (dimensions == 3) v[dimensions - 1] = z;
  return v;
}
inline Position at(double x, double y = 0, double z = 0) {
  Position p{x, y};
  if (dimensions == 3) p[dimensions - 1] = z;
  return p;
}
inline Angular about_z(float amount) { return cross(Vec{1, 0}, Vec{0, amount}); }
inline float z_of(float angular) { return angular; }
inline float z_of(const nd::Vec<3>& angular) { return angular.z; }
inline float z_of(const nd::Tensor<>& inertia) { return inertia.zz; }
inline Shape cube(float size) { return Shape::box(Vec::all(size)); }

/// The joint that leaves all rotation free.
inline constexpr JointType pivot = dimensions == 2 ? JointType::Hinge : JointType::Ball;

/// A world that keeps what is reported to it, and fails the test if any of that is left unread.
class TestWorld : public World {
 public:
  explicit TestWorld(const WorldOptions& options = {}) : World(with_gravity(options)) {
    set_error_handler([this](const Misuse& misuse) {
      errors_ += std::string(misuse.call) + ": " + std::string(misuse.cause) + "\n";
    });
  }
  ~TestWorld() { EXPECT_EQ(errors_, ""); }
  TestWorld(const TestWorld&) = delete;
  TestWorld& operator=(const TestWorld&) = delete;

  Body add(const Shape& shape, const BodyOptions& body = {}, const ColliderOptions& collider = {}) {
    const Body added = add_body(body);
    added.add_collider(shape, collider);
    return added;
  }
  /// Its top is at y = 0.
  Body add_ground(const ColliderOptions& collider = {}) {
    return add(Shape::box(vec(400, 2, 400)), {.type = BodyType::Static, .position = at(0, -1)}, collider);
  }
  void run(float seconds) {
    for (int count = int(std::lround(seconds / options().time_step)); count > 0; --count) step();
  }

  /// Whether an error with these words has been reported since the last call.
  testing::AssertionResult reported(const std::string& words) {
    const std::string errors = std::exchange(errors_, "");
    return testing::AssertionResult(errors.find(words) != std::string::npos) << "reported: " << errors;
  }

 private:
  static WorldOptions with_gravity(WorldOptions options) {
    if (!options.gravity) options.gravity = vec(0, -g);
    return options;
  }

  std::string errors_;
};

}  // namespace tumble::test
