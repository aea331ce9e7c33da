// The steering, the tyres, and their forces on the chassis and the ground.
#include "controllers/vehicle/drive.hpp"

#include "base/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {

VehicleStep::VehicleStep(Dynamics& dynamics, VehicleRecord& vehicle, std::span<WheelRecord> wheels,
                         DriveScratch& scratch)
    : dynamics_(dynamics),
      space_(dynamics.space),
      vehicle_(vehicle),
      traits_(vehicle.traits),
      wheels_(wheels),
      scratch_(scratch),
      tyres_(at_least(scratch.tyres, wheels.size())),
      spindles_(scratch.spindles),
      pose_(space_.body_pose(vehicle.body)),
      center_(space_.center(vehicle.body)),
      motion_(space_.motion(vehicle.body)),
      response_(dynamics.bodies.response(vehicle.body)),
      root_(InertiaRootOf<float>::of(response_.spin, pose_.rotation)),
      start_spin_(scaled_spin(response_.spin, pose_.rotation, motion_.spin)),
      up_(pose_.rotation * traits_.up),
      forward_(pose_.rotation * traits_.forward),
      left_(pose_.rotation * traits_.left),
      seconds_(space_.time_step()),
      meter_(space_.units_per_meter()),
      mass_(dynamics.bodies.mass(vehicle.body).mass),
      gravity_(dim == 2 ? 9.81f * meter_ : length(dynamics.settings().gravity * response_.gravity_scale)) {}

void VehicleStep::run() {
  steer();
  for (size_t i = 0; i < wheels_.size(); ++i) find_ground(wheels_[i], tyres_[i]);
  velocity_ =
      motion_.velocity +
      (dynamics_.settings().gravity * response_.gravity_scale + response_.force * response_.inverse_mass) * seconds_;
  spin_ = start_spin_ + root_.scaled_axis(response_.torque) * seconds_;

  for (size_t i = 0; i < wheels_.size(); ++i) {
    if (tyres_[i].touches) prepare_contact(wheels_[i], tyres_[i]);
  }
  make_spindles();
  scratch_.couplings.clear();
  if (traits_.engine.exists() || is(VehicleType::Tracked) || max(traits_.axle_bias, traits_.center_bias) > 1) couple();
  if (is(VehicleType::Motorcycle)) prepare_balance();
  for (int iteration = 0; iteration < tuning::tyre_iterations; ++iteration) {
    for (Coupling& coupling : scratch_.couplings) solve_coupling(coupling);
    for (uint32_t turn = 0; turn < wheels_.size(); ++turn) {
      // Going back and forth favours no side.
      const auto i = uint32_t(iteration % 2 == 0 ? turn : wheels_.size() - 1 - turn);
      if (!tyres_[i].touches) continue;
      solve_suspension(tyres_[i]);
      solve_grip(i);
    }
    if (is(VehicleType::Motorcycle)) solve_balance();
  }
  for (Spindle& spindle : spindles_) {
    if (spindle.lead == none) spindle.rolling = roll_free(spindle, spindle.drive);
  }
  for (size_t i = 0; i < wheels_.size(); ++i) finish(wheels_[i], tyres_[i]);
  if (traits_.engine.exists()) finish_engine();
  if (is(VehicleType::Motorcycle)) finish_balance();
}

// Much more steering than the tyres can follow would only plough, or lay a motorcycle down.
float VehicleStep::steering_limit() const {
  const float speed_squared = max(square(dot(motion_.velocity, forward_)), 1e-6f * square(meter_));
  const float cornering = tuning::cornering_acceleration * meter_;
  if (is(VehicleType::Tracked))
    return traits_.assists ? min(cornering / 2 * reciprocal_or_zero(traits_.turn_rate * sqrt(speed_squared)), 1.0f) : 1;
  float limit = traits_.max_steering_angle;
  if (traits_.assists) limit = min(limit, tuning::spare_lock + cornering * traits_.wheelbase / speed_squared);
  if (dim == 3 && is(VehicleType::Motorcycle)) {
    // Softer tyres in front need more steering for the same turn.
    float understeer = 0;
    for (const WheelRecord& wheel : wheels_)
      understeer += (wheel.traits.steers ? 2.0f : -2.0f) / (wheel.traits.side_stiffness * float(wheels_.size()));
    limit = min(limit, float(exact::sin(traits_.max_lean)) *
                           (gravity_ * traits_.wheelbase / speed_squared + max(understeer, 0.0f)));
  }
  return limit;
}

