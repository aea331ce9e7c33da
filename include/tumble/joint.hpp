// A constraint between two bodies, or between a body and the world.
#pragma once

#include <array>

#include "tumble/body.hpp"

namespace tumble {

/// What a joint allows.
enum class JointType : uint8_t {
  Hinge,         ///< Turning about the anchor; in 3D, about `axis` alone.
  Ball,          ///< 3D: turning every way about the anchor, within `cone` and `twist`.
  Fixed,         ///< Nothing.
  Slider,        ///< Moving along `axis`.
  Groove,        ///< Any turning, with b's anchor on the line between `from` and `to`.
  Distance,      ///< All that keeps the anchors `length` apart, or within `limits`: a rod or a rope.
  Spring,        ///< Everything, with a spring between the anchors.
  RotarySpring,  ///< Everything, with a spring on the angle.
  RotaryLimit,   ///< All that keeps the angle within `limits`.
  Ratchet,       ///< Turning on in the sign of `step`, and back as far as the last tooth.
  Gear,          ///< All that keeps b's angle at `ratio` times a's, plus `phase`.
  Motor,         ///< Everything, with a motor on the angle.
  Wheel,         ///< Turning about the anchor, which moves along `suspension_axis`.
  Target,        ///< Everything, with a spring that draws b's anchor to a's: for dragging with the mouse.
  Pulley,        ///< All that a rope allows which runs from each anchor over a pulley fixed in the world.
  SixAxis,  ///< What `linear` and `angular` say of each axis. In 2D there are two of the first and one of the second.
  Path,     ///< Moving along a curve that is fixed in a.
  RackAndPinion,  ///< All that has a slide along `rack_axis`, past b, by `ratio` for each radian that b turns in a.
};

/// The range of an angle or an offset. A side that is infinite is open.
struct JointLimits {
  float lower = -infinity;  ///< The least.
  float upper = infinity;   ///< The most.

  /// Whether both sides are equal.
  bool operator==(const JointLimits&) const = default;
};

/// Drives an angle or an offset. At speed 0 it is a brake, or friction in the joint.
struct JointMotor {
  float speed = 0;                  ///< To keep up. With a `position`, the most to get there, and 0 for no limit.
  float max_force = infinity;       ///< A torque, where it turns.
  std::optional<float> position{};  ///< The angle or offset to go to and hold.
  float position_speed = 0;  ///< How fast the game moves `position` on, so that the motor does not lag behind it.

  /// Whether all fields are equal.
  bool operator==(const JointMotor&) const = default;
};

/// A spring on an angle or an offset. Give either `stiffness` and `damping`, or `hertz` and `damping_ratio`.
struct JointSpring {
  float stiffness = 0;          ///< N/m, or N·m/rad where it turns.
  float damping = 0;            ///< N·s/m, or N·m·s/rad.
  float hertz = 0;              ///< How often the two bodies would swing on it alone, whatever their masses.
  float damping_ratio = 0;      ///< 1 is the least that does not overshoot.
  std::optional<float> rest{};  ///< Where it is slack. Else 0, or between two anchors their distance when it is set.
  /// In place of `rest`, a range in which it neither pulls nor damps: a soft limit, or a bungee cord.
  std::optional<JointLimits> slack{};

  /// Whether all fields are equal.
  bool operator==(const JointSpring&) const = default;
};

/// One axis of a six-axis joint. It is free unless it has limits, and equal limits lock it.
struct JointAxis {
  std::optional<JointLimits> limits{};  ///< Its range.
  std::optional<JointMotor> motor{};    ///< What drives it.
  std::optional<JointSpring> spring{};  ///< What draws it back.

  /// Whether all fields are equal.
  bool operator==(const JointAxis&) const = default;
};

/// An axis that is held at 0.
inline constexpr JointAxis locked_axis{.limits = JointLimits{0, 0}};

namespace nd {

/// How a joint is made. An option that has no meaning for the type is refused.
///
/// It is placed either by anchors and axes in the world, with the bodies where they are now, or by a frame in each
/// body, whose X is the joint's axis. Angles and offsets are those of b's frame in a's.
template <int D>
struct JointOptions {
  std::string name;                   ///< For the game's own use.
  JointType type = JointType::Hinge;  ///< What it allows.
  Body<D> a;                          ///< Null for the world.
  Body<D> b;                          ///< The other body.

  OptionalVector<Position<D>> anchor;    ///< Both anchors at once. A type that shares a point defaults to b's origin.
  OptionalVector<Position<D>> anchor_a;  ///< Else a's origin. A target joint's target.
  OptionalVector<Position<D>> anchor_b;  ///< Else b's origin.
  OptionalVector<Vec<D>> axis;           ///< To slide along, else X; in 3D also to turn about, else Z.
  OptionalVector<Vec<D>> axis_b;         ///< 3D gear: the axis of b, if it is not `axis`.
  /// Wheel: else the world's up. If frames place the joint, it is in a's frame.
  OptionalVector<Vec<D>> suspension_axis;
  OptionalVector<Position<D>> from;  ///< Groove: where it starts. It is fixed in a.
  OptionalVector<Position<D>> to;    ///< Groove: where it ends.
  /// In a; with no `a`, in the world and from `anchor_a`. Else it lies where b's frame does.
  std::optional<LocalPose<D>> frame_a;
  std::optional<LocalPose<D>> frame_b;  ///< In b. Else it lies where a's frame does.
  /// What the angle reads at first, else 0. If frames place the joint, it only chooses the number of whole turns.
  std::optional<float> start_angle;

  std::optional<JointLimits> limits;  ///< Of the angle, offset or length. A wheel's are of its suspension.
  std::optional<JointMotor> motor;    ///< On the same. A wheel's turns it.
  std::optional<JointSpring> spring;  ///< On the same. A wheel's is its suspension.

