// What soft bodies and liquids have in common. Each is a dynamic body with one collider, whose shape holds all its
// state. So islands, sleep, filters, sensors and snapshots serve it as they do any body.
#pragma once

#include "base/sort.hpp"
#include "geometry/surfaces/soft_surface.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {

/// What liquids do to a facet of a soft body in a step. Its corners share that, each as a `LiquidLoad`.
struct FacetLoad {
  uint32_t body;
  uint32_t facet;
  Vec impulse;
  Vec force;
  float mass;
  float joined;
};

/// The soft bodies of a world, or its liquids.
class DeformableKind : public Deformables {
 public:
  enum Kind : uint8_t { Liquids, SoftBodies };

  /// In rising order.
  [[nodiscard]] Array<uint32_t> bodies() const {
    Array<uint32_t> found;
    for (const uint32_t body : world_.state.soft_bodies) {
      if (is_own(body)) found.push_back(body);
    }
    sort_items(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }
  [[nodiscard]] bool is_own(uint32_t body) const {
    return body < space_.bodies().size() && space_.is_soft(body) && is_liquid(space_, body) == (kind_ == Liquids);
  }

  void before_controllers() override {}

  // A pair also ends when the two have merely drawn apart.
  void pair_changed(uint32_t pair, bool ending) final {
    const auto [a, b] = space_.pair(pair).collider;
    if (!space_.collider(a).soft && !space_.collider(b).soft) return;
    if (!overlap(fat_box(a), fat_box(b)) && ending) return;
    for (const auto& [own, other] : {std::pair(a, b), std::pair(b, a)}) {
      if (is_own(space_.collider(own).body) && (ending || !space_.collider(other).sensor))
        world_.graph.wake(space_.collider(own).body);
    }
  }

  [[nodiscard]] uint64_t hash(uint64_t so_far) const final {
    for (const uint32_t body : bodies()) {
      const auto [positions, velocities] = soft_surface(space_.geometry(space_.body(body).first_collider)).points();
      for (const std::span<const Vec> each : {positions, velocities}) {
        for (const Vec& item : each) {
          for (int axis = 0; axis < dim; ++axis)
            so_far = std::rotl(so_far ^ std::bit_cast<uint32_t>(item[axis]), 27) * 0x9e3779b97f4a7c15;
        }
      }
    }
    return so_far;
  }

 protected:
  DeformableKind(SimulatedWorld& world, Kind kind) : world_(world), space_(world.space), kind_(kind) {}

  [[nodiscard]] Aabb fat_box(uint32_t collider) const {
    return {space_.fat_bounds(collider).min, space_.fat_bounds(collider).max};
  }
  [[nodiscard]] bool is_stirring(uint32_t body) const {
    return space_.body(body).awake && (space_.is_dynamic(body) || world_.graph.is_moving(body));
  }
  /// Calls `visit(collider, vetoed)` for each that has a pair with it, and blocks it unless a hook has forbidden that.
  template <class Visit>
  void for_blocking(uint32_t body, const Visit& visit) const {
    const uint32_t own = space_.body(body).first_collider;
    if (!space_.collider(own).blocks()) return;
    space_.for_pairs(own, [&](uint32_t pair, int side) {
      const PairRecord& record = space_.pair(pair);
      if (space_.collider(record.collider[1 - side]).blocks())
        visit(record.collider[1 - side], record.watch != none && world_.watches.watches[record.watch].vetoed);
    });
  }
  /// Makes a dynamic body with one collider one of these, or gives it another shape.
  void give_shape(uint32_t body, const Shape& shape) {
    const uint32_t collider = space_.body(body).first_collider;
    if (space_.is_soft(body)) return space_.deform(collider, shape, 0);
    world_.state.soft_bodies.push_back(body);
    space_.soften(collider, shape);
    BodySettings settings = world_.graph.bodies.settings(body);
    settings.swept = false;
    settings.linear_factor = Vec::all(1);
    world_.graph.set_body_settings(body, settings);
  }
  /// After the solve.
  void renew_fat_bounds(std::span<const uint32_t> moved) {
    space_.update_fat_bounds(moved, renewed_);
    space_.commit_fat_bounds(renewed_);
    space_.refit();
  }

  SimulatedWorld& world_;
  Space& space_;

 private:
  Kind kind_;
  Array<uint32_t> renewed_;
};

/// Liquids go first, since they load soft bodies. They end last, since they must keep out of those.
class DeformableSet final : public Deformables {
 public:
  explicit DeformableSet(SimulatedWorld& world) : world_(world) {}

