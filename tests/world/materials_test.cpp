// Materials, their combine rules and pairs, rolling resistance and conveyors, against closed forms.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

/// The friction that a sliding box shows.
double sliding_friction(TestWorld& world, const ColliderOptions& collider, double x = 0) {
  const Body box = world.add(Shape::box(vec(1, 0.2f, 1)), {.position = at(x, 0.1, 2), .velocity = vec(5)}, collider);
  world.run(0.25f);
  const double friction = (5 - box.velocity().x) / (0.25 * g);
  box.remove();
  return friction;
}

TEST(Materials, TheLaterCombineRuleDecides) {
  const std::tuple<Combine, Combine, double> rows[] = {{Combine::Default, Combine::Default, 0.4},
                                                       {Combine::Default, Combine::Average, 0.5},
                                                       {Combine::Min, Combine::Average, 0.2},
                                                       {Combine::Min, Combine::Multiply, 0.16},
                                                       {Combine::Max, Combine::GeometricMean, 0.8}};
  for (const auto& [below, above, expected] : rows) {
    TestWorld world;
    world.set_material({.name = "floor", .friction = 0.2f, .friction_combine = below});
    world.set_material({.friction = 0.8f, .friction_combine = above});
    world.add_ground({.material = "floor"});
    EXPECT_NEAR(sliding_friction(world, {}), expected, 0.01);
  }
}

TEST(Materials, AreSharedUnlessAColliderHasItsOwnValue) {
  TestWorld world;
  world.set_material({.name = "wood", .density = 2});
  const Body body = world.add_body();
  const Collider own = body.add_collider(cube(1), {.friction = 0.1f, .material = "wood"});
  world.set_material({.name = "wood", .density = 3, .friction = 0.9f});
  EXPECT_FLOAT_EQ(body.mass(), 3);
  EXPECT_EQ(own.friction(), 0.1f);
  EXPECT_EQ(own.options().material, "wood");
  EXPECT_EQ(own.options().density, std::nullopt);
  own.set_material("wood");
  EXPECT_EQ(own.friction(), 0.9f);
  ASSERT_EQ(world.materials().size(), 2U);
  EXPECT_EQ(world.materials()[1].density, 3);

  EXPECT_FALSE(body.add_collider(cube(1), {.material = "wool"}));
  EXPECT_TRUE(world.reported("material names \"wool\""));
  world.set_material({.name = "bad", .restitution = 2});
  EXPECT_TRUE(world.reported("restitution must lie"));
  world.set_material_pair({.a = "wood", .b = "bad"});
  EXPECT_TRUE(world.reported("b names \"bad\""));
}

TEST(Materials, AFrictionChangeActsOnAnExistingContact) {
  TestWorld world;
  const Body ground = world.add_ground({.friction = 0.0f});
  const Body box = world.add(cube(1), {.position = at(0, 0.5), .velocity = vec(4)}, {.friction = 0.0f});
  world.run(1);
  for (const Body& body : {ground, box}) body.colliders()[0].set_friction(0.5f);
  world.run(2);
  EXPECT_NEAR(box.position().x, 5.6, 0.03);
}

TEST(Materials, EachFacetHasItsOwn) {
  TestWorld world;
  world.set_material({.name = "ice", .friction = 0.02f});
  world.set_material({.name = "mud"});
  world.set_material_pair({.a = "mud", .friction = 0.9f});
  const std::vector<float> heights(dimensions == 2 ? 4 : 8, 0);
  const Shape terrain = *Shape::heightfield(heights, {.spacing = 10, .columns = 4, .materials = {0, 1, 2}});
  world.add(terrain, {.type = BodyType::Static}, {.facet_materials = {"ice", "mud"}});
  EXPECT_NEAR(sliding_friction(world, {}, 5), 0.1, 0.01);
  EXPECT_NEAR(sliding_friction(world, {}, 15), 0.9, 0.01);
  EXPECT_NEAR(sliding_friction(world, {}, 25), 0.5, 0.01);
}

TEST(Materials, RollingResistanceStopsABallAtTheClosedFormDistance) {
  for (const float radius : {0.1f, 0.5f}) {
    TestWorld world({.sleep = false});
    world.add_ground();
    const auto roll = [&](double x, float resistance) {
      return world.add(Shape::ball(radius),
                       {.position = at(x, radius), .velocity = vec(2), .angular_velocity = about_z(-2 / radius)},
                       {.rolling_resistance = resistance});
    };
    const Body slowed = roll(0, 0.05f), free = roll(10, 0);
    world.run(8);
    EXPECT_NEAR(slowed.position().x, dimensions == 2 ? 6 : 5.6, 0.06);
    EXPECT_NEAR(free.velocity().x, 2, 0.01);
  }
}

TEST(MaterialPairs, ASoftContactSinksByWeightOverStiffness) {
  for (const Shape& shape : {cube(1), Shape::ball(0.5f)}) {
    TestWorld world({.sleep = false});
    world.set_material({.name = "foam"});
    world.add_ground({.material = "foam"});
    const Body body = world.add(shape, {.position = at(0, 0.5), .mass = 2});
    world.run(1);
    world.set_material_pair({.b = "foam", .stiffness = 200, .damping = 20});
    world.run(4);
    EXPECT_NEAR(0.5 - body.position().y, 2 * g / 200, 0.003);
  }
}

TEST(MaterialPairs, OverrideRestitutionAndCarry) {
  TestWorld world;
  world.set_material({.name = "belt"});
  world.set_material({.name = "rubber", .restitution = 0.9f});
  world.set_material_pair({.a = "belt", .b = "rubber", .restitution = 0.0f, .surface_velocity = vec(2)});
  world.add_ground({.material = "belt"});
  const Body box = world.add(Shape::box(vec(1, 0.2f, 1)), {.position = at(0, 1)}, {.material = "rubber"});
  world.run(1.5f);
  EXPECT_NEAR(length(box.velocity() - vec(2)), 0, 0.01);
  EXPECT_EQ(world.material_pairs().at(0).friction, std::nullopt);
}

TEST(Conveyors, WakeAndCarryInTheirOwnFrameAndDriveATrackedBody) {
  TestWorld world;
  const Body belt = world.add_ground({.rotation = Rotation::from_angle(about_z(pi))});
  const Body box = world.add(cube(1), {.position = at(0, 0.5)});
  world.run(2);
  belt.colliders()[0].set_surface_velocity(vec(1.5f));
  world.run(1);
  EXPECT_NEAR(box.velocity().x, -1.5, 0.01);
  belt.colliders()[0].set_surface_velocity({});
  box.colliders()[0].set_surface_velocity(vec(-1));
  world.run(1);
  EXPECT_NEAR(box.velocity().x, 1, 0.01);
}

}  // namespace
}  // namespace tumble::test