  std::optional<float> cone;             ///< Ball: the largest angle between the two bodies' axes, up to pi.
  std::optional<JointLimits> twist;      ///< Ball: the range of the angle about the axis.
  bool lock_rotation = true;             ///< Slider: whether the bodies turn together. Path: whether b turns with it.
  std::optional<float> length;           ///< Distance and pulley: else as it is now.
  std::optional<float> ratio;            ///< Gear, rack, and pulley, where b's side counts so many times. Else 1.
  std::optional<float> phase;            ///< Gear: added to b's angle. Ratchet: where one tooth lies. Else 0.
  std::optional<float> step;             ///< Ratchet: the angle between teeth, with the sign of the free direction.
  OptionalVector<Position<D>> pulley_a;  ///< Pulley: where the rope from a's anchor runs to.
  OptionalVector<Position<D>> pulley_b;  ///< Pulley: where the rope from b's anchor runs to.
  std::array<JointAxis, 3> linear{};     ///< Six-axis: along X, Y and Z of a's frame.
  std::array<JointAxis, 3> angular{};    ///< Six-axis: the twist about X, and the swing about Y and Z.

  bool collide = false;           ///< Whether the two bodies still collide with each other.
  float max_force = infinity;     ///< Beyond it the joint gives way. A torque, for a type that only turns.
  float max_torque = infinity;    ///< Likewise, about the anchor.
  float break_force = infinity;   ///< Beyond it the joint is removed. A torque, for a type that only turns.
  float break_torque = infinity;  ///< Likewise, about the anchor.
  uint64_t user_data = 0;         ///< For the game's own use.

  /// Ball: makes the cone elliptical. `cone` then limits the swing about Y of a's frame, and this that about Z.
  std::optional<float> cone_z;
  /// Ball: how b's frame is to lie in a's. The motor goes there and holds it, and the spring is slack there.
  std::optional<Rotation<D>> orientation;
  Angular<D> orientation_speed{};  ///< Ball: how fast the game turns `orientation` on, in a's frame.
  /// Rack and pinion: else X. If frames place the joint, it is in a's frame.
  OptionalVector<Vec<D>> rack_axis;
  std::vector<Vec<D>> path;  ///< Path: points that it passes smoothly, in a's frame. That is a's own, unless given.
  std::vector<Vec<D>>
      path_normals;        ///< 3D path: for each point, the way that is up. Else it twists as little as it can.
  bool path_loop = false;  ///< Path: it runs on from its last point to its first.
};

/// A handle to a joint.
template <int D>
class Joint : public Handle {
 public:
  /// A null handle.
  Joint() = default;

  /// Whether the joint still exists. It goes with either of its bodies.
  [[nodiscard]] bool valid() const;
  /// Whether the joint still exists.
  explicit operator bool() const { return valid(); }
  /// Whether both name the same joint.
  bool operator==(const Joint& other) const { return compare(other) == 0; }
  /// Orders by id.
  std::strong_ordering operator<=>(const Joint& other) const { return compare(other); }

  /// Removes it and wakes its bodies.
  void remove() const;
  /// What it allows.
  [[nodiscard]] JointType type() const;
  /// The first body; null for the world.
  [[nodiscard]] Body<D> a() const;
  /// The second body.
  [[nodiscard]] Body<D> b() const;

  /// Its name.
  [[nodiscard]] std::string name() const;
  /// Renames it.
  void set_name(std::string_view name) const;
  /// The game's own 64 bits.
  [[nodiscard]] uint64_t user_data() const;
  /// Sets the game's own 64 bits.
  void set_user_data(uint64_t value) const;

  /// Options that would make it again as it is now. Frames place it.
  [[nodiscard]] JointOptions<D> options() const;
  /// Changes all but its type, its bodies and its count of turns, and wakes the bodies. With no anchor, axis or frame
  /// it stays where it is.
  void set_options(const JointOptions<D>& options) const;
  /// The range of its angle, offset or length, if it has one.
  [[nodiscard]] std::optional<JointLimits> limits() const;
  /// Changes or removes its limits, and wakes the bodies.
  void set_limits(const std::optional<JointLimits>& limits) const;
  /// Its motor, if it has one.
  [[nodiscard]] std::optional<JointMotor> motor() const;
  /// Changes or removes its motor, and wakes the bodies.
  void set_motor(const std::optional<JointMotor>& motor) const;
  /// Its spring, if it has one.
  [[nodiscard]] std::optional<JointSpring> spring() const;
  /// Changes or removes its spring, and wakes the bodies.
  void set_spring(const std::optional<JointSpring>& spring) const;
  /// Moves a's anchor to a place in the world, and wakes the bodies.
  void set_target(const Position<D>& target) const;

  /// Where a's frame is in the world.
  [[nodiscard]] Pose<D> pose_a() const;
  /// Where b's frame is in the world.
  [[nodiscard]] Pose<D> pose_b() const;
  /// How far b has turned about the axis, counting whole turns. For a gear, b's angle less `ratio` times a's.
  [[nodiscard]] float angle() const;
  /// How fast the angle grows.
  [[nodiscard]] float angular_speed() const;
  /// How far b has slid or come along a path, the length of a pulley's rope, or else the distance between the anchors.
  [[nodiscard]] float offset() const;
  /// How fast the offset grows.
  [[nodiscard]] float speed() const;
  /// The mean force that it put on `b` in the last step in which they were awake. A free pivot that can neither give
  /// way nor break gives that at the end of the step.
  [[nodiscard]] Vec<D> force() const;
  /// Likewise the torque, about b's anchor.
  [[nodiscard]] Angular<D> torque() const;
};

}  // namespace nd
}  // namespace tumble