// Ackermann's geometry: every wheel's axle points at the centre of the turn.
void VehicleStep::steer() {
  const float before = vehicle_.steering_angle;
  vehicle_.steering_angle =
      toward(before, vehicle_.controls.steering * steering_limit(), traits_.steering_speed * seconds_);
  const bool pivots = is(VehicleType::Tracked) && vehicle_.steering_angle != 0;
  if (vehicle_.steering_angle != before || vehicle_.controls.throttle != 0 || pivots) dynamics_.wake(vehicle_.body);
  const double sine = exact::sin(vehicle_.steering_angle), cosine = exact::cos(vehicle_.steering_angle);
  const double wheelbase = traits_.wheelbase;
  for (WheelRecord& wheel : wheels_) {
    const Vec offset = wheel.traits.position - traits_.pivot;
    const double ahead = dot(offset, traits_.forward), left = dot(offset, traits_.left);
    const bool steers = wheel.traits.steers && wheelbase > 0 && !is(VehicleType::Tracked);
    wheel.steering_angle = steers ? float(exact::atan2(sine * ahead, cosine * wheelbase - sine * left)) : 0;
  }
}

void VehicleStep::prepare_row(TyreRow& row, const WheelRecord& wheel, const Tyre& tyre, const Vec& direction,
                              float last_force) {
  row = {.direction = direction,
         .axis = root_.scaled_axis(cross(wheel.point - center_, direction)),
         .last_impulse = last_force * seconds_};
  if (tyre.ground != none) {
    const uint32_t body = space_.collider(tyre.ground).body;
    const Vec ground = velocity_at(space_, body, wheel.point) + belt_velocity(space_, tyre.ground, wheel.normal);
    row.ground_speed = dot(ground, direction);
    row.ground_inverse_mass = inverse_mass_at(dynamics_, body, wheel.point, direction) * float(wheels_.size());
  }
  row.inverse_mass =
      dot(direction, response_.inverse_mass * direction) + length_squared(row.axis) + row.ground_inverse_mass;
  set_impulse(row, row.last_impulse);
}

// Past the slip at which it is used up, the grip falls in a line to that of a full slide.
void VehicleStep::prepare_grip(const WheelRecord& wheel, Tyre& tyre, const Vec& ahead, const Vec& left) {
  prepare_row(tyre.forward, wheel, tyre, ahead, wheel.forward_force);
  prepare_row(tyre.side, wheel, tyre, left, wheel.side_force);
  tyre.rolling_speed = abs(present_speed(tyre.forward));
  const WheelTraits& traits = wheel.traits;
  if (!wheel.skidding || traits.sliding_grip == 1) return;
  const float slip = sqrt(square(wheel.forward_slip) + square(wheel.side_slip)) / max(tyre.rolling_speed, meter_);
  const float peak = min(tyre.grip / traits.forward_stiffness, traits.sliding_slip / 2);
  tyre.grip *= 1 - (1 - traits.sliding_grip) * clamp((slip - peak) / (traits.sliding_slip - peak), 0, 1);
}

float VehicleStep::present_speed(const TyreRow& row) const {
  return dot(motion_.velocity, row.direction) + dot(start_spin_, row.axis) - row.ground_speed;
}

// A dynamic ground is taken to bear the last step's force, and to yield to any change.
float VehicleStep::speed(const TyreRow& row) const {
  return dot(velocity_, row.direction) + dot(spin_, row.axis) - row.ground_speed +
         row.ground_inverse_mass * (row.impulse - row.last_impulse);
}

