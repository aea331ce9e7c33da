// Worlds, bodies, colliders and joints in scene files.
#include "io/scene/support.hpp"

namespace tumble::io::test {
namespace {

const char* const pivot_type = dim == 2 ? R"("type": "hinge")" : R"("type": "ball")";

TEST(Load, TheFileOverridesOnlyTheOptionsThatItGives) {
  const auto file =
      SceneFile::parse(scene_text(R"("world": {"units_per_meter": 30, "time_step": 0.01, "sleep": false})"));
  ASSERT_TRUE(file) << file.error();
  const auto loaded = load_world<dim>(*file, {.time_step = 1, .substeps = 7});
  ASSERT_TRUE(loaded) << loaded.error();
  const nd::WorldOptions<dim> options = loaded->world.options();
  EXPECT_EQ(options.time_step, 0.01);
  EXPECT_EQ(options.substeps, 7);
  EXPECT_FALSE(options.sleep);
  EXPECT_FLOAT_EQ(loaded->world.gravity().y, -9.81f * 30);
}

TEST(Load, KeysReachTheBodyAndItsCollider) {
  const auto loaded = load(R"("bodies": [{"type": "kinematic"}, {
    "name": "wäsp", "position": <1000000.001, 2, 3>, "velocity": <4, 5, 6>, "mass": 7, "linear_damping": 0.1,
    "angular_damping": 0.2, "gravity_scale": -1, "linear_factor": <1, 0.5, 1>, "bullet": true, "user_data": "0xff",
    "colliders": [{"shape": {"type": "ball", "radius": 0.5}, "position": <1, 0, 0>, "density": 3, "friction": 0.25,
                   "restitution": 0.75, "category": 9223372036854775808, "mask": "6", "group": -3}]}])");
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_EQ(loaded->world.find_body("#0").type(), BodyType::Kinematic);
  const nd::Body<dim> body = loaded->world.find_body("wäsp");
  EXPECT_EQ(body.id(), loaded->scene.bodies().at(1));
  EXPECT_NEAR(body.position().x, 1000000.001, 1e-6);
  EXPECT_EQ(body.velocity(), vec(4, 5, 6));
  EXPECT_FLOAT_EQ(body.mass(), 7);
  EXPECT_EQ(body.linear_damping(), 0.1f);
  EXPECT_EQ(body.angular_damping(), 0.2f);
  EXPECT_EQ(body.gravity_scale(), -1);
  EXPECT_EQ(body.linear_factor(), vec(1, 0.5f, 1));
  EXPECT_TRUE(body.bullet());
  EXPECT_EQ(body.user_data(), 255U);
  const nd::Collider<dim> collider = body.colliders().at(0);
  EXPECT_EQ(collider.local_pose().position, vec(1, 0, 0));
  EXPECT_EQ(collider.density(), 3);
  EXPECT_EQ(collider.friction(), 0.25f);
  EXPECT_EQ(collider.restitution(), 0.75f);
  EXPECT_EQ(collider.category(), uint64_t{1} << 63);
  EXPECT_EQ(collider.mask(), 6U);
  EXPECT_EQ(collider.group(), -3);
}

TEST(Load, ARotationTurnsCounterClockwise) {
  const auto loaded =
      load(dim == 2 ? R"("bodies": [{"rotation": 1.57079633}])" : R"("bodies": [{"rotation": [0, 0, 2, 2]}])");
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_NEAR(loaded->world.find_body("#0").world_vector(vec(1, 0, 0)).y, 1, 1e-6);
}

TEST(Load, AJointHoldsABodyThatComesLaterInTheFile) {
  auto loaded =
      load(std::string(R"("joints": [{"name": "pin", "b": "bob", "anchor": <0, 0, 0>, )") + pivot_type + "}], " +
           one_body(R"({"type": "ball", "radius": 0.5})", R"("name": "bob", "position": <2, 0, 0>)"));
  ASSERT_TRUE(loaded) << loaded.error();
  const nd::Joint<dim> joint = loaded->world.joint(loaded->scene.joints().at(0));
  EXPECT_EQ(joint.name(), "pin");
  for (int i = 0; i < 40; ++i) loaded->world.step();
  EXPECT_LT(joint.b().position().y, -1);
  EXPECT_NEAR(length(joint.b().position() - nd::Position<dim>{}), 2, 0.02);
}

