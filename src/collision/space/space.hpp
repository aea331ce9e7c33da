// Bodies as frames that carry colliders, and the pairs of colliders that are near each other. It knows no dynamics.
//
// Invariant: after `find_pairs` and a look at the active pairs, a pair exists exactly where two fat bounds overlap and
// the filters allow it, but for near misses and pile-ups (pair_editor.hpp). A pair is active if either body is awake,
// or for one step after either collider was dirty.
#pragma once

#include "collision/broad/kernels.hpp"
#include "collision/space/observer.hpp"
#include "collision/space/pair_editor.hpp"
#include "collision/space/state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Where an argument is named for a body, a collider or a pair, it is its index.
class Space {
 public:
  SpaceObserver* observer = nullptr;
  const CollisionKernels* kernels = nullptr;
  /// Every collider acts as a sensor, whatever the type of its body. Set before there are any.
  bool collision_only = false;

  [[nodiscard]] const SpaceState& state() const { return state_; }
  /// `last_serial` is the highest that the state holds.
  void restore(const SpaceState& state, uint64_t last_serial);

  [[nodiscard]] uint64_t step_count() const { return state_.step_count; }
  [[nodiscard]] float units_per_meter() const { return state_.units_per_meter; }
  [[nodiscard]] bool is_in_pixels() const { return state_.in_pixels; }
  [[nodiscard]] std::optional<float> pixels_per_meter() const {
    return state_.in_pixels ? std::optional(state_.units_per_meter) : std::nullopt;
  }
  /// From a density as it is given to mass for each unit of volume.
  [[nodiscard]] float density_scale() const {
    const float meter = state_.in_pixels ? state_.units_per_meter : 1;
    return 1 / (square(meter) * (dim == 3 ? meter : 1));
  }
  /// The length of step that the fat bounds allow for.
  [[nodiscard]] float time_step() const { return state_.time_step; }
  [[nodiscard]] uint32_t body_count() const { return state_.body_pool.count(); }
  [[nodiscard]] uint32_t kinematic_count() const { return state_.kinematic_count; }
  [[nodiscard]] uint32_t collider_count() const { return state_.collider_pool.count(); }
  [[nodiscard]] int32_t sensor_count() const { return state_.sensor_count; }
  [[nodiscard]] uint32_t pair_count() const { return state_.pair_pool.count(); }

  [[nodiscard]] const BodyRecord& body(size_t index) const { return state_.bodies[index]; }
  [[nodiscard]] const Motion& motion(size_t body) const { return state_.motions[body]; }
  [[nodiscard]] const ColliderRecord& collider(size_t index) const { return state_.colliders[index]; }
  [[nodiscard]] const Extent& extent(size_t collider) const { return state_.extents[collider]; }
  [[nodiscard]] const FatBounds& fat_bounds(size_t collider) const { return state_.fat_bounds[collider]; }
  [[nodiscard]] const PairRecord& pair(size_t index) const { return state_.pairs[index]; }
  [[nodiscard]] const PairEntry& pair_entry(uint32_t pair) const { return state_.pair_entries[pair]; }
  /// These two have free slots too.
  [[nodiscard]] const Table<BodyRecord>& bodies() const { return state_.bodies; }
  [[nodiscard]] const Table<ColliderRecord>& colliders() const { return state_.colliders; }
  [[nodiscard]] std::span<const PairEntry> active_pairs() const { return state_.pair_entries.active(); }
  [[nodiscard]] std::span<const PairEntry> all_pairs() const { return state_.pair_entries.all(); }
  [[nodiscard]] const BroadPhase& broad_phase() const { return state_.broad_phase; }
  [[nodiscard]] const ShapeStore& shapes() const { return state_.shapes; }
  [[nodiscard]] const Names& names() const { return state_.names; }
  [[nodiscard]] const Layers& layers() const { return state_.layers; }
  [[nodiscard]] const Materials& materials() const { return state_.materials; }

  void set_step_count(uint64_t count) { state_.step_count = count; }
  /// It cannot change while there are bodies.
  void set_units(float per_meter, bool in_pixels);
  /// The caller touches the awake bodies if it grows.
  void set_time_step(float seconds) { state_.time_step = seconds; }