void VehicleStep::set_impulse(TyreRow& row, float impulse) {
  const float change = impulse - std::exchange(row.impulse, impulse);
  velocity_ += response_.inverse_mass * row.direction * change;
  spin_ += row.axis * change;
}

Rolling VehicleStep::roll_free(const Spindle& spindle, float drive) const {
  const float inertia = spindle.inertia, start = spindle.start_spin, brake = spindle.brake + spindle.handbrake;
  float torque = drive;
  if (traits_.assists && !is(VehicleType::Tracked)) {
    // Traction control keeps a wheel in the air from racing.
    const float lacking = (dot(motion_.velocity, forward_) / spindle.radius - start) * inertia;
    torque = clamp(torque, min(lacking, 0.0f), max(lacking, 0.0f));
  }
  const float fastest = traits_.engine.exists() ? infinity : max(traits_.top_speed / spindle.radius, abs(start));
  const float spin = toward(clamp(start + torque / inertia, -fastest, fastest), 0, brake / inertia);
  return {.spin = spin, .mobility = torque == drive && spin != 0 ? 1 / inertia : 0, .torque = torque};
}

// A tyre's force grows with its slip, which is the tread's speed over the ground as a fraction of the rolling speed,
// until it reaches the circle of friction. At a standstill that is a rigid grip.
Rolling VehicleStep::roll(const Spindle& spindle, uint32_t index, float drive) const {
  if (index == none) return roll_free(spindle, drive);
  const WheelRecord& wheel = wheels_[index];
  const Tyre& tyre = tyres_[index];
  const float radius = spindle.radius, inertia = spindle.inertia, load = tyre.normal.impulse, limit = tyre.grip * load;
  const float give = tyre.rolling_speed / max(load, 1e-6f * mass_ * meter_ * seconds_);
  const auto free_speed = [&](const TyreRow& row, float creep) {
    return speed(row) - row.impulse * row.inverse_mass + tuning::tyre_recovery * creep / seconds_;
  };
  const float side_softness = tyre.side.inverse_mass + give / wheel.traits.side_stiffness;
  float side = -free_speed(tyre.side, wheel.side_creep) * reciprocal_or_zero(side_softness);
  if (is(VehicleType::Tracked)) {
    // A track turns by sliding. Friction ends up against the slide only if both directions take steps of one size.
    const float step =
        side_softness / (tyre.forward.inverse_mass + give / wheel.traits.forward_stiffness + square(radius) / inertia);
    side = tyre.side.impulse + (side - tyre.side.impulse) * min(step, 1.0f);
  }

  float engine = drive, brake = spindle.brake;
  if (traits_.assists && !is(VehicleType::Tracked)) {
    // Cornering has the first call on the grip, but never all of it.
    const float spare =
        sqrt(max(square(limit) - square(side),
                 square((wheel.traits.steers ? tuning::steered_spare_grip : tuning::fixed_spare_grip) * limit)));
    engine = clamp(engine, -tuning::traction_share * spare * radius, tuning::traction_share * spare * radius);
    if (tyre.rolling_speed > meter_) brake = min(brake, spare * radius);
  }

  brake += spindle.handbrake + traits_.rolling_resistance * spindle.load * radius;

  // The wheel and the tyre are solved together, since the wheel is so much lighter than the chassis.
  const float others = spindle.spent - tyre.forward.impulse * radius;
  const float momentum = inertia * spindle.start_spin + engine - others,
              ahead = free_speed(tyre.forward, wheel.forward_creep);
  const float softness = tyre.forward.inverse_mass + give / wheel.traits.forward_stiffness;
  float forward = -ahead * reciprocal_or_zero(softness);
  const float needed = momentum - clamp(forward, -limit, limit) * radius;
  if (abs(needed) > brake) {
    const float rim_speed = (momentum - clamp(needed, -brake, brake)) * radius / inertia;
    forward = (rim_speed - ahead) / (softness + square(radius) / inertia);
  }

  const float wanted = sqrt(square(forward) + square(side));
  const bool skidding = wanted > limit;
  if (skidding) {
    forward *= limit / wanted;
    side *= limit / wanted;
  }
  const float left = momentum - forward * radius;
  const bool locked = abs(left) <= brake;
  const float mobility = skidding ? 1 / inertia : softness / (inertia * softness + square(radius));
  return {toward(left, 0, brake) / inertia,
          locked || engine != drive ? 0 : mobility,
          engine,
          locked,
          forward,
          side,
          skidding};
}