TEST(Load, FaultsInTheFileHaveTheirPlace) {
  EXPECT_TRUE(refused(R"("bodys": [], "joints": [{"b": "x"}])", "bodys: unknown key", R"("bodies")"));
  EXPECT_TRUE(refused(R"("world": {"gravty": 1})", "world.gravty: unknown key", R"("gravity")"));
  EXPECT_TRUE(refused(R"("bodies": {})", "bodies: expected a list"));
  EXPECT_TRUE(refused(R"("bodies": [{}, {"type": "floaty"}])", "bodies[1].type: ", "floaty"));
  EXPECT_TRUE(refused(R"("bodies": [{"velocity": <0, 1e300, 0>}])", "bodies[0].velocity[1]: ", "too large"));
  EXPECT_TRUE(refused(R"("bodies": [{"colliders": [{}]}])", "bodies[0].colliders[0]: ", R"("shape" is missing)"));
  EXPECT_TRUE(refused(R"("bodies": [{"name": "a"}, {}, {"name": "a"}])", "bodies[2]: ", "taken by bodies[0]"));
  EXPECT_TRUE(refused(std::string(R"("bodies": [{"name": "door"}], "joints": [{"b": "dor", )") + pivot_type + "}]",
                      "joints[0].b: ", R"(did you mean "door")"));
}

TEST(Load, WhatTheWorldRefusesHasItsPlace) {
  EXPECT_TRUE(refused(R"("world": {"substeps": 0})", "world.substeps: "));
  EXPECT_TRUE(refused(R"("world": {"time_step": -1})", "world.time_step: "));
  EXPECT_TRUE(refused(R"("bodies": [{"mass": -1}])", "bodies[0].mass: "));
  EXPECT_TRUE(
      refused(one_body(R"({"type": "ball", "radius": 1}, "friction": -1)"), "bodies[0].colliders[0].friction: "));
  EXPECT_TRUE(refused(one_body(R"({"type": "plane"})", R"("mass": 1)"), "bodies[0].colliders[0]", "plane"));
  EXPECT_TRUE(
      refused(std::string(R"("bodies": [{}], "joints": [{"a": "#0", "b": "#0", )") + pivot_type + "}]", "joints[0]"));
}

TEST(Load, TheVersionAndDimensionsAreChecked) {
  EXPECT_EQ(SceneFile::parse(R"({"tumble": 2})", "f").error(),
            "f: tumble: this is format 2, and only format 1 can be read");
  EXPECT_EQ(SceneFile::parse(R"({"tumble": 1, "dimensions": 4})", "f").error(),
            "f: dimensions: expected 2 or 3, found 4");
  EXPECT_TRUE(SceneFile::read("absent.json").error().starts_with("absent.json: cannot open the file"));
  EXPECT_TRUE(
      load_world<5 - dim>(*SceneFile::parse(scene_text(R"("bodies": [])"), "f")).error().starts_with("f: dimensions"));
}

TEST(Load, TheCallersErrorHandlerHearsOnlyOfLaterMisuse) {
  int errors = 0;
  const nd::WorldOptions<dim> options{.on_error = [&](const Misuse&) { ++errors; }};
  EXPECT_FALSE(load_world<dim>(*SceneFile::parse(scene_text(R"("bodies": [{"mass": -1}])")), options));
  auto loaded = load_world<dim>(*SceneFile::parse(scene_text(R"("bodies": [{}])")), options);
  EXPECT_EQ(errors, 0);
  loaded->world.add_body({.mass = -1.0f});
  EXPECT_EQ(errors, 1);
}

}  // namespace
}  // namespace tumble::io::test
