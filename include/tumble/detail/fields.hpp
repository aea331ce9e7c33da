// The fields of the options structs, each with its valid range and its unit. Their defaults are the structs' own.
//
// Checking, reading and saving scenes, the schema and the sandbox all go by these lists. What is in a list of settings
// is also stored as it is given, and so is in snapshots, in their portable form and in `first_difference`. Fields that
// refer to other objects are handled by hand. This header is not part of the API.
#pragma once

#include <cstdint>

#include "tumble/tumble.hpp"

// clang-format off

/// What the engine keeps in a form of its own.
#define TUMBLE_BODY_STATE(FIELD)                            \
  FIELD(type,                 any,          "")             \
  FIELD(position,             finite,       "m")            \
  FIELD(rotation,             finite,       "")             \
  FIELD(turns,                turn_count,   "")             \
  FIELD(velocity,             finite,       "m/s")          \
  FIELD(angular_velocity,     finite,       "rad/s")        \
  FIELD(mass,                 positive,     "kg")           \
  FIELD(local_center_of_mass, finite,       "m")            \
  FIELD(inertia,              inertia,      "kg m^2")       \
  FIELD(awake,                any,          "")             \
  FIELD(enabled,              any,          "")             \
  FIELD(user_data,            any,          "")

/// `Body` has a getter and a setter for each.
#define TUMBLE_BODY_SETTINGS(FIELD)                         \
  FIELD(linear_damping,       not_negative, "1/s")          \
  FIELD(angular_damping,      not_negative, "1/s")          \
  FIELD(gravity_scale,        finite,       "")             \
  FIELD(linear_factor,        not_negative, "")             \
  FIELD(angular_factor,       not_negative, "")             \
  FIELD(max_speed,            limit,        "m/s")          \
  FIELD(bullet,               any,          "")             \
  FIELD(swept,                any,          "")             \
  FIELD(allow_sleep,          any,          "")             \
  FIELD(sleep_speed,          not_negative, "m/s")          \
  FIELD(sleep_time,           not_negative, "s")            \
  FIELD(dominance,            between(-127, 127, "must lie between -127 and 127"), "") \
  FIELD(break_impulse,        limit,        "N s")          \
  FIELD(break_pieces,         piece_count,  "")

#define TUMBLE_COLLIDER_FIELDS(FIELD)                       \
  FIELD(name,                 any,          "")             \
  FIELD(position,             finite,       "m")            \
  FIELD(rotation,             finite,       "")             \
  FIELD(density,              not_negative, "kg/m^2 or kg/m^3") \
  FIELD(mass,                 not_negative, "kg")           \
  FIELD(friction,             not_negative, "")             \
  FIELD(restitution,          fraction,     "")             \
  FIELD(rolling_resistance,   not_negative, "")             \
  FIELD(surface_velocity,     finite,       "m/s")          \
  FIELD(sensor,               any,          "")             \
  FIELD(response,             any,          "")             \
  FIELD(category,             layers,       "")             \
  FIELD(mask,                 layers,       "")             \
  FIELD(group,                any,          "")             \
  FIELD(one_way,              direction,    "")             \
  FIELD(events,               any,          "")             \
  FIELD(event_mask,           layers,       "")             \
  FIELD(hooks,                any,          "")             \
  FIELD(user_data,            any,          "")

/// What the engine keeps in a form of its own.
#define TUMBLE_JOINT_STATE(FIELD)                           \
  FIELD(name,                 any,          "")             \
  FIELD(anchor,               finite,       "m")            \
  FIELD(anchor_a,             finite,       "m")            \
  FIELD(anchor_b,             finite,       "m")            \
  FIELD(axis,                 direction,    "")             \
  FIELD(axis_b,               direction,    "")             \
  FIELD(from,                 finite,       "m")            \
  FIELD(to,                   finite,       "m")            \
  FIELD(frame_a,              finite,       "")             \
  FIELD(frame_b,              finite,       "")             \
  FIELD(start_angle,          finite,       "rad")          \
  FIELD(collide,              any,          "")             \
  FIELD(break_force,          limit,        "N")            \
  FIELD(break_torque,         limit,        "N m")          \
  FIELD(user_data,            any,          "")

