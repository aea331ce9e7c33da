#include "controllers/vehicle/3d/drive.hpp"

#include "base/tuning.hpp"
#include "dynamics/collide/contact_rules.hpp"

namespace tumble::core::in3d {
namespace {

float toward(float value, float target, float most) { return value + clamp(target - value, -most, most); }

class VehicleStep {
 public:
  VehicleStep(Dynamics& dynamics, VehicleRecord& vehicle, std::span<WheelRecord> wheels, DriveScratch& scratch)
      : dynamics_(dynamics),
        space_(dynamics.space),
        vehicle_(vehicle),
        traits_(vehicle.traits),
        wheels_(wheels),
        around_(scratch.surroundings),
        tyres_(at_least(scratch.tyres, wheels.size())),
        pose_(space_.body_pose(vehicle.body)),
        center_(space_.center(vehicle.body)),
        motion_(space_.motion(vehicle.body)),
        response_(dynamics.bodies.response(vehicle.body)),
        root_(InertiaRootOf<float>::of(response_.spin, pose_.rotation)),
        start_spin_(scaled_spin(response_.spin, pose_.rotation, motion_.spin)),
        up_(pose_.rotation * traits_.up),
        forward_(pose_.rotation * traits_.forward),
        seconds_(space_.time_step()),
        meter_(space_.units_per_meter()),
        mass_(dynamics.bodies.mass(vehicle.body).mass),
        gravity_(length(dynamics.settings().gravity * response_.gravity_scale)) {}

  void run() {
    steer();
    for (size_t i = 0; i < wheels_.size(); ++i) find_ground(wheels_[i], tyres_[i]);
    velocity_ =
        motion_.velocity +
        (dynamics_.settings().gravity * response_.gravity_scale + response_.force * response_.inverse_mass) * seconds_;
    spin_ = start_spin_ + root_.scaled_axis(response_.torque) * seconds_;
    for (size_t i = 0; i < wheels_.size(); ++i) {
      if (tyres_[i].ground != none) prepare_contact(wheels_[i], tyres_[i]);
      prepare_torques(wheels_[i], tyres_[i]);
    }
    for (int iteration = 0; iteration < tuning::tyre_iterations; ++iteration) {
      for (size_t turn = 0; turn < wheels_.size(); ++turn) {
        // Going back and forth favours no side.
        const size_t i = iteration % 2 == 0 ? turn : wheels_.size() - 1 - turn;
        if (tyres_[i].ground == none) continue;
        solve_suspension(tyres_[i]);
        solve_grip(wheels_[i], tyres_[i]);
      }
    }
    for (size_t i = 0; i < wheels_.size(); ++i) finish(wheels_[i], tyres_[i]);
  }

 private:
  // Ackermann's geometry: every wheel's axle points at the centre of the turn.
  void steer() {
    float limit = traits_.max_steering_angle;
    if (traits_.assists) {
      // Much more lock than the tyres can follow would only plough.
      const float speed_squared = max(square(dot(motion_.velocity, forward_)), 1e-6f * square(meter_));
      limit =
          min(limit, tuning::spare_lock + tuning::cornering_acceleration * meter_ * traits_.wheelbase / speed_squared);
    }
    const float before = vehicle_.steering_angle;
    vehicle_.steering_angle = toward(before, vehicle_.controls.steering * limit, traits_.steering_speed * seconds_);
    if (vehicle_.steering_angle != before || vehicle_.controls.throttle != 0) dynamics_.wake(vehicle_.body);
    const double sine = exact::sin(vehicle_.steering_angle), cosine = exact::cos(vehicle_.steering_angle);
    const double wheelbase = traits_.wheelbase;
    for (WheelRecord& wheel : wheels_) {
      const Vec offset = wheel.traits.position - traits_.pivot;
      const double ahead = dot(offset, traits_.forward), left = dot(offset, cross(traits_.up, traits_.forward));
      const bool steers = wheel.traits.steers && wheelbase > 0;
      wheel.steering_angle = steers ? float(exact::atan2(sine * ahead, cosine * wheelbase - sine * left)) : 0;
    }
  }

