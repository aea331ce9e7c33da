// The watched pairs that have contacts: their rules and hooks before the solve, and whether they touch after it.
#pragma once

#include "dynamics/collide/contact_rules.hpp"
#include "world/common/world_base.hpp"

namespace tumble::core::TUMBLE_DIM {

class ContactWatch {
 public:
  ContactWatch(WorldBase& world, Dynamics& dynamics) : world_(world), space_(world.space), dynamics_(dynamics) {}

  nd::Hooks<dim> hooks;

  void pair_added(uint32_t pair);
  /// After the collide stage, once all that will be solved is awake.
  void before_solve();
  /// The same for a pair that the sweep has given contacts.
  void contacts_added(uint32_t pair);
  /// After the sweep: makes the pairs for all that has entered or crossed a sensor.
  void find_late_pairs(std::span<const uint32_t> deflected);
  void judge(Watch& watch) const;
  /// The whole pair in one event.
  void describe_pair(uint32_t pair, ContactEvent& event) const;
  /// Asks the hooks whether a sweep may stop at an impact, for two colliders that need have no pair.
  bool accepts_impact(uint32_t obstacle, uint32_t collider, const Vec& normal, const Position& point);

 private:
  void rule(uint32_t pair);
  [[nodiscard]] ContactEvent preview(const uint32_t collider[2], const ContactPatch& patch, bool first) const;
  /// Returns the points that it disables.
  uint32_t ask_before_solve(const ContactEvent& event, ContactRules& rules) const;

  WorldBase& world_;
  Space& space_;
  Dynamics& dynamics_;
};

/// Where a contact's points lie while its bodies are as in `motion`.
ContactPatch patch_of(const Dynamics& dynamics, uint32_t contact, const PairMotion& motion);
/// Whether a contact pushed at the end of its last solve, or lies within `slack` now.
bool is_touching(const Dynamics& dynamics, uint32_t contact, const ContactPatch& now, float slack);

}  // namespace tumble::core::TUMBLE_DIM
