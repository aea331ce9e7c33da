// From the engine to the wheels: the gearbox, the clutch, the differentials and the steering of tracks.
//
// A wheel is light, but heavy while its tyre grips. So each coupling is solved against its wheels' true answer to a
// torque, which is piecewise linear, and not against their inertia.
#include "base/tuning.hpp"
#include "controllers/vehicle/drive.hpp"

namespace tumble::core::TUMBLE_DIM {

void VehicleStep::make_spindles() {
  const bool tracked = is(VehicleType::Tracked);
  const VehicleControls& controls = vehicle_.controls;
  float shares = 0, handbrakes = 0, widest = 0;
  for (const WheelRecord& wheel : wheels_) {
    shares += wheel.traits.driven ? wheel.traits.torque_share : 0;
    handbrakes += wheel.traits.handbrake ? 1 : 0;
  }
  spindles_.assign(tracked ? 2 : wheels_.size(), {});
  for (uint32_t i = 0; i < wheels_.size(); ++i) {
    const WheelTraits& wheel = wheels_[i].traits;
    const float aside = dot(wheel.position - traits_.pivot, traits_.left);
    Tyre& tyre = tyres_[i];
    tyre.spindle = !tracked ? i : aside > 0 ? 0 : 1;
    widest = max(widest, abs(aside));
    Spindle& spindle = spindles_[tyre.spindle];
    if (spindle.radius == 0) spindle = {.radius = wheel.radius, .start_spin = wheels_[i].spin};
    spindle.ahead = dot(wheel.position, traits_.forward);
    spindle.inertia += (tracked ? tuning::track_inertia : tuning::wheel_inertia) * mass_ / float(wheels_.size()) *
                       square(spindle.radius);
    spindle.brake += controls.brake * traits_.brake_torque * wheel.share * seconds_;
    if (wheel.driven) spindle.share += wheel.torque_share / shares;
    if (wheel.handbrake) spindle.handbrake += controls.handbrake * traits_.handbrake_torque / handbrakes * seconds_;
    if (!tyre.touches) continue;
    spindle.spent += tyre.forward.impulse * spindle.radius;
    spindle.load += tyre.normal.impulse;
    const auto rank = [&](uint32_t index) { return std::pair(!wheels_[index].skidding, wheels_[index].load); };
    if (spindle.lead == none || rank(i) > rank(spindle.lead)) spindle.lead = i;
  }
  track_gap_ = vehicle_.steering_angle * traits_.turn_rate * 2 * widest;
  if (traits_.engine.exists()) return start_engine();
  const float top_speed = controls.throttle < 0 ? traits_.top_speed / -3 : traits_.top_speed;
  for (Spindle& spindle : spindles_) {
    const float fade = 1 - square(clamp(spindle.start_spin * spindle.radius / top_speed, 0, 1));
    spindle.drive = controls.throttle * traits_.engine_torque * spindle.share * fade * seconds_;
  }
}

/// It has the terms that were added since the last.
void VehicleStep::end_coupling(Coupling::Kind kind, float bias) {
  Array<Coupling>& all = scratch_.couplings;
  all.push_back({kind, bias, all.empty() ? 0 : all.back().end_term, uint32_t(scratch_.terms.size())});
}

void VehicleStep::couple() {
  Array<Coupling::Term>& terms = scratch_.terms;
  terms.clear();
  if (vehicle_.gear != 0 && vehicle_.shift_left == 0) {
    for (uint32_t i = 0; i < spindles_.size(); ++i)
      terms.push_back({i, traits_.engine.ratio(vehicle_.gear) * spindles_[i].share});
    end_coupling(Coupling::Clutch);
  }
  if (is(VehicleType::Tracked)) {
    terms.push_back({0, -spindles_[0].radius});
    terms.push_back({1, spindles_[1].radius});
    return end_coupling(Coupling::Steering);
  }
  float middle = 0, front = 0;
  for (const Spindle& spindle : spindles_) middle += spindle.ahead * spindle.share;
  const auto is_front = [&](const Spindle& spindle) { return spindle.ahead > middle + spindle.radius / 8; };
  for (const Spindle& spindle : spindles_) front += is_front(spindle) ? spindle.share : 0;
  if (traits_.center_bias > 1 && front > 0 && front < 1) {
    for (uint32_t i = 0; i < spindles_.size(); ++i)
      terms.push_back({i, spindles_[i].share / (is_front(spindles_[i]) ? front : front - 1)});
    end_coupling(Coupling::Differential, traits_.center_bias);
  }
  for (uint32_t i = 0; i < wheels_.size() && traits_.axle_bias > 1; ++i) {
    const uint32_t other = wheels_[i].traits.partner;
    if (other == none || other < i || spindles_[i].share * spindles_[other].share == 0) continue;
    terms.push_back({i, 1});
    terms.push_back({other, -1});
    end_coupling(Coupling::Differential, traits_.axle_bias);
  }
}

// It goes by the speed over the ground, so that spinning wheels do not make it change up.
int VehicleStep::wanted_gear() const {
  const EngineTraits& engine = traits_.engine;
  const int gear = vehicle_.gear, top = int(engine.gears.count);
  if (!engine.automatic) return min(vehicle_.controls.gear, top);
  if (vehicle_.controls.throttle < 0) return -1;
  if (gear <= 0 && vehicle_.controls.throttle == 0) return gear;
  float spin = 0, shares = 0;
  for (const Spindle& spindle : spindles_) {
    if (spindle.lead == none) continue;
    spin += present_speed(tyres_[spindle.lead].forward) / spindle.radius * spindle.share;
    shares += spindle.share;
  }
  const auto revs = [&](int in) {
    return spin * reciprocal_or_zero(shares) * engine.ratio(in) / (engine.max_rpm * radians_per_rpm);
  };
  if (gear > 0 && (vehicle_.shift_left > 0 || shares == 0)) return gear;
  int wanted = max(gear, 1);
  while (wanted < top && revs(wanted) > engine.shift_up) ++wanted;
  // Only to a gear that it would not leave again at once.
  while (wanted > 1 && revs(wanted) < engine.shift_down && revs(wanted - 1) < 0.9f * engine.shift_up) --wanted;
  return wanted;
}

void VehicleStep::start_engine() {
  const EngineTraits& engine = traits_.engine;
  vehicle_.shift_left = vehicle_.shift_left > 1.5f * seconds_ ? vehicle_.shift_left - seconds_ : 0;
  const int gear = wanted_gear();
  if (gear != vehicle_.gear) vehicle_.shift_left = min(gear, vehicle_.gear) > 0 ? engine.shift_time : 0;
  vehicle_.gear = gear;

  const float throttle = vehicle_.shift_left > 0 ? 0 : abs(vehicle_.controls.throttle);
  const std::span<const float> curve = engine.torque_curve.all();
  const float place =
      clamp((vehicle_.rpm - engine.idle_rpm) / (engine.max_rpm - engine.idle_rpm), 0, 1) * float(curve.size() - 1);
  const auto low = size_t(place);
  const float share = curve[low] + (curve[min(low + 1, curve.size() - 1)] - curve[low]) * (place - float(low));
  engine_drag_ = -engine.braking * (1 + vehicle_.rpm / engine.max_rpm) / 2 * engine.max_torque * seconds_;
  engine_push_ = engine_drag_ * (1 - throttle) + share * throttle * engine.max_torque * seconds_;
}

// The limiter takes off just as much throttle as holds it at its top speed.
std::pair<float, float> VehicleStep::engine_spin(float torque) const {
  const EngineTraits& engine = traits_.engine;
  const auto after = [&](float push) { return vehicle_.rpm * radians_per_rpm + (push - torque) / engine.inertia; };
  const float top = engine.max_rpm * radians_per_rpm, idle = engine.idle_rpm * radians_per_rpm;
  const float spin = max(clamp(top, after(engine_drag_), after(engine_push_)), idle);
  return {spin, spin == top || spin == idle ? 0 : 1 / engine.inertia};
}

std::pair<float, float> VehicleStep::torque_range(const Coupling& coupling) const {
  if (coupling.kind == Coupling::Steering) {
    const float most = tuning::track_steering * mass_ * meter_ * seconds_;
    return {-most, most};
  }
  if (coupling.kind == Coupling::Clutch) {
    const EngineTraits& engine = traits_.engine;
    const float most = engine.clutch_torque * (1 - vehicle_.controls.clutch) * seconds_;
    const float above_idle = (vehicle_.rpm - engine.idle_rpm) * radians_per_rpm * engine.inertia + engine_push_;
    return {-most, clamp(above_idle, 0, most)};
  }
  if (coupling.bias == infinity) return {-1e15f, 1e15f};
  // It moves torque from one side to the other, until their ratio is `bias` times what it was.
  float first = 0, second = 0;
  for (uint32_t i = coupling.first_term; i < coupling.end_term; ++i) {
    const auto [spindle, weight] = scratch_.terms[i];
    (weight > 0 ? first : second) += spindles_[spindle].drive - weight * coupling.torque;
  }
  const auto most = [&](float to, float from) {
    return to * from * (coupling.bias - 1) * reciprocal_or_zero(from + coupling.bias * to);
  };
  const float gained = most(abs(first), abs(second)), lost = most(abs(second), abs(first));
  return first + second > 0 ? std::pair(-lost, gained) : std::pair(-gained, lost);
}

// Newton's method, kept within what is known to hold the root.
void VehicleStep::solve_coupling(Coupling& coupling) {
  const std::span terms = std::span(scratch_.terms).first(coupling.end_term).subspan(coupling.first_term);
  auto [low, high] = torque_range(coupling);
  bool tried_low = false, tried_high = false;
  float torque = clamp(coupling.torque, low, high);
  for (int step = 0; step < tuning::coupling_steps; ++step) {
    auto [wanted, slope] = coupling.kind == Coupling::Clutch
                               ? engine_spin(torque)
                               : std::pair(coupling.kind == Coupling::Steering ? track_gap_ : 0, 0.0f);
    float excess = -wanted, size = abs(wanted), free_slope = 0;
    for (const auto& [index, weight] : terms) {
      const Spindle& spindle = spindles_[index];
      const Rolling rolling = roll(spindle, spindle.lead, spindle.drive + weight * (torque - coupling.torque));
      excess += weight * rolling.spin;
      size += abs(weight * rolling.spin);
      slope += square(weight) * rolling.mobility;
      free_slope += square(weight) / spindle.inertia;
    }
    if (abs(excess) <= 1e-6f * size) break;
    (excess > 0 ? high : low) = torque;
    (excess > 0 ? tried_high : tried_low) = true;
    if (low >= high) break;
    const float next = torque - excess * reciprocal_or_zero(max(slope, 1e-3f * free_slope));
    torque = (next <= low && tried_low) || (next >= high && tried_high) ? (low + high) / 2 : clamp(next, low, high);
  }
  for (const auto& [index, weight] : terms) spindles_[index].drive += weight * (torque - coupling.torque);
  coupling.torque = torque;
}

void VehicleStep::finish_engine() {
  const bool engaged = !scratch_.couplings.empty() && scratch_.couplings[0].kind == Coupling::Clutch;
  const float spin = engine_spin(engaged ? scratch_.couplings[0].torque : 0).first;
  vehicle_.rpm = clamp(spin / radians_per_rpm, traits_.engine.idle_rpm, max(1e14f, traits_.engine.idle_rpm));
  // Sleep would leave it revving.
  if (vehicle_.rpm > 1.001f * traits_.engine.idle_rpm && traits_.engine.braking > 0) dynamics_.wake(vehicle_.body);
}

}  // namespace tumble::core::TUMBLE_DIM
