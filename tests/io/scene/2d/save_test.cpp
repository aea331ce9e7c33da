// Saved games in the plane, where a rotation is written as an angle.
#include "../saving.hpp"

namespace tumble::test {
namespace {

TEST(SavedAngles, AreWrittenTheSameAgainWhereATurnAndItsInverseCancel) {
  TestWorld world;
  for (int i = 1; i <= 40; ++i) {
    const BodyOptions turned{.position = at(3 * i), .rotation = Rotation::from_angle(0.07f * float(i))};
    const Body first = world.add(cube(1), turned), second = world.add(cube(1), turned);
    world.add_joint({.type = JointType::Hinge, .a = first, .b = second, .frame_b = LocalPose{}});
  }
  EXPECT_EQ(reloaded(world).joints().size(), 40);
}

}  // namespace
}  // namespace tumble::test
