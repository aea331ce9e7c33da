#include "world/ragdoll/skeleton.hpp"

#include <ranges>

#include "geometry/tree/aabb.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// In a person, 8 cm: longer than the bones of a finger, and shorter than a neck.
constexpr float usual_min_length = 0.045f;
/// A finger or a toe reaches less than so many minimum lengths, and a hand or a foot more.
constexpr float least_reach = 1.5f;

/// Depth first, so that the bones of a limb come together. It leaves out what hangs in a circle.
Array<uint32_t> parents_first(const Array<uint32_t>& parents, uint32_t root) {
  Array<uint32_t> first_child(parents.size(), none), sibling(parents.size(), none), order, waiting{root};
  for (uint32_t bone = 0; bone < parents.size(); ++bone) {
    if (bone != root) sibling[bone] = std::exchange(first_child[parents[bone]], bone);
  }
  while (!waiting.empty()) {
    order.push_back(waiting.back());
    waiting.pop_back();
    for (uint32_t child = first_child[order.back()]; child != none; child = sibling[child]) waiting.push_back(child);
  }
  return order;
}

Result<> link_bones(const std::vector<RagdollBone>& bones, Skeleton& skeleton) {
  uint32_t root = none;
  for (const RagdollBone& bone : bones) {
    const auto index = uint32_t(skeleton.parents.size());
    if (bone.parent < -1 || bone.parent >= int(bones.size()))
      return Error{"the parent of bone " + std::to_string(index) + " is not a bone"};
    if (bone.parent == -1 && std::exchange(root, index) != none) return Error{"more than one bone has no parent"};
    skeleton.parents.push_back(uint32_t(bone.parent));
    skeleton.bind.push_back({bone.position, normalized(bone.rotation)});
  }
  if (root != none) skeleton.order = parents_first(skeleton.parents, root);
  if (skeleton.order.size() < bones.size()) return Error{"a bone is its own ancestor"};
  return {};
}

class Segmenter {
 public:
  Segmenter(const RagdollOptions& options, Skeleton& skeleton)
      : bones_(options.bones), skeleton_(skeleton), placed_(skeleton.assembled({})), facts_(bones_.size()) {
    measure();
    min_length_ = options.min_length.value_or(usual_min_length * skeleton.size);
  }

  void choose() {
    for (const uint32_t bone : skeleton_.order | std::views::reverse) {
      Facts& own = facts_[bone];
      own.wanted = own.wanted || insists(bone) || (own.reach > 0 && own.reach >= least_reach * min_length_);
      if (!own.wanted || parent(bone) == none) continue;
      facts_[parent(bone)].wanted = true;
      facts_[parent(bone)].wanted_child = bone;
      ++facts_[parent(bone)].wanted_children;
    }
    facts_[skeleton_.order[0]].wanted = true;
    skeleton_.segment.assign(bones_.size(), none);
    for (const uint32_t bone : skeleton_.order) {
      Facts& own = facts_[bone];
      own.holder = parent(bone) == none ? none : facts_[parent(bone)].holder;
      if (!own.wanted || !has_body(bone)) continue;
      const LocalPose above = own.holder == none ? LocalPose{} : placed_[skeleton_.segments[own.holder].bone];
      skeleton_.segments.push_back({.bone = bone, .parent = own.holder, .bind = inverse(above) * placed_[bone]});
      own.holder = skeleton_.segment[bone] = uint32_t(skeleton_.segments.size() - 1);
    }
  }

  /// A segment reaches to the middle of those that it bears, or else as far as its short bones do.
  void find_tips() {
    Array<Segment>& segments = skeleton_.segments;
    Array<float> children(segments.size(), 0);
    for (const Segment& child : segments | std::views::drop(1)) {
      Vec& tip = segments[child.parent].tip;
      tip += (child.bind.position - tip) / ++children[child.parent];
    }
    for (uint32_t bone = 0; bone < bones_.size(); ++bone) {
      const uint32_t holder = facts_[bone].holder;
      if (holder == none || children[holder] > 0) continue;
      const Vec end = inverse(placed_[segments[holder].bone]) * (placed_[bone] * facts_[bone].tip);
      if (length_squared(end) > length_squared(segments[holder].tip)) segments[holder].tip = end;
    }
    for (Segment& segment : segments) {
      const Facts& own = facts_[segment.bone];
      const RagdollBone& bone = bones_[segment.bone];
      if ((bone.tip || bone.length) && length_squared(own.tip) >= square(min_length_)) segment.tip = own.tip;
    }
  }

