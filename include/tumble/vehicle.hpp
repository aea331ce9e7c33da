// A 3D vehicle: a dynamic body on wheels that are casts, with suspension, tyres, an engine, brakes and steering.
#pragma once

#include "tumble/body.hpp"

namespace tumble {

/// What the driver does. It holds until changed.
struct VehicleControls {
  float throttle = 0;   ///< From -1, full reverse, to 1.
  float steering = 0;   ///< From -1, full right, to 1, full left.
  float brake = 0;      ///< From 0 to 1.
  float handbrake = 0;  ///< From 0 to 1.

  /// Whether all are equal.
  bool operator==(const VehicleControls&) const = default;
};

namespace nd {

/// How a wheel is made.
template <int D>
struct WheelOptions {
  Vec<D> position{};            ///< Of its centre in the chassis's frame, with the vehicle at rest on its springs.
  std::optional<float> radius;  ///< Else 0.35 m.
  std::optional<float> travel;  ///< Of the suspension, each way from rest. Else 0.6 of the radius.
  float hertz = 1.5f;           ///< Of its spring, under its share of the chassis.
  float damping_ratio = 0.6f;   ///< Of its damper; 1 is critical.
  float friction = 2;           ///< The tyre's grip is the geometric mean of this and the ground's friction.
  bool steers = false;          ///< It follows the steering.
  bool driven = true;           ///< It has a share of the engine's torque.
  bool handbrake = false;       ///< The handbrake acts on it.
};

/// How a vehicle is made. What is left empty is filled in from the chassis's size and mass, and from the world.
template <int D>
struct VehicleOptions {
  std::string name;                      ///< For the game's own use.
  Body<D> chassis;                       ///< A dynamic body that has its colliders already.
  std::vector<WheelOptions<D>> wheels;   ///< Else four at its corners: front left, front right, rear left, rear right.
  OptionalVector<Vec<D>> local_up;       ///< In the chassis's frame. Else the world's `up`.
  OptionalVector<Vec<D>> local_forward;  ///< In the chassis's frame. Else Z, or X if Z is up.
  /// Else the chassis's, lowered until the vehicle slides before it rolls.
  OptionalVector<Vec<D>> local_center_of_mass;
  std::optional<float> engine_torque;     ///< Of all wheels together, at a standstill. Else enough for 5 m/s².
  std::optional<float> top_speed;         ///< At which the engine's torque has faded away. Else 50 m/s.
  std::optional<float> brake_torque;      ///< Of all wheels together. Else enough to lock them.
  std::optional<float> handbrake_torque;  ///< Of all its wheels together. Else enough to lock them.
  float max_steering_angle = 0.6f;        ///< In radians, of a wheel midway between the front ones.
  float steering_speed = 3;               ///< In radians a second.
  float anti_roll = 0.5f;                 ///< The stiffness of the bar on each axle, as a multiple of a spring's.
  float rolling_resistance = 0.015f;      ///< The drag of a tyre, as a fraction of its load.
  bool assists = true;                    ///< Anti-lock brakes, traction control, and less steering at speed.
  VehicleControls controls;               ///< What the driver does at first.
  uint64_t user_data = 0;                 ///< For the game's own use.
};

/// A wheel after the last step.
template <int D>
struct WheelState {
  /// In the chassis's frame, steered and rolled. Draw it at `chassis.interpolated_pose() * local_pose`.
  LocalPose<D> local_pose{};
  Collider<D> ground;        ///< Null in the air.
  Position<D> point{};       ///< Where it touches the ground.
  Vec<D> normal{};           ///< Of the ground there.
  float compression = 0;     ///< How far above its place at rest it is.
  float load = 0;            ///< The force with which the ground holds it up.
  float steering_angle = 0;  ///< In radians, positive to the left.
  float spin = 0;            ///< In radians a second, positive forward.
  float forward_slip = 0;    ///< The speed at which the tread slides forward over the ground: positive in a skid.
  float side_slip = 0;       ///< The speed at which it slides to the left.
  bool skidding = false;     ///< It has no grip to spare.
};

/// A handle to a vehicle. There are vehicles in 3D only; a 2D car is made with wheel joints.
template <int D>
class Vehicle : public Handle {
 public:
  /// A null handle.
  Vehicle() = default;

  /// Whether the vehicle still exists. It goes with its chassis.
  [[nodiscard]] bool valid() const;
  /// Whether the vehicle still exists.
  explicit operator bool() const { return valid(); }
  /// Whether both name the same vehicle.
  bool operator==(const Vehicle& other) const { return compare(other) == 0; }
  /// Orders by id.
  std::strong_ordering operator<=>(const Vehicle& other) const { return compare(other); }

  /// Takes the wheels off. The chassis stays.
  void remove() const;
  /// The body that the wheels carry.
  [[nodiscard]] Body<D> chassis() const;

  /// Its name.
  [[nodiscard]] std::string name() const;
  /// Renames it.
  void set_name(std::string_view name) const;
  /// The game's own 64 bits.
  [[nodiscard]] uint64_t user_data() const;
  /// Sets the game's own 64 bits.
  void set_user_data(uint64_t value) const;

  /// What the driver does.
  [[nodiscard]] VehicleControls controls() const;
  /// Sets what the driver does, and wakes the chassis if that is new.
  void set_controls(const VehicleControls& controls) const;

  /// The chassis's speed along its forward direction; negative in reverse.
  [[nodiscard]] float speed() const;
  /// How many wheels it has.
  [[nodiscard]] int wheel_count() const;
  /// A wheel, by its place in the options.
  [[nodiscard]] WheelState<D> wheel(int index) const;

  /// Everything that `add_vehicle` needs to make it again, with every default filled in.
  [[nodiscard]] VehicleOptions<D> options() const;
  /// Tunes it, or changes its wheels. The chassis must stay the same. With a bad option nothing changes.
  void set_options(const VehicleOptions<D>& options) const;
};

}  // namespace nd
}  // namespace tumble
