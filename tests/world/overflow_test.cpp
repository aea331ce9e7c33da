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

}  // namespace
}  // namespace tumble::test
