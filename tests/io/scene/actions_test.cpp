// The actions of scene files.
#include "io/scene/support.hpp"

namespace tumble::io::test {
namespace {

std::string with_actions(const char* actions) {
  return R"("world": {"gravity": <0, 0, 0>}, "actions": [)" + std::string(actions) + "], " +
         one_body(R"({"type": "ball", "radius": 1})", R"("name": "b", "mass": 2)");
}

void run_until(Loaded& loaded, uint64_t step) {
  while (loaded.world.step_count() < step) {
    ASSERT_EQ(loaded.scene.apply_actions(loaded.world).error(), "");
    loaded.world.step();
  }
}

const char* const script = R"(
  {"step": 5, "do": "remove", "body": "b"},
  {"step": 1, "do": "set_velocity", "body": "b", "value": <3, 0, 0>},
  {"step": 1, "do": "impulse", "body": "b", "value": <0, 4, 0>},
  {"step": 2, "do": "teleport", "body": "b", "value": <10, 0, 0>},
  {"step": 3, "do": "impulse", "body": "b", "value": <0, 1, 0>, "point": <11, 0, 0>},
  {"step": 4, "do": "set_type", "body": "b", "value": "kinematic"})";

TEST(Actions, RunByStepAndThenInFileOrder) {
  auto loaded = load(with_actions(script));
  ASSERT_TRUE(loaded) << loaded.error();
  const nd::Body<dim> body = loaded->world.find_body("b");
  run_until(*loaded, 1);
  EXPECT_EQ(body.velocity(), vec(0, 0, 0));
  run_until(*loaded, 2);
  EXPECT_LT(length(body.velocity() - vec(3, 2, 0)), 1e-5);
  run_until(*loaded, 3);
  EXPECT_NEAR(body.position().x, 10 + 3.0 / 60, 1e-5);
  run_until(*loaded, 4);
  EXPECT_GT(body.world_vector(vec(1, 0, 0)).y, 0.01);
  run_until(*loaded, 5);
  EXPECT_EQ(body.type(), BodyType::Kinematic);
  run_until(*loaded, 6);
  EXPECT_FALSE(body);
}

TEST(Actions, ReplayAfterARestoreBringsTheirBodyBack) {
  auto loaded = load(with_actions(script));
  ASSERT_TRUE(loaded) << loaded.error();
  const nd::Snapshot<dim> start = loaded->world.snapshot();
  run_until(*loaded, 5);
  const uint64_t hash = loaded->world.hash();
  run_until(*loaded, 8);
  ASSERT_TRUE(loaded->world.restore(start));
  run_until(*loaded, 5);
  EXPECT_EQ(loaded->world.hash(), hash);
  run_until(*loaded, 6);
  EXPECT_TRUE(loaded->world.bodies().empty());
}

TEST(Actions, BadOnesAreRefusedAtLoad) {
  EXPECT_TRUE(refused(with_actions(R"({"step": -1, "do": "remove", "body": "b"})"), "actions[0].step: "));
  EXPECT_TRUE(refused(with_actions(R"({"step": 1, "do": "remov", "body": "b"})"), "actions[0].do: ", "did you mean"));
  EXPECT_TRUE(refused(with_actions(R"({"step": 1, "do": "remove", "body": "b", "value": 1})"), "actions[0].value: "));
  EXPECT_TRUE(refused(with_actions(R"({"step": 2, "do": "set_type", "body": "b", "value": "static"},
                                      {"step": 1, "do": "remove", "body": "b"})"),
                      "actions[0].body: ", "removed by actions[1]"));
}

TEST(Actions, OneThatTheWorldRefusesIsNamed) {
  auto loaded = load(R"("actions": [{"step": 0, "do": "set_type", "body": "#0", "value": "dynamic"}], )" +
                     one_body(R"({"type": "plane"})"));
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_TRUE(loaded->scene.apply_actions(loaded->world).error().starts_with("test.json: actions[0]: "));
}

}  // namespace
}  // namespace tumble::io::test
