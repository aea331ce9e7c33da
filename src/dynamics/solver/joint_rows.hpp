// One pass over the rows of a batch of joints: its locks, and then each drive's spring, motor and limits.
//
// Whatever is done only because some lane needs it leaves the other lanes exactly as they were.
#pragma once

#include "dynamics/solver/joint_block.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

class RowPass {
 public:
  RowPass(const SolverSettings& settings, RowBlock& block, bool relax)
      : block_(block),
        memory_(block.memory),
        relax_(relax),
        h_(settings.substep),
        inverse_h_(1 / settings.substep),
        rate_(settings.joint_softness.bias_rate),
        mass_scale_(relax ? 1 : settings.joint_softness.mass_scale),
        impulse_scale_(settings.joint_softness.impulse_scale) {}

  void run(const SolverContext& context) {
    Velocity velocity[2];
    for (int s = 0; s < 2; ++s) {
      if (block_.side[s].anchored) continue;
      velocity[s] = read<&SolverBody::velocity>(context, block_.side[s].slot);
      if (!relax_) velocity[s] = velocity[s] + block_.extra[s];
    }
    for (int row = 0; row < block_.row_count; ++row) {
      before_[row] = block_.impulse(row);
      if (!block_.acts(row)) continue;
      speed_[row] = block_.rows[row].carried;
      for (int s = 0; s < 2; ++s) {
        if (!block_.side[s].anchored) speed_[row] = speed_[row] + row_speed(block_.rows[row].jacobian[s], velocity[s]);
      }
    }
    solve_locks();
    solve_drives();
    Wide change[max_joint_rows];
    for (int row = 0; row < block_.row_count; ++row) change[row] = changed(row);
    for (int s = 0; s < 2; ++s) {
      if (!block_.side[s].anchored)
        write<&SolverBody::velocity>(context, block_.side[s].slot, velocity[s] + block_.effect(s, change));
    }
  }

 private:
  [[nodiscard]] TUMBLE_INLINE Wide changed(int row) const { return block_.impulse(row) - before_[row]; }
  [[nodiscard]] TUMBLE_INLINE Wide bound(int row) const {
    return block_.rows[row].turning ? block_.setup.max_torque : block_.setup.max_force;
  }

  /// The speed at which a row that may give way closes `error`. From afar it is one that half its force can stop from,
  /// and the relax pass keeps it, since the bodies really have to travel.
  [[nodiscard]] Wide closing_speed(int row, Wide error) const {
    const Wide soft = relax_ ? Wide(0.0f) : error * rate_;
    if (!block_.bounded) return soft;
    const Wide braking = sqrt(bound(row) * (block_.rows[row].response[row] * abs(error)));
    return select((bound(row) < unbounded) & (braking < abs(error) * rate_), signed_as(braking, error), soft);
  }

  /// Scales the impulses of the linear rows from `first` to `end` down to the joint's maximum, and likewise those of
  /// the turning ones. Motors have maxima of their own. Returns where it had to.
  Mask give_way(int first, int end) {
    const bool springs = first >= block_.lock_count;
    Wide squares[2] = {0.0f, 0.0f};
    for (int row = first; row < end; ++row) {
      const Wide load = springs ? memory_.hold[row] + memory_.spring[row - first] : memory_.hold[row];
      squares[block_.rows[row].turning] = squares[block_.rows[row].turning] + load * load;
    }
    Mask slips = Wide(1.0f) < Wide(0.0f);
    for (int row = first; row < end; ++row) {
      const Wide size = sqrt(squares[block_.rows[row].turning]), most = bound(row) * h_;
      const Mask over = (bound(row) < unbounded) & (size > most);
      const Wide scale = select(over, most / size, Wide(1.0f));
      memory_.hold[row] = memory_.hold[row] * scale;
      if (springs) memory_.spring[row - first] = memory_.spring[row - first] * scale;
      slips = slips | over;
    }
    return slips;
  }

  void solve_locks() {
    const int count = block_.lock_count;
    Wide wanted[max_locks], impulse[max_locks];
    for (int row = 0; row < count; ++row)
      impulse[row] = wanted[row] = -(speed_[row] + closing_speed(row, block_.rows[row].position));
    block_.solve_locks(impulse);
    for (int row = 0; row < count; ++row) memory_.hold[row] = softened(row, impulse[row]);
    if (!block_.bounded) return;
    const Mask slips = give_way(0, count);
    if (!any(slips)) return;

    // The joint solution counted on impulses that it cannot have. A step of projected descent does not, and with one
    // mass for all rows of a sort, the force that is left opposes the slip.
    Wide sums[2] = {0.0f, 0.0f}, held[max_locks];
    for (int row = 0; row < count; ++row)
      sums[block_.rows[row].turning] = sums[block_.rows[row].turning] + block_.rows[row].response[row];
    for (int row = 0; row < count; ++row) {
      held[row] = memory_.hold[row];
      memory_.hold[row] = before_[row] + wanted[row] * reciprocal_or_zero(sums[block_.rows[row].turning]);
    }
    give_way(0, count);
    for (int row = 0; row < count; ++row) memory_.hold[row] = select(slips, memory_.hold[row], held[row]);
    holding_ = select(slips, Wide(0.0f), Wide(1.0f));
  }

