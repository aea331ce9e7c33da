// Layers, materials and collision worlds in scene files.
#include "io/scene/support.hpp"

namespace tumble::io::test {
namespace {

std::string one_collider(const std::string& keys) {
  return R"("bodies": [{"colliders": [{"shape": {"type": "ball", "radius": 1}, )" + keys + "}]}]";
}

TEST(Surfaces, KeysReachTheWorldAndTheCollider) {
  const auto loaded =
      load(one_collider(R"("material": "ice", "restitution": 0.5, "category": "shots",
      "mask": ["default", "walls", 8], "event_mask": "0x4", "facet_materials": ["default", "ice"], "sensor": true,
      "response": false, "events": true, "hooks": true, "one_way": <0, 2, 0>, "surface_velocity": <1, 2, 3>)") +
           R"(, "layers": ["shots", "walls"], "layer_pairs": [{"a": "shots", "b": "walls", "collide": false}],
      "materials": {"ice": {"friction": 0.25, "friction_combine": "min"}, "default": {"density": 3}},
      "material_pairs": [{"a": "ice", "b": "default", "stiffness": 7}])");
  ASSERT_TRUE(loaded) << loaded.error();
  const nd::World<dim>& world = loaded->world;
  const nd::Collider<dim> collider = world.bodies().at(0).colliders().at(0);
  const nd::ColliderOptions<dim> options = collider.options();
  EXPECT_EQ(collider.friction(), 0.25f);
  EXPECT_EQ(options.restitution, 0.5f);
  EXPECT_EQ(std::tuple(options.category, options.mask, options.event_mask), std::tuple(2U, 13U, 4U));
  EXPECT_EQ(options.facet_materials, (std::vector<std::string>{"default", "ice"}));
  EXPECT_TRUE(options.sensor && !options.response && options.events && options.hooks);
  EXPECT_EQ(options.one_way, vec(0, 1, 0));
  EXPECT_EQ(options.surface_velocity, vec(1, 2, 3));
  EXPECT_FALSE(world.layers_collide(4, 2));
  EXPECT_EQ(world.materials().at(0).density, 3);
  EXPECT_EQ(world.materials().at(1).friction_combine, Combine::Min);
  EXPECT_EQ(world.material_pairs().at(0).stiffness, 7);
}

TEST(Surfaces, FaultsAreRefusedWithTheirPlace) {
  const std::string place = "bodies[0].colliders[0].";
  EXPECT_TRUE(
      refused(R"("materials": {"steel": {}}, )" + one_collider(R"("material": "steal")"), place + "material", "steel"));
  EXPECT_TRUE(refused(one_collider(R"("mask": ["walls"])"), place + "mask[0]", "no layer"));
  EXPECT_TRUE(refused(one_collider(R"("one_way": <0, 0, 0>)"), place + "one_way", "no length"));
  EXPECT_TRUE(refused(R"("materials": {"ice": {"friction": -1}})", "materials.ice.friction", "negative"));
  EXPECT_TRUE(refused(R"("layers": ["a", "a"])", "layers[1]", "taken"));
  EXPECT_TRUE(refused(R"("material_pairs": [{"a": "default", "b": "default"}, {"a": "default", "b": "default"}])",
                      "material_pairs[1]", "earlier"));
}

TEST(Surfaces, ACollisionOnlySceneGivesACollisionWorldAndHasNoJoints) {
  const std::string sections =
      R"("world": {"collision_only": true, "units_per_meter": 30}, )" + one_collider(R"("group": 1)");
  EXPECT_TRUE(refused(sections, "world.collision_only", "load_collision_world"));
  const auto loaded = load_collision_world<dim>(*SceneFile::parse(scene_text(sections)));
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_EQ(loaded->world.options().units_per_meter, 30);
  EXPECT_EQ(loaded->world.bodies().size(), 1U);
  const auto jointed = load_collision_world<dim>(*SceneFile::parse(scene_text(sections + R"(, "joints": [{}])")));
  EXPECT_NE(jointed.error().find("joints: this needs dynamics"), std::string::npos) << jointed.error();
}

}  // namespace
}  // namespace tumble::io::test
