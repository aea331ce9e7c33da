// All that a snapshot must hold of the dynamics. Tables by body share the indices of the space's.
#pragma once

#include "collision/records/records.hpp"
#include "dynamics/bodies/targets.hpp"
#include "dynamics/contacts/rows.hpp"
#include "dynamics/forces/generators.hpp"
#include "dynamics/islands/islands.hpp"
#include "dynamics/joints/state.hpp"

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

/// What the user has said about a body.
struct BodyTraits {
  /// In force: each of the three is either given or follows the colliders.
  MassProperties mass;
  bool mass_given = false;
  bool center_given = false;
  bool inertia_given = false;
  bool outdated = false;  ///< Its colliders have changed since `mass` was found.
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

/// What the solver spends on a body. The last review gave all of an island the same `level`, `error` and `alarm`.
struct BodyEffort {
  float thickness = 0;
  float error = 0;      ///< The island's worst give, in tolerances.
  float alarm = 1;      ///< Its island is reviewed out of turn once a constraint gives more than this.
  uint8_t level = 0;    ///< On the ladder of substep counts.
  uint8_t untried = 1;  ///< 1 until its first step in this place with this mass, when its contacts have no load yet.
  uint8_t wary = 0;     ///< For so many more long intervals, a direct solve of it is known to be slow.
  uint8_t jammed = 0;  ///< For so many more long intervals, its error is put down to a jam, which no effort would mend.
  uint8_t spare = 0;   ///< The levels that reviews in a row have found it could do without, added up.
  uint8_t direct = 0;  ///< 1 if its contacts are solved directly.
  uint8_t restless = 0;  ///< So many more reviews come at the short interval.
  uint8_t linked = 0;    ///< For so many more long intervals, it asks for its linkage to be solved directly.
};

enum class ContactKind : uint8_t {
  Plain,
  OnFace,    ///< Its normal is that of a flat face.
  Foreseen,  ///< It stands for an impact within one step, and its points say nothing of where the bodies are.
};

struct ContactRecord {
  uint32_t pair = none;
  uint32_t next = none;  ///< Of its pair.
  uint32_t part[2] = {};
  ContactKind kind = ContactKind::Plain;
};

/// A contact that has no id yet.
struct FreshContact {
  Contact contact;
  uint32_t part[2];
  uint8_t point_count;
  ContactKind kind;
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
  Table<uint32_t> outdated_bodies;
  Targets targets;
  Generators generators;
  Islands islands;
  Table<BodyEffort> efforts;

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
