// The stage of the step that breaks overloaded joints.
#include "world/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {

void SimulatedWorld::break_joints() {
  graph.review_joints(overloaded_joints_);
  for (const uint32_t joint : overloaded_joints_) {
    graph.remove_joint(joint);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
