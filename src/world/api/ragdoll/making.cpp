// Making a ragdoll, and finding one again.
#include "world/api/ragdoll/ragdoll_data.hpp"
#include "world/ragdoll/anatomy.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr size_t max_bones = 4096;
/// Flesh is not round and hard, and a limb that was would roll about for ever.
constexpr float flesh_rolling_resistance = 0.15f;

bool accepts_turn(const Call& call, const char* what, const std::optional<JointLimits>& range) {
  return !range || call.require(-pi <= range->lower && range->lower <= range->upper && range->upper <= pi, what,
                                "must rise, from -pi at least to pi at most");
}

bool accepts_bone(const Call& call, const RagdollBone& bone) {
  return call.finite("a bone's position", bone.position) && call.rotation("a bone's rotation", bone.rotation) &&
         call.not_negative("a bone's length", bone.length.value_or(0)) &&
         call.finite("a bone's tip", bone.tip.value_or(Vec{})) &&
         call.positive("a bone's radius", bone.radius.value_or(1)) &&
         call.positive("a bone's mass", bone.mass.value_or(1)) && (!bone.shape || call.shape(*bone.shape)) &&
         (!bone.axis || call.direction("a bone's axis", *bone.axis)) &&
         accepts_turn(call, "a bone's limits", bone.limits) && accepts_turn(call, "a bone's twist", bone.twist) &&
         call.require(!bone.cone || (*bone.cone >= 0 && *bone.cone <= pi), "a bone's cone must be from 0 to pi") &&
         call.require(!bone.length || !bone.tip, "a bone cannot have both a length and a tip") &&
         call.require(dim == 3 || !(bone.axis || bone.cone || bone.twist),
                      "a bone's axis, cone and twist have no meaning in 2D") &&
         call.require(dim == 2 || bone.axis.has_value() == bone.limits.has_value(),
                      "a bone's limits and axis go together") &&
         call.require(!bone.limits || !(bone.cone || bone.twist), "a bone with limits cannot have a cone or a twist");
}

std::optional<RagdollData> plan_ragdoll(const Call& call, const RagdollOptions& options,
                                        const nd::WorldOptions<dim>& world) {
  const bool accepted =
      call.require(!options.bones.empty() && options.bones.size() <= max_bones,
                   "there must be from 1 to 4,096 bones") &&
      call.finite("position", options.position) && call.rotation("rotation", options.rotation) &&
      call.finite("velocity", options.velocity) && call.positive("mass", options.mass) &&
      (!options.forward || call.direction("forward", *options.forward)) &&
      call.not_negative("min_length", options.min_length.value_or(0)) &&
      call.require(options.joint_friction >= 0 && options.joint_friction <= 1000,
                   "joint_friction must be from 0 to 1,000") &&
      std::ranges::all_of(options.bones, [&](const RagdollBone& bone) { return accepts_bone(call, bone); });
  if (!accepted) return {};
  Result<Skeleton> skeleton = flesh_out(options, world.up);
  if (!call.require(bool(skeleton), skeleton.error())) return {};
  return RagdollData{.skeleton = *std::move(skeleton),
                     .usual_gravity = 9.81f * world.units_per_meter,
                     .joint_friction = options.joint_friction};
}

std::string name_of_bone(const RagdollOptions& options, uint32_t bone) {
  const std::string& own = options.bones[bone].name;
  return (options.name.empty() ? "" : options.name + "/") + (own.empty() ? std::to_string(bone) : own);
}

/// A thin limb has so little inertia about its own length that friction in its joints would make it shiver.
template <class Moments>
Moments stout(Moments inertia) {
  if constexpr (dim == 3) {
    const float more = 0.15f * (inertia.xx + inertia.yy + inertia.zz);
    for (float* moment : {&inertia.xx, &inertia.yy, &inertia.zz}) *moment += more;
  }
  return inertia;
}

