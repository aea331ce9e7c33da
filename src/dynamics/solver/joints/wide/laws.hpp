// Which law each row of a joint obeys in a substep: its lock, a limit, its motor's speed, or a known force.
//
// A drive's impulse falls as its speed rises: gently along its spring, by a step at its motor's speed, and without end
// at a limit. The guess is the piece of that curve which the row would be on if it alone were solved again. An answer
// that is right is its own guess, whatever mobility is assumed (the primal-dual active set method; Hintermüller, Ito
// and Kunisch, 2002). A row that wrongly holds only takes energy away, so when in doubt it holds.
#pragma once

#include "base/tuning.hpp"
#include "dynamics/solver/joints/wide/rows.hpp"
#include "math/angles.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

/// What a row is, beside its numbers in the elimination.
struct RowState {
  Wide position;
  Wide response;     ///< The speed that a unit impulse would give it if its bodies were free.
  WideAngular axis;  ///< Of b, not scaled.
  Wide closing;      ///< The speed that would mend its error.
  Wide travel;       ///< What it keeps of the speed that mends its error.
  Wide carried;      ///< Its impulse in the last substep. That of a wrong guess in this one would be a spring wound up.
  Wide softened;     ///< The share of its spring's give that the user did not ask for.
  Wide motor_leak;   ///< The share of its impulse that it forgets while its motor holds.
  Mask holds;        ///< It has a target speed, and not a known force.
  Mask leaks;        ///< It holds as a lock or a limit.
  Mask slips;        ///< It is at the joint's maximum force.
  bool turning;
};

struct DriveState : DriveOf<Wide> {
  Wide own_mobility;  ///< With only the joint's locks holding. It is found only for a spring or a servo.
  // Its curve in this substep.
  Wide slowest, fastest;
  Wide aim, cap;
  Wide push, drag;
  Wide saturation;  ///< Its motor's impulse while that is all it has, and else 0.
  Mask passive;     ///< It has a limit or a spring.
  // Whether any lane has one.
  bool limited, motorised, sprung, servos;
};

/// What a row is about to be asked to do.
struct Law {
  Mask holds;
  Mask leaks;   ///< It mends an error of position.
  Wide target;  ///< If it holds.
  Wide rest;
  Wide base;  ///< If not.
  Wide drag;
  Wide impulse;  ///< What it would then give.
  Wide motor;    ///< The part of that which the joint's maximum force does not bound.
  Wide saturation;
  Mask slips;
};

/// Short of a limit, it allows just the speed that gets there in a substep, so there is nothing to bounce back from.
TUMBLE_INLINE void find_limits(DriveState& drive, const RowState& row, Wide per_second) {
  const Wide below = drive.lower - row.position, above = drive.upper - row.position;
  const Mask shut = drive.lower >= drive.upper;
  drive.slowest = select(shut | (below > 0.0f), row.closing, below * per_second);
  drive.fastest = select(shut | (above < 0.0f), row.closing, above * per_second);
}

/// Returns where the motor is making headway.
TUMBLE_INLINE Mask find_motor(DriveState& drive, const RowState& row, Wide speed, Wide strength,
                              const SolverSettings& settings) {
  const float h = settings.substep, frequency = settings.servo_frequency;
  Wide asked = drive.speed;
  Mask has_way = strength > 0.0f;
  if (drive.servos) {
    // A critically damped approach, no faster than half its force can stop from.
    // It trails a moving goal by 2 / ω + h, so it aims that far ahead of where the goal is in the middle of the step.
    const float lead = 2 / frequency + (h - settings.time_step) / 2;
    const Wide way = drive.goal + drive.goal_speed * lead - row.position, distance = abs(way);
    const Wide smooth = (signed_as(speed, way) + distance * (h * square(frequency))) * (1 / square(1 + h * frequency));
    const Wide most = min(min(distance * frequency, sqrt(strength * (drive.own_mobility * distance))), drive.speed);
    const Mask servo = drive.servo > 0.0f;
    asked = select(servo, signed_as(clamp(smooth, Wide(0.0f), most), way), asked);
    has_way = has_way & (~servo | (distance > 1e-3f));
  }
  // It stops at a limit, which a strong motor would otherwise strain against.
  drive.aim = clamp(asked, min(drive.slowest, Wide(0.0f)), max(drive.fastest, Wide(0.0f)));
  drive.cap = strength * h;
  return has_way & (speed * asked > square(asked) * 0.5f);
}

