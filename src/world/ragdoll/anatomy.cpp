#include "world/ragdoll/anatomy.hpp"

#include <ranges>

#include "math/angles.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr float degree = pi / 180;

/// The trunk bears several chains. A chain that has a twin is a limb; a single one is a neck or a tail.
enum class Role : uint8_t { Trunk, Girdle, UpperLimb, LowerLimb, Extremity, Vertebra, Head };

struct Build {
  float swing, twist;
  float least_radius, most_radius;  ///< Over the skeleton's size.
  float radius;                     ///< Over the segment's length.
};

/// By role, after a person.
constexpr Build builds[] = {
    {25 * degree, 20 * degree, 0.07f, 0.07f, 0},      {20 * degree, 10 * degree, 0.03f, 0.03f, 0},
    {80 * degree, 40 * degree, 0.02f, 0.045f, 0.16f}, {70 * degree, 20 * degree, 0.02f, 0.04f, 0.14f},
    {40 * degree, 20 * degree, 0.02f, 0.03f, 0.18f},  {30 * degree, 25 * degree, 0.028f, 0.04f, 0.2f},
    {35 * degree, 40 * degree, 0.03f, 0.06f, 0.42f}};
constexpr float full_bend = 140 * degree;
/// The play that a knee has across its axis.
constexpr float hinge_play = 3 * degree;

struct Hinge {
  Angular axis;  ///< In the segment's frame. In the plane it is a sign.
  JointLimits limits;
};

[[maybe_unused]] Rotation along_axis(float /*sign*/) { return {}; }
template <int D>
nd::Rotation<D> along_axis(const nd::Vec<D>& axis) {
  return rotation_between(nd::Vec<D>{1, 0}, axis);
}

/// The frames meet in the middle of the range, so that no angle is near half a turn.
void set_hinge(Segment& segment, const Hinge& hinge) {
  const float middle = (hinge.limits.lower + hinge.limits.upper) / 2, half = hinge.limits.upper - middle;
  segment.frame[1] = along_axis(hinge.axis);
  segment.frame[0] = segment.bind.rotation * Rotation::from_angle(hinge.axis * middle) * segment.frame[1];
  segment.range = {{-half, half}, hinge_play};
}

template <int D>
nd::Angular<D> hinge_axis(const nd::RagdollBone<D>& bone) {
  if constexpr (D == 2)
    return 1;
  else
    return normalized(*bone.axis);
}

class Anatomist {
 public:
  Anatomist(const RagdollOptions& options, const Vec& up, Skeleton& skeleton)
      : options_(options),
        size_(skeleton.size),
        segments_(skeleton.segments),
        placed_(skeleton.assembled({})),
        up_(up),
        facts_(segments_.size()) {
    Vec usual{};
    usual[dim == 2 ? 0 : 2] = 1;
    if (abs(dot(usual, up)) > 0.9f) usual = {0, -1};
    forward_ = normalized(options.forward.value_or(usual));
  }

  void find_roles() {
    for (uint32_t index = count(); index-- > 0;) {
      Facts& own = facts_[index];
      own.branches = own.branches || own.children > 1;
      own.chain_length += length(segments_[index].tip);
      ++own.chain_count;
      if (index == 0) break;
      Facts& above = facts_[segments_[index].parent];
      above.branches = above.branches || own.branches;
      own.sibling = std::exchange(above.first_child, index);
      if (++above.children > 1) continue;
      above.chain_length = own.chain_length;
      above.chain_count = own.chain_count;
    }
    for (uint32_t index = 0; index < count(); ++index) facts_[index].role = role_of(index);
  }

  Result<> shape_and_weigh() {
    float given = 0, volume = 0;
    for (uint32_t index = 0; index < count(); ++index) {
      give_shape(index);
      const Segment& segment = segments_[index];
      if (!segment.shape) return Error{"bone " + std::to_string(segment.bone) + ": " + segment.shape.error()};
      if (!(segment.shape.volume() > 0))
        return Error{"the shape of bone " + std::to_string(segment.bone) + " is not solid"};
      given += bone_of(segment).mass.value_or(0);
      if (!bone_of(segment).mass) volume += segment.shape.volume();
    }
    if (volume > 0 && given >= options_.mass) return Error{"the masses given on bones leave none for the others"};
    for (Segment& segment : segments_ | std::views::reverse) {
      segment.mass =
          bone_of(segment).mass ? *bone_of(segment).mass : (options_.mass - given) * (segment.shape.volume() / volume);
      segment.borne_mass += segment.mass;
      segment.leverage += segment.mass * max(length(segment.tip) / 2, segment.radius);
      if (segment.parent == none) break;
      segments_[segment.parent].borne_mass += segment.borne_mass;
      segments_[segment.parent].leverage += segment.leverage + segment.borne_mass * length(segment.bind.position);
    }
    return {};
  }

  void limit_joints() {
    for (uint32_t index = 1; index < count(); ++index) {
      Segment& segment = segments_[index];
      const RagdollBone& bone = bone_of(segment);
      const Build& build = builds[size_t(facts_[index].role)];
      const bool is_hinge = facts_[index].role == Role::LowerLimb && !bone.cone && !bone.twist;
      if (const std::optional<Hinge> hinge = bone.limits ? Hinge{hinge_axis(bone), *bone.limits}
                                             : is_hinge  ? bend_of(index)
                                                         : std::nullopt) {
        set_hinge(segment, *hinge);
      } else if (dim == 2) {
        set_hinge(segment, {cross(Vec{1, 0}, Vec{0, 1}), {-build.swing, build.swing}});
      } else {
        segment.frame[1] = along_axis(inverse(placed(index).rotation) * direction(index));
        segment.frame[0] = segment.bind.rotation * segment.frame[1];
        segment.range = {bone.twist.value_or(JointLimits{-build.twist, build.twist}), bone.cone.value_or(build.swing)};
      }
    }
  }