  /// Gives a world one if it has none.
  static DeformableSet& of(WorldBase& world) {
    if (!world.soft) world.soft = std::make_unique<DeformableSet>(static_cast<SimulatedWorld&>(world));
    return static_cast<DeformableSet&>(*world.soft);
  }
  /// Likewise.
  template <class Own>
  static Own& kind_of(WorldBase& world) {
    std::unique_ptr<DeformableKind>& own = of(world).kinds_[Own::kind];
    if (!own) own = std::make_unique<Own>(static_cast<SimulatedWorld&>(world));
    return static_cast<Own&>(*own);
  }
  /// Null if the world has never had any.
  template <class Own>
  static const Own* find(const WorldBase& world) {
    return world.soft ? static_cast<const Own*>(static_cast<const DeformableSet&>(*world.soft).kinds_[Own::kind].get())
                      : nullptr;
  }

  Array<FacetLoad> facet_loads;  ///< Within a step, by rising body.

  void before_controllers() override {
    world_.state.soft_bodies.erase_if(
        [&](uint32_t body) { return body >= world_.space.bodies().size() || !world_.space.is_soft(body); });
    world_.state.soft_bodies.sort_distinct();
    loosen_footings();
    for_kinds([](Deformables& kind) { kind.before_controllers(); });
  }
  void before_solve() override {
    Dynamics& graph = world_.graph;
    const size_t awake = graph.awake.dynamic().size();
    facet_loads.clear();
    for_kinds([](Deformables& kind) { kind.before_solve(); });
    if (graph.awake.dynamic().size() > awake) world_.solver.forces.gather();
    outdate_ties();
  }
  void after_solve(bool interpolated) override {
    for (const size_t kind : {DeformableKind::SoftBodies, DeformableKind::Liquids}) {
      if (kinds_[kind]) kinds_[kind]->after_solve(interpolated);
    }
  }
  void after_sleep() override {
    outdate_ties();
    world_.graph.ties.clear();
    for_kinds([](Deformables& kind) { kind.after_sleep(); });
  }
  void pair_changed(uint32_t pair, bool ending) override {
    for_kinds([&](Deformables& kind) { kind.pair_changed(pair, ending); });
  }
  bool judge(Watch& watch) override {
    return std::ranges::any_of(kinds_, [&](const auto& kind) { return kind && kind->judge(watch); });
  }
  bool describe(uint32_t pair, ContactEvent& event) override {
    return std::ranges::any_of(kinds_, [&](const auto& kind) { return kind && kind->describe(pair, event); });
  }
  bool explode(uint32_t body, const nd::Explosion<dim>& blast,
               const std::function<float(const Vec&)>& reach_of) override {
    return kinds_[DeformableKind::Liquids]->explode(body, blast, reach_of);
  }
  [[nodiscard]] uint64_t hash(uint64_t so_far) const override {
    for_kinds([&](const Deformables& kind) { so_far = kind.hash(so_far); });
    return so_far;
  }
  [[nodiscard]] Totals totals() const override {
    Totals sum;
    for_kinds([&](const Deformables& kind) {
      const Totals own = kind.totals();
      sum = {sum.kinetic_energy + own.kinetic_energy, sum.angular_momentum + own.angular_momentum};
    });
    return sum;
  }
  [[nodiscard]] float error() const override {
    float worst = 0;
    for_kinds([&](const Deformables& kind) { worst = max(worst, kind.error()); });
    return worst;
  }

 private:
  template <class Visit>
  void for_kinds(const Visit& visit) const {
    for (const std::unique_ptr<DeformableKind>& kind : kinds_) {
      if (kind) visit(*kind);
    }
  }
  // A character's walk takes it for falling, and the soft body or the sand catches it again.
  void loosen_footings() {
    const Space& space = world_.space;
    Characters& characters = world_.controllers.characters;
    for (uint32_t index = 0; index < characters.records.size(); ++index) {
      const CharacterRecord& character = characters.records[index];
      const uint32_t ground = character.identity.serial != 0 ? character.ground.collider.find(space) : none;
      if (ground == none || !space.collider(ground).soft) continue;
      CharacterRecord& edited = characters.records.edit(index);
      edited.air_velocity += velocity_at(space, space.collider(ground).body, edited.ground.point);
      edited.ground = {};
    }
  }

  void outdate_ties() {
    if (world_.graph.ties.empty()) return;
    world_.graph.islands.mark_may_have_split();
    world_.graph.outdate_plan();
  }

  SimulatedWorld& world_;
  std::unique_ptr<DeformableKind> kinds_[2];
};

}  // namespace tumble::core::TUMBLE_DIM
