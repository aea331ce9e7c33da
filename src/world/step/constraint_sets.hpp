// The kinds of constraint that a world has, in the order in which they are solved.
#pragma once

#include "dynamics/solver/direct/direct_set.hpp"
#include "dynamics/solver/joints/carried_gears.hpp"
#include "dynamics/solver/joints/direct_joints.hpp"

namespace tumble::core::TUMBLE_DIM {

struct ConstraintSets {
  explicit ConstraintSets(Dynamics& dynamics)
      : forest(dynamics),
        loops(dynamics, forest),
        gears(dynamics, forest),
        contacts(dynamics),
        direct(dynamics, contacts),
        linkages(dynamics, forest),
        trees(dynamics, forest) {}

  Forest forest;
  LoopJoints loops;
  CarriedGears gears;
  ContactSet contacts;
  DirectContacts direct;
  /// Last, so that they hold exactly, and all that gives is measured at the soft constraints.
  DirectJoints linkages;
  TreeJoints trees;
  /// The first is that of the soft bodies, once there have been any.
  std::array<ConstraintSet*, 7> all{nullptr, &loops, &gears, &contacts, &direct, &linkages, &trees};
};

}  // namespace tumble::core::TUMBLE_DIM
