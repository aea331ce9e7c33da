// From the world's joints to a block at the start of a step, and their impulses and readings back at its end.
#pragma once

#include "base/read_ahead.hpp"
#include "dynamics/solver/joints/wide/pose.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

/// The joints of one batch.
struct JointLanes {
  TUMBLE_INLINE JointLanes(const JointContext& context, const Batch& batch)
      : count(batch.count), entries(context.entries + batch.first) {
    for (int lane = 0; lane < lanes; ++lane) id[lane] = entry(lane).id;
  }

  [[nodiscard]] TUMBLE_INLINE const TreeEntry& entry(int lane) const { return entries[lane_item(lane, count)]; }
  template <class Field>
  [[nodiscard]] TUMBLE_INLINE Wide numbers(const Field& field) const {
    float values[lanes];
    TUMBLE_UNROLL
    for (int lane = 0; lane < lanes; ++lane) values[lane] = float(field(entry(lane)));
    return Wide::load(values);
  }

  uint32_t count;
  const TreeEntry* entries;
  uint32_t id[lanes];
};

/// One copy for each form, since it is long.
template <RowForm Form>
void factor_rows(JointRows<Form>& rows, const Mobility& below, const Mobility& above) {
  rows.factor(below, above);
}

/// Keeps the drives that some lane has.
template <RowForm Form>
void choose_rows(const JointContext& context, const JointLanes& joints, JointBlock<Form>& block, const RowList& list) {
  block.lock_count = list.lock_count;
  block.drive_count = 0;
  for (int i = 0; i < list.lock_count; ++i) block.source[i] = uint8_t(i);
  for (int index = 0; index < list.count - list.lock_count; ++index) {
    DriveState& drive = block.drives[block.drive_count];
    gather_into<DriveOf<Wide>>(drive,
                               [&](int lane) { return context.drives + size_t(joints.id[lane]) * max_drives + index; });
    const Mask limited = (drive.lower > -unbounded) | (drive.upper < unbounded);
    const Mask sprung = drive.stiffness + drive.damping > 0.0f;
    drive.passive = limited | sprung;
    drive.limited = any(limited);
    drive.sprung = any(sprung);
    drive.motorised = any(drive.strength > 0.0f);
    drive.servos = any(drive.servo > 0.0f);
    drive.slowest = -(drive.fastest = unbounded);
    drive.aim = drive.cap = drive.push = drive.drag = drive.saturation = 0.0f;
    if (drive.limited || drive.sprung || drive.motorised)
      block.source[list.lock_count + block.drive_count++] = uint8_t(list.lock_count + index);
  }
  block.row_count = block.lock_count + block.drive_count;
}

/// A spring in hertz and a servo go by the mass that their row moves while only its joint's locks hold.
template <RowForm Form>
void find_own_mobilities(JointBlock<Form>& block) {
  bool needed = false;
  for (int index = 0; index < block.drive_count; ++index)
    needed |= block.drives[index].sprung || block.drives[index].servos;
  if (!needed) return;
  for (int i = 0; i < block.row_count; ++i) {
    const bool lock = i < block.lock_count;
    block.rows[i].firmness = lock ? 1.0f : 0.0f;
    block.rows[i].compliance = lock ? block.states[i].response * 1e-7f : Wide(1.0f);
    block.rows[i].base = 0.0f;
  }
  Mobility own[2];
  set_diagonal(own[child], block.inverse_mass[child], block.anchored ? 0.0f : 1.0f);
  set_diagonal(own[parent], block.inverse_mass[parent], 1.0f);
  factor_rows(block, own[child], own[parent]);
  // What is left of the difference below this floor is rounding.
  for (int index = 0, i = block.lock_count; index < block.drive_count; ++index, ++i)
    block.drives[index].own_mobility = max(block.rows[i].mobility, block.states[i].response * 2e-6f);
  // The two rows across a target's arm point any way, so they share one mass.
  if (dim == 3 && block.kind == JointKind::Target) {
    Wide &first = block.drives[1].own_mobility, &second = block.drives[dim - 1].own_mobility;
    first = second = (first + second) * 0.5f;
  }
}

