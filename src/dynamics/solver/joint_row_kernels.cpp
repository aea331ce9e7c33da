// The passes over one block of joints with rows. They are apart from the pivots' so as not to crowd those loops.
#include "dynamics/solver/joint_rows.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

void prepare_drives(const SolverContext& context, const JointLanes& joints, RowBlock& block) {
  JointMemoryOf<Wide>& memory = block.memory;
  for (int index = 0; index < block.row_count - block.lock_count; ++index) {
    BlockDrive& drive = block.drives[index];
    static_cast<DriveOf<Wide>&>(drive) = gather<DriveOf<Wide>>(
        [&](int lane) { return context.joint_drives + size_t(joints.id[lane]) * max_drives + index; });
    const auto warm = [&](Wide& impulse, Mask present) {
      impulse = select(present, impulse * context.settings.warm_scale, Wide(0.0f));
      return any(present);
    };
    drive.limited = warm(memory.hold[block.lock_count + index], (drive.lower > -unbounded) | (drive.upper < unbounded));
    drive.motorised = warm(memory.motor[index], drive.strength > 0.0f);
    drive.sprung = warm(memory.spring[index], drive.stiffness + drive.damping > 0.0f);
  }
}

void add_load(RowBlock& block, const Wide* impulses) {
  JointMemoryOf<Wide>& memory = block.memory;
  for (int row = 0; row < block.row_count; ++row) {
    if (!block.acts(row)) continue;
    if (block.rows[row].turning)
      memory.torque = memory.torque + block.rows[row].axis * impulses[row];
    else
      memory.force += block.rows[row].jacobian[1].linear * impulses[row];
  }
}

}  // namespace

void prepare_rows(const SolverContext& context, const JointLanes& joints, RowBlock& block) {
  block.kind = joints.entries[0].kind;
  block.anchors = gather(context.joint_anchors, joints.id);
  block.setup = gather(context.joint_setups, joints.id);
  block.bounded = any(min(block.setup.max_force, block.setup.max_torque) < unbounded);
  JointMemoryOf<Wide>& memory = block.memory = gather(context.joint_memories, joints.id);
  memory.force = {};
  memory.torque = WideAngular{};
  memory.running = 0.0f;

  PlacementOf<Wide> at[2];
  ProgressOf<Wide> start[2];
  for (int s = 0; s < 2; ++s) {
    at[s] = block.side[s].open(context, joints, s);
    start[s].rotation = at[s].rotation;
    block.start_from_pulley[s] = offset_from_pulley(block.setup, s, at[s]);
    block.extra[s] = block.side[s].anchored ? read_anchored(context, block.side[s].slot) : Velocity{};
  }
  block.start_offset = offset_between(at[0], at[1]);
  block.describe_rows(start);
  for (int row = 0; row < block.lock_count; ++row) memory.hold[row] = memory.hold[row] * context.settings.warm_scale;
  prepare_drives(context, joints, block);
  block.find_responses();

  Wide impulses[max_joint_rows];
  for (int row = 0; row < block.row_count; ++row) impulses[row] = block.impulse(row);
  for (int s = 0; s < 2; ++s) {
    if (!block.side[s].anchored) block.side[s].warm_start(context, block.effect(s, impulses));
  }
}

void solve_rows(const SolverContext& context, RowBlock& block) { RowPass(context.settings, block, false).run(context); }

void relax_rows(const SolverContext& context, RowBlock& block, float seconds) {
  Wide impulses[max_joint_rows];
  for (int row = 0; row < block.row_count; ++row) impulses[row] = block.impulse(row);
  ProgressOf<Wide> progress[2];
  for (int s = 0; s < 2; ++s) {
    progress[s] = block.side[s].progress(context, seconds);
    if (!block.side[s].anchored) block.extra[s] = block.effect(s, impulses);
  }
  block.describe_rows(progress);
  block.find_responses();
  for (int s = 0; s < 2; ++s) {
    if (!block.side[s].anchored) block.extra[s] = block.effect(s, impulses) - block.extra[s];
  }
  RowPass(context.settings, block, true).run(context);
  for (int row = 0; row < block.row_count; ++row) impulses[row] = block.impulse(row);
  add_load(block, impulses);
}

void finish_rows(const SolverContext& context, const JointLanes& joints, RowBlock& block) {
  const Wide per_second = 1 / context.settings.time_step;
  block.memory.force *= per_second;
  block.memory.torque = block.memory.torque * per_second;
  scatter(context.joint_memories, joints.id, cleaned(block.memory));
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
