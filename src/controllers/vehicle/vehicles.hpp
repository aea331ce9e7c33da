// The vehicles of a world. Before each step their wheels are cast, and the tyres' forces are put on their chassis.
#pragma once

#include <memory>

#include "controllers/sensing/loads.hpp"
#include "tumble/vehicle.hpp"

namespace tumble::core::TUMBLE_DIM {

/// What the user has said about a wheel, and what follows from the whole set.
struct WheelTraits {
  Vec position;
  float radius = 0;
  float travel = 0;
  float hertz = 0;
  float damping_ratio = 0;
  float friction = 0;
  bool steers = false;
  bool driven = false;
  bool handbrake = false;
  float width = 0;
  float torque_share = 0;
  float forward_stiffness = 0;
  float side_stiffness = 0;
  float sliding_grip = 0;
  float sliding_slip = 0;
  /// The fraction of the chassis's weight that it carries at rest.
  float share = 0;
  /// The wheel at the other end of its axle, by its place in the vehicle.
  uint32_t partner = none;
};

struct WheelRecord {
  WheelTraits traits;
  float compression = 0;
  float steering_angle = 0;
  float spin = 0;
  float roll_angle = 0;

  ColliderRef ground;
  /// Of the ground, so that a sleeping vehicle notices when that moves.
  Pose ground_pose;
  Position point;
  Vec normal;
  /// On the chassis in the last step: along the normal, forward and to the left.
  float load = 0;
  float forward_force = 0;
  float side_force = 0;
  /// How far a tyre that should stand still has crept, forward and to the left. It is pulled back.
  float forward_creep = 0;
  float side_creep = 0;
  float forward_slip = 0;
  float side_slip = 0;
  bool skidding = false;
  float torque = 0;
};

/// A short list within a flat record.
template <size_t Capacity>
struct FewNumbers {
  static constexpr size_t capacity = Capacity;

  std::array<float, Capacity> values{};
  uint32_t count = 0;

  [[nodiscard]] std::span<const float> all() const { return {values.data(), count}; }
};

/// The fields are those of EngineOptions.
struct EngineTraits {
  float max_torque = 0;
  float idle_rpm = 0;
  float max_rpm = 0;
  FewNumbers<16> torque_curve;
  float inertia = 0;
  float braking = 0;
  float clutch_torque = 0;
  FewNumbers<24> gears;  ///< None if there is no engine.
  float reverse_gear = 0;
  float final_drive = 0;
  bool automatic = false;
  float shift_up = 0;
  float shift_down = 0;
  float shift_time = 0;

  [[nodiscard]] bool exists() const { return gears.count > 0; }
  /// Turns of the engine for each of the wheels.
  [[nodiscard]] float ratio(int gear) const {
    return gear == 0 ? 0 : (gear < 0 ? -reverse_gear : gears.values[size_t(gear - 1)]) * final_drive;
  }
};

inline constexpr float radians_per_rpm = pi / 30;

struct VehicleTraits {
  Vec up;  ///< Zero in 2D.
  Vec forward;
  Vec left;
  float engine_torque = 0;
  float top_speed = 0;
  float brake_torque = 0;
  float handbrake_torque = 0;
  float max_steering_angle = 0;
  float steering_speed = 0;
  float anti_roll = 0;
  float rolling_resistance = 0;
  bool assists = false;
  VehicleType type = VehicleType::Car;
  float axle_bias = 1;
  float center_bias = 1;
  float turn_rate = 0;
  float max_lean = 0;
  EngineTraits engine;
  /// The middle of the wheels that do not steer, whose axle points at the centre of a turn.
  Vec pivot;
  /// Along `forward`, from there to the farthest wheel that steers.
  float wheelbase = 0;
};

struct VehicleRecord {
  uint32_t body = none;
  VehicleTraits traits;
  VehicleControls controls;
  float steering_angle = 0;  ///< Of a tracked vehicle, a share of its full steering.
  float rpm = 0;
  int32_t gear = 0;
  float shift_left = 0;  ///< Seconds until the clutch closes.
  /// Its share of `VehiclesState::wheels`.
  uint32_t first_wheel = 0;
  uint32_t wheel_count = 0;
  Identity identity;
};

struct VehiclesState {
  IndexPool pool;
  Table<VehicleRecord> records;
  Table<WheelRecord> wheels;
};

struct DriveScratch;

class Vehicles : public VehiclesState {
 public:
  explicit Vehicles(Dynamics& dynamics);
  ~Vehicles();
  Vehicles(const Vehicles&) = delete;
  Vehicles& operator=(const Vehicles&) = delete;

  /// It has no traits or wheels until `fit`.
  uint32_t add(uint32_t body);
  /// If the number of wheels stays the same, they keep their motion.
  void fit(uint32_t index, const VehicleTraits& traits, std::span<const WheelTraits> new_wheels);
  void remove(uint32_t index);
  /// The vehicle whose chassis a body is, or none.
  [[nodiscard]] uint32_t find(uint32_t body) const;
  void body_ending(uint32_t body);

  [[nodiscard]] std::span<const WheelRecord> wheels_of(const VehicleRecord& vehicle) const {
    return {wheels.data() + vehicle.first_wheel, vehicle.wheel_count};
  }
  std::span<WheelRecord> edit_wheels(const VehicleRecord& vehicle) {
    return wheels.edit(vehicle.first_wheel, vehicle.wheel_count);
  }

  void step();

 private:
  void drop_wheels(VehicleRecord& vehicle);
  bool has_ground_moved(const VehicleRecord& vehicle);

  Dynamics& dynamics_;
  Space& space_;
  std::unique_ptr<DriveScratch> scratch_;
};

}  // namespace tumble::core::TUMBLE_DIM
