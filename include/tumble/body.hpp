// A rigid body: a frame that carries colliders.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tumble/collider.hpp"

namespace tumble {

/// What moves a body.
enum class BodyType : uint8_t {
  Static,     ///< Nothing, though it can be teleported.
  Kinematic,  ///< Its velocity alone. It pushes and carries dynamic bodies and is never pushed.
  Dynamic,    ///< Forces, contacts and joints.
};

/// Whether a body is being simulated.
enum class SleepState : uint8_t {
  Awake,   ///< It moves.
  Sleepy,  ///< It is slower than the sleep speed, and its idle time is running.
  Asleep,  ///< It costs nothing until something disturbs it. Static and disabled bodies count as asleep.
};

namespace detail {
template <int D>
constexpr nd::Angular<D> unit_angular_factor() {
  if constexpr (D == 2)
    return 1;
  else
    return {1, 1, 1};
}
}  // namespace detail

namespace nd {

template <int D>
struct ContactEvent;

/// How a body is made.
template <int D>
struct BodyOptions {
  std::string name;                   ///< For the game's own use.
  BodyType type = BodyType::Dynamic;  ///< What moves it.
  Position<D> position{};             ///< Of its origin.
  Rotation<D> rotation{};             ///< About its origin.
  Vec<D> velocity{};                  ///< Of its centre of mass.
  Angular<D> angular_velocity{};      ///< In radians a second, in the world's frame.
  std::optional<float> mass;          ///< Scales the colliders' mass and inertia to this total. Else from density.
  OptionalVector<Vec<D>> local_center_of_mass;  ///< In its own frame. Else that of its colliders.
  std::optional<Inertia<D>> inertia;            ///< About its centre of mass, along its axes. Else from its colliders.
  float linear_damping = 0;                     ///< Speed decays as exp(-damping * time).
  float angular_damping = 0;                    ///< Spin decays as exp(-damping * time).
  float gravity_scale = 1;                      ///< How much of the world's gravity it feels.
  Vec<D> linear_factor = Vec<D>::all(1);        ///< Scales its response along each world axis; 0 locks the axis.
  /// Scales its response about each world axis. Else 1 about each.
  Angular<D> angular_factor = detail::unit_angular_factor<D>();
  float max_speed = infinity;        ///< Of its centre of mass.
  bool bullet = false;               ///< The sweep also keeps it from sinking partway into a dynamic body.
  bool swept = true;                 ///< When fast, it is swept so that it cannot pass through other bodies.
  bool allow_sleep = true;           ///< It may sleep when idle.
  bool awake = true;                 ///< It starts awake.
  bool enabled = true;               ///< It takes part in the simulation and in queries.
  uint64_t user_data = 0;            ///< For the game's own use.
  std::optional<float> sleep_speed;  ///< If dynamic, it is idle while its every point is slower. Else the world's.
  std::optional<float> sleep_time;   ///< It is ready to sleep once idle for so many seconds. Else the world's.
  int turns = 0;                     ///< 2D: the whole turns that `angle()` counts besides `rotation`.
  int dominance = 0;  ///< From -127 to 127. It pushes dynamic bodies that have less, and they do not push it.
  float break_impulse = infinity;  ///< An impact of more than this shatters it around the point that was hit.
  int break_pieces = 12;           ///< Into so many, from 2 to 1,000.
};

/// A handle to a body. Every edit wakes whatever it disturbs.
template <int D>
class Body : public Handle {
 public:
  /// A null handle.
  Body() = default;

  /// Whether the body still exists.
  [[nodiscard]] bool valid() const;
  /// Whether the body still exists.
  explicit operator bool() const { return valid(); }
  /// Whether both name the same body.
  bool operator==(const Body& other) const { return compare(other) == 0; }
  /// Orders by id.
  std::strong_ordering operator<=>(const Body& other) const { return compare(other); }

  /// Removes it with its colliders and joints.
  void remove() const;
  /// Attaches a shape. The body's mass follows.
  Collider<D> add_collider(const Shape<D>& shape, const ColliderOptions<D>& options = {}) const;
  /// Its colliders, in the order in which they were added.
  [[nodiscard]] std::vector<Collider<D>> colliders() const;
  /// Its joints.
  [[nodiscard]] std::vector<Joint<D>> joints() const;
  /// The patches of contact that bear on it after the last step, with or without `events`. It is side a of each, so the
  /// normal of the ground points down.
  [[nodiscard]] std::vector<ContactEvent<D>> contacts() const;
  /// Lets it fall through the one-way colliders that it touches. They block it again once it has left them.
  void drop_through() const;

