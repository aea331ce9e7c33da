// One step of one vehicle.
//
// The tyres are solved as constraints on the velocity that the chassis will have when the step ends, and their impulses
// are then spread over the step as forces. So a parked vehicle feels no net force, and does not creep. All torques here
// are angular impulses over the step.
#pragma once

#include "controllers/sensing/surroundings.hpp"
#include "controllers/vehicle/vehicles.hpp"

namespace tumble::core::TUMBLE_DIM {

/// One direction in which a tyre pushes on the chassis.
struct TyreRow {
  Vec direction;
  Angular axis{};  ///< Of the torque, scaled as `InertiaRootOf` has it.
  float ground_speed = 0;
  float inverse_mass = 0;  ///< Of the chassis and the ground together.
  float ground_inverse_mass = 0;
  float last_impulse = 0;
  float impulse = 0;
};

/// A wheel as the solve sees it.
struct Tyre {
  bool touches = false;
  uint32_t ground = none;  ///< The collider that bears it.
  uint32_t spindle = 0;
  TyreRow normal, forward, side;
  float grip = 0;
  float spring = 0;      ///< The normal impulse if the suspension does not move.
  float damping = 0;     ///< What it loses for each unit of speed away from the ground.
  float bump_speed = 0;  ///< The least speed away from the ground that the bump stop allows.
  float rolling_speed = 0;
};

/// How a spindle answers a torque.
struct Rolling {
  float spin = 0;      ///< When the step ends.
  float mobility = 0;  ///< How that grows with the torque.
  float torque = 0;    ///< What traction control lets through.
  bool locked = false;
  // Of the tyre that was asked.
  float forward = 0;
  float side = 0;
  bool skidding = false;
};

/// What turns as one: a wheel, or all those of a track.
struct Spindle {
  float radius = 0;
  float inertia = 0;
  float start_spin = 0;
  float ahead = 0;  ///< Of the chassis's origin.
  float share = 0;  ///< Of the engine's torque.
  float drive = 0;
  float brake = 0;
  float handbrake = 0;
  float spent = 0;       ///< By its tyres on the ground.
  float load = 0;        ///< The sum of their normal impulses.
  uint32_t lead = none;  ///< The tyre that grips best, and so answers for it.
  Rolling rolling;
};

/// Holds a weighted sum of spindles' spins with a bounded torque: a clutch, a differential, or the steering of tracks.
struct Coupling {
  enum Kind : uint8_t { Clutch, Differential, Steering };
  struct Term {
    uint32_t spindle;
    float weight;
  };

  Kind kind = Clutch;
  float bias = 1;
  uint32_t first_term = 0;
  uint32_t end_term = 0;
  float torque = 0;
};

/// Working memory, kept so that a steady step allocates nothing.
struct DriveScratch : OnHeap {
  explicit DriveScratch(const Dynamics& dynamics) : surroundings(dynamics) {}

  Surroundings surroundings;
  Array<Tyre> tyres;
  Array<Spindle> spindles;
  Array<Coupling> couplings;
  Array<Coupling::Term> terms;
};

inline float toward(float value, float target, float most) { return value + clamp(target - value, -most, most); }

class VehicleStep {
 public:
  VehicleStep(Dynamics& dynamics, VehicleRecord& vehicle, std::span<WheelRecord> wheels, DriveScratch& scratch);

  void run();

 private:
  [[nodiscard]] bool is(VehicleType type) const { return traits_.type == type; }

  // The chassis and the tyres: drive.cpp.
  [[nodiscard]] float steering_limit() const;
  void steer();
  void prepare_row(TyreRow& row, const WheelRecord& wheel, const Tyre& tyre, const Vec& direction, float last_force);
  void prepare_grip(const WheelRecord& wheel, Tyre& tyre, const Vec& ahead, const Vec& left);
  /// How fast the chassis now moves over the ground along a row.
  [[nodiscard]] float present_speed(const TyreRow& row) const;
  /// The same when the step ends.
  [[nodiscard]] float speed(const TyreRow& row) const;
  void set_impulse(TyreRow& row, float impulse);
  /// With that tyre solved and the rest as they are, or with none in the air.
  [[nodiscard]] Rolling roll(const Spindle& spindle, uint32_t tyre, float drive) const;
  [[nodiscard]] Rolling roll_free(const Spindle& spindle, float drive) const;
  void solve_grip(uint32_t index);
  void finish(WheelRecord& wheel, const Tyre& tyre);
  void press(WheelRecord& wheel, const Tyre& tyre);

  // From the engine to the wheels: drivetrain.cpp.
  void make_spindles();
  void couple();
  void end_coupling(Coupling::Kind kind, float bias = 1);
  [[nodiscard]] int wanted_gear() const;
  void start_engine();
  /// When the step ends, after it has given a torque to the clutch; and how that falls with the torque.
  [[nodiscard]] std::pair<float, float> engine_spin(float torque) const;
  [[nodiscard]] std::pair<float, float> torque_range(const Coupling& coupling) const;
  void solve_coupling(Coupling& coupling);
  void finish_engine();

  // What holds it up: 2d/ground.cpp and 3d/ground.cpp.
  void find_ground(WheelRecord& wheel, Tyre& tyre);
  void prepare_contact(WheelRecord& wheel, Tyre& tyre);
  void solve_suspension(Tyre& tyre);
  /// Of a motorcycle.
  void prepare_balance();
  void solve_balance();
  void finish_balance();

  Dynamics& dynamics_;
  const Space& space_;
  VehicleRecord& vehicle_;
  const VehicleTraits& traits_;
  const std::span<WheelRecord> wheels_;
  DriveScratch& scratch_;
  Tyre* const tyres_;
  Array<Spindle>& spindles_;
  const Pose pose_;
  const Position center_;
  const Motion motion_;
  const Response response_;
  const InertiaRootOf<float> root_;
  const Angular start_spin_;
  const Vec up_, forward_, left_;
  const float seconds_, meter_, mass_, gravity_;
  /// Of the chassis when the step ends. The spin is scaled as `InertiaRootOf` has it.
  Vec velocity_;
  Angular spin_{};
  /// What the engine gives with its throttle as it is, and with none.
  float engine_push_ = 0, engine_drag_ = 0;
  float track_gap_ = 0;  ///< The difference of the tracks' speeds that the steering asks for.
  TyreRow balance_;      ///< It only turns. Its direction is its axis, and its ground speed the roll that it asks for.
};

}  // namespace tumble::core::TUMBLE_DIM
