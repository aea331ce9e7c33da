// Chooses the laws of a block's rows: a guess at the start of a substep, and a revision after each solve.
#pragma once

#include "dynamics/solver/joints/wide/block.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

/// Which changes of law a choice may make.
enum class Latitude : uint8_t { Any, LargeMisses, TakingHold };

template <RowForm Form>
class LawChooser {
 public:
  TUMBLE_INLINE LawChooser(const SolverSettings& settings, JointBlock<Form>& block)
      : settings_(settings), block_(block) {}

  /// `slack` is by row, or null: the speed by which a soft row yields to its load.
  void guess(Wide rate, const Wide* slack) {
    for (int i = block_.bounded ? 0 : block_.lock_count; i < block_.lock_count + block_.drive_count; ++i)
      block_.states[i].carried = block_.rows[i].impulse;
    for (int i = 0; i < block_.lock_count; ++i) {
      RowState& state = block_.states[i];
      state.closing = closing_speed(state.position, rate, block_.bound(i), state.response, state.travel);
      if (slack != nullptr) state.closing = softened(state.closing, slack[i], state.travel);
      if (!block_.bounded) hold(i);
    }
    for (int index = 0; index < block_.drive_count; ++index) find_curve(index, rate, slack);
    choose(Latitude::Any);
  }

  /// Returns whether any law changed.
  bool choose(Latitude latitude) {
    const int locks = block_.lock_count, end = locks + block_.drive_count;
    if (block_.bounded) {
      const bool changed = choose_bounded(0, locks, latitude);
      return choose_bounded(locks, end, latitude) || changed;
    }
    bool changed = false;
    for (int i = locks; i < end; ++i) changed |= adopt(i, law_of(i, block_.states[i].response), latitude);
    return changed;
  }

 private:
  [[nodiscard]] TUMBLE_INLINE Wide softened(Wide closing, Wide slack, Wide travel) const {
    return soft_target(closing, slack, select(abs(travel) > 0.0f, Wide(1.0f), Wide(settings_.loop_softness.recovery)));
  }

  TUMBLE_INLINE void hold(int i) {
    auto& row = block_.rows[i];
    RowState& state = block_.states[i];
    state.holds = state.leaks = Wide(0.0f) <= Wide(0.0f);
    row.firmness = 1.0f;
    row.compliance = state.response * tuning::rigid_compliance;
    row.target = state.closing;
    row.base = row.impulse * (1 - tuning::lock_leak);
    row.rest = 0.0f;
  }

  TUMBLE_INLINE void find_curve(int index, Wide rate, const Wide* slack) {
    const int i = block_.lock_count + index;
    DriveState& drive = block_.drives[index];
    RowState& state = block_.states[i];
    if (drive.limited) find_limits(drive, state, rate, block_.bound(i), 1 / settings_.substep);
    if (drive.motorised) {
      const Wide strength = block_.bounded ? min(drive.strength, *block_.bound(i)) : drive.strength;
      const Mask running = find_motor(drive, state, block_.rows[i].speed, strength, settings_);
      block_.running = select(running, Wide(1.0f), block_.running);
    }
    if (drive.sprung) find_spring(drive, state, settings_.substep, slack != nullptr ? settings_.loop_softness.give : 0);
    if (drive.limited && slack != nullptr) {
      const Wide closing = softened(state.closing, slack[i], state.travel);
      for (Wide* speed : {&drive.slowest, &drive.fastest})
        *speed = select(abs(*speed - state.closing) > 0.0f, *speed - slack[i], closing);
      state.closing = closing;
    }
  }

  [[nodiscard]] TUMBLE_INLINE Law law_of(int i, Wide mobility) const {
    const auto& row = block_.rows[i];
    return drive_law(block_.drives[i - block_.lock_count], block_.states[i], row.speed, row.impulse, mobility,
                     least_miss(i));
  }

  [[nodiscard]] TUMBLE_INLINE float least_miss(int i) const {
    return block_.states[i].turning ? tuning::turning_miss : tuning::linear_miss * settings_.meter;
  }