  // Identities, of the layers above too.
  [[nodiscard]] uint64_t last_serial() const { return last_serial_; }
  uint64_t take_serial() { return ++last_serial_; }
  /// Puts a record into a free slot, with a new serial and that slot's next generation. Returns the slot.
  template <class Record>
  uint32_t open_slot(IndexPool& pool, Table<Record>& records, const Record& record = {}) {
    const uint32_t index = pool.take();
    TUMBLE_ASSERT(!is_used(records, index));
    const uint32_t generation = index < records.size() ? records[index].identity.generation : 0;
    put(records, index, record).identity = {.serial = take_serial(), .generation = max(generation + 1, 1U)};
    return index;
  }
  /// Ends the use of a slot.
  void close(Identity& identity);
  /// `name` may be the present one.
  void label(Identity& identity, std::string_view name, uint64_t user_data);
  [[nodiscard]] std::string_view name_of(const Identity& identity) const { return state_.names.get(identity.name); }
  void label_body(uint32_t body, std::string_view name, uint64_t user_data);
  void label_collider(uint32_t collider, std::string_view name, uint64_t user_data);
  /// Makes a space that has never had objects give out these ids. See `plan_slots`.
  void plan_ids(std::span<const Id> body_ids, std::span<const Id> collider_ids);

  // Bodies and colliders: space.cpp.
  uint32_t add_body(BodyType type, const Pose& pose, bool enabled);
  /// A static one that the API never shows.
  uint32_t add_hidden_body(const Position& position);
  void remove_body(uint32_t body);
  void set_mode(uint32_t body, BodyType type, bool enabled);
  void teleport(uint32_t body, const Pose& pose);
  /// To the count that a body in the plane keeps. It moves nothing.
  void add_turns(uint32_t body, int turns);
  /// Moves the centre of mass within the body, which stays where it is and keeps its points' velocities.
  void set_local_center(uint32_t body, const Vec& local_center);
  /// After a change to its velocity: its fat bounds are renewed before the next search.
  void touch(uint32_t body);
  /// For the dynamics, which also see to its pairs.
  void set_awake(uint32_t body, bool awake) { state_.bodies.edit(body).awake = awake; }
  /// Whoever moves a body or speeds it up then renews its fat bounds, or touches it.
  RowWriter<Motion> write_motions() { return RowWriter(state_.motions); }

  /// `record` gives the body, filter, material and `from_center.rotation` and `local_position`.
  uint32_t add_collider(const ColliderRecord& record, const Shape& shape);
  void remove_collider(uint32_t collider);
  void reshape(uint32_t collider, const Shape& shape, const LocalPose& local_pose);

  /// Gives a body's only collider its first soft shape, in the body's own frame.
  void soften(uint32_t collider, const Shape& shape);
  /// Gives it the next, whose points may move `reach` apart from the body in a step. Its fat bounds are then owed.
  void deform(uint32_t collider, const Shape& shape, float reach);

  // How colliders meet: surfaces.cpp.
  void set_filter(uint32_t collider, const Filter& filter);
  void set_sensor(uint32_t collider, bool sensor);
  void set_response(uint32_t collider, bool response);
  void set_hooks(uint32_t collider, bool hooks);
  void set_events(uint32_t collider, bool events, uint64_t event_mask);
  void set_density(uint32_t collider, float density);
  void set_mass(uint32_t collider, float mass);
  void set_dominance(uint32_t body, int dominance);
  void set_friction(uint32_t collider, float friction);
  void set_restitution(uint32_t collider, float restitution);
  void set_rolling_resistance(uint32_t collider, float rolling_resistance);
  void set_surface_velocity(uint32_t collider, const Vec& velocity);
  void set_one_way(uint32_t collider, const Vec& normal);
  /// It gives up the values that were its own.
  void set_material(uint32_t collider, uint32_t material);
  /// With the index past the last it adds one, and only then reads `name`. Its colliders follow.
  void define_material(uint32_t material, std::string_view name, const MaterialRecord& values);
  void define_material_pair(const MaterialPairRecord& pair);
  MaterialList store_materials(std::span<const uint32_t> list) { return state_.materials.store(list); }
  void add_layer(std::string_view name);
  void set_layers_collide(uint64_t a, uint64_t b, bool collide);