  // A ball of the wheel's size comes down from above the bump stop, so a hard landing still finds the ground.
  void find_ground(WheelRecord& wheel, Tyre& tyre) {
    const float radius = wheel.traits.radius, travel = wheel.traits.travel, top = travel + radius / 2;
    const Position origin = pose_.world_point(wheel.traits.position);
    const Part ball{.radius = radius, .size = radius, .inner_radius = radius, .origin = up_ * top};
    const Vec motion = up_ * -(top + travel);
    const Aabb box = swept(bounds_of(ball), motion);
    around_.obstacles.clear();
    for (const uint32_t collider : around_.find_colliders(vehicle_.body, origin, box))
      around_.add_parts(collider, origin, box, ball.origin, 0);
    const std::optional<Touch> touch = around_.cast(ball, motion, 0, 1e-4f * radius, [&](const Touch& met) {
      const bool passing =
          met.distance < 0 && met.fraction == 0 && space_.collider(met.obstacle->collider).is_one_way();
      return dot(met.normal, up_) > tuning::steepest_ground && !passing;
    });
    tyre = {.ground = touch ? touch->obstacle->collider : none};
    const uint32_t old_ground = wheel.ground.find(space_);
    if (old_ground != tyre.ground) {
      for (const uint32_t changed : {old_ground, tyre.ground}) {
        if (changed != none && space_.is_dynamic(space_.collider(changed).body))
          dynamics_.wake(space_.collider(changed).body);
      }
    }
    if (!touch) {
      wheel = {wheel.traits, -travel, wheel.steering_angle, wheel.spin, wheel.roll_angle};
      return;
    }
    wheel.compression = top - (top + travel) * touch->fraction;
    wheel.ground = ColliderRef::to(space_, tyre.ground);
    wheel.ground_pose = space_.collider_pose(tyre.ground);
    wheel.point = origin + touch->point;
    wheel.normal = touch->normal;
    const uint32_t own = space_.body(vehicle_.body).first_collider;
    const uint32_t material = own != none ? space_.collider(own).material : 0;
    tyre.grip = sqrt(wheel.traits.friction * surface_friction(space_, tyre.ground, touch->obstacle->index, material));
  }

  void prepare_row(TyreRow& row, const WheelRecord& wheel, const Vec& direction, float last_force) {
    const uint32_t body = space_.collider(wheel.ground.index).body;
    const Vec ground = velocity_at(space_, body, wheel.point) + belt_velocity(space_, wheel.ground.index, wheel.normal);
    row = {.direction = direction,
           .axis = root_.scaled_axis(cross(wheel.point - center_, direction)),
           .ground_speed = dot(ground, direction),
           .ground_inverse_mass = inverse_mass_at(dynamics_, body, wheel.point, direction) * float(wheels_.size()),
           .last_impulse = last_force * seconds_};
    row.inverse_mass =
        dot(direction, response_.inverse_mass * direction) + length_squared(row.axis) + row.ground_inverse_mass;
    set_impulse(row, row.last_impulse);
  }

  /// How fast the chassis now moves over the ground along a row.
  [[nodiscard]] float present_speed(const TyreRow& row) const {
    return dot(motion_.velocity, row.direction) + dot(start_spin_, row.axis) - row.ground_speed;
  }

  /// The same when the step ends. A dynamic ground is taken to bear the last step's force, and to yield to any change.
  [[nodiscard]] float speed(const TyreRow& row) const {
    return dot(velocity_, row.direction) + dot(spin_, row.axis) - row.ground_speed +
           row.ground_inverse_mass * (row.impulse - row.last_impulse);
  }

  void set_impulse(TyreRow& row, float impulse) {
    const float change = impulse - std::exchange(row.impulse, impulse);
    velocity_ += response_.inverse_mass * row.direction * change;
    spin_ += row.axis * change;
  }

  void prepare_contact(WheelRecord& wheel, Tyre& tyre) {
    const WheelTraits& traits = wheel.traits;
    const Vec axle = Rotation::from_angle(up_ * wheel.steering_angle) * cross(up_, forward_);
    const Vec ahead = normalized(cross(axle, wheel.normal));
    prepare_row(tyre.normal, wheel, wheel.normal, wheel.load);
    prepare_row(tyre.forward, wheel, ahead, wheel.forward_force);
    prepare_row(tyre.side, wheel, cross(wheel.normal, ahead), wheel.side_force);
    tyre.rolling_speed = abs(present_speed(tyre.forward));

    const float sprung = mass_ * traits.share, rate = 2 * pi * traits.hertz, stiffness = sprung * square(rate);
    const float twist = traits.partner != none ? wheel.compression - wheels_[traits.partner].compression : 0;
    tyre.spring = (sprung * gravity_ + stiffness * (wheel.compression + traits_.anti_roll * twist)) * seconds_;
    tyre.damping =
        (2 * sprung * rate * traits.damping_ratio + stiffness * (0.5f + traits_.anti_roll) * seconds_) * seconds_;
    const float excess = (wheel.compression - traits.travel) * dot(wheel.normal, up_);
    tyre.bump_speed = excess > 0 ? min(tuning::tyre_recovery * excess / seconds_, meter_) : excess / seconds_;
  }