 private:
  struct Facts {
    Vec tip{};
    float children = 0;
    float reach = 0;      ///< Along the bones, to the farthest end.
    bool wanted = false;  ///< It or a bone below it is worth a body.
    int wanted_children = 0;
    uint32_t wanted_child = none;
    uint32_t holder = none;  ///< The segment that it moves with.
  };

  [[nodiscard]] uint32_t parent(uint32_t bone) const { return skeleton_.parents[bone]; }
  [[nodiscard]] bool insists(uint32_t bone) const { return bones_[bone].shape || bones_[bone].mass; }

  void measure() {
    Aabb box{placed_[0].position, placed_[0].position};
    for (const uint32_t index : skeleton_.order | std::views::reverse) {
      const RagdollBone& bone = bones_[index];
      Facts& own = facts_[index];
      const Vec way = length_squared(own.tip) > 0 ? own.tip : bone.position;
      if (bone.length) own.tip = (length_squared(way) > 0 ? normalized(way) : Vec{0, 1}) * *bone.length;
      own.tip = bone.tip.value_or(own.tip);
      own.reach = max(own.reach, length(own.tip));
      for (const Vec& end : {placed_[index].position, placed_[index] * own.tip})
        box = {min(box.min, end), max(box.max, end)};
      if (parent(index) == none) continue;
      Facts& above = facts_[parent(index)];
      above.tip += (bone.position - above.tip) / ++above.children;
      above.reach = max(above.reach, length(bone.position) + own.reach);
    }
    skeleton_.size = max_coordinate(box.max - box.min);
  }

  [[nodiscard]] bool has_body(uint32_t index) const {
    const RagdollBone& bone = bones_[index];
    const Facts& own = facts_[index];
    if (insists(index)) return true;
    const float own_length = length(own.tip);
    if (own.holder == none) {
      if (own.wanted_children != 1) return true;
      // Rigs have a bone on the ground under the hips, which carries the whole figure about.
      const bool carries = !bone.length && !bone.tip && length(placed_[index].position) < min_length_ &&
                           facts_[own.wanted_child].wanted_children > 1;
      return own_length > 0 && !carries;
    }
    if (bone.length == 0.0f || (own.children == 1 && own_length < 0.1f * min_length_)) return false;
    const Vec from_holder = placed_[index].position - placed_[skeleton_.segments[own.holder].bone].position;
    return max(own_length, length(from_holder)) >= min_length_;
  }

  const std::vector<RagdollBone>& bones_;
  Skeleton& skeleton_;
  Array<LocalPose> placed_;
  Array<Facts> facts_;
  float min_length_ = 0;
};

}  // namespace

Array<LocalPose> Skeleton::assembled(std::span<const LocalPose> pose) const {
  Array<LocalPose> placed(bind.size());
  for (const uint32_t bone : order) {
    const LocalPose own = pose.empty() ? bind[bone] : LocalPose{pose[bone].position, normalized(pose[bone].rotation)};
    placed[bone] = parents[bone] == none ? own : placed[parents[bone]] * own;
  }
  return placed;
}

Result<Skeleton> read_skeleton(const RagdollOptions& options) {
  Skeleton skeleton;
  if (const Result<> linked = link_bones(options.bones, skeleton); !linked) return Error{linked.error()};
  Segmenter segmenter(options, skeleton);
  if (!(skeleton.size > 1e-6f && skeleton.size < 1e9f)) return Error{"the bones have no length, or too much"};
  segmenter.choose();
  segmenter.find_tips();
  return skeleton;
}

}  // namespace tumble::core::TUMBLE_DIM