  // Pairs: pairs.cpp.
  /// After a change to what the collider may meet.
  void refilter(uint32_t collider);
  /// After a change to what kind of pairs the collider has: they end, and are found anew.
  void renew_pairs(uint32_t collider);
  /// After a change to how the collider touches: its pairs get a new look.
  void invalidate_pairs(uint32_t collider);
  /// The pair gets a new look in the next step in which it is active. It wakes nothing.
  void forget_cache(uint32_t pair) { state_.pair_entries.edit(pair).cache.allowance = -1; }
  /// By its place among the active pairs. Threads may edit different ones at once.
  PairCache& edit_cache_at(uint32_t position) { return state_.pair_entries.edit_at(position).cache; }
  void activate_pair(uint32_t pair) { state_.pair_entries.activate(pair); }
  /// Its pairs get one more look, and then retire unless a body of theirs is awake.
  void mark_dirty(uint32_t collider) { state_.dirty_colliders.push_back(collider); }
  // What the layers above keep in a pair.
  void set_first_contact(uint32_t pair, uint32_t contact) { state_.pairs.edit(pair).first_contact = contact; }
  void set_watch(uint32_t pair, uint32_t watch) { state_.pairs.edit(pair).watch = watch; }
  void set_passing(uint32_t pair, bool passing) { state_.pairs.edit(pair).passing = passing; }
  /// It will have no contacts for as long as it lasts.
  void veto(uint32_t pair) {
    TUMBLE_ASSERT(state_.pairs[pair].first_contact == none);
    state_.pairs.edit(pair).overlap_only = true;
  }

