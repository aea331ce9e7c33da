// A dynamic body on wheels, with tyres, an engine, brakes and steering. In 3D the wheels are casts, on springs. In 2D
// it is seen from above, and drives on the plane itself.
#pragma once

#include "tumble/body.hpp"

namespace tumble {

/// How a vehicle steers and stays up.
enum class VehicleType : uint8_t {
  Car,         ///< Some wheels steer.
  Tracked,     ///< The wheels of each side run as one track. Steering makes the two differ in speed.
  Motorcycle,  ///< In 3D it keeps its balance, and leans into a turn.
};

/// An engine with a clutch and a gearbox. It never stalls: at idle the clutch slips.
struct EngineOptions {
  std::optional<float> max_torque{};  ///< Else what gives the vehicle's `engine_torque` in first gear.
  float idle_rpm = 1000;              ///< It runs no slower.
  float max_rpm = 6000;               ///< It drives no faster.
  /// Up to 16 shares of `max_torque`, at even steps from `idle_rpm` to `max_rpm`. Else 0.7, 0.9, 1, 0.95, 0.8.
  std::vector<float> torque_curve{};
  std::optional<float> inertia{};        ///< Of its flywheel. Else it revs up in 0.4 s.
  float braking = 0.15f;                 ///< Its drag at `max_rpm` with no throttle, as a share of `max_torque`.
  std::optional<float> clutch_torque{};  ///< Beyond it the clutch slips. Else twice `max_torque`.
  std::vector<float> gears{};            ///< Up to 24 ratios, from first gear on. Else 3.4, 2.2, 1.55, 1.2, 1.
  std::optional<float> reverse_gear{};   ///< Its ratio, which is positive. Else that of first gear.
  std::optional<float> final_drive{};    ///< Multiplies each ratio. Else top gear ends at the vehicle's `top_speed`.
  bool automatic = true;                 ///< It picks its gear, and ignores that of the controls.
  float shift_up = 0.92f;                ///< Automatic: at this share of `max_rpm`.
  float shift_down = 0.5f;               ///< Automatic: at this share of `max_rpm`.
  float shift_time = 0.25f;              ///< For so many seconds a change of gear opens the clutch.
};

/// What the driver does. It holds until changed.
struct VehicleControls {
  float throttle = 0;   ///< From -1, full reverse, to 1.
  float steering = 0;   ///< From -1, full right, to 1, full left.
  float brake = 0;      ///< From 0 to 1.
  float handbrake = 0;  ///< From 0 to 1.
  float clutch = 0;     ///< With an engine: from 0, closed, to 1, open.
  int gear = 0;         ///< With a manual gearbox: -1 is reverse, 0 neutral, 1 first. The throttle then only revs.

  /// Whether all are equal.
  bool operator==(const VehicleControls&) const = default;
};

namespace nd {

/// How a wheel is made.
template <int D>
struct WheelOptions {
  Vec<D> position{};             ///< Of its centre in the chassis's frame, with the vehicle at rest on its springs.
  std::optional<float> radius;   ///< Else 0.35 m.
  std::optional<float> travel;   ///< Of the suspension, each way from rest. Else 0.6 of the radius.
  float hertz = 1.5f;            ///< Of its spring, under its share of the chassis.
  float damping_ratio = 0.6f;    ///< Of its damper; 1 is critical.
  float friction = 2;            ///< The tyre's grip is the geometric mean of this and the ground's friction.
  bool steers = false;           ///< It follows the steering.
  bool driven = true;            ///< It has a share of the engine's torque.
  bool handbrake = false;        ///< The handbrake acts on it.
  std::optional<float> width{};  ///< Else 0.6 of the radius.
  float torque_share = 1;        ///< Of the engine's torque, beside that of the other driven wheels.
  float forward_stiffness = 25;  ///< Force for each unit of load and of slip, until the grip is used up.
  std::optional<float> side_stiffness{};  ///< The same sideways. Else 14 if it steers, and 22 if not.
  float sliding_grip = 1;                 ///< The share of its grip that is left in a full slide.
  float sliding_slip = 0.5f;              ///< The slip at which the grip has fallen to that.
};

/// How a vehicle is made. What is left empty is filled in from the chassis's size and mass, and from the world.
template <int D>
struct VehicleOptions {
  std::string name;                      ///< For the game's own use.
  Body<D> chassis;                       ///< A dynamic body that has its colliders already.
  std::vector<WheelOptions<D>> wheels;   ///< Else four at its corners: front left, front right, rear left, rear right.
  OptionalVector<Vec<D>> local_up;       ///< 3D: in the chassis's frame. Else the world's `up`.
  OptionalVector<Vec<D>> local_forward;  ///< In the chassis's frame. Else Z, or X in 2D or if Z is up.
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
  VehicleType type = VehicleType::Car;    ///< It also chooses the wheels, if none are given.
  std::optional<EngineOptions> engine;    ///< Else the wheels get `engine_torque` directly.
  /// The slower wheel of an axle may get so many times the other's torque. 1 is an open differential, `infinity` a
  /// locked one.
  float axle_bias = 1;
  float center_bias = 1;  ///< The same between the front and the rear wheels.
  float turn_rate = 1;    ///< Tracked: in radians a second at full steering, if the tracks did not slip.
  float max_lean = 0.7f;  ///< Motorcycle: in radians. It steers no more than this allows.
};

/// A wheel after the last step.
template <int D>
struct WheelState {
  /// In the chassis's frame, steered and rolled. Draw it at `chassis.interpolated_pose() * local_pose`.
  LocalPose<D> local_pose{};
  Collider<D> ground;        ///< Null in the air. In 2D, the sensor that gives it its grip, if any.
  Position<D> point{};       ///< Where it touches the ground.
  Vec<D> normal{};           ///< Of the ground there.
  float compression = 0;     ///< How far above its place at rest it is.
  float load = 0;            ///< The force with which the ground holds it up.
  float steering_angle = 0;  ///< In radians, positive to the left.
  float spin = 0;            ///< In radians a second, positive forward.
  float forward_slip = 0;    ///< The speed at which the tread slides forward over the ground: positive in a skid.
  float side_slip = 0;       ///< The speed at which it slides to the left.
  bool skidding = false;     ///< It has no grip to spare.
  float torque = 0;          ///< With which it is driven.
};

/// A handle to a vehicle.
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
  /// How fast its engine turns; 0 without one.
  [[nodiscard]] float rpm() const;
  /// The gear that it is in or changing to: -1 is reverse, and 0 neutral.
  [[nodiscard]] int gear() const;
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
