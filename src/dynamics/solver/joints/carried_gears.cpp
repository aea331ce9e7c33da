#include "dynamics/solver/joints/carried_gears.hpp"

#include "base/sort.hpp"
#include "base/tuning.hpp"
#include "dynamics/joints/kinds/frames.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

template <class Row>
float speed_of(const SolverContext& context, const Row& row, VelocityOf<float> SolverBody::* field) {
  float speed = row.carried;
  for (int side = 0; side < 3 && row.slot[side] != none; ++side)
    speed += dot(row.angular[side], (context.solver_bodies[row.slot[side]].*field).spin);
  return speed;
}

template <class Row>
void push(const SolverContext& context, const Row& row, VelocityOf<float> SolverBody::* field, float impulse) {
  for (int side = 0; side < 3 && row.slot[side] != none; ++side)
    (context.solver_bodies[row.slot[side]].*field).spin += row.angular[side] * impulse;
}

/// As the kernels store them: with no denormals and no negative zero.
float stored(float value) { return abs(value) < 1e-17f ? 0 : value; }

}  // namespace

void CarriedGears::plan(Grouping& grouping, Workers& /*workers*/) {
  forest_.update();
  rows_.clear();
  for (const CarriedGear& gear : forest_.carried_gears) rows_.push_back({gear, grouping.group_of_body[gear.body[1]]});
  sort_by(rows_, [](const Row& row) { return std::pair(row.group, row.gear.id); });
}

std::span<CarriedGears::Row> CarriedGears::rows_of(uint32_t group) {
  const auto found = std::ranges::equal_range(rows_, group, {}, &Row::group);
  return {found.begin(), found.end()};
}

bool CarriedGears::open(const SolverContext& /*context*/, const Group& /*group*/, uint32_t group_index,
                        int /*workspace*/) {
  return !rows_of(group_index).empty();
}

template <class Visit>
void CarriedGears::for_rows(GroupStep& step, const Visit& visit) {
  step.runner.each(1, [&](uint32_t /*job*/) { std::ranges::for_each(rows_of(step.group_index), visit); });
}

bool CarriedGears::prepare(GroupStep& step) {
  const SolverContext& context = step.context;
  for_rows(step, [&](Row& row) {
    const auto& [id, body] = row.gear;
    const JointSetup& setup = dynamics_.joints.setup(id);
    const auto axle_of = [&](int side) {
      return axle<float>(context.motions[body[side]].at.rotation * setup.rotation[side]);
    };
    const Angular axes[3] = {axle_of(0) * -setup.ratio, axle_of(1), axle_of(0) * setup.ratio - axle_of(1)};
    row.axis = axes[1];
    row.carried = row.response = row.total = 0;
    for (int side = 0; side < 3; ++side) {
      row.slot[side] = dynamics_.space.is_dynamic(body[side]) ? context.slot_of_body[body[side]] : none;
      if (row.slot[side] == none) {
        row.carried = dot(axes[side], context.motions[body[side]].spin);
      } else {
        row.angular[side] = context.frames[row.slot[side]].root.scaled_axis(axes[side]);
        row.response += length_squared(row.angular[side]);
      }
    }
    row.angle = dynamics_.joints.memory(id).track.angle;
    row.impulse = row.start_impulse = dynamics_.joints.memory(id).impulses[0] * context.settings.warm_scale;
    push(context, row, &SolverBody::drift, row.impulse);
  });
  return false;
}

void CarriedGears::set_impulse(const SolverContext& context, Row& row, float impulse) const {
  const float most = dynamics_.joints.setup(row.gear.id).max_torque * context.settings.substep;
  const float before = std::exchange(row.impulse, clamp(impulse, -most, most));
  push(context, row, &SolverBody::velocity, row.impulse - before);
}

void CarriedGears::solve(GroupStep& step) {
  const SoftnessOf<float>& soft = step.context.settings.loop_softness;
  for_rows(step, [&](Row& row) {
    const float error = row.angle - dynamics_.joints.setup(row.gear.id).phase;
    const float target =
        soft_target(-error * soft.bias_rate, row.impulse * row.response * soft.impulse_scale, soft.recovery);
    const float speed = speed_of(step.context, row, &SolverBody::velocity);
    set_impulse(step.context, row, row.impulse + (target - speed) * reciprocal_or_zero(row.response));
  });
}

void CarriedGears::relax(GroupStep& step) {
  for_rows(step, [&](Row& row) {
    row.angle += speed_of(step.context, row, &SolverBody::drift) * step.context.settings.substep;
    const float speed = speed_of(step.context, row, &SolverBody::velocity);
    set_impulse(step.context, row, row.impulse - speed * reciprocal_or_zero(row.response));
    row.total += row.impulse;
  });
}

void CarriedGears::report(const GroupStep& step, Array<Strain>& strains) {
  const SolverSettings& settings = step.context.settings;
  for (const Row& row : rows_of(step.group_index)) {
    const float end = abs(row.impulse), load = max(min(abs(row.start_impulse), end), end / tuning::impact_tolerance);
    const float give = load * row.response * settings.loop_softness.give * tuning::joint_lever_arm * settings.meter;
    const float length_scale =
        min(step.context.frames[row.slot[0]].length_scale, step.context.frames[row.slot[1]].length_scale);
    strains.push_back({{row.slot[0], row.slot[1]},
                       give / (length_scale * settings.tolerance * tuning::joint_tolerance),
                       StrainKind::OfJoint});
  }
}

void CarriedGears::finish(GroupStep& step) {
  const SolverContext& context = step.context;
  for_rows(step, [&](const Row& row) {
    if (context.deferred[row.slot[1]] != 0) return;
    JointMemory& memory = dynamics_.joints.write_memories().edit(row.gear.id);
    memory.impulses[0] =
        stored(row.impulse * context.settings.store_scale + memory.impulses[0] * context.settings.carry);
    memory.track.angle = stored(row.angle);
    for (int axis = 0; axis < freedoms - dim; ++axis)
      component(memory.torque, axis) = stored(component(row.axis, axis) * row.total / context.settings.time_step);
    // For its readings, and for when it has no carrier any more.
    for (int side = 0; side < 2; ++side) {
      const Rotation rotation = normalized(context.progress[row.slot[side]].rotation);
      memory.track.last[side] = rotation * dynamics_.joints.setup(row.gear.id).rotation[side];
    }
  });
}

}  // namespace tumble::core::TUMBLE_DIM
