// How the joint kernels find and follow the two bodies of each lane.
#pragma once

#include "dynamics/solver/wide_bodies.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

/// The joints of one batch.
struct JointLanes {
  TUMBLE_INLINE JointLanes(const SolverContext& context, uint32_t index)
      : count(context.joint_batches[index].count), entries(context.joint_entries + context.joint_batches[index].first) {
    for (int lane = 0; lane < lanes; ++lane) id[lane] = entries[lane_item(lane, count)].id;
  }

  uint32_t count;
  const JointEntry* entries;
  uint32_t id[lanes];
};

struct JointSide {
  /// Bodies, not slots, if it is anchored.
  uint32_t slot[lanes];
  bool anchored;
  WideVec inverse_mass;
  InertiaRootOf<Wide> root;

  /// Takes side `s` of the joints, and gives where its bodies start.
  TUMBLE_INLINE PlacementOf<Wide> open(const SolverContext& context, const JointLanes& joints, int s) {
    anchored = joints.entries[0].anchored[s] != 0;
    for (int lane = 0; lane < lanes; ++lane) {
      const uint32_t body = joints.entries[lane_item(lane, joints.count)].body[s];
      slot[lane] = anchored ? body : context.slot_of_body[body];
    }
    const FrameOf<Wide> frame = anchored ? anchored_frame(context, slot) : gather(context.frames, slot);
    inverse_mass = frame.inverse_mass;
    root = frame.root;
    return frame.at;
  }

  [[nodiscard]] TUMBLE_INLINE ProgressOf<Wide> progress(const SolverContext& context, float seconds) const {
    if (!anchored) return gather(context.progress, slot);
    const MotionOf<Wide> motion = gather(context.motions, slot);
    return {motion.velocity * seconds, small_turn(motion.spin * seconds) * motion.at.rotation};
  }

  TUMBLE_INLINE void warm_start(const SolverContext& context, const Velocity& change) const {
    write<&SolverBody::drift>(context, slot, read<&SolverBody::drift>(context, slot) + change);
  }
};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
