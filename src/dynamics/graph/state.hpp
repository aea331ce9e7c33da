// All that a snapshot must hold of the dynamics.
#pragma once

#include "dynamics/bodies/body_table.hpp"
#include "dynamics/bodies/targets.hpp"
#include "dynamics/contacts/contact_table.hpp"
#include "dynamics/forces/generators.hpp"
#include "dynamics/islands/awake_set.hpp"
#include "dynamics/islands/islands.hpp"
#include "dynamics/joints/joint_table.hpp"

namespace tumble::core::TUMBLE_DIM {

/// In the world's units.
struct DynamicsSettings {
  Vec gravity;
  int substeps = 4;
  bool sleep = true;
  float sleep_speed = 0;
  float sleep_time = 0;
  float bounce_threshold = 0;
  float tolerance = 0;
  float budget = 0;
};

/// Each of its tables keeps its own invariants. `Dynamics` keeps those between them.
class DynamicsState {
 public:
  BodyTable bodies;
  AwakeSet awake;
  Islands islands;
  ContactTable contacts;
  JointTable joints;
  Targets targets;
  Generators generators;

  [[nodiscard]] const DynamicsSettings& settings() const { return settings_; }
  /// The length of substep that the stored impulses belong to.
  [[nodiscard]] float last_substep() const { return last_substep_; }
  void set_last_substep(float seconds) { last_substep_ = seconds; }

  /// The first invariant that does not hold, or null. The space's own must hold.
  [[nodiscard]] const char* find_fault(const SpaceState& space) const;

 private:
  friend class Dynamics;
  friend StateAccess;

  DynamicsSettings settings_;
  float last_substep_ = 0;
};

}  // namespace tumble::core::TUMBLE_DIM