#define TUMBLE_JOINT_SETTINGS(FIELD)                        \
  FIELD(suspension_axis,      direction,    "")             \
  FIELD(pulley_a,             finite,       "m")            \
  FIELD(pulley_b,             finite,       "m")            \
  FIELD(limits,               any,          "m or rad")     \
  FIELD(motor,                any,          "")             \
  FIELD(spring,               any,          "")             \
  FIELD(twist,                any,          "rad")          \
  FIELD(linear,               any,          "")             \
  FIELD(angular,              any,          "")             \
  FIELD(cone,                 between(0, pi, "must lie between 0 and pi"), "rad") \
  FIELD(cone_z,               between(0.01, pi, "must lie between 0.01 and pi"), "rad") \
  FIELD(orientation,          finite,       "")             \
  FIELD(orientation_speed,    finite,       "rad/s")        \
  FIELD(rack_axis,            direction,    "")             \
  FIELD(path_loop,            any,          "")             \
  FIELD(lock_rotation,        any,          "")             \
  FIELD(length,               positive,     "m")            \
  FIELD(ratio,                finite,       "")             \
  FIELD(phase,                finite,       "rad")          \
  FIELD(step,                 finite,       "rad")          \
  FIELD(max_force,            limit,        "N")            \
  FIELD(max_torque,           limit,        "N m")

#define TUMBLE_WORLD_FIELDS(FIELD)                          \
  FIELD(gravity,              finite,       "m/s^2")        \
  FIELD(up,                   direction,    "")             \
  FIELD(units_per_meter,      scale,        "")             \
  FIELD(pixels_per_meter,     scale,        "")             \
  FIELD(time_step,            step_length,  "s")            \
  FIELD(substeps,             between(1, 1024, "must lie between 1 and 1024"), "") \
  FIELD(sleep,                any,          "")             \
  FIELD(sleep_speed,          not_negative, "m/s")          \
  FIELD(sleep_time,           not_negative, "s")            \
  FIELD(bounce_threshold,     limit,        "m/s")          \
  FIELD(solver_tolerance,     between(1e-4, 1, "must lie between 0.0001 and 1"), "") \
  FIELD(solver_budget,        between(0, 1000, "must lie between 0 and 1000"), "") \
  FIELD(time_scale,           not_negative, "")             \
  FIELD(max_catch_up_steps,   between(1, INT32_MAX, "must be at least 1"), "") \
  FIELD(paused,               any,          "")             \
  FIELD(sleep_events,         any,          "")

/// Of the body that is made for a character.
#define TUMBLE_CHARACTER_BODY_FIELDS(FIELD)                 \
  FIELD(name,                 any,          "")             \
  FIELD(local_shape_position, finite,       "m")            \
  FIELD(position,             finite,       "m")            \
  FIELD(category,             layers,       "")             \
  FIELD(mask,                 layers,       "")             \
  FIELD(group,                any,          "")             \
  FIELD(user_data,            any,          "")

#define TUMBLE_CHARACTER_FIELDS(FIELD)                      \
  FIELD(rotation,             finite,       "")             \
  FIELD(up,                   direction,    "")             \
  FIELD(max_slope,            between(0, 1.56, "must lie between 0 and 1.56 radians"), "rad") \
  FIELD(step_height,          not_negative, "m")            \
  FIELD(snap_distance,        not_negative, "m")            \
  FIELD(skin,                 positive,     "m")            \
  FIELD(gravity_scale,        not_negative, "")             \
  FIELD(mass,                 positive,     "kg")           \
  FIELD(max_push_force,       limit,        "N")            \
  FIELD(wanted_velocity,      finite,       "m/s")          \
  FIELD(air_velocity,         finite,       "m/s")