  TUMBLE_INLINE bool adopt(int i, Law law, Latitude latitude) {
    auto& row = block_.rows[i];
    RowState& state = block_.states[i];
    Mask chosen = Wide(0.0f) <= Wide(0.0f);
    if (latitude != Latitude::Any) {
      const Wide difference = select(law.holds, law.target - row.target, law.base - row.base);
      const Mask differs = (law.holds & ~state.holds) | (state.holds & ~law.holds) | (abs(difference) > 0.0f);
      chosen =
          differs & (abs(law.impulse - row.impulse) * select(law.holds, state.response, row.mobility) > least_miss(i));
      chosen = chosen | (law.slips & state.holds);
      if (latitude == Latitude::TakingHold) {
        // A limit that may not let go must at least not pull the joint toward it, which would give energy.
        const Mask pulls = chosen & state.holds & state.leaks & (row.impulse * row.target > 0.0f) &
                           (abs(row.target - state.closing) > 0.0f);
        chosen = (chosen & law.holds & ~state.holds) | pulls;
        law.holds = law.holds | pulls;
        law.leaks = law.leaks & ~pulls;
        law.target = select(pulls, Wide(0.0f), law.target);
        law.rest = select(pulls, Wide(0.0f), law.rest);
      }
      if (!any(chosen)) return false;
    }
    enact(law, chosen, state, row);
    if (i >= block_.lock_count) {
      Wide& saturation = block_.drives[i - block_.lock_count].saturation;
      saturation = select(chosen, law.saturation, saturation);
    }
    return true;
  }

  /// The joint's maximum force bounds the linear rows together, and its maximum torque the turning ones. Motors have
  /// maxima of their own. With one mobility for all rows of a sort, the force that is left opposes the slip.
  bool choose_bounded(int first, int end, Latitude latitude) {
    const bool locks = first < block_.lock_count;
    Wide mobility[2] = {0.0f, 0.0f}, squares[2] = {0.0f, 0.0f}, agreement[2] = {0.0f, 0.0f}, passive[max_joint_rows];
    for (int i = first; i < end; ++i) {
      const RowState& state = block_.states[i];
      const Wide own = locks ? state.response : select(block_.drives[i - first].passive, state.response, Wide(0.0f));
      mobility[state.turning] = mobility[state.turning] + own;
    }
    Law laws[max_joint_rows];
    for (int i = first; i < end; ++i) {
      const auto& row = block_.rows[i];
      const RowState& state = block_.states[i];
      const Wide shared =
          select(*block_.bound(i) < unbounded, max(mobility[state.turning], state.response), state.response);
      laws[i] = locks ? lock_law(state, row.speed, row.impulse, shared) : law_of(i, shared);
      passive[i] = laws[i].impulse - laws[i].motor;
      if (!locks)
        passive[i] = select(laws[i].leaks | (laws[i].drag > 0.0f) | (abs(block_.drives[i - first].push) > 0.0f),
                            passive[i], Wide(0.0f));
      squares[state.turning] = squares[state.turning] + square(passive[i]);
      agreement[state.turning] = agreement[state.turning] + select(state.slips, passive[i] * row.impulse, Wide(0.0f));
    }
    bool changed = false;
    for (int i = first; i < end; ++i) {
      RowState& state = block_.states[i];
      const Wide size = sqrt(squares[state.turning]), most = *block_.bound(i) * settings_.substep;
      // A slip that would turn right round most likely ends.
      Mask slips = (*block_.bound(i) < unbounded) & (size > most) & (agreement[state.turning] >= 0.0f);
      if (!locks) slips = slips & (abs(passive[i]) > 0.0f);
      Law& law = laws[i];
      law.holds = law.holds & ~slips;
      law.impulse = select(slips, law.motor + passive[i] * (most / size), law.impulse);
      law.base = select(slips, law.impulse, law.base);
      law.drag = select(slips, Wide(0.0f), law.drag);
      law.slips = slips;
      changed |= adopt(i, law, latitude);
    }
    return changed;
  }

  const SolverSettings& settings_;
  JointBlock<Form>& block_;
};

/// Which changes may follow a solve.
TUMBLE_INLINE Latitude latitude_after(int round) {
  return round < tuning::free_rounds ? Latitude::LargeMisses : Latitude::TakingHold;
}

/// A row that does not hold goes on as it moved.
template <RowForm Form>
TUMBLE_INLINE void aim_to_relax(JointBlock<Form>& block) {
  if constexpr (Form != RowForm::Pivot) {
    for (int i = block.bounded ? 0 : block.lock_count; i < block.row_count; ++i)
      block.rows[i].rest = select(block.states[i].holds, block.rows[i].rest, block.rows[i].speed);
  }
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
