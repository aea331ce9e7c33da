// Saved games in the plane, where a rotation is written as an angle.
#include "../saving.hpp"

namespace tumble::test {
namespace {

TEST(SavedAngles, AreLeftOutWhereATurnAndItsInverseCancel) {
  int inexact = 0;
  for (int i = 1; i <= 40; ++i) {
    TestWorld world;
    const Rotation turn = Rotation::from_angle(0.07f * float(i));
    const Body first = world.add(cube(1), {.rotation = turn});
    world.add_joint({.type = JointType::Fixed, .a = first, .b = world.add(cube(1), {.rotation = turn})});
    inexact += int(turn.cos * turn.cos + turn.sin * turn.sin != 1);
    EXPECT_EQ(io::write_scene(world)->find("\"rotation\": 0}"), std::string::npos);
    reloaded(world);
  }
  EXPECT_GT(inexact, 0);
}

}  // namespace
}  // namespace tumble::test