  /// Its name.
  [[nodiscard]] std::string name() const;
  /// Renames it.
  void set_name(std::string_view name) const;
  /// The game's own 64 bits.
  [[nodiscard]] uint64_t user_data() const;
  /// Sets the game's own 64 bits.
  void set_user_data(uint64_t value) const;
  /// What moves it.
  [[nodiscard]] BodyType type() const;
  /// Changes what moves it. It keeps its mass, and its velocity unless it turns static.
  void set_type(BodyType type) const;
  /// Whether it takes part in the simulation and in queries.
  [[nodiscard]] bool enabled() const;
  /// A disabled body keeps its state, and its joints rest until it is enabled again.
  void set_enabled(bool enabled) const;

  /// Where its origin is and how it is turned.
  [[nodiscard]] Pose<D> pose() const;
  /// Teleports it: nothing is carried along, hit on the way or interpolated.
  void set_pose(const Pose<D>& pose) const;
  /// Where its origin is.
  [[nodiscard]] Position<D> position() const { return pose().position; }
  /// Teleports it.
  void set_position(const Position<D>& position) const;
  /// How it is turned.
  [[nodiscard]] Rotation<D> rotation() const { return pose().rotation; }
  /// Turns it about its origin, as a teleport.
  void set_rotation(const Rotation<D>& rotation) const;
  /// The angle of its rotation, counting whole turns. Any other teleport than `set_angle` turns it the short way.
  [[nodiscard]] double angle() const
    requires(D == 2)
  {
    return read_angle();
  }
  /// Turns it about its origin, as a teleport, and sets its count of turns.
  void set_angle(double angle) const
    requires(D == 2)
  {
    write_angle(angle);
  }
  /// Where to draw it: between its poses before and after the last step of `World::advance`, by the time left over.
  /// After a plain `step` or a teleport it is `pose()`.
  [[nodiscard]] Pose<D> interpolated_pose() const;
  /// Gives it the velocity that brings it to a pose over the steps of the next `step` or `advance` that runs any.
  /// A kinematic body arrives, carrying what stands on it, and stops. A dynamic body can be held up on the way, and
  /// keeps its velocity. A teleport, a new velocity or a new type cancels the target; a disabled body takes none.
  void set_target_pose(const Pose<D>& pose) const;
  /// The pose that it has yet to reach, if any.
  [[nodiscard]] std::optional<Pose<D>> target_pose() const;
  /// The box around its colliders in the world.
  [[nodiscard]] Bounds<D> bounds() const;
  /// A point given in its frame, in the world's.
  [[nodiscard]] Position<D> world_point(const Vec<D>& local) const { return pose().world_point(local); }
  /// A point given in the world's frame, in its own.
  [[nodiscard]] Vec<D> local_point(const Position<D>& world) const { return pose().local_point(world); }
  /// A direction given in its frame, in the world's.
  [[nodiscard]] Vec<D> world_vector(const Vec<D>& local) const { return pose().world_vector(local); }
  /// A direction given in the world's frame, in its own.
  [[nodiscard]] Vec<D> local_vector(const Vec<D>& world) const { return pose().local_vector(world); }

  /// The velocity of its centre of mass.
  [[nodiscard]] Vec<D> velocity() const;
  /// Sets the velocity of a dynamic or kinematic body.
  void set_velocity(const Vec<D>& velocity) const;
  /// In radians a second, in the world's frame.
  [[nodiscard]] Angular<D> angular_velocity() const;
  /// Sets the angular velocity of a dynamic or kinematic body.
  void set_angular_velocity(const Angular<D>& angular_velocity) const;
  /// The velocity of the part of it that is at a point in the world.
  [[nodiscard]] Vec<D> velocity_at(const Position<D>& point) const;

  /// Adds a force at the centre of mass. It acts through the next `step` or `advance`, and is then cleared.
  void apply_force(const Vec<D>& force) const;
  /// Adds a force at a point in the world.
  void apply_force(const Vec<D>& force, const Position<D>& point) const;
  /// Adds a force, given in its own frame, at the centre of mass.
  void apply_local_force(const Vec<D>& local_force) const;
  /// Adds a force at a point, both given in its own frame.
  void apply_local_force(const Vec<D>& local_force, const Vec<D>& local_point) const;
  /// Adds a torque.
  void apply_torque(const Angular<D>& torque) const;
  /// Adds a torque given in its own frame.
  void apply_local_torque(const Angular<D>& local_torque) const;
  /// The force gathered for the next step.
  [[nodiscard]] Vec<D> force() const;
  /// The torque gathered for the next step, about the centre of mass.
  [[nodiscard]] Angular<D> torque() const;
  /// Changes its momentum at once.
  void apply_impulse(const Vec<D>& impulse) const;
  /// An impulse at a point in the world.
  void apply_impulse(const Vec<D>& impulse, const Position<D>& point) const;
  /// An impulse, given in its own frame, at the centre of mass.
  void apply_local_impulse(const Vec<D>& local_impulse) const;
  /// An impulse at a point, both given in its own frame.
  void apply_local_impulse(const Vec<D>& local_impulse, const Vec<D>& local_point) const;
  /// Changes its angular momentum at once.
  void apply_angular_impulse(const Angular<D>& impulse) const;
  /// An angular impulse given in its own frame.
  void apply_local_angular_impulse(const Angular<D>& local_impulse) const;

