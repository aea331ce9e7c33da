// What a step reports, the listeners that hear it afterwards, and the hooks that are asked inside it.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "tumble/body.hpp"
#include "tumble/joint.hpp"

namespace tumble {

/// Where in the life of a contact or an overlap an event falls. Every begin gets exactly one end.
enum class Phase : uint8_t {
  Begin,  ///< The first step of a touch, or a sensor's enter.
  Stay,   ///< A later step of it.
  End,    ///< It is over, perhaps in the step that began it.
};

/// How a listener to steps is called.
struct StepListenOptions {
  bool once = false;  ///< It is removed as it is first called.
};

namespace nd {

/// What contact and sensor events share. A side that has been removed is a stale handle, which still compares equal to
/// its copies and keeps its id.
template <int D>
struct PairEvent {
  uint64_t step = 0;           ///< The world's `step_count()` after the step.
  Phase phase = Phase::Begin;  ///< Begin, stay or end.
  Collider<D> a;               ///< For a listener, the side that it asked for.
  Collider<D> b;               ///< The other side.
  Body<D> body_a;              ///< The body of `a`.
  Body<D> body_b;              ///< The body of `b`.
};

/// An overlap with a sensor. `a` is a sensor, unless a listener asked for the other side.
template <int D>
struct SensorEvent : PairEvent<D> {};

/// One point of a contact.
template <int D>
struct ContactPoint {
  Position<D> position{};  ///< Where the surfaces meet.
  float separation = 0;    ///< Along the normal. Negative in overlap.
};

/// A touch between two colliders, where they were as the step began. An end names the two and holds nothing else.
template <int D>
struct ContactEvent : PairEvent<D> {
  Position<D> point{};        ///< The middle of the points that touch.
  Vec<D> normal{};            ///< Unit, from a to b.
  Vec<D> tangent{};           ///< Unit, across the normal. In 2D it is the normal turned counter-clockwise.
  float approach_speed = 0;   ///< Along the normal before the solve. Negative if they were parting.
  float impulse = 0;          ///< On b along the normal, over the whole step.
  Vec<D> friction_impulse{};  ///< On b, over the whole step.
  bool first = false;         ///< They were not touching before this step.
  int part_a = -1;            ///< Of `a` at the deepest point: among `Shape::parts()`, or -1.
  int part_b = -1;            ///< Likewise of `b`.
  int facet_a = -1;           ///< Of `a` at the deepest point: the triangle or edge, as in `ShapeHit`, or -1.
  int facet_b = -1;           ///< Likewise of `b`.
  int point_count = 0;        ///< How many of `points` are in use.
  std::array<ContactPoint<D>, D == 2 ? 2 : 4> points{};  ///< Of the patch that bore the most, if there are several.
};

/// A body has turned sleepy, fallen asleep or woken.
template <int D>
struct SleepEvent {
  uint64_t step = 0;                     ///< The world's `step_count()` after the step.
  Body<D> body;                          ///< Dynamic or kinematic.
  SleepState state = SleepState::Awake;  ///< The state that it has entered. Awake only ever follows asleep.
};

/// A joint has broken.
template <int D>
struct JointBreakEvent {
  uint64_t step = 0;  ///< The world's `step_count()` after the step.
  Joint<D> joint;     ///< Stale by now, but equal to its copies.
  Body<D> body_a;     ///< Null for the world.
  Body<D> body_b;     ///< The other body.
};

/// What has come of a body that was cut or broken. It starts with that body's pose, so it has the same frame.
template <int D>
struct Piece {
  Body<D> body;  ///< It is dynamic.
  /// Where it was cut, in its frame: counter-clockwise polygons seen from outside, or in 2D edges with it on their
  /// left.
  std::vector<std::vector<Vec<D>>> faces;
  std::vector<Collider<D>> sources;  ///< For each of its colliders, the one that it came of, which is stale by now.
};

/// An impact has shattered a body.
template <int D>
struct BodyBreakEvent {
  uint64_t step = 0;             ///< The world's `step_count()` after the step.
  Body<D> body;                  ///< Stale by now, but equal to its copies.
  Position<D> point{};           ///< Where it was hit.
  std::vector<Piece<D>> pieces;  ///< They do not break again.
};

/// The events of one call of `step` or `advance`, each kind in the order in which they happened.
template <int D>
struct Events {
  std::vector<ContactEvent<D>> contacts;         ///< Of the pairs that have `events` or a listener.
  std::vector<SensorEvent<D>> sensors;           ///< Of all sensors.
  std::vector<SleepEvent<D>> sleeps;             ///< While the world has `sleep_events` or a sleep listener.
  std::vector<JointBreakEvent<D>> joint_breaks;  ///< Of all joints.
  std::vector<BodyBreakEvent<D>> body_breaks;    ///< Of all bodies.
};

/// Hears contacts.
template <int D>
using ContactListener = std::function<void(const ContactEvent<D>&)>;
/// Hears overlaps.
template <int D>
using SensorListener = std::function<void(const SensorEvent<D>&)>;
/// Hears changes of sleep state.
template <int D>
using SleepListener = std::function<void(const SleepEvent<D>&)>;
/// Hears joints break.
template <int D>
using JointBreakListener = std::function<void(const JointBreakEvent<D>&)>;
/// Hears bodies break.
template <int D>
using BodyBreakListener = std::function<void(const BodyBreakEvent<D>&)>;

/// Narrows down the events that a listener hears. All that is set must hold.
template <int D>
struct ListenOptions {
  Body<D> body;                          ///< One side is this body.
  Collider<D> collider;                  ///< That side is this collider.
  uint64_t mask = all_categories;        ///< That side has one of these category bits.
  int32_t group = 0;                     ///< That side is in this group.
  Body<D> other_body;                    ///< The other side is this body.
  Collider<D> other_collider;            ///< The other side is this collider.
  uint64_t other_mask = all_categories;  ///< The other side has one of these category bits.
  bool once = false;                     ///< It is removed as it is first called.
};

/// A handle to a subscription, which lasts whether or not the handle is kept.
template <int D>
class Listener : public Handle {
 public:
  /// A null handle.
  Listener() = default;

