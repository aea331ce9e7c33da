// Bodies as frames that carry colliders, and the pairs of colliders that are near each other. It knows no dynamics.
//
// Invariant: after `find_pairs` and a look at the active pairs, a pair exists exactly where two fat bounds overlap and
// the filters allow it, but for near misses and pile-ups (pair_editor.hpp). A pair is active if either body is awake,
// or for one step after either collider was dirty.
#pragma once

#include "collision/broad/broad_phase.hpp"
#include "collision/broad/kernels.hpp"
#include "collision/filters/layers.hpp"
#include "collision/records/records.hpp"
#include "collision/records/shape_store.hpp"
#include "collision/space/pair_editor.hpp"

namespace tumble::core::TUMBLE_DIM {

/// How the layers above follow the changes to a space. Arguments are indices.
class SpaceObserver {
 public:
  virtual ~SpaceObserver() = default;

  virtual void body_added(uint32_t /*body*/) {}
  /// Before it and its colliders go.
  virtual void body_ending(uint32_t /*body*/) {}
  /// Before and after a change of type or of `enabled`. It has no pairs in between.
  virtual void body_leaving(uint32_t /*body*/) {}
  virtual void body_joined(uint32_t /*body*/) {}
  virtual void body_teleported(uint32_t /*body*/) {}
  /// One of its colliders was added, removed, moved or reshaped, or changed its density.
  virtual void mass_changed(uint32_t /*body*/) {}
  /// How its colliders touch may no longer be as it was.
  virtual void pair_disturbed(uint32_t /*pair*/) {}
  /// Asked on any thread.
  virtual bool allows_pair(uint32_t /*collider*/, uint32_t /*other*/) { return true; }
  /// Asked on the caller's thread before a sweep stops a collider, if either has hooks. `normal` leaves the obstacle.
  virtual bool allows_impact(uint32_t /*obstacle*/, uint32_t /*collider*/, const Vec& /*normal*/,
                             const Position& /*point*/) {
    return true;
  }
  /// Asked on any thread: whether `pair_added` is to be called for these two.
  virtual bool minds_pair(uint32_t /*collider*/, uint32_t /*other*/) { return true; }
  /// So many colliders lie inside each other that not all their pairs are made.
  virtual void pile_formed(uint32_t /*collider*/) {}
  virtual void pair_added(uint32_t /*pair*/) {}
  /// Within a step, for a hit that the sweep has found. Its bodies are back where they began.
  virtual void contacts_added(uint32_t /*pair*/) {}
  virtual void pair_ending(uint32_t /*pair*/) {}
};

/// All that a snapshot must hold of a space.
struct SpaceState {
  uint64_t step_count = 0;
  float units_per_meter = 1;
  /// The length of step that the fat bounds allow for.
  float time_step = 0;

  IndexPool body_pool;
  Table<BodyRecord> bodies;
  Table<Motion> motions;
  uint32_t kinematic_count = 0;

  IndexPool collider_pool;
  Table<ColliderRecord> colliders;
  Table<Extent> extents;
  Table<FatBounds> fat_bounds;

  IndexPool pair_pool;
  Table<PairRecord> pairs;
  Partition<PairEntry> pair_entries;

  /// Bodies whose velocity was edited, so that their fat bounds may be too small.
  Table<uint32_t> touched_bodies;
  /// Colliders whose pairs need one look though their bodies may not be awake.
  Table<uint32_t> dirty_colliders;

  BroadPhase broad_phase;
  ShapeStore shapes;
  Names names;
  Layers layers;
  Materials materials;
  int32_t sensor_count = 0;
  /// No look at the pairs has followed the last search, so some may exist whose fat bounds had parted.
  bool unscreened = false;
};

class Space : public SpaceState {
 public:
  SpaceObserver* observer = nullptr;
  const CollisionKernels* kernels = nullptr;
  /// Outside the state, so that nothing made after a restore is taken for something that the restore undid.
  uint64_t last_serial = 0;
  /// Every collider acts as a sensor, whatever the type of its body.
  bool collision_only = false;

  /// Starts and ends the use of a slot.
  void open(Identity& identity, uint32_t last_generation);
  void close(Identity& identity);
  void label(Identity& identity, std::string_view name, uint64_t user_data);

  uint32_t add_body(BodyType type, const Pose& pose, bool enabled);
  void remove_body(uint32_t body);
  void set_mode(uint32_t body, BodyType type, bool enabled);
  void teleport(uint32_t body, const Pose& pose);
  /// Moves the centre of mass within the body, which stays where it is and keeps its points' velocities.
  void set_local_center(uint32_t body, const Vec& local_center);
  void touch(uint32_t body);

  /// `record` gives the body, filter, material and `from_center.rotation` and `local_position`.
  uint32_t add_collider(const ColliderRecord& record, const Shape& shape);
  void remove_collider(uint32_t collider);
  void reshape(uint32_t collider, const Shape& shape, const LocalPose& local_pose);
  /// After a change to what the collider may meet.
  void refilter(uint32_t collider);
  /// After a change to what kind of pairs the collider has: they end, and are found anew.
  void renew_pairs(uint32_t collider);
  /// After a change to how the collider touches: its pairs get a new look.
  void invalidate_pairs(uint32_t collider);

