// All that a snapshot must hold of the dynamics. Tables by body share the indices of the space's.
#pragma once

#include "collision/records.hpp"
#include "dynamics/direct/stiff_bodies.hpp"
#include "dynamics/forces/generators.hpp"
#include "dynamics/islands.hpp"
#include "dynamics/joints/state.hpp"
#include "dynamics/rows.hpp"
#include "dynamics/targets.hpp"

namespace tumble::core::TUMBLE_DIM {

/// In the world's units.
struct DynamicsSettings {
  Vec gravity;
  int substeps = 4;
  bool sleep = true;
  float sleep_speed = 0;
  float sleep_time = 0;
  float bounce_threshold = 0;
};

/// What the user has said about a body.
struct BodyTraits {
  /// In force: each of the three is either given or follows the colliders.
  MassProperties mass;
  bool mass_given = false;
  bool center_given = false;
  bool inertia_given = false;
  bool bullet = false;
  bool swept = true;
  bool allow_sleep = true;
  float linear_damping = 0;
  float angular_damping = 0;
  float gravity_scale = 1;
  float max_speed = infinity;
  Vec linear_factor = Vec::all(1);
  Angular angular_factor = detail::unit_angular_factor<dim>();
  /// The step count when it was added. Until its first step, changes of mass keep the state that it was given.
  uint64_t born = 0;
};

/// A body's place in the constraint graph.
struct BodyLinks {
  uint64_t contact_colors = 0;
  uint64_t joint_colors = 0;
  uint32_t first_joint = EdgeLinks::end;
  /// Awake, its place in its list. Asleep, the next body in the ring of its island.
  uint32_t place = none;
};

struct ContactRecord {
  uint32_t pair = none;
  uint32_t next = none;  ///< Of its pair.
  uint32_t part[2] = {};
};

struct DynamicsState : JointState {
  DynamicsSettings settings;
  /// The length of substep that the stored impulses belong to.
  float last_substep = 0;

  Table<BodyTraits> traits;
  Table<Response> responses;
  Table<BodyLinks> links;
  Table<float> idle_times;
  Table<uint32_t> awake_dynamic;
  Table<uint32_t> awake_kinematic;
  Table<uint32_t> forced_bodies;
  Targets targets;
  Generators generators;
  Islands islands;
  StiffBodies stiff;

  IndexPool contact_pool;
  Table<ContactRecord> contact_records;
  Table<Contact> contacts;
  Table<ContactImpulses> contact_impulses;
  /// By id plus one, and only as long as needed. Entry 0 has no extras.
  Table<ContactExtras> contact_extras{1};
  /// Active while awake.
  Partition<ContactEntry> contact_entries;
};

}  // namespace tumble::core::TUMBLE_DIM