#define TUMBLE_VEHICLE_FIELDS(FIELD)                        \
  FIELD(name,                 any,          "")             \
  FIELD(local_up,             direction,    "")             \
  FIELD(local_forward,        direction,    "")             \
  FIELD(local_center_of_mass, finite,       "m")            \
  FIELD(engine_torque,        not_negative, "N m")          \
  FIELD(top_speed,            positive,     "m/s")          \
  FIELD(brake_torque,         not_negative, "N m")          \
  FIELD(handbrake_torque,     not_negative, "N m")          \
  FIELD(max_steering_angle,   between(0, 1.5, "must lie between 0 and 1.5 radians"), "rad") \
  FIELD(steering_speed,       limit,        "rad/s")        \
  FIELD(anti_roll,            not_negative, "")             \
  FIELD(rolling_resistance,   not_negative, "")             \
  FIELD(assists,              any,          "")             \
  FIELD(type,                 any,          "")             \
  FIELD(axle_bias,            limit,        "")             \
  FIELD(center_bias,          limit,        "")             \
  FIELD(turn_rate,            not_negative, "rad/s")        \
  FIELD(max_lean,             between(0, 1.2, "must lie between 0 and 1.2 radians"), "rad") \
  FIELD(user_data,            any,          "")

#define TUMBLE_ENGINE_FIELDS(FIELD)                         \
  FIELD(max_torque,           not_negative, "N m")          \
  FIELD(idle_rpm,             positive,     "1/min")        \
  FIELD(max_rpm,              positive,     "1/min")        \
  FIELD(torque_curve,         fraction,     "")             \
  FIELD(inertia,              positive,     "kg m^2")       \
  FIELD(braking,              fraction,     "")             \
  FIELD(clutch_torque,        not_negative, "N m")          \
  FIELD(gears,                scale,        "")             \
  FIELD(reverse_gear,         scale,        "")             \
  FIELD(final_drive,          scale,        "")             \
  FIELD(automatic,            any,          "")             \
  FIELD(shift_up,             fraction,     "")             \
  FIELD(shift_down,           fraction,     "")             \
  FIELD(shift_time,           not_negative, "s")

#define TUMBLE_CONTROLS_FIELDS(FIELD)                       \
  FIELD(throttle,             signed_fraction, "")          \
  FIELD(steering,             signed_fraction, "")          \
  FIELD(brake,                fraction,     "")             \
  FIELD(handbrake,            fraction,     "")             \
  FIELD(clutch,               fraction,     "")             \
  FIELD(gear,                 between(-1, 24, "must lie between -1 and 24"), "")

#define TUMBLE_WHEEL_FIELDS(FIELD)                          \
  FIELD(position,             finite,       "m")            \
  FIELD(radius,               positive,     "m")            \
  FIELD(travel,               not_negative, "m")            \
  FIELD(hertz,                between(1e-15, 1000, "must be positive and at most 1000"), "Hz") \
  FIELD(damping_ratio,        not_negative, "")             \
  FIELD(friction,             not_negative, "")             \
  FIELD(steers,               any,          "")             \
  FIELD(driven,               any,          "")             \
  FIELD(handbrake,            any,          "")             \
  FIELD(width,                positive,     "m")            \
  FIELD(torque_share,         scale,        "")             \
  FIELD(forward_stiffness,    scale,        "")             \
  FIELD(side_stiffness,       scale,        "")             \
  FIELD(sliding_grip,         fraction,     "")             \
  FIELD(sliding_slip,         positive,     "")

/// Of the body and the collider that are made for a liquid,
#define TUMBLE_LIQUID_BODY_FIELDS(FIELD)                    \
  FIELD(name,                 any,          "")             \
  FIELD(position,             finite,       "m")            \
  FIELD(velocity,             finite,       "m/s")          \
  FIELD(damping,              not_negative, "1/s")          \
  FIELD(friction,             not_negative, "")             \
  FIELD(category,             layers,       "")             \
  FIELD(mask,                 layers,       "")             \
  FIELD(group,                any,          "")             \
  FIELD(events,               any,          "")             \
  FIELD(user_data,            any,          "")

/// and for a soft body.
#define TUMBLE_SOFT_BODY_FIELDS(FIELD)                      \
  TUMBLE_LIQUID_BODY_FIELDS(FIELD)                          \
  FIELD(rotation,             finite,       "")

#define TUMBLE_LIQUID_SIZE_FIELDS(FIELD)                    \
  FIELD(spacing,              scale,        "m")

