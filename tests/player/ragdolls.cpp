// The calls on a ragdoll.
#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {
namespace {

RagdollOptions ragdoll_options(Values& in) {
  RagdollOptions options{in.name(),     std::vector<RagdollBone>(size_t(1 + in.below(6))),
                         in.position(), in.rotation(),
                         in.vec(2),     in.number(4, 64)};
  int index = 0;
  for (RagdollBone& bone : options.bones) {
    bone = {in.name(), index == 0 ? -1 : in.integer(0, index - 1), in.vec(0.5f), in.rotation(),
            in.maybe(in.number(0, 0.5f), 2)};
    ++index;
    if (!in.one_in(4)) continue;
    bone.radius = in.maybe(in.number(0.0625f, 0.25f));
    bone.shape = in.maybe(solid_shape(in));
    bone.mass = in.maybe(in.number(0.125f, 1));
    bone.limits = in.maybe(JointLimits{in.number(-2, 0), in.number(0, 2)});
    if (dimensions == 3 && bone.limits) bone.axis = in.vec(1);
    if (dimensions == 3 && !bone.limits) bone.cone = in.maybe(in.number(0, 3));
  }
  options.forward = in.maybe(in.vec(1));
  options.min_length = in.maybe(in.number(0, 0.25f));
  options.joint_friction = in.number(0, 0.5f);
  return options;
}

RagdollTarget ragdoll_target(Values& in, size_t bones) {
  RagdollTarget target{std::vector<LocalPose>(in.wild() ? 1 : bones), in.maybe(in.pose(), 2), in.number(0, 2)};
  for (LocalPose& bone : target.pose) bone = in.local_pose();
  if (in.one_in(4)) target.strengths.assign(bones, in.number(0, 2));
  target.recovery = in.number(1, 8);
  target.seconds = in.maybe(in.number(0.0078125f, 0.0625f));
  return target;
}

}  // namespace

void Game::edit_ragdoll() {
  if (!ragdoll_ && !in.wild()) {
    skeleton_ = ragdoll_options(in);
    if (basic().bodies().size() < most_bodies + 4) ragdoll_ = world->add_ragdoll(skeleton_);
    return;
  }
  const RagdollTarget target = ragdoll_target(in, skeleton_.bones.size());
  const Pose frame = in.pose();
  const int bone = in.integer(0, 1);
  switch (in.below(10)) {
    case 0: return ragdoll_.remove();
    case 1: return ragdoll_.go_limp();
    case 2: return ragdoll_.set_pose(frame, target.pose);
    case 3: ragdoll_ = world->find_ragdoll(skeleton_); return;
    case 4: return digest(ragdoll_.mode(), ragdoll_.bodies(), ragdoll_.pose(frame), ragdoll_.interpolated_pose());
    case 5: return in.flag() ? digest(ragdoll_.body(bone)) : digest(ragdoll_.joint(bone));
    case 6: return ragdoll_.animate(target);
    default: return ragdoll_.drive(target);
  }
}

}  // namespace tumble::play::TUMBLE_PLAY
