// The substep counts that an island may take, how stiff each makes it, and how far up its budget reaches.
#pragma once

#include "base/tuning.hpp"
#include "dynamics/graph/state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Four levels double the count. Those above `top_level` only rank errors.
inline constexpr int top_level = 24, level_count = 64;

/// The level's substeps over the world's.
constexpr float substep_ratio_at(int level) { return float((4 + level % 4) << (level / 4)) / 4; }

constexpr int substeps_at(int level, int world_substeps) {
  return (world_substeps * ((4 + level % 4) << (level / 4)) + 3) / 4;
}

/// The stiffness of every soft constraint over that at level 0.
constexpr float gain_at(int level) { return square(substep_ratio_at(level)); }

/// With no instruction for it in the base set, `std::popcount` is a call.
constexpr uint32_t count_colors(uint64_t colors) {
  colors -= colors >> 1 & 0x5555555555555555;
  colors = (colors & 0x3333333333333333) + (colors >> 2 & 0x3333333333333333);
  return uint32_t(((colors + (colors >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

/// In halves: a body counts as one, and so does a constraint between two.
inline uint32_t half_work(const DynamicsState& state, uint32_t body) {
  const uint64_t joint_colors = state.joints.colors(body);
  return 2 + count_colors(state.contacts.colors(body)) + (joint_colors != 0 ? count_colors(joint_colors) : 0);
}

/// The work that an island may do in all. It falls smoothly from many times the plain work to hardly more.
inline float allowed_work(float work, float budget) {
  const float size = work / tuning::budget_knee;
  const float factor = tuning::budget_factor / (1 + size * size * size) + tuning::budget_share;
  return work * (1 + budget * factor);
}

inline int affordable_level(float work, float budget) {
  const float substep_ratio = allowed_work(work, budget) / work;
  int level = 0;
  while (level < top_level && substep_ratio_at(level + 1) <= substep_ratio) ++level;
  return level;
}

/// Whether an island can pay for being solved twice.
inline bool can_rerun(float work, float budget) { return allowed_work(work, budget) >= 2 * work; }

/// How far a constraint may give before its island is reviewed out of turn. The last review left the island with
/// `error`, and its most pinched body with `pinch` times that.
inline float alarm_after(float error, float pinch) {
  return error > 1 ? 2 * pinch * error : max(pinch * min(1.5f * error, 1.0f), 1.0f);
}

inline bool is_in_turn(bool restless, uint64_t step_count) {
  return step_count % (restless ? tuning::review_interval : tuning::long_interval) == 0;
}

}  // namespace tumble::core::TUMBLE_DIM