/// Sets the rows' impulses and speeds, which their first laws are guessed from.
template <RowForm Form>
void recall_rows(const JointContext& context, JointBlock<Form>& block, const JointMemoryOf<Wide>& memory) {
  const Velocity velocity[2] = {block.anchored ? read_anchored(context, block.slot[child])
                                               : read<&SolverBody::velocity>(context, block.slot[child]),
                                read<&SolverBody::velocity>(context, block.slot[parent])};
  const Mask never = Wide(1.0f) < Wide(0.0f);
  for (int i = 0; i < block.row_count; ++i) {
    auto& row = block.rows[i];
    const bool point = i < block.point_rows, stored = i < block.lock_count + block.drive_count;
    row.impulse = stored ? memory.impulses[block.source[i]] * context.settings.warm_scale : Wide(0.0f);
    if (point) row.impulse = block.on_b(row.impulse);
    row.speed = point ? block.template speed_of<true>(i, velocity) : block.template speed_of<false>(i, velocity);
    block.states[i].slips = block.states[i].leaks = never;
    block.states[i].holds = stored ? ~never : never;
    block.states[i].travel = block.states[i].closing = block.states[i].softened = block.states[i].motor_leak = 0.0f;
    if (!stored || i < block.lock_count) continue;
    const DriveState& drive = block.drives[i - block.lock_count];
    // A servo mends an error of position as a lock does, and like one it would ring under a great load with no leak.
    block.states[i].motor_leak = select(drive.servo > 0.0f, Wide(tuning::lock_leak), Wide(tuning::motor_leak));
    row.impulse = select(drive.passive | (drive.strength > 0.0f), row.impulse, Wide(0.0f));
  }
}

/// For the joints that follow, which are mostly of the same form.
template <RowForm Form>
TUMBLE_INLINE void read_rows_ahead(const JointContext& context, const JointLanes& joints) {
  const auto first = uint32_t(joints.entries - context.entries) + joints.count;
  for (uint32_t index = first; index < min(first + lanes, context.entry_end); ++index) {
    const uint32_t id = context.entries[index].id;
    read_ahead(context.anchors[id]);
    if constexpr (Form == RowForm::Pivot) {
      read_ahead(context.pivot_memories[id]);
    } else {
      read_ahead(context.memories[id]);
      read_ahead(context.setups[id]);
      read_ahead(context.drives[size_t(id) * max_drives]);
    }
  }
}

template <RowForm Form>
TUMBLE_COMPACT void open_block(const JointContext& context, const JointLanes& joints, JointBlock<Form>& block,
                               bool in_tree, Wide rate) {
  read_rows_ahead<Form>(context, joints);
  block.anchored = joints.entries[0].anchored;
  block.flipped = joints.numbers([](const TreeEntry& entry) { return entry.flipped; }) > 0.0f;
  PlacementOf<Wide> at[2];
  Wide length_scale = infinity;
  TUMBLE_UNROLL
  for (int side = 0; side < 2; ++side) {
    const bool anchored = side == child && block.anchored;
    for (int lane = 0; lane < lanes; ++lane) {
      const uint32_t body = joints.entry(lane).body[side];
      block.slot[side][lane] = anchored ? body : context.slot_of_body[body];
    }
    const FrameOf<Wide> frame =
        anchored ? anchored_frame(context, block.slot[side]) : gather(context.frames, block.slot[side]);
    at[side] = frame.at;
    block.inverse_mass[side] = frame.inverse_mass;
    block.root[side] = frame.root;
    length_scale = min(length_scale, frame.length_scale);
  }
  block.allowed = length_scale * (context.settings.tolerance * tuning::joint_tolerance);
  const JointAnchorsOf<Wide> anchors = gather(context.anchors, joints.id);
  const WideVec offset = offset_between(at[child], at[parent]);

  if constexpr (Form == RowForm::Pivot) {
    const PivotMemoryOf<Wide> memory = gather(context.pivot_memories, joints.id);
    TUMBLE_UNROLL
    for (int side = 0; side < 2; ++side)
      block.anchor[side] = select(block.flipped, anchors.anchor[1 - side], anchors.anchor[side]);
    block.start_offset = offset;
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis)
      block.rows[axis].impulse = block.on_b(memory.impulse[axis]) * context.settings.warm_scale;
    block.rough_angle = recounted(block.on_b(memory.rough_angle), inverse(at[child].rotation) * at[parent].rotation);
    pose_pivot(context, block, 0, rate);
  } else {
    const JointMemoryOf<Wide> memory = gather(context.memories, joints.id);
    block.kind = joints.entries[0].kind;
    const auto setups = [&](int lane) { return context.setups + joints.id[lane]; };
    if constexpr (Form == RowForm::Pinned) {
      Wide head[offsetof(JointSetup, length) / sizeof(float)];
      gather_into(head, setups);
      copy_fields<sizeof head / sizeof(Wide)>(&block.setup, head);
    } else {
      gather_into(block.setup, setups);
    }
    block.bounded = any(min(block.setup.max_force, block.setup.max_torque) < unbounded);
    block.track = memory.track;
    block.force = {};
    block.torque = WideAngular{};
    block.running = 0.0f;
    block.start_offset = select(block.flipped, -offset, offset);
    for (int side = 0; side < 2; ++side) {
      block.anchor[side] = anchors.anchor[side];
      if (block.kind != JointKind::Pulley) continue;
      block.start_from_pulley[side] = select(block.flipped, offset_from_pulley(block.setup, side, at[1 - side]),
                                             offset_from_pulley(block.setup, side, at[side]));
    }
    for (int lane = 0; lane < lanes && has_path(block.kind); ++lane) block.id[lane] = joints.id[lane];
    RowList list(Form == RowForm::Pinned);
    const JointFramesOf<Wide> frames = list_rows(context, block, 0, list);
    choose_rows(context, joints, block, list);
    if (in_tree && has_span(block.kind)) block.row_count += dim - 1;
    pose_rows(block, frames, list);
    find_own_mobilities(block);
    recall_rows(context, block, memory);
  }
}

