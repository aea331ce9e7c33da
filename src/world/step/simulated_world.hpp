// What a World holds behind its API: a space, its dynamics, and the stages of the step.
#pragma once

#include "controllers/controllers.hpp"
#include "dynamics/collide/contact_update.hpp"
#include "dynamics/solver/solver.hpp"
#include "dynamics/sweep/sweep.hpp"
#include "world/step/clock.hpp"
#include "world/step/constraint_sets.hpp"
#include "world/step/custom_forces.hpp"

#include "world/common/world_base.hpp"
#include "world/step/contact_watch.hpp"
#include "world/step/sleep_watch.hpp"

namespace tumble::core::TUMBLE_DIM {

class SimulatedWorld;

/// The state that decides the future and that neither the space nor the dynamics holds.
struct WorldState {
  Vec up{0, 1};
  double time_step = 1.0 / 60;
  FrameClock clock;
  PoseHistory pose_history;
  HeldForces held_forces;
  SleepWatch sleep_watch;
  /// Liquids too. Their own state is in their colliders' shapes. Some may be gone, or listed twice.
  Table<uint32_t> soft_bodies;
  /// For each of the two, once there have been any: gives a world their code, if it lacks that.
  void (*equip[2])(SimulatedWorld& world) = {};
};

class SimulatedWorld final : public WorldData {
 public:
  SimulatedWorld() { dynamics = &graph; }
  static SimulatedWorld& of(const nd::World<dim>& world) { return static_cast<SimulatedWorld&>(WorldData::of(world)); }

  WorldState state;
  Dynamics graph{space};
  ContactUpdate contact_update{graph};
  ConstraintSets constraint_sets{graph};
  Solver solver{graph, constraint_sets.all};
  Controllers controllers{graph};
  CustomForces custom_forces;
  Sweeper sweeper{graph, solver};
  ContactWatch contact_watch{*this, graph};

  // How it uses the machine. A restore leaves these alone.
  int threads = 1;
  JobSystem* jobs = nullptr;
  Simd simd = Simd::Best;
  Array<Stats::Stage> stages;

  /// One call of `step` or `advance`: any number of steps, which share the forces and the targets set before it.
  /// It follows `begin_steps`, and ends with `end_steps`.
  void run(int steps, float seconds, bool interpolated);

  void set_up_body(uint32_t body, const BodyOptions& options) override;
  /// Force generators choose by layer.
  void layers_changed(uint32_t body) override { graph.wake(body); }
  void body_added(uint32_t body) override { graph.body_added(body); }
  void body_ending(uint32_t body) override {
    controllers.body_ending(body);
    graph.body_ending(body);
  }
  void body_leaving(uint32_t body) override { graph.body_leaving(body); }
  void body_joined(uint32_t body) override { graph.body_joined(body); }
  void body_teleported(uint32_t body) override;
  void mass_changed(uint32_t body) override { graph.outdate_mass(body); }
  [[nodiscard]] Position center_of(uint32_t body) const override {
    if (!graph.bodies.is_mass_outdated(body)) return space.center(body);
    return space.body_pose(body).world_point(graph.bodies.find_mass(space, body).local_center_of_mass);
  }
  [[nodiscard]] const Motion& start_of(uint32_t body) const override {
    return space.body(body).awake ? solver.start_of(body).motion : space.motion(body);
  }
  void pair_disturbed(uint32_t pair) override;
  bool allows_pair(uint32_t collider, uint32_t other) override;
  bool allows_impact(uint32_t obstacle, uint32_t collider, const Vec& normal, const Position& point) override {
    return contact_watch.accepts_impact(obstacle, collider, normal, point);
  }
  bool minds_pair(uint32_t collider, uint32_t other) override {
    return space.has_rules(space.collider(collider), space.collider(other)) || watches.may_report(collider, other);
  }
  void pair_added(uint32_t pair) override { contact_watch.pair_added(pair); }
  void contacts_added(uint32_t pair) override { contact_watch.contacts_added(pair); }
  void pair_ending(uint32_t pair) override;
  void judge_contact(Watch& watch) override { contact_watch.judge(watch); }
  void describe_contact(uint32_t pair, ContactEvent& event) override { contact_watch.describe_pair(pair, event); }

  /// Those that are awake or have just fallen asleep, in order.
  [[nodiscard]] Array<uint32_t> moved_bodies() const;

 private:
  void step(float seconds, bool keep_poses);
  void set_step_length(float seconds);
  void set_aside_overflows();
  void validate() const;
  void break_joints();
  /// Returns whether any broke.
  bool break_bodies(bool solved);

  Array<uint32_t> overloaded_joints_;
};

}  // namespace tumble::core::TUMBLE_DIM