  [[nodiscard]] Position center(uint32_t body) const;
  [[nodiscard]] Pose body_pose(uint32_t body) const;
  [[nodiscard]] Pose collider_pose(uint32_t collider) const;
  [[nodiscard]] const Geometry& geometry(uint32_t collider) const { return shapes.geometry(colliders[collider].shape); }
  [[nodiscard]] bool is_dynamic(uint32_t body) const { return bodies[body].type == BodyType::Dynamic; }
  /// Whether the collider's body is more than one convex part.
  [[nodiscard]] bool has_many_parts(uint32_t collider) const {
    const BodyRecord& body = bodies[colliders[collider].body];
    return body.first_collider != body.last_collider || geometry(collider).form != Form::Convex;
  }
  [[nodiscard]] bool filters_allow(uint32_t collider, uint32_t other) const;
  /// By their filters and the types of their bodies.
  [[nodiscard]] bool may_meet(uint32_t collider, uint32_t other) const;
  /// And by what the observer says.
  [[nodiscard]] bool may_pair(uint32_t collider, uint32_t other) const {
    return may_meet(collider, other) && observer->allows_pair(collider, other);
  }
  /// False if the collider is one-way and lets through what meets it with this outward normal, in the world's frame.
  [[nodiscard]] bool blocks_from(uint32_t collider, const Vec& normal) const;
  /// Whether their contacts need more than the geometric mean of their frictions and the greater restitution.
  [[nodiscard]] bool has_rules(const ColliderRecord& a, const ColliderRecord& b) const;
  /// Whether `other` would be side 0 of their pair.
  [[nodiscard]] bool goes_first(uint32_t other, uint32_t collider) const {
    // Contacts keep their normal in the frame of a and their points in that of b. That holds best if a is the one that
    // does not roll: the unmoved, then the flatter, then the larger.
    const auto rank = [&](uint32_t index) {
      return std::pair(!is_dynamic(colliders[index].body), length_squared(extents[index].half));
    };
    return rank(other) > rank(collider);
  }
  /// Their pair, or none.
  [[nodiscard]] uint32_t find_pair(uint32_t collider, uint32_t other) const;
  [[nodiscard]] SpaceRows rows() { return {motions.data(), extents.data(), fat_bounds.untracked_data(), time_step}; }

  /// `visit(collider)` may remove that collider.
  template <class Visit>
  void for_colliders(uint32_t body, const Visit& visit) const {
    for (uint32_t next = bodies[body].first_collider; next != none;) {
      const uint32_t collider = next;
      next = collider == bodies[body].last_collider ? none : colliders[collider].next;
      visit(collider);
    }
  }
  /// `visit(pair, side)`, where `side` is the collider's own, may remove that pair.
  template <class Visit>
  void for_pairs(uint32_t collider, const Visit& visit) const {
    for_edges(pairs, colliders[collider].first_pair, visit);
  }
  template <class Visit>
  void for_body_pairs(uint32_t body, const Visit& visit) const {
    for_colliders(body, [&](uint32_t collider) { for_pairs(collider, visit); });
  }

  /// Renews the fat bounds of enabled, non-static bodies where needed, and appends those colliders to `renewed`.
  /// Threads may do so for different bodies at once; `commit_fat_bounds` then tells the broad phase.
  void update_fat_bounds(std::span<const uint32_t> moved_bodies, Array<uint32_t>& renewed);
  void commit_fat_bounds(Array<uint32_t>& renewed);
  /// Both at once, for threads too. It appends the colliders that are owed to `BroadPhase::list_moved`.
  void renew_fat_bounds(std::span<const uint32_t> moved_bodies, Array<uint32_t>& unlisted);

  /// Widens the fat bounds of a body to take in where it would be after `shift`, until they are next renewed.
  void stretch_fat_bounds(uint32_t body, const Vec& shift);

  /// Makes the pairs that have come near, and activates the dirty colliders' pairs.
  void find_pairs(Workers& workers);
  /// After the look at the active pairs: retires those of the dirty colliders that have no awake body.
  void clear_dirty_colliders();
  /// For two solid colliders that have none, one of which is awake.
  uint32_t add_pair(uint32_t collider, uint32_t other);
  void remove_pair(uint32_t pair);

  PairEditor pair_editor{*this};

 private:
  void place(uint32_t body, const Pose& pose);
  void measure(uint32_t collider);
  void invalidate_pair(uint32_t pair);
  /// As `invalidate_pairs`, for a change that lies within a box in the collider's own frame.
  void invalidate_pairs_within(uint32_t collider, const Aabb& box);
  void update_proxy(uint32_t collider);
  void remove_proxy(uint32_t collider);
  [[nodiscard]] bool types_allow(const ColliderRecord& a, const ColliderRecord& b) const;

  Array<uint32_t> renewed_;
};

}  // namespace tumble::core::TUMBLE_DIM
