// What is left when numbers that are each allowed overflow together.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

TEST(Overflow, LeavesJointsThatCanBeReadAndUsedAgain) {
  for (const JointType type : {JointType::Hinge, JointType::Fixed, JointType::Gear}) {
    TestWorld world(no_gravity);
    const Body wild = world.add(cube(1), {.mass = 1e-15f}), other = world.add(cube(1), {.position = at(2, 1)});
    const Joint joint = world.add_joint({.type = type, .a = wild, .b = other});
    wild.apply_force(vec(1e15f), at(0, 1e9));
    world.step();
    EXPECT_TRUE(world.reported("overflowed"));
    EXPECT_NEAR(joint.angle(), 0, 1e-6);

    wild.set_mass(1);
    for (const Body& body : {wild, other}) body.set_enabled(true);
    world.run(0.1f);
    EXPECT_TRUE(wild.enabled() && other.enabled());
  }
}

/// So fast that its turn is finite in a substep, and not in a whole step.
constexpr float wild_spin = 6e8f;

bool is_sound(const Position& position, const Rotation& rotation) {
  return length(position - Position{}) < 1e15f && std::abs(length(rotation * vec(1)) - 1) < 1e-3f;
}

TEST(Overflow, AnImpulseLeavesAFiniteVelocityUntilTheStepReportsIt) {
  TestWorld world(no_gravity);
  const Body wild = world.add(cube(1), {.mass = 1e-15f});
  wild.apply_impulse(vec(1e15f), at(0, 1e14));
  const Angular spin = wild.angular_velocity();
  EXPECT_TRUE(spin * 0.0f == Angular{});
  world.step();
  EXPECT_TRUE(world.reported("overflowed"));
}

TEST(Overflow, AWildSpinSpoilsNoPoseOfABodyThatIsSweptPastIt) {
  TestWorld world(no_gravity);
  world.add(Shape::ball(0.5f), {.type = BodyType::Kinematic, .angular_velocity = about_z(wild_spin)});
  const Body box = world.add(cube(1), {.position = at(1.2), .angular_velocity = about_z(60)}, {.friction = 0});
  world.run(0.1f);
  EXPECT_TRUE(is_sound(box.position(), box.rotation()));
}

TEST(Overflow, AWildSpinSpoilsNoPoseOfACharacterThatStandsOnIt) {
  TestWorld world;
  const Body globe = world.add(Shape::ball(5), {.type = BodyType::Kinematic, .position = at(0, -5)});
  const Character character = world.add_character({.position = at(0, 1)});
  world.run(0.5f);
  ASSERT_TRUE(character.grounded());
  Angular spin = about_z(wild_spin);
#if TUMBLE_DIMENSIONS == 3
  spin = vec(0, wild_spin);
#endif
  globe.set_angular_velocity(spin);
  world.run(0.1f);
  EXPECT_TRUE(is_sound(character.position(), character.options().rotation.value()));
}

}  // namespace
}  // namespace tumble::test