// A spring pushes from where the bodies are before they move, which keeps its energy. Taking the stretch at the end of
// the substep is stable but damps, so that is done only as the spring gets too stiff for the substep to follow.
//
// One that closes a loop would ring ever louder if it were stiffer than a soft joint, whose `give` is not 0.
TUMBLE_INLINE void find_spring(DriveState& drive, RowState& row, Wide h, float give) {
  const Wide scale = select(drive.per_mass > 0.0f, reciprocal_or_zero(drive.own_mobility), Wide(1.0f)) * h;
  Wide stiffness = drive.stiffness * scale;
  if (give > 0) {
    const Wide kept = Wide(1.0f) / max(stiffness * drive.own_mobility * (give / tuning::stiffest_spring), Wide(1.0f));
    stiffness = stiffness * kept;
    row.softened = Wide(1.0f) - kept;
  }
  const Wide foresight = square(min(stiffness * drive.own_mobility * (h * 4.0f), Wide(1.0f)));
  const Mask slack = (row.position > drive.rest_lower) & (row.position < drive.rest_upper);
  drive.drag = select(slack, Wide(0.0f), drive.damping * scale + stiffness * foresight * h);
  drive.push = stiffness * (clamp(row.position, drive.rest_lower, drive.rest_upper) - row.position);
}

/// From the row's last speed and impulse. Speeds within `near` of a limit's count as at it.
TUMBLE_INLINE Law drive_law(const DriveState& drive, const RowState& row, Wide last_speed, Wide last_impulse,
                            Wide mobility, Wide near) {
  const Wide mass = reciprocal_or_zero(mobility), free_speed = last_speed - mobility * last_impulse;
  const Wide needed = (drive.aim - free_speed) * mass - (drive.push - drive.drag * drive.aim);
  const Wide motor = clamp(needed, -drive.cap, drive.cap);
  // A motor that would jump from one end of its force to the other most likely holds in between.
  const Mask turns = (abs(needed) < drive.cap) | (motor * drive.saturation < 0.0f);
  Wide speed = free_speed + mobility * (drive.push + motor);
  if (drive.sprung) speed = speed / (Wide(1.0f) + mobility * drive.drag);
  speed = select(turns, drive.aim, speed);
  // Only a row that is at a limit, or was seen to pass it, is stopped. The mobility is too rough to foretell that.
  const Mask low = drive.slowest + drive.fastest > 0.0f;
  const Mask at_lower = (last_speed < drive.slowest + near) | (row.leaks & low & (last_impulse > 0.0f));
  const Mask at_upper = (last_speed > drive.fastest - near) | (row.leaks & ~low & (last_impulse < 0.0f));
  const Mask stopped =
      ((speed < drive.slowest) & at_lower) | ((speed > drive.fastest) & at_upper) | (drive.slowest >= drive.fastest);
  speed = select(stopped, clamp(speed, drive.slowest, drive.fastest), speed);
  const Mask holds = turns | stopped;
  const Wide base = drive.push + motor;
  return {.holds = holds,
          .leaks = stopped,
          .target = speed,
          .rest = select(stopped, row.travel, speed),
          .base = base,
          .drag = drive.drag,
          .impulse = select(holds, (speed - free_speed) * mass, base - drive.drag * speed),
          .motor = motor,
          .saturation = select(holds, Wide(0.0f), motor),
          .slips = stopped & ~stopped};
}

TUMBLE_INLINE Law lock_law(const RowState& row, Wide last_speed, Wide last_impulse, Wide mobility) {
  const Mask always = Wide(0.0f) <= Wide(0.0f);
  const Wide impulse = last_impulse + (row.closing - last_speed) * reciprocal_or_zero(mobility);
  return {always, always, row.closing, row.travel, 0.0f, 0.0f, impulse, 0.0f, 0.0f, ~always};
}

/// Puts the law in force in the chosen lanes.
template <class Row>
TUMBLE_INLINE void enact(const Law& law, Mask chosen, RowState& state, Row& row) {
  const Wide kept = state.carried * (Wide(1.0f) - select(law.leaks, Wide(tuning::lock_leak), state.motor_leak));
  row.firmness = select(chosen, select(law.holds, Wide(1.0f), law.drag), row.firmness);
  row.compliance =
      select(chosen, select(law.holds, state.response * tuning::rigid_compliance, Wide(1.0f)), row.compliance);
  row.target = select(chosen, select(law.holds, law.target, Wide(0.0f)), row.target);
  row.base = select(chosen, select(law.holds, kept, law.base), row.base);
  row.rest = select(chosen, law.rest, row.rest);
  state.holds = (chosen & law.holds) | (~chosen & state.holds);
  state.leaks = (chosen & law.leaks) | (~chosen & state.leaks);
  state.slips = (chosen & law.slips) | (~chosen & state.slips);
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
