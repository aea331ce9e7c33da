// What a setter is given, its getter gives back.
#include "support/joints.hpp"

namespace tumble::test {
namespace {

TEST(Accessors, AnOptionalVectorTakesBareCoordinates) {
  const nd::WorldOptions<2> flat{.gravity = {0, -9.5}}, unset{.gravity = {}};
  const nd::JointOptions<3> far{.anchor = {1e9 + 0.5, 2, 3.0f}};
  EXPECT_EQ(*flat.gravity, (nd::Vec<2>{0, -9.5f}));
  EXPECT_EQ(far.anchor->x, 1e9 + 0.5);
  EXPECT_TRUE(unset.gravity == std::optional<nd::Vec<2>>() && std::optional<nd::Vec<2>>() == unset.gravity);
  EXPECT_TRUE(unset.gravity == nd::WorldOptions<2>().gravity && unset.gravity == std::nullopt);
  EXPECT_TRUE(flat.gravity != unset.gravity && flat.gravity == (nd::Vec<2>{0, -9.5f}));
}

TEST(Accessors, OfAJoint) {
  World world;
  const Joint hinge = world.add_joint({.b = add_weight(world)});
  EXPECT_FALSE(hinge.limits() || hinge.motor() || hinge.spring());
  hinge.set_limits(JointLimits{-1, 2});
  hinge.set_motor(JointMotor{.speed = 3});
  hinge.set_spring(JointSpring{.hertz = 4, .rest = 0.5f});
  EXPECT_EQ(hinge.limits(), (JointLimits{-1, 2}));
  EXPECT_EQ(hinge.motor(), JointMotor{.speed = 3});
  EXPECT_EQ(hinge.spring(), (JointSpring{.hertz = 4, .rest = 0.5f}));
}

TEST(Accessors, OfABodyAndACharacter) {
  World world;
  const Body body = add_weight(world);
  body.set_local_center_of_mass(vec(1, 2, 3));
  EXPECT_EQ(body.local_center_of_mass(), vec(1, 2, 3));
  const Character hero = world.add_character({.gravity_scale = 2});
  hero.set_up(vec(3));
  EXPECT_EQ(hero.up(), vec(1));
  EXPECT_EQ(hero.gravity_scale(), 2);
}

template <class Labelled>
void expect_labels_follow(World& world, const Labelled& handle) {
  const Snapshot before = world.snapshot();
  handle.set_name("new");
  handle.set_user_data(8);
  EXPECT_EQ(std::tuple(handle.name(), handle.user_data()), std::tuple("new", 8U));
  EXPECT_EQ(handle.options().name, "new");
  ASSERT_TRUE(world.restore(before));
  EXPECT_EQ(std::tuple(handle.name(), handle.user_data()), std::tuple("old", 7U));
}

TEST(Accessors, OfNamesAndUserData) {
  TestWorld world;
  expect_labels_follow(world, world.add_force({.name = "old", .user_data = 7}));
#if TUMBLE_DIMENSIONS == 3
  expect_labels_follow(world, world.add_vehicle({.name = "old", .chassis = world.add(cube(2)), .user_data = 7}));
#endif
}

}  // namespace
}  // namespace tumble::test
