// What is particular to the options of a path joint.
#include "world/api/joints/joint_options.hpp"

namespace tumble::core::TUMBLE_DIM {

std::array<Pose, 2> path_frames(const JointOptions& options, const Pose* body, JointPlan& plan) {
  const auto& [frame_a, frame_b] = plan.record.frame;
  const Pose a = Pose{options.anchor_a.value_or(body[0].position), body[0].rotation} * frame_a;
  Pose b = body[1] * frame_b;
  b.position = options.anchor_b.value_or(b.position);
  const PathPlace place = plan.path->nearest(a.local_point(b.position), -unbounded);
  if (!options.frame_b) b.rotation = a.rotation * place.rotation;
  plan.knot = place.knot;
  return {a, b};
}

bool plan_path(const Call& call, const JointOptions& options, JointPlan& plan) {
  const PathCurve* old = plan.path.get();
  if (old == nullptr || old->loop != options.path_loop || !std::ranges::equal(old->points, options.path) ||
      !std::ranges::equal(old->normals, options.path_normals)) {
    if (const char* fault = PathCurve::find_fault(options.path, options.path_normals, options.path_loop))
      return call.require(false, fault);
    plan.path = PathCurve::make(options.path, options.path_normals, options.path_loop);
  }
  plan.settings.length = plan.path->length();
  return true;
}

void read_path(const PathCurve& curve, JointOptions& options) {
  options.path = std::vector(curve.points.begin(), curve.points.end());
  options.path_normals = std::vector(curve.normals.begin(), curve.normals.end());
  options.length.reset();
}

}  // namespace tumble::core::TUMBLE_DIM