  void prepare_torques(const WheelRecord& wheel, Tyre& tyre) const {
    const WheelTraits& traits = wheel.traits;
    const VehicleControls& controls = vehicle_.controls;
    const auto count = [&](bool WheelTraits::* flag) {
      return float(std::ranges::count_if(wheels_, [&](const WheelRecord& other) { return other.traits.*flag; }));
    };
    tyre.inertia = tuning::wheel_inertia * mass_ / float(wheels_.size()) * square(traits.radius);
    if (traits.driven) {
      const float top_speed = controls.throttle < 0 ? traits_.top_speed / -3 : traits_.top_speed;
      const float fade = 1 - square(clamp(wheel.spin * traits.radius / top_speed, 0, 1));
      tyre.engine = controls.throttle * traits_.engine_torque / count(&WheelTraits::driven) * fade * seconds_;
    }
    tyre.brake = controls.brake * traits_.brake_torque * traits.share * seconds_;
    if (traits.handbrake)
      tyre.handbrake = controls.handbrake * traits_.handbrake_torque / count(&WheelTraits::handbrake) * seconds_;
  }

  void solve_suspension(Tyre& tyre) {
    TyreRow& row = tyre.normal;
    const float free_speed = speed(row) - row.impulse * row.inverse_mass;
    const float sprung = (tyre.spring - tyre.damping * free_speed) / (1 + tyre.damping * row.inverse_mass);
    const float stopped = (tyre.bump_speed - free_speed) * reciprocal_or_zero(row.inverse_mass);
    set_impulse(row, max(max(sprung, stopped), 0.0f));
  }

  // A tyre's force grows with its slip, which is the tread's speed over the ground as a fraction of the rolling speed,
  // until it reaches the circle of friction. At a standstill that is a rigid grip.
  void solve_grip(WheelRecord& wheel, Tyre& tyre) {
    const float radius = wheel.traits.radius, load = tyre.normal.impulse, limit = tyre.grip * load;
    const float give = tyre.rolling_speed / max(load, 1e-6f * mass_ * meter_ * seconds_);
    const auto free_speed = [&](const TyreRow& row, float creep) {
      return speed(row) - row.impulse * row.inverse_mass + tuning::tyre_recovery * creep / seconds_;
    };
    const float side_stiffness = wheel.traits.steers ? tuning::steered_side_stiffness : tuning::fixed_side_stiffness;
    float side =
        -free_speed(tyre.side, wheel.side_creep) * reciprocal_or_zero(tyre.side.inverse_mass + give / side_stiffness);

    float engine = tyre.engine, brake = tyre.brake;
    if (traits_.assists) {
      // Cornering has the first call on the grip, but never all of it.
      const float spare =
          sqrt(max(square(limit) - square(side),
                   square((wheel.traits.steers ? tuning::steered_spare_grip : tuning::fixed_spare_grip) * limit)));
      engine = clamp(engine, -tuning::traction_share * spare * radius, tuning::traction_share * spare * radius);
      if (tyre.rolling_speed > meter_) brake = min(brake, spare * radius);
    }
    brake += tyre.handbrake + traits_.rolling_resistance * load * radius;

    // The wheel and the tyre are solved together, since the wheel is so much lighter than the chassis.
    const float momentum = tyre.inertia * wheel.spin + engine, ahead = free_speed(tyre.forward, wheel.forward_creep);
    const float softness = tyre.forward.inverse_mass + give / tuning::forward_stiffness;
    float forward = -ahead * reciprocal_or_zero(softness);
    const float needed = momentum - clamp(forward, -limit, limit) * radius;
    if (abs(needed) > brake) {
      const float rim_speed = (momentum - clamp(needed, -brake, brake)) * radius / tyre.inertia;
      forward = (rim_speed - ahead) / (softness + square(radius) / tyre.inertia);
    }

    const float wanted = sqrt(square(forward) + square(side));
    wheel.skidding = wanted > limit;
    if (wheel.skidding) {
      forward *= limit / wanted;
      side *= limit / wanted;
    }
    set_impulse(tyre.forward, forward);
    set_impulse(tyre.side, side);
    const float left = momentum - forward * radius;
    tyre.locked = abs(left) <= brake;
    tyre.spin = toward(left, 0, brake) / tyre.inertia;
  }

