// Brings a block's rows up to where its bodies are.
#pragma once

#include "dynamics/joints/kinds/describe.hpp"
#include "dynamics/solver/joints/wide/block.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

/// A joint's rows as its kind describes them, for a and b.
struct RowList {
  explicit RowList(bool leave_out_point) : has_point(leave_out_point), count(has_point ? dim : 0), lock_count(count) {}
  RowList(const RowList&) = delete;
  RowList& operator=(const RowList&) = delete;
  RowList(RowList&&) = delete;
  RowList& operator=(RowList&&) = delete;
  ~RowList() = default;

  TUMBLE_INLINE void lock(const RowOf<Wide>& row) {
    drive(row);
    lock_count = count;
  }
  TUMBLE_INLINE void drive(const RowOf<Wide>& row) { rows[count++] = row; }

  bool has_point;  ///< The rows of a shared point are left to the caller.
  int count;
  int lock_count;
  // In a union, so that the rows are not cleared first.
  union {
    RowOf<Wide> rows[max_joint_rows];
  };
};

TUMBLE_INLINE bool has_span(JointKind kind) { return kind == JointKind::Rod || kind == JointKind::Distance; }

/// The cross product of `arm` with a unit vector along an axis.
TUMBLE_INLINE Wide angular_along(const nd::Vec<2, Wide>& arm, int axis) { return axis == 0 ? -arm.y : arm.x; }
TUMBLE_INLINE nd::Vec<3, Wide> angular_along(const nd::Vec<3, Wide>& arm, int axis) {
  if (axis == 0) return {0.0f, arm.z, -arm.y};
  if (axis == 1) return {-arm.z, 0.0f, arm.x};
  return {arm.y, -arm.x, 0.0f};
}

/// Returns the row's response.
template <RowForm Form>
TUMBLE_INLINE Wide pose_point_row(JointBlock<Form>& block, int axis, const WideVec* arm) {
  const WideAngular below = block.root[child].scaled_axis(angular_along(-arm[child], axis));
  const WideAngular above = block.root[parent].scaled_axis(angular_along(arm[parent], axis));
  block.rows[axis].angular[child] = below;
  block.rows[axis].angular[parent] = above;
  const Wide response = block.inverse_mass[parent][axis] + length_squared(above);
  return block.anchored ? response : response + (block.inverse_mass[child][axis] + length_squared(below));
}

template <RowForm Form>
TUMBLE_INLINE void pose_row(JointBlock<Form>& block, int index, const RowOf<Wide>& given) {
  auto& row = block.rows[index];
  Wide response = 0.0f;
  TUMBLE_UNROLL
  for (int side = 0; side < 2; ++side) {
    row.angular[side] =
        block.root[side].scaled_axis(select(block.flipped, given.angular[1 - side], given.angular[side]));
    Wide own = length_squared(row.angular[side]);
    if constexpr (Form == RowForm::General) {
      row.linear[side] = select(block.flipped, given.linear[1 - side], given.linear[side]);
      own = own + dot(row.linear[side] * block.inverse_mass[side], row.linear[side]);
    }
    if (side == parent || !block.anchored) response = response + own;
  }
  RowState& state = block.states[index];
  state.position = given.position;
  state.response = response;
  state.axis = given.angular[1];
  state.turning = given.turning;
}

/// Also brings that side's inertia up to date.
template <RowForm Form>
TUMBLE_INLINE ProgressOf<Wide> progress_of(const JointContext& context, JointBlock<Form>& block, int side,
                                           int substep) {
  if (side == parent || !block.anchored) {
    const ProgressOf<Wide> progress = gather(context.progress, block.slot[side]);
    progress.update(block.root[side]);
    return progress;
  }
  const Wide seconds = context.settings.substep * float(substep);
  const MotionOf<Wide> motion = gather(context.motions, block.slot[side]);
  return {{small_turn(motion.spin * seconds) * motion.at.rotation}, motion.velocity * seconds};
}