/// After each substep. `velocity` is by side.
template <RowForm Form>
TUMBLE_INLINE void keep_count(JointBlock<Form>& block, const Velocity* velocity, Wide substep) {
  if constexpr (Form != RowForm::Pivot) {
    TUMBLE_UNROLL
    for (int axis = 0; axis < block.point_rows; ++axis)
      block.force[axis] = block.force[axis] + block.on_b(block.rows[axis].impulse);
    for (int i = block.point_rows; i < block.row_count; ++i) {
      const auto& row = block.rows[i];
      if (block.states[i].turning) {
        block.torque = block.torque + block.states[i].axis * row.impulse;
      } else if constexpr (Form == RowForm::General) {
        block.force += select(block.flipped, row.linear[child], row.linear[parent]) * row.impulse;
      }
    }
  } else if constexpr (dim == 2) {
    const auto turn = block.root[parent].spin(velocity[parent].spin) - block.root[child].spin(velocity[child].spin);
    block.rough_angle = block.rough_angle + component(turn, 0) * substep;
  }
}

template <RowForm Form>
TUMBLE_COMPACT void finish_block(const JointContext& context, const JointLanes& joints, const JointBlock<Form>& block) {
  const SolverSettings& settings = context.settings;
  const auto store = [&]<class Record>(Record* table, const auto& memory, const auto& carry) {
    Record spare{};
    const auto row = [&](int lane) {
      return context.deferred[block.slot[parent][lane]] ? &spare : table + joints.id[lane];
    };
    auto whole = memory;
    if (settings.carry > 0) carry(whole, gather<decltype(whole)>(row));
    scatter(row, cleaned(whole));
  };
  if constexpr (Form == RowForm::Pivot) {
    PivotMemoryOf<Wide> memory{{}, block.on_b(block.rough_angle)};
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis)
      memory.impulse[axis] = block.on_b(block.rows[axis].impulse) * settings.store_scale;
    store(context.pivot_memories, memory,
          [&](auto& own, const auto& old) { own.impulse += old.impulse * settings.carry; });
  } else {
    const Wide per_second = 1 / settings.time_step;
    JointMemoryOf<Wide> memory{.track = block.track,
                               .force = block.force * per_second,
                               .torque = block.torque * per_second,
                               .running = block.running};
    for (int i = 0; i < block.lock_count + block.drive_count; ++i) {
      const Wide impulse = block.rows[i].impulse * settings.store_scale;
      memory.impulses[block.source[i]] = i < block.point_rows ? block.on_b(impulse) : impulse;
    }
    if (block.kind == JointKind::Gear) {
      // A body that has overflowed is put back, and what the gear has counted of its turning must be dropped.
      Wide wild = length_squared(read<&SolverBody::velocity>(context, block.slot[parent]).linear);
      if (!block.anchored) wild = wild + length_squared(read<&SolverBody::velocity>(context, block.slot[child]).linear);
      memory.track.angle = select(wild < 1e30f, memory.track.angle, Wide(unbounded));
    }
    store(context.memories, memory, [&](auto& own, const auto& old) {
      for (int i = 0; i < max_joint_rows; ++i) own.impulses[i] = own.impulses[i] + old.impulses[i] * settings.carry;
    });
  }
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
