// The API of ragdolls.
#include "world/api/ragdoll/muscles.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

bool accepts_frame(const Call& call, const Pose& frame) {
  return call.finite("the frame's position", frame.position) && call.rotation("the frame's rotation", frame.rotation);
}

bool accepts_pose(const Call& call, const RagdollData& doll, std::span<const LocalPose> pose) {
  const auto accepts = [&](const LocalPose& bone) {
    return call.finite("a bone's position", bone.position) && call.rotation("a bone's rotation", bone.rotation);
  };
  return call.require(pose.empty() || pose.size() == doll.skeleton.bind.size(),
                      "pose must have one entry for each bone") &&
         std::ranges::all_of(pose, accepts);
}

bool accepts_target(const Call& call, const RagdollData& doll, const RagdollTarget& target) {
  const auto accepts = [&](float strength) {
    return call.require(strength >= 0 && strength <= 1000, "a strength must be from 0 to 1,000");
  };
  return accepts_pose(call, doll, target.pose) && accepts_frame(call, target.frame.value_or(Pose{})) &&
         accepts(target.strength) &&
         call.require(target.strengths.empty() || target.strengths.size() == doll.skeleton.bind.size(),
                      "strengths must have one entry for each bone") &&
         std::ranges::all_of(target.strengths, accepts) &&
         call.require(target.recovery > 0 && target.recovery <= 1e6f,
                      "recovery must be positive, and at most 1,000,000") &&
         call.require(!target.seconds || (*target.seconds >= 1e-6f && *target.seconds <= 1e6f),
                      "seconds must be from 0.000001 to 1,000,000");
}

uint32_t segment_of(const Call& call, const RagdollData* doll, int bone) {
  const bool exists =
      call && call.require(bone >= 0 && size_t(bone) < doll->skeleton.bind.size(), "there is no such bone");
  return exists ? doll->skeleton.segment[size_t(bone)] : none;
}

std::vector<LocalPose> read_pose(const Call& call, const RagdollData* doll, const Pose& given,
                                 Pose (Body::*pose_of)() const) {
  if (!call || !accepts_frame(call, given)) return {};
  const Skeleton& skeleton = doll->skeleton;
  const Pose frame{given.position, normalized(given.rotation)};
  std::vector<LocalPose> pose(skeleton.bind.begin(), skeleton.bind.end());
  Array<Pose> placed(pose.size());
  for (const uint32_t bone : skeleton.order) {
    const Pose above = skeleton.parents[bone] == none ? frame : placed[skeleton.parents[bone]];
    placed[bone] = above * pose[bone];
    if (skeleton.segment[bone] == none || !doll->bodies[skeleton.segment[bone]]) continue;
    placed[bone] = (doll->bodies[skeleton.segment[bone]].*pose_of)();
    pose[bone] = {above.local_point(placed[bone].position),
                  normalized(inverse(above.rotation) * placed[bone].rotation)};
  }
  return pose;
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
bool Ragdoll<D>::valid() const {
  return data_ && data_->bodies[0].valid();
}

template <int D>
void Ragdoll<D>::remove() const {
  if (!RagdollData::open(*this, "Ragdoll::remove", Call::Editing)) return;
  for (const Body<D>& body : bodies()) body.remove();
}

template <int D>
Body<D> Ragdoll<D>::body(int bone) const {
  const uint32_t segment = segment_of(RagdollData::open(*this, "Ragdoll::body", Call::Reading), data_.get(), bone);
  return segment != none && data_->bodies[segment] ? data_->bodies[segment] : Body<D>();
}

template <int D>
Joint<D> Ragdoll<D>::joint(int bone) const {
  const uint32_t segment = segment_of(RagdollData::open(*this, "Ragdoll::joint", Call::Reading), data_.get(), bone);
  return segment != none && data_->joints[segment] ? data_->joints[segment] : Joint<D>();
}

template <int D>
std::vector<Body<D>> Ragdoll<D>::bodies() const {
  std::vector<Body<D>> found;
  if (RagdollData::open(*this, "Ragdoll::bodies", Call::Reading))
    std::ranges::copy_if(data_->bodies, std::back_inserter(found), &Body<D>::valid);
  return found;
}

template <int D>
std::vector<LocalPose<D>> Ragdoll<D>::pose(const Pose<D>& frame) const {
  return read_pose(RagdollData::open(*this, "Ragdoll::pose", Call::Reading), data_.get(), frame, &Body<D>::pose);
}

template <int D>
std::vector<LocalPose<D>> Ragdoll<D>::interpolated_pose(const Pose<D>& frame) const {
  return read_pose(RagdollData::open(*this, "Ragdoll::interpolated_pose", Call::Reading), data_.get(), frame,
                   &Body<D>::interpolated_pose);
}

template <int D>
void Ragdoll<D>::set_pose(const Pose<D>& frame, List<LocalPose<D>> pose) const {
  const Call call = RagdollData::open(*this, "Ragdoll::set_pose", Call::Editing);
  if (call && accepts_frame(call, frame) && accepts_pose(call, *data_, pose)) strike_pose(*data_, frame, pose);
}

template <int D>
RagdollMode Ragdoll<D>::mode() const {
  return RagdollData::open(*this, "Ragdoll::mode", Call::Reading) ? mode_of(*data_) : RagdollMode::Limp;
}

template <int D>
void Ragdoll<D>::go_limp() const {
  if (const Call call = RagdollData::open(*this, "Ragdoll::go_limp", Call::Editing)) relax(*data_);
}

template <int D>
void Ragdoll<D>::drive(const RagdollTarget<D>& target) const {
  const Call call = RagdollData::open(*this, "Ragdoll::drive", Call::Editing);
  if (call && accepts_target(call, *data_, target)) follow_target(call, *data_, target, false);
}

template <int D>
void Ragdoll<D>::animate(const RagdollTarget<D>& target) const {
  const Call call = RagdollData::open(*this, "Ragdoll::animate", Call::Editing);
  if (call && accepts_target(call, *data_, target)) follow_target(call, *data_, target, true);
}

TUMBLE_INSTANTIATE(Ragdoll)

}  // namespace tumble::nd