  void finish(WheelRecord& wheel, const Tyre& tyre) {
    const float radius = wheel.traits.radius;
    if (tyre.ground != none) {
      wheel.spin = tyre.spin;
      press(wheel, tyre);
    } else {
      const float spin = wheel.spin + tyre.engine / tyre.inertia,
                  fastest = max(traits_.top_speed / radius, abs(wheel.spin));
      // Traction control keeps a wheel in the air from racing.
      const float rolling = dot(motion_.velocity, forward_) / radius;
      const float driven = traits_.assists ? toward(wheel.spin, rolling, abs(spin - wheel.spin)) : spin;
      wheel.spin = toward(clamp(driven, -fastest, fastest), 0, (tyre.brake + tyre.handbrake) / tyre.inertia);
    }
    wheel.roll_angle += wheel.spin * seconds_;
    wheel.roll_angle -= 2 * pi * std::floor(wheel.roll_angle / (2 * pi));
  }

  void press(WheelRecord& wheel, const Tyre& tyre) {
    wheel.load = tyre.normal.impulse / seconds_;
    wheel.forward_force = tyre.forward.impulse / seconds_;
    wheel.side_force = tyre.side.impulse / seconds_;
    wheel.forward_slip = speed(tyre.forward) - wheel.spin * wheel.traits.radius;
    wheel.side_slip = speed(tyre.side);
    // What the solve cannot foresee, such as the pull of a trailer, would otherwise move a parked vehicle for ever.
    const bool parked = !wheel.skidding && tyre.rolling_speed < tuning::parking_speed * meter_;
    wheel.forward_creep = parked && tyre.locked ? wheel.forward_creep + present_speed(tyre.forward) * seconds_ : 0;
    wheel.side_creep = parked ? wheel.side_creep + present_speed(tyre.side) * seconds_ : 0;

    const Vec force = wheel.normal * wheel.load + tyre.forward.direction * wheel.forward_force +
                      tyre.side.direction * wheel.side_force;
    lean_on(dynamics_, vehicle_.body, force, wheel.point);
    const uint32_t body = space_.collider(tyre.ground).body;
    if (!space_.is_dynamic(body)) return;
    // The two sleep together: the ground only once the vehicle is idle, the vehicle only after the ground.
    const std::optional<float> own_speed = dynamics_.bodies.settings(vehicle_.body).sleep_speed;
    if (length(motion_.velocity) > own_speed.value_or(dynamics_.settings().sleep_speed)) dynamics_.wake(body);
    if (space_.body(body).awake) dynamics_.wake(vehicle_.body);
    const float borne = min(1.0f, bearable_load(dynamics_, body) * reciprocal_or_zero(length(force)));
    lean_on(dynamics_, body, force * -borne, wheel.point);
  }

  Dynamics& dynamics_;
  const Space& space_;
  VehicleRecord& vehicle_;
  const VehicleTraits& traits_;
  const std::span<WheelRecord> wheels_;
  Surroundings& around_;
  Tyre* const tyres_;
  const Pose pose_;
  const Position center_;
  const Motion motion_;
  const Response response_;
  const InertiaRootOf<float> root_;
  const Vec start_spin_;
  const Vec up_, forward_;
  const float seconds_, meter_, mass_, gravity_;
  /// Of the chassis when the step ends. The spin is scaled as `InertiaRootOf` has it.
  Vec velocity_, spin_;
};

}  // namespace

void drive(Dynamics& dynamics, VehicleRecord& vehicle, std::span<WheelRecord> wheels, DriveScratch& scratch) {
  VehicleStep(dynamics, vehicle, wheels, scratch).run();
}

}  // namespace tumble::core::in3d