#define TUMBLE_LIQUID_MATERIAL_FIELDS(FIELD)                \
  FIELD(density,              positive,     "kg/m^3")       \
  FIELD(viscosity,            not_negative, "Pa s")         \
  FIELD(surface_tension,      not_negative, "N/m")          \
  FIELD(angle_of_repose,      between(0, 1.2001, "must lie between 0 and 1.2"), "rad") \
  FIELD(mixing,               not_negative, "1/s")          \
  FIELD(lifetime,             limit,        "s")

#define TUMBLE_SOFT_SIZE_FIELDS(FIELD)                      \
  FIELD(spacing,              scale,        "m")            \
  FIELD(length,               scale,        "m")            \
  FIELD(radius,               scale,        "m")            \
  FIELD(thickness,            scale,        "m")            \
  FIELD(mass,                 positive,     "kg")           \
  FIELD(density,              positive,     "kg/m, kg/m^2 or kg/m^3")

#define TUMBLE_SOFT_MATERIAL_FIELDS(FIELD)                  \
  FIELD(stretch_stiffness,    limit,        "N or N/m")     \
  FIELD(bend_stiffness,       not_negative, "N m^2 or N m") \
  FIELD(pressure,             not_negative, "Pa")           \
  FIELD(tear_strength,        limit,        "N or N/m")     \
  FIELD(young_modulus,        positive,     "Pa")           \
  FIELD(poisson_ratio,        between(0, 0.4991, "must lie between 0 and 0.499"), "") \
  FIELD(yield_strain,         limit,        "")             \
  FIELD(internal_damping,     not_negative, "1/s")          \
  FIELD(reel_speed,           finite,       "m/s")          \
  FIELD(self_collision,       any,          "")

#define TUMBLE_MATERIAL_FIELDS(FIELD)                       \
  FIELD(density,              not_negative, "kg/m^2 or kg/m^3") \
  FIELD(friction,             not_negative, "")             \
  FIELD(restitution,          fraction,     "")             \
  FIELD(rolling_resistance,   not_negative, "")             \
  FIELD(friction_combine,     any,          "")             \
  FIELD(restitution_combine,  any,          "")

#define TUMBLE_MATERIAL_PAIR_FIELDS(FIELD)                  \
  FIELD(friction,             not_negative, "")             \
  FIELD(restitution,          fraction,     "")             \
  FIELD(rolling_resistance,   not_negative, "")             \
  FIELD(stiffness,            not_negative, "N/m")          \
  FIELD(damping,              not_negative, "N s/m")        \
  FIELD(friction_stiffness,   not_negative, "N/m")          \
  FIELD(friction_damping,     not_negative, "N s/m")        \
  FIELD(surface_velocity,     finite,       "m/s")

// clang-format on

