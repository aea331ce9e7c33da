// A world's soft bodies. Each step gives each of them its next shape.
#pragma once

#include "base/disjoint_sets.hpp"
#include "soft/shape/draft.hpp"
#include "soft/solver/soft_set.hpp"
#include "world/deformable/deformable_set.hpp"

namespace tumble::core::TUMBLE_DIM {

class SoftWorld final : public DeformableKind {
 public:
  static constexpr Kind kind = SoftBodies;

  explicit SoftWorld(SimulatedWorld& world);
  /// Gives a world one if it has none.
  static void equip(SimulatedWorld& world);
  static SoftWorld& of(WorldBase& world) { return DeformableSet::kind_of<SoftWorld>(world); }

  /// What is kept for a body outside the state.
  struct Slot {
    /// Its last shapes, the oldest first. One that nothing else holds is used again.
    Array<std::shared_ptr<SoftData>> shapes;
    uint32_t entry = none;
    bool used = false;
    Array<Vec> vertices;
    Array<Vec> normals;
  };
  Slot& slot(uint32_t body);
  /// Scratch for the normals.
  Array<Vec> drawn, smoothed;

  // Edits: edits.cpp.
  /// Makes a dynamic body with one collider soft, or gives a soft one another shape.
  void install(uint32_t body, const std::shared_ptr<SoftData>& data, float mass, bool recenters);
  /// Its shape, to be changed in anything but its model and its positions. It wakes.
  SoftData& edit(uint32_t body);
  /// After a change to its velocities.
  void renew_bounds(uint32_t body);
  /// Gives a body the first part, and makes bodies for the others, which it returns.
  Array<uint32_t> replace_by(uint32_t body, Array<SoftDraft> parts);
  [[nodiscard]] float mass_of(uint32_t body) const { return world_.graph.bodies.mass(body).mass; }

  // The step: soft_world.cpp.
  void before_solve() override;
  void after_solve(bool interpolated) override;
  void after_sleep() override;

  // Reports: reports.cpp.
  bool judge(Watch& watch) override;
  bool describe(uint32_t pair, ContactEvent& event) override;
  [[nodiscard]] Totals totals() const override;
  [[nodiscard]] float error() const override;

 private:
  std::shared_ptr<SoftData> take_shape(uint32_t body);
  void prune();
  void enter(uint32_t body);
  void wind_reel(SoftEntry& entry);
  void commit(SoftEntry& entry, bool interpolated);
  void tear(SoftEntry& entry);
  [[nodiscard]] std::span<SoftEntry> entries() { return {entries_.data(), entry_count_}; }
  [[nodiscard]] const SoftEntry* entry_of(uint32_t body) const;

  // What each may touch: links.cpp.
  [[nodiscard]] bool reaches(uint32_t body, uint32_t collider) const;
  [[nodiscard]] bool ignores(uint32_t body, uint32_t other) const;
  template <class Visit>
  void for_neighbours(uint32_t body, const Visit& visit) const;
  [[nodiscard]] bool is_disturbed(uint32_t body) const;
  void link(SoftEntry& entry);
  void part_merged(SoftEntry& entry);
  void renew_tethers(SoftShape& shape);
  void find_clusters();

  // Characters: walkers.cpp.
  void describe_walker(const SoftEntry& entry, SoftLink& link) const;
  void move_walkers(const SoftEntry& entry);

  SoftSet set_;
  Array<Slot> slots_;  ///< By body.
  Array<uint32_t> slotted_;
  Array<SoftEntry> entries_;
  size_t entry_count_ = 0;
  DisjointSets clusters_;
  Array<std::pair<uint32_t, uint32_t>> touched_;  ///< Dynamic bodies and the entries that touch them.
  Array<uint32_t> held_;
  Array<uint32_t> moved_;
};

}  // namespace tumble::core::TUMBLE_DIM
