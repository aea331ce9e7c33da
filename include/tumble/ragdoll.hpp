// Bodies and joints made from a skeleton, which hang limp or follow an animation.
#pragma once

#include <memory>

#include "tumble/joint.hpp"

namespace tumble {

namespace detail {
template <int D>
struct RagdollData;
/// The group that keeps the overlapping bodies of one ragdoll from colliding, by its topmost body.
constexpr int32_t ragdoll_group(Id top) { return -int32_t((top & 0x3fffffff) | 0x40000000); }
}  // namespace detail

/// What moves a ragdoll.
enum class RagdollMode : uint8_t {
  Limp,       ///< Only what moves any body.
  Driven,     ///< Motors in its joints too.
  Kinematic,  ///< The animation alone.
};

namespace nd {

/// A bone of a skeleton. What is left empty is chosen from the skeleton's build.
template <int D>
struct RagdollBone {
  std::string name;        ///< Its body and its joint are called "ragdoll/bone". Else its index serves.
  int parent = -1;         ///< An index among the bones, which may come in any order. Exactly one has -1.
  Vec<D> position{};       ///< Of the bind pose, in its parent's frame.
  Rotation<D> rotation{};  ///< Of the bind pose, in its parent's frame.
  /// Else it reaches to its children. One with no children runs on as `position` does. With 0 it has no body.
  std::optional<float> length;
  OptionalVector<Vec<D>> tip;         ///< In place of a length: where it ends, in its own frame.
  std::optional<float> radius;        ///< Of its capsule.
  std::optional<Shape<D>> shape;      ///< In place of the capsule, in its own frame.
  std::optional<float> mass;          ///< Else its share, by volume, of what the other bones leave.
  std::optional<JointLimits> limits;  ///< How far it turns from the bind pose; in 3D as a hinge about `axis`.
  OptionalVector<Vec<D>> axis;        ///< 3D: of that hinge, in its own frame.
  std::optional<float> cone;          ///< 3D: how far it swings from the bind pose, if it is no hinge.
  std::optional<JointLimits> twist;   ///< 3D: how far it then turns about itself.
};

/// How a ragdoll is made.
template <int D>
struct RagdollOptions {
  std::string name;                   ///< It starts the names of its bodies and joints.
  std::vector<RagdollBone<D>> bones;  ///< Up to 4,096, upright as the world is.
  Position<D> position{};             ///< Of the skeleton's frame, in which the root bone is given.
  Rotation<D> rotation{};             ///< Of the same.
  Vec<D> velocity{};                  ///< Of every body.
  float mass = 70;                    ///< Of all its bodies together.
  /// Where it faces in its frame, which says how straight knees and elbows bend. Else X in 2D and Z in 3D.
  OptionalVector<Vec<D>> forward;
  /// Shorter bones, as of fingers, share their parent's body. Else a 22nd of the skeleton's size.
  std::optional<float> min_length;
  float joint_friction = 0.15f;  ///< While limp: a joint's share of the torque that would hold its limb out level.
  ColliderOptions<D> collider;   ///< Of every body, but for the pose and the mass.
  uint64_t user_data = 0;        ///< Of every body.
};

/// Where an animation has a ragdoll after the next step.
template <int D>
struct RagdollTarget {
  std::vector<LocalPose<D>> pose;  ///< Each bone in its parent's frame. If empty, the bind pose.
  std::optional<Pose<D>> frame;    ///< The skeleton's. Without it, nothing holds the ragdoll up but its own joints.
  float strength = 1;              ///< Scales what every motor can give. With 1 it is about that of a person.
  std::vector<float> strengths;    ///< Scales it bone by bone. That of the topmost body holds it to `frame`.
  float recovery = 5;              ///< The most radians a second by which it catches up with the animation.
  std::optional<float> seconds;    ///< Since the last target. Else the world's time step.
};

/// A map from a skeleton to bodies and joints. All its state is in those, so it rolls back with the world.
template <int D>
class Ragdoll {
 public:
  /// No ragdoll.
  Ragdoll() = default;

  /// Whether its topmost body still exists. A limb whose joint has gone hangs limp.
  [[nodiscard]] bool valid() const;
  /// Whether its topmost body still exists.
  explicit operator bool() const { return valid(); }
  /// Removes its bodies.
  void remove() const;

  /// The body of a bone, whose frame is the bone's; null if it has none.
  [[nodiscard]] Body<D> body(int bone) const;
  /// The joint between that body and the one above it, or a null handle.
  [[nodiscard]] Joint<D> joint(int bone) const;
  /// All its bodies, the topmost first.
  [[nodiscard]] std::vector<Body<D>> bodies() const;

  /// Each bone in its parent's frame, and the root in `frame`. A bone with no body has its bind pose.
  [[nodiscard]] std::vector<LocalPose<D>> pose(const Pose<D>& frame = {}) const;
  /// The same from the bodies' interpolated poses, for drawing.
  [[nodiscard]] std::vector<LocalPose<D>> interpolated_pose(const Pose<D>& frame = {}) const;
  /// Teleports it and stops it. Bones below the topmost body keep their lengths, here and in a target.
  void set_pose(const Pose<D>& frame, List<LocalPose<D>> pose) const;

  /// What moves it. It starts limp.
  [[nodiscard]] RagdollMode mode() const;
  /// Lets go. It keeps its velocity.
  void go_limp() const;
  /// Has its motors follow an animation. Call it before each step. Limits give way as far as the target needs.
  void drive(const RagdollTarget<D>& target) const;
  /// Has it follow an animation as kinematic bodies, whatever is in the way. Call it before each step.
  void animate(const RagdollTarget<D>& target) const;

 private:
  friend struct detail::RagdollData<D>;

  std::shared_ptr<const detail::RagdollData<D>> data_;
};

}  // namespace nd
}  // namespace tumble
