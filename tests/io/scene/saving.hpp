// A world with everything in it, and the round trip through a file.
#pragma once

#include "support/random.hpp"
#include "support/scenes.hpp"
#include "tumble/io/save.hpp"

namespace tumble::test {

inline io::SceneFile parsed(const std::string& text) { return *io::SceneFile::parse(text); }

inline testing::AssertionResult same_text(const std::string& first, const std::string& second) {
  if (first == second) return testing::AssertionSuccess();
  const auto at = size_t(std::ranges::mismatch(first, second).in1 - first.begin());
  const size_t from = at - std::min(at, size_t{200});
  return testing::AssertionFailure() << first.substr(from, 300) << "\nbecame\n" << second.substr(from, 300);
}

/// Saves and loads a world, and checks that the loaded one is written as the same file.
inline World reloaded(const World& world) {
  const std::string text = *io::write_scene(world);
  World loaded = (*io::load_world<dimensions>(parsed(text))).world;
  EXPECT_TRUE(same_text(text, *io::write_scene(loaded)));
  loaded.set_error_handler([](const Misuse& misuse) { ADD_FAILURE() << misuse.cause; });
  return loaded;
}

/// How far apart the bodies with the same id are, at most.
inline float largest_gap(const World& world, const World& other) {
  float gap = 0;
  for (const Body& body : world.bodies())
    gap = std::max(gap, length(body.position() - other.body(body.id()).position()));
  return gap;
}

inline void run_both(World& world, World& other, int steps) {
  for (; steps > 0; --steps) {
    world.step();
    other.step();
  }
}

/// One joint of each type that the dimension has, without its bodies.
inline std::vector<JointOptions> every_joint(double x) {
  using enum JointType;
  const JointSpring stiff{.stiffness = 40, .damping = 1}, tuned{.hertz = 2, .damping_ratio = 0.5f};
  std::vector<JointOptions> joints = {
      {.type = pivot, .anchor = at(x + 1, 5)},
      {.type = Hinge, .anchor = at(x, 5), .limits = JointLimits{.lower = -30}, .motor = JointMotor{9, 500}},
      {.type = Fixed, .break_force = 1e5f, .break_torque = 2e5f, .user_data = 7},
      {.type = Slider, .axis = vec(1, 1, 1), .limits = JointLimits{-0.5f, 1}, .spring = stiff, .collide = true},
      {.type = Groove, .from = at(x, 5), .to = at(x + 3, 5)},
      {.type = Distance, .anchor_a = at(x, 5)},
      {.type = Spring, .anchor_a = at(x, 5), .spring = tuned},
      {.type = RotarySpring, .spring = JointSpring{.stiffness = 3, .rest = 1}},
      {.type = RotaryLimit, .limits = JointLimits{-0.1f, 0.2f}},
      {.type = Ratchet, .phase = 0.05f, .step = 0.3f},
      {.type = Gear, .ratio = -2},
      {.type = Motor, .motor = JointMotor{.speed = 4, .position = 20}, .max_torque = 50},
      {.type = Wheel, .suspension_axis = vec(0.2f, 1), .motor = JointMotor{-8, 30}, .spring = tuned},
      {.type = Target, .anchor_a = at(x, 6), .spring = JointSpring{.stiffness = 4, .damping = 1}, .max_force = 300},
      {.type = Pulley, .anchor_a = at(x, 5), .ratio = 2, .pulley_a = at(x, 9), .pulley_b = at(x + 2, 9)},
      {.type = RackAndPinion, .ratio = 0.5f, .rack_axis = vec(1, 1)},
      {.type = Path, .anchor_a = at(x, 5), .path = {vec(0, 1), vec(4, -1), vec(5, 1, 1)}}};
  if (dimensions == 3) {
    joints.push_back({.type = Ball, .anchor = at(x + 1, 5), .cone = 0.5f, .twist = JointLimits{-0.2f, 0.3f}});
    joints.push_back({.type = SixAxis,
                      .linear = {locked_axis, JointAxis{.spring = stiff}, JointAxis{.limits = JointLimits{0, 1}}},
                      .angular = {JointAxis{.motor = JointMotor{2, 9}}, JointAxis{}, locked_axis}});
  }
  return joints;
}

/// Each type of joint, once to the world and once between two bodies.
inline void add_every_joint(TestWorld& world) {
  for (size_t i = 0; i < 2 * every_joint(0).size(); ++i) {
    const double x = 12 * double(i);
    JointOptions joint = every_joint(x)[i / 2];
    if (i % 2 == 1) joint.a = world.add(cube(1), {.position = at(x, 5), .gravity_scale = 0});
    joint.b = world.add(cube(1), {.position = at(x + 2, 5), .angular_velocity = about_z(2), .gravity_scale = 0.1f});
    world.add_joint(joint);
  }
}

}  // namespace tumble::test
