// The stage of the step that breaks overloaded joints.
#include "world/step/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {

void SimulatedWorld::break_joints() {
  graph.review_joints(overloaded_joints_);
  for (const uint32_t joint : overloaded_joints_) {
    const JointRecord& record = graph.joints.record(joint);
    events.add(JointBreakEvent{space.step_count(), handle<Joint>(joint, record.identity), body_handle(record.body[0]),
                               body_handle(record.body[1])},
               {body_party(record.body[0]), body_party(record.body[1])});
    graph.remove_joint(joint);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