  /// A lock is soft only to what it bears beyond its reactions to the drives. Those are large at the end of a lever,
  /// and yielding to them would set the lever spinning.
  [[nodiscard]] Wide softened(int row, Wide rigid_change) const {
    if (relax_) return before_[row] + rigid_change;
    Wide own_load = before_[row];
    for (int other = block_.lock_count; other < block_.row_count; ++other) {
      if (!block_.acts(other)) continue;
      own_load = own_load + block_.drives[other - block_.lock_count].reaction[row] * before_[other];
    }
    return before_[row] + (rigid_change * mass_scale_ - own_load * impulse_scale_);
  }

  void solve_drives() {
    const int locks = block_.lock_count, count = block_.row_count - locks;
    for (int index = 0; index < count; ++index) {
      const BlockDrive& drive = block_.drives[index];
      if (!drive.acts()) continue;
      const int row = locks + index;
      const Wide* response = block_.rows[row].response;
      Wide speed = speed_[row];
      for (int lock = 0; lock < locks; ++lock) speed = speed + response[lock] * changed(lock);
      for (int other = 0; other < index; ++other) {
        if (block_.drives[other].acts())
          speed = speed + (response[locks + other] - drive.relief[other] * holding_) * changed(locks + other);
      }
      // What is left of the difference below this floor is rounding.
      const Wide mobility = max(response[row] - drive.relief[index] * holding_, response[row] * 2e-6f);
      const Wide mass = reciprocal_or_zero(mobility);
      const auto settle = [&](Wide& impulse, Wide next) {
        speed = speed + (next - impulse) * mobility;
        impulse = next;
      };
      // A spring pushes once a substep, from where the bodies are before they move. That is what keeps its energy.
      if (drive.sprung && !relax_) settle(memory_.spring[index], spring_impulse(index, speed, mobility, mass));
      if (drive.motorised) settle(memory_.motor[index], motor_impulse(index, speed, mobility, mass));
      if (drive.limited) memory_.hold[row] = limit_impulse(index, speed, mass);
    }
    if (block_.bounded) give_way(locks, block_.row_count);
    for (int index = 0; index < count; ++index) {
      const BlockDrive& drive = block_.drives[index];
      if (!drive.acts()) continue;
      const Wide change = changed(locks + index) * holding_;
      for (int lock = 0; lock < locks; ++lock) memory_.hold[lock] = memory_.hold[lock] - drive.reaction[lock] * change;
    }
    if (block_.bounded && count > 0) give_way(0, locks);
  }

  [[nodiscard]] Wide spring_impulse(int index, Wide speed, Wide mobility, Wide mass) const {
    const BlockDrive& drive = block_.drives[index];
    const Wide scale = select(drive.per_mass > 0.0f, mass, Wide(1.0f)) * h_, stiffness = drive.stiffness * scale;
    // Taking the stretch at the end of the substep is stable but damps, so it is done only as the spring gets too stiff
    // for the substep to follow.
    const Wide foresight = square(min(stiffness * mobility * (h_ * 4.0f), Wide(1.0f)));
    const Wide drag = drive.damping * scale + stiffness * foresight * h_;
    const Wide stretch = block_.rows[block_.lock_count + index].position - drive.rest;
    const Wide free_speed = speed - memory_.spring[index] * mobility;
    return -(stiffness * stretch + drag * free_speed) / (Wide(1.0f) + drag * mobility);
  }

  Wide motor_impulse(int index, Wide speed, Wide mobility, Wide mass) {
    const BlockDrive& drive = block_.drives[index];
    const int row = block_.lock_count + index;
    const Wide position = block_.rows[row].position, strength = min(drive.strength, bound(row));
    const Wide way = drive.goal - position;
    const Wide approach = min(min(abs(way) * rate_, sqrt(strength * (mobility * abs(way)))), drive.speed);
    const Mask servo = drive.servo > 0.0f;
    const Wide asked = select(servo, signed_as(approach, way), drive.speed);
    // It stops at a limit, which a strong motor would otherwise push through.
    const Wide target = clamp(asked, min((drive.lower - position) * inverse_h_, Wide(0.0f)),
                              max((drive.upper - position) * inverse_h_, Wide(0.0f)));
    const Mask running = (speed * asked > square(asked) * 0.5f) & (strength > 0.0f) & (~servo | (abs(way) > 1e-3f));
    memory_.running = select(running, Wide(1.0f), memory_.running);
    return clamp(memory_.motor[index] + (target - speed) * mass, -(strength * h_), strength * h_);
  }

  /// Short of a limit, it allows just the speed that gets there in a substep, so there is nothing to bounce back from.
  [[nodiscard]] Wide limit_impulse(int index, Wide speed, Wide mass) const {
    const BlockDrive& drive = block_.drives[index];
    const int row = block_.lock_count + index;
    const auto push = [&](Wide impulse, Wide room, Wide opening) {
      const Mask short_of_it = room > 0.0f;
      const Wide bias = select(short_of_it, room * inverse_h_, closing_speed(row, min(room, Wide(0.0f))));
      return max((impulse - (opening + bias) * mass) * select(short_of_it, Wide(1.0f), mass_scale_), Wide(0.0f));
    };
    const Wide position = block_.rows[row].position, impulse = memory_.hold[row];
    return push(impulse, position - drive.lower, speed) - push(-impulse, drive.upper - position, -speed);
  }

  RowBlock& block_;
  JointMemoryOf<Wide>& memory_;
  bool relax_;
  Wide h_, inverse_h_, rate_, mass_scale_, impulse_scale_;
  Wide holding_ = 1.0f;  ///< 0 where the locks are giving way.
  Wide speed_[max_joint_rows];
  Wide before_[max_joint_rows];
};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
