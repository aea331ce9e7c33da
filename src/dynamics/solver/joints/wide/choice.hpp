// Chooses the laws of a block's rows: a guess at the start of a substep, and a revision after each solve.
#pragma once

#include "dynamics/solver/joints/wide/block.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

/// Which changes of law a choice may make.
enum class Latitude : uint8_t { Any, LargeMisses, Settling, TakingHold };

template <RowForm Form>
class LawChooser {
 public:
  TUMBLE_INLINE LawChooser(const SolverSettings& settings, JointBlock<Form>& block)
      : settings_(settings), block_(block) {}

  /// `slack` is by row, or null: the speed by which a soft row yields to its load.
  void guess(Wide rate, const Wide* slack) {
    for (int i = block_.bounded ? 0 : block_.lock_count; i < block_.lock_count + block_.drive_count; ++i)
      block_.states[i].carried = block_.rows[i].impulse;
    Wide squares[2] = {0.0f, 0.0f};
    for (int i = 0; i < block_.lock_count && block_.bounded; ++i)
      squares[block_.states[i].turning] = squares[block_.states[i].turning] + square(block_.states[i].position);
    for (int i = 0; i < block_.lock_count; ++i) {
      RowState& state = block_.states[i];
      state.closing = -state.position * rate;
      if (block_.bounded) limit_closing(i, sqrt(squares[state.turning]), rate);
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

  /// A joint that has given way comes straight back, no faster than half its maximum force can stop it from. It keeps
  /// that speed, since its bodies really have to travel. `distance` is that of all rows which share the maximum.
  TUMBLE_INLINE void limit_closing(int i, Wide distance, Wide rate) const {
    RowState& state = block_.states[i];
    // A lever makes a point light, but only until the rest of the joint holds.
    const Wide sliding = max_coordinate(block_.inverse_mass[child] + block_.inverse_mass[parent]);
    const Wide mobility = state.turning ? state.response : min(state.response, sliding), most = *block_.bound(i);
    const Wide braking = sqrt(most * (mobility * distance));
    const Mask travels = (most < unbounded) & (braking < distance * rate);
    state.closing = select(travels, state.closing * (braking / (distance * rate)), state.closing);
    state.travel = select(travels, state.closing, Wide(0.0f));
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
    if (drive.limited) {
      const Wide error =
          -(max(drive.lower - state.position, Wide(0.0f)) + min(drive.upper - state.position, Wide(0.0f)));
      state.closing = -error * rate;
      if (block_.bounded) limit_closing(i, abs(error), rate);
      find_limits(drive, state, 1 / settings_.substep);
    }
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

  /// Narrows the changes to those that cannot cycle and give no energy. A row may take hold, give way at the joint's
  /// maximum force, and at last stand still.
  TUMBLE_INLINE Mask settle(int i, Mask chosen, Latitude latitude, Law& law) const {
    const auto& row = block_.rows[i];
    const RowState& state = block_.states[i];
    // A limit that may not let go must at least not pull the joint toward it.
    const Mask pulls = state.holds & state.leaks & (row.impulse * row.target > 0.0f) &
                       (abs(row.target - state.closing) > 0.0f) & ~law.slips;
    const Mask stands = chosen & (pulls | (state.slips & ~law.slips));
    const Mask gives_way = chosen & law.slips & ~state.slips & (state.leaks | ~state.holds);
    chosen = (chosen & law.holds & ~state.holds) | stands;
    if (latitude == Latitude::Settling) chosen = chosen | gives_way;
    law.holds = law.holds | stands;
    law.leaks = law.leaks & ~stands;
    law.target = select(stands, Wide(0.0f), law.target);
    law.rest = select(stands, Wide(0.0f), law.rest);
    return chosen;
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
      if (latitude >= Latitude::Settling) chosen = settle(i, chosen, latitude, law);
      if (!any(chosen)) return false;
    }
    enact(law, chosen, state, row);
    if (i >= block_.lock_count) {
      Wide& saturation = block_.drives[i - block_.lock_count].saturation;
      saturation = select(chosen, law.saturation, saturation);
    }
    return true;
  }

  /// The locks of one sort, where they clearly slip.
  struct Slip {
    Wide drag = 0.0f;  ///< Their maximum impulse over the speed of the slip, or else 0.
    Mask turns;
  };

  // A known force would lag behind a slip that turns, and keep it circling. So that one is opposed by a damper.
  [[nodiscard]] TUMBLE_INLINE Slip slip_of(bool turning, int end) const {
    Wide speed = 0.0f, load = 0.0f, power = 0.0f;
    int count = 0, last = 0;
    for (int i = 0; i < end; ++i) {
      if (block_.states[i].turning != turning) continue;
      const Wide behind = block_.states[i].closing - block_.rows[i].speed, impulse = block_.rows[i].impulse;
      speed = speed + square(behind);
      load = load + square(impulse);
      power = power + behind * impulse;
      ++count;
      last = i;
    }
    if (count < 2) return {0.0f, speed < 0.0f};
    const Wide most = *block_.bound(last) * settings_.substep;
    const Mask clear = (speed > square(least_miss(last))) & (sqrt(load) * 2.0f > most) & (power > 0.0f);
    return {select(clear, most / sqrt(speed), Wide(0.0f)), square(power) < speed * load * tuning::straight_slip};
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
      const Wide further = locks ? passive[i] - row.impulse : passive[i];
      agreement[state.turning] = agreement[state.turning] + select(state.slips, further * row.impulse, Wide(0.0f));
    }
    const Slip slip[2] = {slip_of(false, locks ? end : 0), slip_of(true, locks ? end : 0)};
    bool changed = false;
    for (int i = first; i < end; ++i) {
      RowState& state = block_.states[i];
      const Wide size = sqrt(squares[state.turning]), most = *block_.bound(i) * settings_.substep;
      // A slip that would turn right round most likely ends. So must one whose force has run ahead and gives energy.
      Mask slips = (*block_.bound(i) < unbounded) & (size > most) & (agreement[state.turning] >= 0.0f);
      if (!locks) slips = slips & (abs(passive[i]) > 0.0f);
      const auto& [drag, turns] = slip[state.turning];
      slips = slips | (drag > 0.0f);
      const Mask damped = (drag > 0.0f) & turns;
      Law& law = laws[i];
      law.holds = law.holds & ~slips;
      law.impulse = select(slips, law.motor + passive[i] * (most / size), law.impulse);
      law.impulse = select(drag > 0.0f, drag * (state.closing - block_.rows[i].speed), law.impulse);
      law.base = select(damped, drag * state.closing, select(slips, law.impulse, law.base));
      law.drag = select(damped, drag, select(slips, Wide(0.0f), law.drag));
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
  if (round < tuning::free_rounds) return Latitude::LargeMisses;
  return round < tuning::max_rounds / 2 ? Latitude::Settling : Latitude::TakingHold;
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
