// A joint's rigid rows, against finite differences of their errors.
#include "dynamics/joints/rows.hpp"
#include "support/joints.hpp"
#include "world/simulated_world.hpp"

namespace tumble::test {
namespace {

namespace engine = core::TUMBLE_DIM;

std::vector<engine::RigidRow> rows_of(const World& world, const Joint& joint) {
  const engine::Dynamics& graph = engine::SimulatedWorld::of(world).graph;
  const auto index = uint32_t(joint.id());
  const auto [a, b] = graph.joints[index].body;
  engine::RigidRow rows[engine::max_joint_rows];
  return {rows, rows + list_rigid_rows(graph, index, graph.space.motions[a].at, graph.space.motions[b].at, rows)};
}

TEST(RigidRows, ErrorsGrowAtTheSpeedsOfTheirJacobians) {
  using enum JointType;
  constexpr size_t all = dimensions == 2 ? 3 : 6;
  std::vector<std::pair<JointOptions, size_t>> cases = {
      {{.type = pivot}, dimensions},
      {{.type = Fixed}, all},
      {{.type = Hinge, .limits = JointLimits{1, 2}}, all},
      {{.type = Slider, .axis = vec(1, 2, 3)}, all - 1},
      {{.type = Wheel}, all - 2},
      {{.type = Distance}, 1},
      {{.type = Distance, .limits = JointLimits{0, 1}}, 1},
      {{.type = Distance, .limits = JointLimits{0, 9}}, 0},
      {{.type = Gear, .ratio = 3}, 1},
      {{.type = Fixed, .max_force = 5}, 0},
      {{.type = Pulley, .length = 1, .ratio = 2, .pulley_a = at(1, 5), .pulley_b = at(4, 4)}, 1}};
  for (auto& [options, count] : cases) {
    TestWorld world;
    const Body bodies[2] = {options.a = add_weight(world), options.b = add_weight(world, at(1, 2, 1))};
    const Joint joint = world.add_joint(options);
    const std::vector<engine::RigidRow> before = rows_of(world, joint);
    ASSERT_EQ(before.size(), count);
    const Vec shift[2] = {vec(1, -2, 1) * 3e-4f, vec(-1, 1, 2) * 3e-4f};
    const Angular turn[2] = {cross(shift[0], vec(1, 1, 1)), cross(shift[1], vec(0, 1, 1))};
    for (int side = 0; side < 2; ++side)
      bodies[side].set_pose({bodies[side].position() + shift[side], Rotation::from_angle(turn[side])});
    const std::vector<engine::RigidRow> after = rows_of(world, joint);
    for (size_t row = 0; row < count; ++row) {
      using core::dot;
      float expected = before[row].error;
      for (int side = 0; side < 2; ++side)
        expected += dot(before[row].linear[side], shift[side]) + dot(before[row].angular[side], turn[side]);
      EXPECT_NEAR(after.at(row).error, expected, 1e-5) << "type " << int(options.type) << ", row " << row;
    }
  }
}

TEST(RigidRows, ATautRopeIsOneSidedAndNamesItsImpulse) {
  TestWorld world(sleepless);
  const Joint rope =
      world.add_joint({.type = JointType::Distance, .b = add_weight(world, at(0, -1), 3), .limits = JointLimits{0, 1}});
  world.run(1);
  const engine::RigidRow row = rows_of(world, rope).at(0);
  EXPECT_EQ(row.side, -1);
  const float* impulses = stored_joint_impulses(engine::SimulatedWorld::of(world).graph, uint32_t(rope.id()));
  EXPECT_NEAR(impulses[row.impulse], -3 * g * step_seconds / 4, 1e-4);
}

}  // namespace
}  // namespace tumble::test
