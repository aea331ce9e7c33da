// Scenes as prefabs and chunks: adding one to a running world, searching it and unloading it.
#include "saving.hpp"

namespace tumble::test {
namespace {

io::SceneFile file_of(const World& world) { return parsed(*io::write_scene(world)); }

io::SceneFile file_of(const std::string& sections) {
  return parsed(R"({"tumble": 1, "dimensions": )" + std::to_string(dimensions) + ", " + sections + "}");
}

TEST(AddScene, MovesAsTheOriginalDoesSeenFromThePose) {
  TestWorld original({.gravity = Vec{}});
  add_every_joint(original);
  const Body far = original.add(cube(1), {.position = at(0, 50), .velocity = vec(1, 2, 3)});
  original.add_force({.force = vec(0.1f, -0.4f), .torque = about_z(0.1f)});
  original.add_force({.type = ForceType::Drag, .linear = 0.2f, .wind = vec(1)});
  original.add_force({.type = ForceType::Attractor, .bodies = std::vector{far}, .position = at(5, 50), .strength = 20});
  original.add_character({.position = at(0, -50), .gravity_scale = 0, .wanted_velocity = vec(1)});

  TestWorld world({.gravity = Vec{}});
  world.add_body({.type = BodyType::Static});
  world.run(0.1f);
  const Pose pose{at(1e6, -300, 20), Rotation::from_angle(cross(vec(1, 0.2f, 0.5f), vec(0, 1, 0.3f)))};
  const io::Scene<dimensions> scene = *io::add_scene(world, file_of(original), {pose});
  run_both(original, world, 45);
  const std::vector<Body> bodies = original.bodies();
  ASSERT_EQ(scene.bodies().size(), bodies.size());
  for (size_t i = 0; i < bodies.size(); ++i) {
    const Position expected = pose.world_point(bodies[i].position() - Position{});
    EXPECT_LT(length(world.body(scene.bodies()[i]).position() - expected), 0.01f) << i;
  }
}

TEST(AddScene, CopiesAreSearchedAndUnloadedApart) {
  TestWorld model;
  const Body door = model.add(cube(1), {.name = "door", .awake = false}, {.name = "panel"});
  model.add_joint({.name = "hinge", .b = door});
  model.add_force({.name = "draught", .bodies = std::vector{door}});
  door.sleep();
  const io::SceneFile file = file_of(model);

  TestWorld world;
  const auto left = *io::add_scene(world, file, {{at(-5)}}), right = *io::add_scene(world, file, {{at(5)}});
  EXPECT_EQ(left.find_body(world, "door").position(), at(-5));
  EXPECT_EQ(right.find_joint(world, "hinge").b(), right.find_body(world, "door"));
  EXPECT_FALSE(right.find_body(world, "door").awake());
  EXPECT_EQ(left.find_collider(world, "panel").shape(), right.find_collider(world, "panel").shape());
  EXPECT_FALSE(left.find_body(world, "window"));

  left.unload(world);
  const Body heir = world.add_body({.name = "door"});
  left.unload(world);
  EXPECT_TRUE(heir && !left.find_body(world, "door") && !left.find_force(world, "draught"));
  EXPECT_TRUE(right.find_force(world, "draught"));

  World loaded = reloaded(world);
  io::Scene<dimensions>(right.bodies(), right.joints(), right.forces()).unload(loaded);
  EXPECT_EQ(loaded.bodies().size(), 1U);
  EXPECT_TRUE(loaded.joints().empty() && loaded.forces().empty());
}

TEST(AddScene, LayersAndMaterialsAreMatchedByName) {
  TestWorld world;
  const uint64_t players = world.add_layer("players");
  world.set_material({.name = "ice", .friction = 0.1f});
  const auto scene = *io::add_scene(world, file_of(R"("world": {"substeps": 9}, "layers": ["shots", "players"],
      "layer_pairs": [{"a": "shots", "b": "players", "collide": false}],
      "materials": {"ice": {"friction": 0.9}, "lead": {"density": 11}},
      "bodies": [{"colliders": [{"name": "c", "shape": {"type": "ball", "radius": 1}, "material": "ice", "category": 4}]}])"));
  const Collider collider = scene.find_collider(world, "c");
  EXPECT_EQ(collider.category(), players);
  EXPECT_EQ(collider.mask(), all_categories);
  EXPECT_EQ(collider.friction(), 0.1f);
  EXPECT_FALSE(world.layers_collide(world.layer("shots"), players));
  EXPECT_EQ(world.materials().back().name, "lead");
  EXPECT_EQ(world.options().substeps, 4);
}

TEST(AddScene, ActionsCountFromTheTimeOfAdding) {
  TestWorld world;
  world.run(1);
  const auto scene = *io::add_scene(
      world, file_of(R"("bodies": [{"name": "a"}], "actions": [{"step": 2, "do": "remove", "body": "a"}])"));
  for (int step = 0; step < 4; ++step) {
    EXPECT_TRUE(scene.apply_actions(world));
    EXPECT_EQ(world.bodies().size(), step < 2 ? 1U : 0U);
    world.step();
  }
}

TEST(AddScene, AnErrorChangesNothing) {
  TestWorld world;
  world.add_ground();
  const std::string before = *io::write_scene(world);
  const auto error = [&](const std::string& sections, const Pose& pose = {}) {
    return io::add_scene(world, file_of(R"("layers": ["new"], "bodies": [{}], )" + sections), {pose}).error();
  };
  EXPECT_EQ(error(R"("joints": [{"type": "fixed", "b": "nobody"}])").find("scene: joints[0].b"), 0U);
  EXPECT_EQ(error(R"("world": {"units_per_meter": 30})").find("scene: world.units_per_meter"), 0U);
  EXPECT_EQ(error(R"("world": {})", {at(infinity)}).find("scene: the pose's position"), 0U);
  EXPECT_TRUE(same_text(before, *io::write_scene(world)));

  CollisionWorld still;
  EXPECT_FALSE(io::add_scene(still, file_of(R"("forces": [{"type": "drag"}])")));
  const auto scene = *io::add_scene(still, file_of(R"("bodies": [{"name": "a"}])"), {{at(2)}});
  EXPECT_EQ(scene.find_body(still, "a").position(), at(2));
  scene.unload(still);
  EXPECT_TRUE(still.bodies().empty());
}

}  // namespace
}  // namespace tumble::test