bool add_segment(nd::World<dim>& world, const RagdollOptions& options, RagdollData& doll) {
  const size_t index = doll.bodies.size();
  const Segment& segment = doll.skeleton.segments[index];
  const Pose above =
      index == 0 ? Pose{options.position, normalized(options.rotation)} : doll.bodies[segment.parent].pose();
  const Pose pose = above * segment.bind;
  const std::string name = name_of_bone(options, segment.bone);
  const Body body = world.add_body({.name = name,
                                    .position = pose.position,
                                    .rotation = pose.rotation,
                                    .velocity = options.velocity,
                                    .mass = segment.mass,
                                    .angular_damping = 1,
                                    .user_data = options.user_data,
                                    .sleep_time = min(world.options().sleep_time, 0.25f)});
  if (!body) return false;
  doll.bodies.push_back(body);
  nd::ColliderOptions<dim> collider = options.collider;
  collider.position = segment.shape_pose.position;
  collider.rotation = segment.shape_pose.rotation;
  if (collider.material.empty() && !collider.rolling_resistance) collider.rolling_resistance = flesh_rolling_resistance;
  if (!body.add_collider(segment.shape, collider)) return false;
  if (dim == 3) body.set_inertia(stout(body.inertia()));
  doll.joints.emplace_back();
  if (index == 0) return true;
  JointOptions joint{.name = name,
                     .type = dim == 2 ? JointType::Hinge : JointType::Ball,
                     .a = doll.bodies[segment.parent],
                     .b = body,
                     .frame_a = LocalPose{segment.bind.position, segment.frame[0]},
                     .frame_b = LocalPose{{}, segment.frame[1]},
                     .motor = doll.friction_in(index)};
  set_range(joint, segment.range);
  doll.joints.back() = world.add_joint(joint);
  return doll.joints.back().valid();
}

/// Bodies that overlap in the bind pose, and have no joint between them, get a group that no other ragdoll has. In
/// the plane all do, since limbs pass in front of each other.
void part_overlaps(const nd::World<dim>& world, const RagdollData& doll) {
  const int32_t group = detail::ragdoll_group(doll.bodies[0].id());
  Map<Id, uint32_t> segments;
  for (const Body& body : doll.bodies) segments.emplace(body.id(), uint32_t(segments.size()));
  for (uint32_t index = 0; index < doll.bodies.size(); ++index) {
    const Segment& segment = doll.skeleton.segments[index];
    const Collider own = doll.bodies[index].colliders()[0];
    if (dim == 2) own.set_group(group);
    for (const Collider& other : dim == 2 ? std::vector<Collider>() : world.overlap_shape(own.shape(), own.pose())) {
      const auto found = segments.find(other.body().id());
      if (found == segments.end() || found->second >= index || found->second == segment.parent) continue;
      own.set_group(group);
      other.set_group(group);
    }
  }
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
Ragdoll<D> World<D>::add_ragdoll(const RagdollOptions<D>& options) {
  const Call call = edit(WorldData::of(*this), "World::add_ragdoll");
  std::optional<RagdollData> doll = call ? plan_ragdoll(call, options, this->options()) : std::nullopt;
  if (!doll) return {};
  while (doll->bodies.size() < doll->skeleton.segments.size()) {
    if (add_segment(*this, options, *doll)) continue;
    for (const Body<D>& body : doll->bodies) body.remove();
    return {};
  }
  if (options.collider.group == 0) part_overlaps(*this, *doll);
  return RagdollData::wrap(*std::move(doll));
}

template <int D>
Ragdoll<D> World<D>::find_ragdoll(const RagdollOptions<D>& options, const Body<D>& top) const {
  const Call call = read(WorldData::of(*this), "World::find_ragdoll");
  std::optional<RagdollData> doll = call ? plan_ragdoll(call, options, this->options()) : std::nullopt;
  if (uint32_t index = none; !doll || (top.id() != 0 && !call.own_body("top", top, index))) return {};
  for (const Segment& segment : doll->skeleton.segments) {
    const std::string name = name_of_bone(options, segment.bone);
    Joint<D> found;
    if (segment.parent != none && doll->bodies[segment.parent]) {
      const Body<D> above = doll->bodies[segment.parent];
      for (const Joint<D>& joint : above.joints()) {
        if (joint.a() == above && joint.name() == name &&
            length(joint.options().frame_a->position - segment.bind.position) < 1e-3f * doll->skeleton.size)
          found = joint;
      }
    }
    doll->joints.push_back(found);
    doll->bodies.push_back(found                    ? found.b()
                           : top.id() == 0          ? this->find_body(name)
                           : segment.parent == none ? top
                                                    : Body<D>());
    if (!doll->bodies[0]) return {};
  }
  return RagdollData::wrap(*std::move(doll));
}

TUMBLE_INSTANTIATE(World)

}  // namespace tumble::nd