void VehicleStep::solve_grip(uint32_t index) {
  Tyre& tyre = tyres_[index];
  Spindle& spindle = spindles_[tyre.spindle];
  spindle.rolling = roll(spindle, index, spindle.drive);
  spindle.spent = (spindle.spent - tyre.forward.impulse * spindle.radius) + spindle.rolling.forward * spindle.radius;
  wheels_[index].skidding = spindle.rolling.skidding;
  set_impulse(tyre.forward, spindle.rolling.forward);
  set_impulse(tyre.side, spindle.rolling.side);
}

void VehicleStep::finish(WheelRecord& wheel, const Tyre& tyre) {
  const Spindle& spindle = spindles_[tyre.spindle];
  wheel.spin = spindle.rolling.spin * (spindle.radius / wheel.traits.radius);
  wheel.torque = spindle.rolling.torque / seconds_;
  if (tyre.touches) press(wheel, tyre);
  // A chassis whose motion overflows is set aside, and what is left here must still be fit to save.
  for (float* value : {&wheel.spin, &wheel.torque, &wheel.load, &wheel.forward_force, &wheel.side_force,
                       &wheel.forward_slip, &wheel.side_slip, &wheel.forward_creep, &wheel.side_creep}) {
    if (!(abs(*value) < 1e14f)) *value = 0;
  }
  wheel.roll_angle += wheel.spin * seconds_;
  wheel.roll_angle -= 2 * pi * std::floor(wheel.roll_angle / (2 * pi));
}

void VehicleStep::press(WheelRecord& wheel, const Tyre& tyre) {
  wheel.load = tyre.normal.impulse / seconds_;
  wheel.forward_force = tyre.forward.impulse / seconds_;
  wheel.side_force = tyre.side.impulse / seconds_;
  wheel.forward_slip = speed(tyre.forward) - wheel.spin * wheel.traits.radius;
  wheel.side_slip = speed(tyre.side);
  // What the solve cannot foresee, such as the pull of a trailer, would otherwise move a parked vehicle for ever.
  const bool parked = !wheel.skidding && tyre.rolling_speed < tuning::parking_speed * meter_;
  wheel.forward_creep = parked && spindles_[tyre.spindle].rolling.locked
                            ? wheel.forward_creep + present_speed(tyre.forward) * seconds_
                            : 0;
  wheel.side_creep = parked ? wheel.side_creep + present_speed(tyre.side) * seconds_ : 0;

  const Vec force =
      wheel.normal * wheel.load + tyre.forward.direction * wheel.forward_force + tyre.side.direction * wheel.side_force;
  lean_on(dynamics_, vehicle_.body, force, wheel.point);
  if (tyre.ground == none) return;
  const uint32_t body = space_.collider(tyre.ground).body;
  if (!space_.is_dynamic(body)) return;
  // The two sleep together: the ground only once the vehicle is idle, the vehicle only after the ground.
  const std::optional<float> own_speed = dynamics_.bodies.settings(vehicle_.body).sleep_speed;
  if (length(motion_.velocity) > own_speed.value_or(dynamics_.settings().sleep_speed)) dynamics_.wake(body);
  if (space_.body(body).awake) dynamics_.wake(vehicle_.body);
  const float borne = min(1.0f, bearable_load(dynamics_, body) * reciprocal_or_zero(length(force)));
  lean_on(dynamics_, body, force * -borne, wheel.point);
}

}  // namespace tumble::core::TUMBLE_DIM
