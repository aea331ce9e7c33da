// The keys of joints in scene files.
#include "support.hpp"

namespace tumble::io::test {
namespace {

std::string one_joint(std::string_view keys) {
  return R"("bodies": [{"name": "b", "position": <2, 0, 0>}], "joints": [{"b": "b", )" + std::string(keys) + "}]";
}

nd::JointOptions<dim> loaded_options(std::string_view keys) {
  const Result<Loaded> loaded = load(one_joint(keys));
  EXPECT_TRUE(loaded) << loaded.error();
  return loaded ? loaded->world.joints().at(0).options() : nd::JointOptions<dim>();
}

TEST(SceneJoints, TakeOpenLimitsServosAndSpringsInHertz) {
  const auto options = loaded_options(R"("type": "hinge", "limits": [null, 9], "start_angle": 7, "break_torque": 4,
      "motor": {"speed": 1, "max_force": 2, "position": 3}, "hertz": 2, "damping_ratio": 0.5, "rest_angle": 1)");
  EXPECT_EQ(options.limits, (JointLimits{.upper = 9}));
  EXPECT_EQ(options.motor, (JointMotor{1, 2, 3}));
  EXPECT_EQ(options.spring, (JointSpring{0, 0, 2, 0.5f, 1}));
  EXPECT_NEAR(options.start_angle.value_or(0), 7, 1e-5);
  EXPECT_EQ(options.break_torque, 4);
}

TEST(SceneJoints, MeasureTheirLengthsAsLoaded) {
  EXPECT_EQ(loaded_options(R"("type": "distance")").length, 2);
  EXPECT_EQ(loaded_options(R"("type": "spring", "stiffness": 5)").spring, (JointSpring{5, 0, 0, 0, 2}));
  EXPECT_EQ(loaded_options(R"("type": "pulley", "pulley_a": <0, 1, 0>, "pulley_b": <2, 3, 0>, "ratio": 2)").length, 7);
  EXPECT_EQ(loaded_options(R"("type": "groove", "from": <1, 0, 0>, "to": <4, 0, 0>)").limits, (JointLimits{0, 3}));
}

TEST(SceneJoints, TakeFrames) {
  const auto options = loaded_options(R"("type": "fixed", "frame_b": {"position": <0, 1, 0>})");
  EXPECT_EQ(options.anchor_a, nd::Position<dim>{} + vec(2, 1, 0));
}

TEST(SceneJoints, HaveAnItemForEachAxis) {
  const char* keys = R"("type": "six_axis", "linear": ["locked", "free", {"limits": [0, 1], "stiffness": 3}])";
  if (dim == 2) {
    EXPECT_TRUE(refused(one_joint(keys), "joints[0].linear", "there are 2"));
    EXPECT_EQ(loaded_options(R"("type": "six_axis", "angular": ["locked"])").angular[0], locked_axis);
    return;
  }
  const std::array<JointAxis, 3> expected{locked_axis, {}, {JointLimits{0, 1}, {}, JointSpring{3}}};
  EXPECT_EQ(loaded_options(keys).linear, expected);
}

TEST(SceneJoints, ThatAreBadAreRefusedAtTheirKey) {
  EXPECT_TRUE(refused(one_joint(R"("type": "hinge", "limits": [1, 0])"), "joints[0].limits", "reversed"));
  EXPECT_TRUE(refused(one_joint(R"("type": "slider", "axis": <0, 0, 0>)"), "joints[0].axis", "no length"));
  EXPECT_TRUE(refused(one_joint(R"("type": "fixed", "ratio": 2)"), "joints[0].ratio", "no meaning"));
  EXPECT_TRUE(refused(one_joint(R"("type": "motor", "motor": {"sped": 2})"), "joints[0].motor.sped", "speed"));
  EXPECT_TRUE(refused(one_joint(R"("type": "spring", "rest_length": 2)"), "joints[0].rest_length", "stiffness"));
  EXPECT_TRUE(refused(one_joint(R"("type": "spring", "stiffness": -1)"), "joints[0].stiffness", "negative"));
}

}  // namespace
}  // namespace tumble::io::test