  /// The mass that it has whenever it is dynamic. With no mass given and none from its colliders, it is 1.
  [[nodiscard]] float mass() const;
  /// Scales its colliders' mass and inertia to a total, or with none goes back to their densities.
  void set_mass(std::optional<float> mass) const;
  /// Its centre of mass in the world.
  [[nodiscard]] Position<D> center_of_mass() const;
  /// Its centre of mass in its own frame.
  [[nodiscard]] Vec<D> local_center_of_mass() const;
  /// Puts the centre of mass by hand, or with none lets it follow the colliders.
  void set_local_center_of_mass(const OptionalVector<Vec<D>>& center) const;
  /// About its centre of mass, along its own axes.
  [[nodiscard]] Inertia<D> inertia() const;
  /// Sets the inertia by hand, or with none lets it follow the colliders.
  void set_inertia(std::optional<Inertia<D>> inertia) const;
  /// Mass, centre and inertia together.
  [[nodiscard]] MassProperties<D> mass_properties() const;

  /// Speed decays as exp(-damping * time).
  [[nodiscard]] float linear_damping() const;
  /// Sets the linear damping.
  void set_linear_damping(float damping) const;
  /// Spin decays as exp(-damping * time).
  [[nodiscard]] float angular_damping() const;
  /// Sets the angular damping.
  void set_angular_damping(float damping) const;
  /// How much of the world's gravity it feels.
  [[nodiscard]] float gravity_scale() const;
  /// Sets the gravity scale.
  void set_gravity_scale(float scale) const;
  /// How its response along each world axis is scaled.
  [[nodiscard]] Vec<D> linear_factor() const;
  /// A factor of 0 locks an axis, and stops the body along it.
  void set_linear_factor(const Vec<D>& factor) const;
  /// How its response about each world axis is scaled.
  [[nodiscard]] Angular<D> angular_factor() const;
  /// A factor of 0 locks an axis, and stops the body turning about it.
  void set_angular_factor(const Angular<D>& factor) const;
  /// The limit on the speed of its centre of mass.
  [[nodiscard]] float max_speed() const;
  /// Sets the speed limit; `infinity` lifts it.
  void set_max_speed(float speed) const;
  /// Whether the sweep also keeps it from sinking partway into a dynamic body.
  [[nodiscard]] bool bullet() const;
  /// Sets whether it is a bullet.
  void set_bullet(bool bullet) const;
  /// Whether it is swept when fast.
  [[nodiscard]] bool swept() const;
  /// Sets whether it is swept when fast.
  void set_swept(bool swept) const;
  /// It pushes dynamic bodies that have less of this, and they do not push it.
  [[nodiscard]] int dominance() const;
  /// Sets the dominance, of existing contacts too.
  void set_dominance(int dominance) const;
  /// An impact of more than this shatters it.
  [[nodiscard]] float break_impulse() const;
  /// Sets the impulse that shatters it; `infinity` makes it unbreakable.
  void set_break_impulse(float impulse) const;
  /// How many pieces an impact shatters it into.
  [[nodiscard]] int break_pieces() const;
  /// Sets how many pieces an impact shatters it into.
  void set_break_pieces(int count) const;

  /// Whether it is being simulated: awake or sleepy.
  [[nodiscard]] bool awake() const;
  /// Awake, sleepy or asleep.
  [[nodiscard]] SleepState sleep_state() const;
  /// For how many seconds it has been slower than the sleep speed.
  [[nodiscard]] float idle_time() const;
  /// Wakes it and all that rests on it or is joined to it.
  void wake() const;
  /// Puts it to sleep with all that touches it or is joined to it, clearing their velocities and forces.
  void sleep() const;
  /// Whether it may sleep when idle.
  [[nodiscard]] bool allow_sleep() const;
  /// Sets whether it may sleep when idle.
  void set_allow_sleep(bool allow) const;
  /// Its own sleep speed, or none if it goes by the world's.
  [[nodiscard]] std::optional<float> sleep_speed() const;
  /// Sets the speed below which it is idle, or with none goes back to the world's. A kinematic body must stand still.
  void set_sleep_speed(std::optional<float> speed) const;
  /// Its own sleep time, or none if it goes by the world's.
  [[nodiscard]] std::optional<float> sleep_time() const;
  /// Sets for how many seconds it must be idle before it may sleep, or with none goes back to the world's.
  void set_sleep_time(std::optional<float> seconds) const;

  /// Everything that `add_body` needs to make it again as it is now.
  [[nodiscard]] BodyOptions<D> options() const;

 private:
  // Compilers give constrained functions different symbols, so the library exports these instead.
  [[nodiscard]] double read_angle() const;
  void write_angle(double angle) const;
};

}  // namespace nd
}  // namespace tumble