namespace tumble::detail {

enum class Rule : uint8_t {
  Any,
  Layers,  ///< Any category bits. A file may name them.
  Finite,
  NotNegative,
  Positive,
  Limit,  ///< Not negative, and perhaps infinite.
  Between,
  Direction,
  Inertia,
};

struct ValidRange {
  Rule rule;
  double low = 0;
  double high = 0;
  const char* fault = "";
};

namespace valid {
constexpr ValidRange between(double low, double high, const char* fault) { return {Rule::Between, low, high, fault}; }
inline constexpr ValidRange any{Rule::Any}, layers{Rule::Layers}, finite{Rule::Finite}, not_negative{Rule::NotNegative},
    positive{Rule::Positive}, limit{Rule::Limit}, direction{Rule::Direction}, inertia{Rule::Inertia};
inline constexpr ValidRange fraction = between(0, 1, "must lie between 0 and 1");
inline constexpr ValidRange signed_fraction = between(-1, 1, "must lie between -1 and 1");
inline constexpr ValidRange scale = between(1e-6, 1e6, "must lie between 1e-6 and 1e6");
inline constexpr ValidRange step_length = between(1e-7, 1e4, "must lie between 1e-7 and 1e4 seconds");
inline constexpr ValidRange turn_count = between(-1e6, 1e6, "must lie between -1e6 and 1e6");
inline constexpr ValidRange piece_count = between(2, 1000, "must lie between 2 and 1000");
}  // namespace valid

struct Field {
  const char* name;
  ValidRange range;
  const char* unit;
};

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names.
#define TUMBLE_VISIT_FIELD(name, range, unit)                \
  {                                                          \
    static constexpr Field field{#name, valid::range, unit}; \
    visit(field, structs.name...);                           \
  }
#define TUMBLE_COUNT_FIELD(name, range, unit) +1
/// `list(visit, a, b)` calls `visit(field, a.x, b.x)` for each field, on any number of structs that have them.
#define TUMBLE_FIELD_LIST(Type, list, FIELDS)                        \
  struct Type {                                                      \
    static constexpr size_t count = 0 FIELDS(TUMBLE_COUNT_FIELD);    \
    template <class Visit, class... Structs>                         \
    void operator()(const Visit& visit, Structs&... structs) const { \
      FIELDS(TUMBLE_VISIT_FIELD)                                     \
    }                                                                \
  };                                                                 \
  inline constexpr Type list;
/// A member of a struct that stores settings, with the type that it has in `Options`.
#define TUMBLE_STORE_FIELD(name, range, unit) decltype(Options::name) name{};
// NOLINTEND(bugprone-macro-parentheses)

TUMBLE_FIELD_LIST(BodyStateList, body_state, TUMBLE_BODY_STATE)
TUMBLE_FIELD_LIST(BodySettingsList, body_settings, TUMBLE_BODY_SETTINGS)
TUMBLE_FIELD_LIST(ColliderList, collider_fields, TUMBLE_COLLIDER_FIELDS)
TUMBLE_FIELD_LIST(JointStateList, joint_state, TUMBLE_JOINT_STATE)
TUMBLE_FIELD_LIST(JointSettingsList, joint_settings, TUMBLE_JOINT_SETTINGS)
TUMBLE_FIELD_LIST(WorldList, world_fields, TUMBLE_WORLD_FIELDS)
TUMBLE_FIELD_LIST(CharacterBodyList, character_body_fields, TUMBLE_CHARACTER_BODY_FIELDS)
TUMBLE_FIELD_LIST(CharacterList, character_fields, TUMBLE_CHARACTER_FIELDS)
TUMBLE_FIELD_LIST(VehicleList, vehicle_fields, TUMBLE_VEHICLE_FIELDS)
TUMBLE_FIELD_LIST(EngineList, engine_fields, TUMBLE_ENGINE_FIELDS)
TUMBLE_FIELD_LIST(ControlsList, controls_fields, TUMBLE_CONTROLS_FIELDS)
TUMBLE_FIELD_LIST(WheelList, wheel_fields, TUMBLE_WHEEL_FIELDS)
TUMBLE_FIELD_LIST(LiquidBodyList, liquid_body_fields, TUMBLE_LIQUID_BODY_FIELDS)
TUMBLE_FIELD_LIST(LiquidSizeList, liquid_size_fields, TUMBLE_LIQUID_SIZE_FIELDS)
TUMBLE_FIELD_LIST(LiquidMaterialList, liquid_material_fields, TUMBLE_LIQUID_MATERIAL_FIELDS)
TUMBLE_FIELD_LIST(SoftBodyList, soft_body_fields, TUMBLE_SOFT_BODY_FIELDS)
TUMBLE_FIELD_LIST(SoftSizeList, soft_size_fields, TUMBLE_SOFT_SIZE_FIELDS)
TUMBLE_FIELD_LIST(SoftMaterialList, soft_material_fields, TUMBLE_SOFT_MATERIAL_FIELDS)
TUMBLE_FIELD_LIST(MaterialFieldList, material_fields, TUMBLE_MATERIAL_FIELDS)
TUMBLE_FIELD_LIST(MaterialPairList, material_pair_fields, TUMBLE_MATERIAL_PAIR_FIELDS)

/// A visitor that assigns the first struct's fields to the second's.
struct CopyField {
  template <class T>
  void operator()(const Field& /*field*/, const T& from, T& to) const {
    to = from;
  }
};

}  // namespace tumble::detail
