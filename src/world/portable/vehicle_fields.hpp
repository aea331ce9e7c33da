// The fields of vehicles in the portable form.
#pragma once

#include "controllers/vehicle/vehicles.hpp"
#include "world/portable/fields.hpp"

namespace tumble::core::TUMBLE_DIM {

template <size_t Capacity>
void code(Coder& coder, FewNumbers<Capacity>& numbers) {
  numbers.count = uint32_t(coder.whole(numbers.count, Capacity));
  for (float& value : std::span(numbers.values).first(numbers.count)) coder(value);
}

TUMBLE_CHOICES(VehicleType::Motorcycle)
TUMBLE_FIELDS(VehicleControls, throttle, steering, brake, handbrake, clutch, gear)
TUMBLE_FIELDS(WheelTraits, position, radius, travel, hertz, damping_ratio, friction, steers, driven, handbrake, width,
              torque_share, forward_stiffness, side_stiffness, sliding_grip, sliding_slip, part, partner)
TUMBLE_FIELDS(WheelRecord, traits, compression, steering_angle, spin, roll_angle, ground, ground_pose, point, normal,
              load, forward_force, side_force, forward_creep, side_creep, forward_slip, side_slip, skidding, torque)
TUMBLE_FIELDS(EngineTraits, max_torque, idle_rpm, max_rpm, torque_curve, inertia, braking, clutch_torque, gears,
              reverse_gear, final_drive, automatic, shift_up, shift_down, shift_time)
TUMBLE_FIELDS_WITH_LIMITS(VehicleTraits, up, forward, left, engine_torque, top_speed, brake_torque, handbrake_torque,
                          max_steering_angle, steering_speed, anti_roll, rolling_resistance, assists, type, axle_bias,
                          center_bias, turn_rate, max_lean, engine, pivot, wheelbase)
TUMBLE_FIELDS(VehicleRecord, body, traits, controls, steering_angle, rpm, gear, shift_left, first_wheel, wheel_count,
              identity)

}  // namespace tumble::core::TUMBLE_DIM
