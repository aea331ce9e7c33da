// Saved games in space.
#include "../saving.hpp"

namespace tumble::test {
namespace {

TEST(SavedBallJoint, KeepsTheTurnsThatItWasForcedPastItsOrientation) {
  for (const float goal : {0.0f, -3.0f, 2.0f}) {
    TestWorld world({.gravity = Vec{}});
    const Body body = world.add(cube(1), {.angular_velocity = {12, 0, 0}});
    const Joint joint = world.add_joint({.type = JointType::Ball,
                                         .b = body,
                                         .frame_b = LocalPose{},
                                         .motor = JointMotor{.max_force = 0.01f},
                                         .orientation = Rotation::from_angle(Vec{goal, 0, 0})});
    for (int step = 0; step < 70; ++step) {
      world.step();
      ASSERT_NEAR(reloaded(world).joints()[0].angle(), joint.angle(), 1e-4) << goal << ", step " << step;
    }
    EXPECT_GT(joint.angle(), 2 * pi);
  }
}

}  // namespace
}  // namespace tumble::test
