// A world's liquids. They take their step before the rigid bodies, and are put right once those have moved.
#pragma once

#include "base/disjoint_sets.hpp"
#include "liquid/shape/particle_index.hpp"
#include "liquid/solver/pool.hpp"
#include "world/deformable/deformable_set.hpp"

namespace tumble::core::TUMBLE_DIM {

class LiquidWorld final : public DeformableKind {
 public:
  static constexpr Kind kind = Liquids;

  explicit LiquidWorld(SimulatedWorld& world) : DeformableKind(world, kind) {}
  /// Gives a world one if it has none.
  static void equip(SimulatedWorld& world);
  static LiquidWorld& of(WorldBase& world) { return DeformableSet::kind_of<LiquidWorld>(world); }

  /// What is kept for a liquid outside the state.
  struct Slot {
    std::weak_ptr<const ShapeData> indexed;
    const LiquidShape* indexed_at = nullptr;
    ParticleIndex index;
    std::shared_ptr<LiquidData> spare;
    Array<Vec> vertices;
  };
  Slot& slot(uint32_t body) { return slots_[body]; }

  // Edits: edits.cpp.
  void install(uint32_t body, const std::shared_ptr<LiquidData>& data, bool recenters);
  /// Its state, which may be changed until `renew` is called.
  LiquidData& edit(uint32_t body);
  /// Moves its body to the centre of mass, and wakes it.
  void renew(uint32_t body, LiquidData& data);
  /// Whether it has no particles, or only such as have fallen out of the world: they fly on, far from a place.
  [[nodiscard]] bool is_gone_from(uint32_t body, const Position& place);
  /// Before particles are added at a place: if it is gone from there, it begins anew.
  void aim_frame(uint32_t body, const Position& place);
  /// Adds particles at those of some places in its frame where there is room, and gives their count.
  uint32_t add_particles(uint32_t body, std::span<const Vec> places, const Vec& velocity,
                         const std::optional<Color>& color, uint64_t tag, float clearance = tuning::clearance);
  bool explode(uint32_t body, const nd::Explosion<dim>& blast,
               const std::function<float(const Vec&)>& reach_of) override;

  // Queries: queries.cpp.
  /// In its frame, and in rising order. They last until the next such call.
  std::span<const uint32_t> particles_near(uint32_t body, const Aabb& box);
  /// Calls `visit(particle)` for those within `margin` of a geometry, until it returns false.
  void for_particles_in(uint32_t body, const Geometry& geometry, const Pose& pose, float margin,
                        const std::function<bool(uint32_t)>& visit);
  [[nodiscard]] bool is_near(uint32_t body, uint32_t collider, float margin);
  nd::LiquidSample<dim> sample(uint32_t body, const Position& place);

  // The step: liquid_world.cpp.
  void before_controllers() override;
  void before_solve() override;
  void after_solve(bool interpolated) override;
  void after_sleep() override;

  // Reports: queries.cpp.
  bool judge(Watch& watch) override;
  bool describe(uint32_t pair, ContactEvent& event) override;
  [[nodiscard]] Totals totals() const override;
  [[nodiscard]] float error() const override;

 private:
  /// A dynamic body as it was before a liquid clung to it.
  struct Burdened {
    uint32_t body;
    Response response;
  };

  // edits.cpp.
  [[nodiscard]] std::shared_ptr<const ShapeData> data_of(uint32_t body) const {
    return ShapeData::shared(space_.shapes().shape(space_.collider(space_.body(body).first_collider).shape));
  }
  /// Returns how far that moves its body, and how much faster.
  std::pair<VecOf<double>, Vec> recenter(uint32_t body, LiquidData& data);
  void renew_bounds(uint32_t body, LiquidData& data);
  /// For a particle at a place in its frame, so many spacings from any other.
  [[nodiscard]] bool has_room(uint32_t body, const Vec& place, float clearance);

  // nozzles.cpp.
  void emit(uint32_t body);
  void emit(uint32_t body, size_t index, bool squeezed);

  // liquid_world.cpp.
  [[nodiscard]] bool is_disturbed(uint32_t body);
  void find_pools();
  void run_pools();
  void commit(Pool& pool, const PoolMember& member, bool interpolated);
  void remove_spent(uint32_t body, LiquidState& liquid);
  [[nodiscard]] std::span<std::unique_ptr<Pool>> pools() { return {pools_.data(), pool_count_}; }

  // Their work on other bodies: coupling.cpp.
  void add_movers(PoolState& state);
  uint32_t add_mover(PoolState& state, uint32_t body);
  void tie_touched(const PoolState& state);
  void load_movers(Pool& pool);
  void load_body(Mover& mover);
  void load_character(const PoolState& state, const Mover& mover, Vec impulse);
  void put_back_responses();
  void reconcile(Pool& pool);
  /// Sets its reaction, and what the liquids had wrong.
  void compare(const PoolState& state, Mover& mover);

  // soft_coupling.cpp.
  void add_soft_movers(PoolState& state, Mover whole);
  static void share_seepage(PoolState& state);
  void load_facet(const Mover& mover);
  void compare_wholes(const PoolState& state);
  void keep_out_of_soft_bodies(PoolState& state);
  /// Returns where it is.
  Vec compare_facet(const PoolState& state, Mover& mover);

  // queries.cpp.
  /// The side of a pair that is a liquid, or -1.
  [[nodiscard]] int side_in(uint32_t pair) const;
  /// Whether its touches of this step tell of the pair.
  [[nodiscard]] bool has_pressed(uint32_t pair, int side) const;
  [[nodiscard]] const LiquidTouch* touch_of(uint32_t pair, int side) const;

  Map<uint32_t, Slot> slots_;  ///< By body.
  Array<uint32_t> awake_;
  // Of those.
  Array<Motion> starts_;
  Array<float> idle_times_;
  Array<std::unique_ptr<Pool>> pools_;
  size_t pool_count_ = 0;
  Array<const PoolMember*> members_;  ///< Of those that are awake.
  DisjointSets sets_;
  Array<std::pair<uint32_t, uint32_t>> shared_;
  Array<Reaction> reactions_;
  Array<Burdened> burdened_;
  Array<uint32_t> numbers_;
  Array<Vec> places_;
};

/// The places of particles that fill a shape, from its origin. Null if there would be more than `most`.
std::optional<Array<Vec>> places_in(const Geometry& geometry, const Rotation& rotation, float spacing, size_t most);

}  // namespace tumble::core::TUMBLE_DIM
