// Ragdolls, terrain and pieces in scenes, prefabs and saved games.
#include "io/scene/saving.hpp"
#include "io/scene/support.hpp"
#include "support/skeletons.hpp"

namespace tumble::test {
namespace {

constexpr const char* doll_section = R"("ragdolls": [{"name": "doll", "mass": 12, "bones": [
  {"name": "left", "parent": "hips", "position": <0, -0.1, 0>, "length": 1, "radius": 0.1},
  {"name": "right", "parent": "hips", "position": <0, -0.1, 0>, "length": 1, "radius": 0.1},
  {"name": "hips", "position": <0, 2, 0>}]}])";

TEST(RagdollsInAFile, AreFoundAndTheirBodiesCanBeNamed) {
  auto [world, scene] =
      *io::test::load(std::string(doll_section) + R"(, "joints": [{"type": "fixed", "b": "doll/hips"}])");
  const Ragdoll doll = scene.find_ragdoll(world, "doll");
  ASSERT_EQ(doll.bodies().size(), 3U);
  RagdollTarget target{.pose = doll.pose()};
  target.pose[0].rotation = Rotation::from_angle(about_z(1));
  for (int step = 0; step < 60; ++step) {
    doll.drive(target);
    world.step();
  }
  EXPECT_NEAR(z_of(doll.body(0).rotation().angle()), 1, 0.02);
  EXPECT_TRUE(io::test::refused(R"("ragdolls": [{"bones": [{"name": "hips"}, {"parent": "hip"}]}])",
                                "ragdolls[0].bones[1].parent", "hips"));
  EXPECT_TRUE(io::test::refused(R"("ragdolls": [{"bones": [{}, {}]}])", "ragdolls[0].bones", "no parent"));
}

TEST(RagdollsInAFile, CollideWithTheirOwnCopies) {
  TestWorld world;
  const io::SceneFile file = parsed(io::test::scene_text(doll_section));
  const io::Scene first = *io::add_scene(world, file), second = *io::add_scene(world, file, {.pose = {at(5)}});
  const auto group = [&](const io::Scene<dimensions>& scene, int bone) {
    return scene.find_ragdoll(world, "doll").body(bone).colliders()[0].group();
  };
  EXPECT_LT(group(second, 0), 0);
  EXPECT_EQ(group(second, 0), group(second, 1));
  EXPECT_NE(group(first, 0), group(second, 0));
}

TEST(SavedGame, WalksOnWithADrivenRagdoll) {
  TestWorld world;
  const RagdollOptions options = person();
  const auto walk_in = [&](World& own, int steps) {
    for (; steps > 0; --steps) {
      own.find_ragdoll(options).drive(walk(options, double(own.step_count() + 1) / 60));
      own.step();
    }
  };
  world.add_ragdoll(options);
  walk_in(world, 40);
  World loaded = reloaded(world);
  EXPECT_EQ(loaded.find_ragdoll(options).mode(), RagdollMode::Driven);
  walk_in(world, 30);
  walk_in(loaded, 30);
  EXPECT_LT(largest_gap(world, loaded), 1e-3);
}

TEST(SavedGame, HasTerrainAsItWasDugAndPiecesAsTheyLie) {
  TestWorld world;
  const Body hill = world.add_body({.type = BodyType::Static});
  hill.add_collider(*Terrain::grid({1}, {40, 20, dimensions == 3 ? 12 : 1, Vec::all(0.25f)}));
#if TUMBLE_DIMENSIONS == 2
  hill.add_collider(*Terrain::outlines({{{0, 0}, {10, 0}, {9, 6}, {1, 5}}}));
#endif
  for (const Collider& collider : hill.colliders()) Terrain::dig(collider, Shape::ball(2), {at(5, 5, 1.5)});
  shatter(world.add(cube(1), {.position = at(5, 5, 1.5)}), at(5, 5, 1.5));
  world.run(3);
  World loaded = reloaded(world);
  for (const Collider& collider : hill.colliders()) {
    const Collider twin = loaded.collider(collider.id());
    EXPECT_EQ(twin.shape().volume(), collider.shape().volume());
    EXPECT_EQ(Terrain::dig(twin, cube(1), {at(9, 1, 1)}).volume, Terrain::dig(collider, cube(1), {at(9, 1, 1)}).volume);
  }
  run_both(world, loaded, 10);
  EXPECT_LT(largest_gap(world, loaded), 0.01);
}

TEST(TerrainInAFile, IsRefusedWithItsPlace) {
  using io::test::one_body, io::test::refused;
  EXPECT_TRUE(refused(one_body(R"({"type": "grid", "counts": <2, 2, 1>, "cells": [1], "runs": []})"),
                      "bodies[0].colliders[0].shape", "either"));
  EXPECT_TRUE(refused(one_body(R"({"type": "grid", "counts": <2, 2, 1>, "cells": [1, 1]})"),
                      "bodies[0].colliders[0].shape.cells", "2 values for 4 cells"));
  EXPECT_TRUE(refused(one_body(R"({"type": "grid", "counts": <2, 2, 1>, "runs": [1, 4]})"),
                      "bodies[0].colliders[0].shape.runs", "add up"));
}

TEST(Obj, IsAShapeInOneCall) {
  EXPECT_EQ(io::parse_obj("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")->triangles().size(), 2U);
  EXPECT_EQ(io::read_obj("tests/io/fixtures/format-1/wedge.obj")->type(), ShapeType::Mesh);
  EXPECT_TRUE(io::read_obj("gone.obj").error().starts_with("gone.obj: cannot open"));
}

}  // namespace
}  // namespace tumble::test
