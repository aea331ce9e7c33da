// The fields of vehicles in the portable form.
#pragma once

#include "controllers/vehicle/3d/vehicles.hpp"
#include "world/portable/fields.hpp"

namespace tumble::core::in3d {

TUMBLE_FIELDS(VehicleControls, throttle, steering, brake, handbrake)
TUMBLE_FIELDS(WheelTraits, position, radius, travel, hertz, damping_ratio, friction, steers, driven, handbrake, part,
              partner)
TUMBLE_FIELDS(WheelRecord, traits, compression, steering_angle, spin, roll_angle, ground, ground_pose, point, normal,
              load, forward_force, side_force, forward_creep, side_creep, forward_slip, side_slip, skidding)
TUMBLE_FIELDS_WITH_LIMITS(VehicleTraits, up, forward, engine_torque, top_speed, brake_torque, handbrake_torque,
                          max_steering_angle, steering_speed, anti_roll, rolling_resistance, assists, pivot, wheelbase)
TUMBLE_FIELDS(VehicleRecord, body, traits, controls, steering_angle, first_wheel, wheel_count, identity)

}  // namespace tumble::core::in3d