 private:
  struct Facts {
    int children = 0;
    uint32_t first_child = none, sibling = none;
    bool branches = false;   ///< Here or below.
    float chain_length = 0;  ///< From here to the end, if it does not.
    int chain_count = 0;
    Role role = Role::Trunk;
  };

  [[nodiscard]] uint32_t count() const { return uint32_t(segments_.size()); }
  [[nodiscard]] const RagdollBone& bone_of(const Segment& segment) const { return options_.bones[segment.bone]; }
  [[nodiscard]] const LocalPose& placed(uint32_t index) const { return placed_[segments_[index].bone]; }
  [[nodiscard]] Vec direction(uint32_t index) const {
    const Vec tip = placed(index).rotation * segments_[index].tip;
    return length_squared(tip) > square(1e-4f * size_) ? normalized(tip) : up_;
  }

  [[nodiscard]] bool has_twin(uint32_t index) const {
    const Facts& own = facts_[index];
    for (uint32_t other = facts_[segments_[index].parent].first_child; other != none; other = facts_[other].sibling) {
      const Facts& twin = facts_[other];
      if (other != index && !twin.branches && twin.chain_count == own.chain_count &&
          abs(twin.chain_length - own.chain_length) < 0.15f * own.chain_length)
        return true;
    }
    return false;
  }

  [[nodiscard]] Role role_of(uint32_t index) const {
    const Facts& own = facts_[index];
    if (own.branches) return Role::Trunk;
    if (index == 0) return Role::Vertebra;
    const Facts& above = facts_[segments_[index].parent];
    if (above.role == Role::Girdle) return Role::UpperLimb;
    if (above.role == Role::UpperLimb) return Role::LowerLimb;
    if (above.role == Role::LowerLimb || above.role == Role::Extremity) return Role::Extremity;
    if (above.role == Role::Trunk && own.chain_count <= 5 && has_twin(index)) {
      const bool is_short =
          own.chain_count > 2 && length(segments_[index].tip) < 0.65f * length(segments_[own.first_child].tip);
      return is_short ? Role::Girdle : Role::UpperLimb;
    }
    const bool leads = own.children == 0 && facts_[0].branches && dot(direction(index), up_ + forward_) > 0;
    return leads ? Role::Head : Role::Vertebra;
  }

  void give_shape(uint32_t index) {
    Segment& segment = segments_[index];
    const RagdollBone& bone = bone_of(segment);
    const Build& build = builds[size_t(facts_[index].role)];
    const float span = length(segment.tip);
    segment.radius =
        bone.radius.value_or(clamp(build.radius * span, build.least_radius * size_, build.most_radius * size_));
    if (bone.shape) {
      segment.shape = *bone.shape;
      return;
    }
    // Neighbours overlap, so that a bent joint has no gap, but the figure ends where its bones do.
    const float start = segment.radius / 2, end = span - (facts_[index].children == 0 ? segment.radius : start);
    if (end - start > 0.1f * segment.radius) {
      segment.shape = nd::Shape<dim>::capsule(segment.radius, end - start);
      segment.shape_pose = {segment.tip * ((start + end) / (2 * span)), rotation_between(Vec{0, 1}, segment.tip)};
    } else {
      segment.shape = nd::Shape<dim>::ball(segment.radius);
      segment.shape_pose = {segment.tip / 2};
    }
  }

  /// A joint that is bent in the bind pose bends on that way. Else a leg bends back, and an arm forward.
  [[nodiscard]] std::optional<Hinge> bend_of(uint32_t index) const {
    const uint32_t above = segments_[index].parent;
    const Vec way = direction(index);
    Angular axis = cross(direction(above), way);
    float bent = arc_tangent(length(axis), dot(direction(above), way));
    if (bent < 10 * degree) {
      float lowest = 0;
      for (const LocalPose& other : placed_)
        lowest = min(lowest, dot(other.position - placed(index) * segments_[index].tip, up_));
      axis = cross(way, lowest > -0.2f * size_ && dot(way, up_) < -0.7f ? -forward_ : forward_);
      bent = 0;
    }
    if (length(axis) < (bent > 0 ? 0.1f : 0.3f)) return {};
    return Hinge{rotate_angular(inverse(placed(index).rotation), axis / length(axis)),
                 {-bent, max(full_bend - bent, 0.0f)}};
  }

  const RagdollOptions& options_;
  float size_;
  Array<Segment>& segments_;
  Array<LocalPose> placed_;
  Vec up_, forward_;
  Array<Facts> facts_;
};

}  // namespace

Result<Skeleton> flesh_out(const RagdollOptions& options, const Vec& up) {
  Result<Skeleton> skeleton = read_skeleton(options);
  if (!skeleton) return skeleton;
  Anatomist anatomist(options, up, *skeleton);
  anatomist.find_roles();
  if (const Result<> weighed = anatomist.shape_and_weigh(); !weighed) return Error{weighed.error()};
  anatomist.limit_joints();
  return skeleton;
}

}  // namespace tumble::core::TUMBLE_DIM
