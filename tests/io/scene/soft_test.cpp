// Soft bodies in saved games and prefabs.
#include "support/soft.hpp"

#include "saving.hpp"

namespace tumble::test {
namespace {

/// In mid swing, dented, reeled and cut.
void play(TestWorld& world) {
  const Body anvil = world.add(Shape::box(vec(4, 1, 4)), {.type = BodyType::Kinematic, .position = at(0, -0.5)});
  SoftBodyOptions clay = jelly(at(0, 0.6));
  clay.velocity = vec(0, -6);
  clay.material.yield_strain = 0.02f;
  add_soft_body(world, clay);
  const Body load = world.add(cube(0.3f), {.position = at(8, 4), .mass = 50});
  SoftBodyOptions rope = rope_between(vec(6, 5), vec(8, 4), 12);
  rope.pins = {{0, anvil}, {-1, load}};
  rope.material.reel_speed = -0.5f;
  add_soft_body(world, rope);
  const SoftBody hanging =
      add_soft_body(world, dimensions == 2 ? pinned(rope_between(vec(-9, 4), vec(-9, 2), 8), 0, 1)
                                           : pinned(sheet(vec(-9, 4), vec(1), vec(0, -1), 6, 6), 0, 6));
  hanging.cut(at(-8.6, 3.4), vec(0, 1));
  world.run(0.3f);
}

double widest_gap(const SoftBody& soft, const SoftBody& other, const Pose& pose = {}) {
  double gap = 0;
  for (int point = 0; point < soft.point_count(); ++point)
    gap = std::max<double>(gap, length(pose.world_point(soft.point(point) - Position{}) - other.point(point)));
  return gap;
}

TEST(SavedSoftBodies, GoOnAsTheyWould) {
  TestWorld world;
  play(world);
  World loaded = reloaded(world);
  run_both(world, loaded, 30);
  const std::vector<SoftBody> before = soft_bodies(world), after = soft_bodies(loaded);
  ASSERT_EQ(before.size(), after.size());
  for (size_t i = 0; i < before.size(); ++i) {
    EXPECT_EQ(before[i].id(), after[i].id());
    ASSERT_EQ(before[i].point_count(), after[i].point_count());
    EXPECT_LT(widest_gap(before[i], after[i]), 0.01) << i;
    EXPECT_EQ(before[i].sources(), after[i].sources());
  }
}

TEST(SavedSoftBodies, KeepTheirVelocityWhateverFactorTheyWereGiven) {
  TestWorld world({.gravity = vec(-10)});
  const Body body = add_soft_body(world, jelly({})).body();
  body.set_linear_factor(vec(0, 1));
  world.run(0.1f);
  EXPECT_NEAR(reloaded(world).bodies()[0].velocity().x, -1, 1e-3);
}

TEST(SavedSoftBodies, LoadAfterTheirMassIsCutOrReeledToALimit) {
  for (const float mass : {1e-15f, 1e15f}) {
    TestWorld world({.gravity = vec(0)});
    SoftBodyOptions options = rope_between(vec(0), vec(2), 8);
    options.mass = mass;
    options.material.reel_speed = mass > 1 ? 1 : 0;
    const SoftBody rope = add_soft_body(world, options);
    if (mass < 1) rope.cut(at(1));
    world.step();
    const World loaded = reloaded(world);
    ASSERT_EQ(soft_bodies(loaded).size(), mass > 1 ? 1 : 2);
    EXPECT_EQ(soft_bodies(loaded)[0].body().mass(), rope.body().mass());
  }
}

TEST(SavedSoftBodies, AreAddedAsAPrefabAndRemovedAgain) {
  TestWorld model, world;
  play(model);
  const Pose pose{at(100, 20), Rotation::from_angle(dimensions == 2 ? Angular{} : cross(vec(0, 0, 1), vec(1)))};
  const io::Scene<dimensions> scene = *io::add_scene(world, parsed(*io::write_scene(model)), {pose});
  run_both(model, world, 30);
  const std::vector<SoftBody> before = soft_bodies(model), after = soft_bodies(world);
  ASSERT_EQ(before.size(), after.size());
  for (size_t i = 0; i < before.size(); ++i) EXPECT_LT(widest_gap(before[i], after[i], pose), 0.01) << i;
  scene.unload(world);
  EXPECT_TRUE(soft_bodies(world).empty());
}

}  // namespace
}  // namespace tumble::test
