#include "dynamics/joints/readings.hpp"

#include "dynamics/joints/posed.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Row = RowOf<float>;

Row offset_row(const PosedJoint& posed) {
  const JointFramesOf<float>& frames = posed.frames;
  switch (posed.record.type) {
    case JointType::Slider:
    case JointType::Groove: return slide_row(frames, frames.axes.column[0]);
    case JointType::RackAndPinion: return slide_row(frames, frames.axes * -posed.setup.direction);
    case JointType::Wheel: return slide_row(frames, frames.axes * posed.setup.direction);
    case JointType::Pulley: return pulley_row(frames, posed.setup);
    default: return length_row(frames);
  }
}

// Through `follow_path`, at which the web build splits the curves off.
PathPlace place_on_path(const JointTable& joints, uint32_t joint, const PosedJoint& posed) {
  PathPlace place{.knot = posed.track.tooth};
  follow_path(joints.paths(), joint, transposed_times(posed.frames.axes, posed.frames.gap), place);
  return place;
}

}  // namespace

Reading read_angle(const Space& space, const JointTable& joints, uint32_t joint) {
  const PosedJoint posed(space, joints, joint);
  const bool gear = posed.record.kind == JointKind::Gear;
  const Row row = gear ? gear_row(posed.frames, posed.setup) : twist_row(posed.frames);
  return {posed.frames.angle, posed.read(space, row).speed};
}

Reading read_offset(const Space& space, const JointTable& joints, uint32_t joint) {
  const PosedJoint posed(space, joints, joint);
  if (!has_path(posed.record.kind)) return posed.read(space, offset_row(posed));
  return posed.read(space, path_row(posed.frames, place_on_path(joints, joint, posed)));
}

float read_knot(const Space& space, const JointTable& joints, uint32_t joint) {
  const float knot = joints.memory(joint).track.tooth;
  return knot > -unbounded ? knot : place_on_path(joints, joint, PosedJoint(space, joints, joint)).knot;
}

Load read_load(const JointTable& joints, uint32_t joint, float last_substep) {
  if (joints.record(joint).kind == JointKind::Pivot)
    return {joints.pivot_memory(joint).impulse * reciprocal_or_zero(last_substep)};
  return {joints.memory(joint).force, joints.memory(joint).torque};
}

}  // namespace tumble::core::TUMBLE_DIM
