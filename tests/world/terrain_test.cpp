// Terrain that is dug and built, against brute force.
#include "support/fair.hpp"
#include "support/joints.hpp"

namespace tumble::test {
namespace {

/// Each kind of terrain, filling the same box from the origin.
std::vector<Shape> slabs(const Vec& size, float cell) {
  const auto count = [&](int axis) { return axis < dimensions ? int(std::lround(size[axis] / cell)) : 1; };
  std::vector<Shape> shapes{*Terrain::grid({1}, {count(0), count(1), count(2), Vec::all(cell)})};
#if TUMBLE_DIMENSIONS == 2
  shapes.push_back(*Terrain::outlines({{{0, 0}, {size.x, 0}, size, {0, size.y}}}));
#endif
  return shapes;
}

TEST(Terrain, ThatIsAllHolesHasFiniteBounds) {
  const Shape field = *Shape::heightfield(std::vector<float>(dimensions == 2 ? 2 : 4, 1), {.columns = 2, .holes = {0}});
  EXPECT_FLOAT_EQ(float(field.bounds().max.x), 1);
  EXPECT_FLOAT_EQ(float(field.bounds().max.y), 1);
}

TEST(Terrain, HoldsWhatItsEditsLeave) {
  for (const Shape& slab : slabs(vec(10, 6, 5), 0.25f)) {
    Random random(4);
    TestWorld world, tools;
    const Pose frame{at(500, -20, 7), random.rotation()};
    const Collider ground =
        world.add(slab, {.type = BodyType::Static, .position = frame.position, .rotation = frame.rotation})
            .colliders()[0];
    float volume = slab.volume();
    for (uint64_t edit = 1; edit <= 40; ++edit) {
      const Shape tool =
          edit % 3 == 0 ? pebble(random, 9).scaled(Vec::all(4)) : Shape::box(Vec::all(1.5f) + random.vec(1));
      const Pose pose{frame.world_point(vec(5, 3, 2.5f) + random.vec(1) * vec(5, 3, 2)), random.rotation()};
      volume += (edit % 4 == 0 ? Terrain::build : Terrain::dig)(ground, tool, pose, {}).volume;
      tools.add(tool, {.position = pose.position, .rotation = pose.rotation}, {.user_data = edit});
    }
    EXPECT_NEAR(ground.shape().volume(), volume, 1e-4 * volume);
    for (int count = 0; count < 3000; ++count) {
      const auto middle = [&](uint32_t cells) { return (float(random.below(cells)) + 0.5f) / 4; };
      const float x = middle(40), y = middle(24), z = middle(20);
      const Position point = frame.world_point(vec(x, y, z));
      uint64_t last = 0;
      for (const Collider& tool : tools.overlap_point(point)) last = std::max(last, tool.user_data());
      EXPECT_EQ(!world.overlap_point(point).empty(), last % 4 == 0);
    }
  }
}

TEST(Terrain, HasNoSeams) {
  for (const float cell : {0.1f, 0.5f}) {
    for (const Shape& slab : slabs(vec(40, 2, 6), cell)) {
      for (const Shape& slider : {cube(0.7f), Shape::ball(0.35f), Shape::capsule(0.2f, 0.3f)}) {
        for (const float speed : {2.0f, 15.0f}) {
          TestWorld world;
          const Collider ground =
              world.add(slab, {.type = BodyType::Static, .position = at(0, -2, -3)}, {.friction = 0}).colliders()[0];
          for (int x = 2; x < 40; x += 3) Terrain::dig(ground, Shape::ball(0.8f), {at(x, -1.4, 0.3)});
          const Body body = world.add(slider, {.position = at(1, 0.35), .velocity = vec(speed, 0, 0.3f)});
          run_with(world, 2.4f, [&] { ASSERT_NEAR(body.position().y, 0.35, 0.005); });
          EXPECT_NEAR(body.velocity().x, speed, 0.005 * speed)
              << int(slab.type()) << " " << int(slider.type()) << " " << cell;
        }
      }
    }
  }
}

TEST(Terrain, WakesOnlyWhatIsNearAnEdit) {
  for (const Shape& slab : slabs(vec(64, 4, 8), 0.5f)) {
    TestWorld world;
    const Collider ground = world.add(slab, {.type = BodyType::Static, .position = at(0, -4, -4)}).colliders()[0];
    const Body near = world.add(cube(0.6f), {.position = at(10, 0.3)}),
               far = world.add(cube(0.6f), {.position = at(40, 0.3)});
    world.run(1);
    const TerrainChange change = Terrain::dig(ground, Shape::ball(2), {at(10)});
    EXPECT_NEAR(change.volume, -Shape::ball(2).volume() / 2, 0.1 * Shape::ball(2).volume());
    EXPECT_LT(change.bounds->max.x, 30);
    world.step();
    EXPECT_FALSE(far.awake());
    world.run(2);
    EXPECT_LT(near.position().y, -1);
    EXPECT_FALSE(Terrain::dig(ground, Shape::ball(1), {at(10, 9)}).bounds);
  }
}

TEST(Terrain, DropsWhatComesLoose) {
  for (const Shape& slab : slabs(vec(40, 4, 2), 0.25f)) {
    TestWorld world;
    const Collider ground = world.add(slab, {.type = BodyType::Static}, {.density = 2}).colliders()[0];
    const float unit = dimensions == 3 ? 2 : 1;
    EXPECT_TRUE(Terrain::dig(ground, Shape::box(vec(1, 6, 9)), {at(35.5, 4)}, {.drop_loose = true}).loose.empty());
    const TerrainChange change = Terrain::dig(ground, Shape::box(vec(1, 9, 9)), {at(35.5)}, {.drop_loose = true});
    ASSERT_EQ(change.loose.size(), 1U);
    EXPECT_NEAR(change.loose[0].mass(), 2 * 16 * unit, 1e-2);
    EXPECT_NEAR(change.loose[0].center_of_mass().x, 38, 1e-3);
    EXPECT_NEAR(ground.shape().volume(), 140 * unit, 1e-2);
    world.run(1);
    EXPECT_NEAR(change.loose[0].velocity().y, -g, 0.01);
  }
}

TEST(Terrain, OnADynamicBodyHasTheMassOfWhatIsLeftAndRests) {
  for (const Shape& slab : slabs(vec(6, 1, 3), 0.25f)) {
    TestWorld world;
    world.add(slabs(vec(20, 1, 20), 0.5f)[0], {.type = BodyType::Static, .position = at(-7, -1, -7)});
    const Body raft = world.add(slab, {.position = at(0, 0.2)}),
               twin = world.add(Shape::box(vec(4, 1, 3)), {.position = at(0, 50)});
    Terrain::dig(raft.colliders()[0], Shape::box(vec(4, 9, 9)), {at(6)});
    EXPECT_NEAR(raft.mass(), twin.mass(), 1e-3);
    EXPECT_NEAR(z_of(raft.inertia()), z_of(twin.inertia()), 1e-2);
    twin.remove();
    world.run(2);
    EXPECT_FALSE(raft.awake());
    EXPECT_NEAR(raft.position().y, 0, 0.005);
  }
}

TEST(Terrain, StopsABulletAndCarriesAWalker) {
  for (const Shape& slab : slabs(vec(30, 0.2f, 4), 0.1f)) {
    TestWorld world;
    world.add(slab, {.type = BodyType::Static, .position = at(0, -0.2, -2)});
    const Body bullet = world.add(Shape::ball(0.02f), {.position = at(28, 3), .velocity = vec(0, -400)});
    const Character walker = world.add_character({.position = at(1, 1), .wanted_velocity = vec(5)});
    world.run(4);
    EXPECT_GT(bullet.position().y, 0);
    EXPECT_NEAR(walker.position().x, 21, 0.3);
    EXPECT_TRUE(walker.grounded());
  }
}

TEST(Terrain, GivesEachCellItsMaterial) {
  TestWorld world;
  world.set_material({.name = "mud"});
  world.set_material({.name = "ice"});
  const Collider ground =
      world.add(*Terrain::grid({1, 2, 0}, {3, 1}), {.type = BodyType::Static}, {.facet_materials = {"ice", "mud"}})
          .colliders()[0];
  Terrain::set_cells(ground, {.x = 2}, {3});
  EXPECT_EQ(*Terrain::cells(ground.shape(), {.columns = 3}), (std::vector<uint8_t>{1, 2, 3}));
  double x = -0.5;
  for (const char* name : {"ice", "mud", "default"})
    EXPECT_EQ(world.materials()[size_t(world.cast_ray({at(x += 1, 5, 0.5), vec(0, -1)})->material)].name, name);
}

TEST(Terrain, RefusesWhatDoesNotFit) {
  EXPECT_NE(Terrain::grid({1, 1}, {3, 1}).error().find("2 values for 3 cells"), std::string::npos);
  EXPECT_FALSE(Terrain::grid({1}, {1 << 30, 1 << 30}));
  TestWorld world;
  Terrain::dig(world.add(cube(1)).colliders()[0], cube(1), {});
  EXPECT_TRUE(world.reported("not terrain"));
  Terrain::set_cells(world.add(*Terrain::grid({1}, {3, 1})).colliders()[0], {.x = 3}, {0});
  EXPECT_TRUE(world.reported("does not lie within the grid"));
}

TEST(Heightfield, LetsThingsThroughAHole) {
  constexpr int rows = dimensions == 3 ? 4 : 1;
  const Shape field = *Shape::heightfield(std::vector<float>(size_t{6} * rows), {.columns = 6});
  TestWorld world;
  const Collider ground = world.add(field, {.type = BodyType::Static}).colliders()[0];
  const Body over = world.add(Shape::ball(0.3f), {.position = at(2.5, 0.3, 1.5)}),
             beside = world.add(Shape::ball(0.3f), {.position = at(4.5, 0.3, 1.5)});
  world.run(1);
  ground.set_shape(*field.with_holes({dimensions == 3 ? 7 : 2}));
  world.run(1);
  EXPECT_LT(over.position().y, -3);
  EXPECT_NEAR(beside.position().y, 0.3, 0.005);
  EXPECT_FALSE(world.cast_ray({at(2.5, 1, 1.5), vec(0, -1), 2}));
  EXPECT_FALSE(field.with_holes({99}));
}

}  // namespace
}  // namespace tumble::test