  /// Whether it is subscribed, and the bodies and colliders that it names exist.
  [[nodiscard]] bool valid() const;
  /// Whether it is subscribed, and the bodies and colliders that it names exist.
  explicit operator bool() const { return valid(); }
  /// Whether both name the same subscription.
  bool operator==(const Listener& other) const { return compare(other) == 0; }

  /// Unsubscribes at once, from inside a listener too. If it is gone already, nothing happens.
  void remove() const;
};

/// How a contact is about to be solved.
template <int D>
struct ContactSettings {
  bool enabled = true;           ///< Without, it neither pushes nor counts as a touch in this step.
  float friction = 0;            ///< Coulomb's coefficient.
  float restitution = 0;         ///< From 0 to 1.
  Vec<D> surface_velocity{};     ///< Friction drives b at this velocity relative to a, in the world's frame.
  uint32_t disabled_points = 0;  ///< Bit i leaves out the contact's point i in this step.
};

/// Asked inside the step about the pairs in which a collider has `hooks`. They run on the caller's thread, in a fixed
/// order, and may read the world but not change it. Any may be empty.
template <int D>
struct Hooks {
  /// As two colliders come near. With false they ignore each other until they have drawn apart and come near again.
  std::function<bool(const Collider<D>& a, const Collider<D>& b)> filter_pair;
  /// As two colliders are about to touch. With false they pass through each other until they have parted.
  std::function<bool(const ContactEvent<D>& contact)> accept_contact;
  /// Before each solve, for each awake patch of contact that touches or is about to. Changes last for that step.
  std::function<void(const ContactEvent<D>& contact, ContactSettings<D>& settings)> before_solve;
};

}  // namespace nd
}  // namespace tumble