/// Also sets its laws, which never change.
TUMBLE_INLINE void pose_pivot(const JointContext& context, JointBlock<RowForm::Pivot>& block, int substep, Wide rate) {
  WideVec arm[2], tip[2];
  TUMBLE_UNROLL
  for (int side = 0; side < 2; ++side) {
    const ProgressOf<Wide> progress = progress_of(context, block, side, substep);
    arm[side] = progress.rotation * block.anchor[side];
    tip[side] = progress.shift + arm[side];
  }
  const WideVec error = block.start_offset + (tip[parent] - tip[child]);
  TUMBLE_UNROLL
  for (int axis = 0; axis < dim; ++axis) {
    auto& row = block.rows[axis];
    row.compliance = pose_point_row(block, axis, arm) * tuning::rigid_compliance;
    row.target = -error[axis] * rate;
    row.base = row.impulse * (1 - tuning::lock_leak);
  }
}

/// The lanes' curves differ, so each is searched by itself.
TUMBLE_OUT_OF_LINE void list_path_rows(const JointContext& context, RowsPart& block, const JointFramesOf<Wide>& frames,
                                       RowList& list) {
  PathPlace places[lanes];
  const auto row = [&](int lane) { return places + lane; };
  scatter(row, PathPlaceOf<Wide>{.point = transposed_times(frames.axes, frames.gap), .knot = block.track.tooth});
  for (int lane = 0; lane < lanes; ++lane) {
    if (lane > 0 && block.id[lane] == block.id[lane - 1])
      places[lane] = places[lane - 1];
    else
      follow_path(context.paths, block.id[lane], places[lane].point, places[lane]);
  }
  const auto place = gather<PathPlaceOf<Wide>>(row);
  block.track.tooth = place.knot;
  describe_path(frames, place, block.kind == JointKind::Rail, list);
}

/// Poses the rows of a shared point, and lists the others for `pose_rows`.
template <RowForm Form>
JointFramesOf<Wide> list_rows(const JointContext& context, JointBlock<Form>& block, int substep, RowList& list) {
  const ProgressOf<Wide> progress[2] = {progress_of(context, block, child, substep),
                                        progress_of(context, block, parent, substep)};
  WideRotation rotation[2];
  WideVec shift[2];
  TUMBLE_UNROLL
  for (int side = 0; side < 2; ++side) {
    rotation[side] = select(block.flipped, progress[1 - side].rotation, progress[side].rotation);
    shift[side] = select(block.flipped, progress[1 - side].shift, progress[side].shift);
  }
  const WideVec offset = block.start_offset + (shift[1] - shift[0]);
  JointFramesOf<Wide> frames = joint_frames(block.kind, block.anchor, block.setup, rotation, offset, block.track);
  for (int side = 0; side < 2 && block.kind == JointKind::Pulley; ++side)
    frames.from_pulley[side] = block.start_from_pulley[side] + shift[side];
  if (Form == RowForm::General && has_path(block.kind))
    list_path_rows(context, block, frames, list);
  else
    describe(block.kind, frames, block.setup, block.track, list);
  return frames;
}

template <RowForm Form>
void pose_rows(JointBlock<Form>& block, const JointFramesOf<Wide>& frames, const RowList& list) {
  if constexpr (Form == RowForm::Pinned) {
    const WideVec arm[2] = {select(block.flipped, frames.arm[1], frames.arm[0]),
                            select(block.flipped, frames.arm[0], frames.arm[1])};
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      RowState& state = block.states[axis];
      state.response = pose_point_row(block, axis, arm);
      state.position = block.on_b(frames.gap[axis]);
      state.turning = false;
    }
  }
  const int described = block.lock_count + block.drive_count;
  for (int index = block.point_rows; index < described; ++index) pose_row(block, index, list.rows[block.source[index]]);
  if constexpr (Form == RowForm::General) {
    if (described == block.row_count) return;
    WideVec across[dim - 1];
    find_tangents(list.rows[0].linear[1], across);
    for (int k = 0; k < dim - 1; ++k) pose_row(block, described + k, gap_row(frames, across[k]));
    block.inverse_span = reciprocal_or_zero(length(frames.gap));
  }
}

template <RowForm Form>
TUMBLE_INLINE void pose(const JointContext& context, JointBlock<Form>& block, int substep, Wide rate) {
  if constexpr (Form == RowForm::Pivot) {
    pose_pivot(context, block, substep, rate);
  } else {
    RowList list(Form == RowForm::Pinned);
    pose_rows(block, list_rows(context, block, substep, list), list);
  }
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