  [[nodiscard]] Position center(uint32_t body) const {
    const Placement& at = state_.motions[body].at;
    return to_position(at.high) + at.low + state_.bodies[body].center_rest;
  }
  [[nodiscard]] Pose body_pose(uint32_t body) const {
    const Rotation& rotation = state_.motions[body].at.rotation;
    return {center(body) - rotation * state_.bodies[body].local_center, rotation};
  }
  [[nodiscard]] Pose collider_pose(uint32_t collider) const;
  [[nodiscard]] const Geometry& geometry(uint32_t collider) const {
    return state_.shapes.geometry(state_.colliders[collider].shape);
  }
  /// What a collider adds to its body, in its own frame.
  [[nodiscard]] MassProperties collider_mass(uint32_t collider) const;
  /// The material that a facet or a cell of a collider has of its own, or none.
  [[nodiscard]] uint32_t part_material(uint32_t collider, uint32_t part) const {
    const MaterialList& list = state_.colliders[collider].facet_materials;
    const uint32_t choice = list.count > 0 ? geometry(collider).material_choice(part) : none;
    return choice < list.count ? state_.materials.lists[list.first + choice] : none;
  }
  [[nodiscard]] bool is_dynamic(uint32_t body) const { return state_.bodies[body].type == BodyType::Dynamic; }
  [[nodiscard]] bool is_soft(uint32_t body) const {
    const uint32_t collider = state_.bodies[body].first_collider;
    return collider != none && state_.colliders[collider].soft;
  }
  /// Whether the collider's body is more than one convex part.
  [[nodiscard]] bool has_many_parts(uint32_t collider) const {
    const BodyRecord& body = state_.bodies[state_.colliders[collider].body];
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
  /// What their own frictions and restitutions give by the rules of their materials.
  [[nodiscard]] Grip grip(const ColliderRecord& a, const ColliderRecord& b) const {
    const MaterialRecord &first = state_.materials.records[a.material], &second = state_.materials.records[b.material];
    return {combine(a.friction, first.friction_combine, b.friction, second.friction_combine, Combine::GeometricMean),
            combine(a.restitution, first.restitution_combine, b.restitution, second.restitution_combine, Combine::Max)};
  }
  /// Whether their contacts need more than that.
  [[nodiscard]] bool has_rules(const ColliderRecord& a, const ColliderRecord& b) const;
  /// Whether `other` would be side 0 of their pair.
  [[nodiscard]] bool goes_first(uint32_t other, uint32_t collider) const {
    // Contacts keep their normal in the frame of a and their points in that of b. That holds best if a is the one that
    // does not roll: the unmoved, then the flatter, then the larger.
    const auto rank = [&](uint32_t index) {
      return std::pair(!is_dynamic(state_.colliders[index].body), length_squared(state_.extents[index].half));
    };
    return rank(other) > rank(collider);
  }
  /// Their pair, or none.
  [[nodiscard]] uint32_t find_pair(uint32_t collider, uint32_t other) const;
  [[nodiscard]] SpaceRows rows() {
    return {state_.motions.data(), state_.extents.data(), state_.fat_bounds.untracked_data(), state_.time_step};
  }

  /// `visit(collider)` may remove that collider.
  template <class Visit>
  void for_colliders(uint32_t body, const Visit& visit) const {
    for (uint32_t next = state_.bodies[body].first_collider; next != none;) {
      const uint32_t collider = next;
      next = collider == state_.bodies[body].last_collider ? none : state_.colliders[collider].next;
      visit(collider);
    }
  }
  /// `visit(pair, side)`, where `side` is the collider's own, may remove that pair.
  template <class Visit>
  void for_pairs(uint32_t collider, const Visit& visit) const {
    for_edges(state_.pairs, state_.colliders[collider].first_pair, visit);
  }
  template <class Visit>
  void for_body_pairs(uint32_t body, const Visit& visit) const {
    for_colliders(body, [&](uint32_t collider) { for_pairs(collider, visit); });
  }

  /// Renews the fat bounds of enabled, non-static bodies where needed, and appends those colliders to `renewed`.
  /// Threads may do so for different bodies at once; `commit_fat_bounds` then tells the broad phase.
  void update_fat_bounds(std::span<const uint32_t> moved_bodies, Array<uint32_t>& renewed);
  void commit_fat_bounds(Array<uint32_t>& renewed);
  /// Both at once, for threads too. It appends the colliders that are owed to `list_moved`.
  void renew_fat_bounds(std::span<const uint32_t> moved_bodies, Array<uint32_t>& unlisted);
  void list_moved(std::span<const uint32_t> unlisted) { state_.broad_phase.list_moved(unlisted); }
  /// Makes the trees valid again after changes to fat bounds.
  void refit() { state_.broad_phase.refit(); }
  void refit(Workers& workers) { state_.broad_phase.refit(workers); }

  /// Widens the fat bounds of a body to take in where it would be after `shift`, until they are next renewed.
  void stretch_fat_bounds(uint32_t body, const Vec& shift);

  /// Makes the pairs that have come near, and activates the dirty colliders' pairs.
  void find_pairs(Workers& workers);
  /// After the look at the active pairs: retires those of the dirty colliders that have no awake body.
  void clear_dirty_colliders();
  /// For two solid colliders that have none, one of which is awake.
  uint32_t add_pair(uint32_t collider, uint32_t other);
  void remove_pair(uint32_t pair);

  PairEditor pair_editor{*this, state_};

 private:
  void follow_material(uint32_t collider);
  template <class Visit>
  void for_users(uint32_t material, const Visit& visit) const;
  void place(uint32_t body, const Pose& pose);
  void measure(uint32_t collider);
  void invalidate_pair(uint32_t pair);
  /// As `invalidate_pairs`, for a change that lies within a box in the collider's own frame.
  void invalidate_pairs_within(uint32_t collider, const Aabb& box);
  void update_proxy(uint32_t collider);
  void remove_proxy(uint32_t collider);
  [[nodiscard]] bool types_allow(const ColliderRecord& a, const ColliderRecord& b) const;

  SpaceState state_;
  /// Outside the state, so that nothing made after a restore is taken for something that the restore undid.
  uint64_t last_serial_ = 0;
  Array<uint32_t> renewed_;
};

}  // namespace tumble::core::TUMBLE_DIM
