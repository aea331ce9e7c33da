// What holds a vehicle up: the casts of its wheels, their springs, and a motorcycle's balance.
#include "base/tuning.hpp"
#include "controllers/vehicle/drive.hpp"
#include "dynamics/collide/contact_rules.hpp"

namespace tumble::core::in3d {
namespace {

/// A disc that is rounded to the tyre's width, so that it touches flat ground at one point however it leans.
Part tyre_shape(const Part& ball, float width, const Vec& axle, const Vec& up) {
  const float rounding = min(width / 2, ball.radius * 0.99f), rim = ball.radius - rounding;
  return {.core = Core::Cylinder,
          .radius = rounding,
          .size = ball.radius,
          .inner_radius = rounding,
          .origin = ball.origin,
          .half = {rim, 1e-4f * rim, rim},
          .axes = {{up, axle, cross(up, axle)}}};
}

}  // namespace

// The wheel comes down from above the bump stop, so a hard landing still finds the ground. The ball around it is much
// quicker to cast, and is right whenever it touches within the wheel's own plane.
void VehicleStep::find_ground(WheelRecord& wheel, Tyre& tyre) {
  const float radius = wheel.traits.radius, travel = wheel.traits.travel, top = travel + radius / 2;
  const Position origin = pose_.world_point(wheel.traits.position);
  const Part ball{.radius = radius, .size = radius, .inner_radius = radius, .origin = up_ * top};
  const Vec motion = up_ * -(top + travel);
  const Aabb box = swept(bounds_of(ball), motion);
  Surroundings& around = scratch_.surroundings;
  around.obstacles.clear();
  for (const uint32_t collider : around.find_colliders(vehicle_.body, origin, box, true))
    around.add_parts(collider, origin, box, ball.origin, 0);

  const auto is_open = [&](const Touch& met) {
    return met.distance < 0 && met.fraction == 0 && space_.collider(met.obstacle->collider).is_one_way();
  };
  const auto bears = [&](const Touch& met) { return dot(met.normal, up_) > tuning::steepest_ground && !is_open(met); };
  const Vec axle = Rotation::from_angle(up_ * wheel.steering_angle) * left_;
  std::optional<Touch> touch =
      around.cast(ball, motion, 0, 1e-4f * radius, [&](const Touch& met) { return !is_open(met); });
  if (touch && (!bears(*touch) || abs(dot(touch->normal, axle)) > tuning::level_camber))
    touch = around.cast(tyre_shape(ball, wheel.traits.width, axle, up_), motion, 0, 1e-4f * radius, bears);
  tyre = {.touches = touch.has_value(), .ground = touch ? touch->obstacle->collider : none};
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

void VehicleStep::prepare_contact(WheelRecord& wheel, Tyre& tyre) {
  const WheelTraits& traits = wheel.traits;
  const Vec axle = Rotation::from_angle(up_ * wheel.steering_angle) * left_;
  const Vec ahead = normalized(cross(axle, wheel.normal));
  prepare_row(tyre.normal, wheel, tyre, wheel.normal, wheel.load);
  prepare_grip(wheel, tyre, ahead, cross(wheel.normal, ahead));

  const float sprung = mass_ * traits.share, rate = 2 * pi * traits.hertz, stiffness = sprung * square(rate);
  const float twist = traits.partner != none ? wheel.compression - wheels_[traits.partner].compression : 0;
  tyre.spring = (sprung * gravity_ + stiffness * (wheel.compression + traits_.anti_roll * twist)) * seconds_;
  tyre.damping =
      (2 * sprung * rate * traits.damping_ratio + stiffness * (0.5f + traits_.anti_roll) * seconds_) * seconds_;
  const float excess = (wheel.compression - traits.travel) * dot(wheel.normal, up_);
  tyre.bump_speed = excess > 0 ? min(tuning::tyre_recovery * excess / seconds_, meter_) : excess / seconds_;
}

void VehicleStep::solve_suspension(Tyre& tyre) {
  TyreRow& row = tyre.normal;
  const float free_speed = speed(row) - row.impulse * row.inverse_mass;
  const float sprung = (tyre.spring - tyre.damping * free_speed) / (1 + tyre.damping * row.inverse_mass);
  const float stopped = (tyre.bump_speed - free_speed) * reciprocal_or_zero(row.inverse_mass);
  const float impulse = max(max(sprung, stopped), 0.0f);
  float& load = spindles_[tyre.spindle].load;
  load = (load - row.impulse) + impulse;
  set_impulse(row, impulse);
}

// A rider's work is done by a torque. It aims at the lean in which gravity balances the turn, where it has nothing left
// to do.
void VehicleStep::prepare_balance() {
  const Vec above = -normalized(dynamics_.settings().gravity * response_.gravity_scale);
  const bool stands = std::any_of(tyres_, tyres_ + wheels_.size(), [](const Tyre& tyre) { return tyre.touches; });
  const float lean = arc_tangent(-dot(left_, above), dot(up_, above));
  // One that has been knocked over stays down.
  if (above == Vec{} || (!stands && abs(lean) > traits_.max_lean + 0.2f)) return;
  const float sideways = dot(motion_.velocity, forward_) * dot(motion_.spin, above);
  const float wanted = clamp(arc_tangent(sideways, gravity_), -traits_.max_lean, traits_.max_lean);
  balance_.direction = above * dot(forward_, above) - forward_;
  balance_.axis = root_.scaled_axis(balance_.direction);
  balance_.ground_speed = (wanted - lean) * length(balance_.direction) * min(tuning::lean_rate, 0.5f / seconds_);
}

void VehicleStep::solve_balance() {
  const float most = mass_ * gravity_ * traits_.wheelbase * seconds_;
  const float lacking = balance_.ground_speed - dot(spin_, balance_.axis);
  const float impulse =
      clamp(balance_.impulse + lacking * reciprocal_or_zero(length_squared(balance_.axis)), -most, most);
  spin_ += balance_.axis * (impulse - balance_.impulse);
  balance_.impulse = impulse;
}

void VehicleStep::finish_balance() {
  lean_on(dynamics_, vehicle_.body, {}, center_, balance_.direction * (balance_.impulse / seconds_));
}

}  // namespace tumble::core::in3d
