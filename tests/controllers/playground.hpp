// A world with a floor, pieces of level, and characters of each common shape.
#pragma once

#include "support/scenes.hpp"

namespace tumble::test {

inline constexpr float skin = 0.01f;
inline constexpr float half_height = 0.9f;
inline constexpr float degrees = pi / 180;

/// All are 1.8 m tall and 0.6 m wide.
inline std::vector<Shape> figures() {
  return {Shape::capsule(0.3f, 1.2f), Shape::box(vec(0.6f, 1.8f, 0.6f)), Shape::box(vec(0.6f, 1.8f, 0.6f), 0.1f)};
}

class Playground : public TestWorld {
 public:
  explicit Playground(const WorldOptions& options = {}) : TestWorld(options), floor(add_ground()) {}

  Body floor;

  /// A box from `left` to `right` and from `bottom` to `top`.
  Body add_block(float left, float right, float bottom, float top, BodyType type = BodyType::Static,
                 const ColliderOptions& collider = {}) {
    return add(Shape::box(vec(right - left, top - bottom, 20)),
               {.type = type, .position = at((left + right) / 2, (bottom + top) / 2)}, collider);
  }
  /// It rises for 20 m from the floor at `x`, towards +X if the angle is positive.
  Body add_ramp(float x, float angle) {
    return add(Shape::box(vec(20, 1, 20)),
               {.type = BodyType::Static, .position = at(x), .rotation = Rotation::from_angle(about_z(angle))},
               {.position = vec(angle > 0 ? 10 : -10, -0.5f)});
  }
  /// A character that has found its ground, with its feet at `feet`.
  Character stand(const Position& feet = {}, CharacterOptions options = {}) {
    options.position = feet + vec(0, half_height + skin);
    const Character character = add_character(options);
    step();
    return character;
  }
  /// Steps for so long, and says whether the character was grounded throughout.
  bool run_grounded(const Character& character, float seconds) {
    bool grounded = true;
    for (int count = int(std::lround(seconds / step_seconds)); count > 0; --count) {
      step();
      grounded &= character.grounded();
    }
    return grounded;
  }
};

/// The height of the surface that a character of the usual height stands on.
inline double feet_of(const Character& character) { return character.position().y - half_height - skin; }

/// Runs a test for each of `figures()`.
class Figure : public testing::TestWithParam<int> {
 protected:
  [[nodiscard]] static Shape shape() { return figures()[size_t(GetParam())]; }
};

}  // namespace tumble::test
