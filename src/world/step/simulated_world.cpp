// The step, and how the dynamics follow edits.
#include "world/step/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

class StageTimer {
 public:
  explicit StageTimer(Array<Stats::Stage>& stages) : stages_(stages) { stages_.clear(); }

  template <class Work>
  void operator()(const char* name, const Work& work) {
    work();
    const double start = std::exchange(last_, milliseconds_now());
    stages_.push_back({name, last_ - start});
  }

 private:
  Array<Stats::Stage>& stages_;
  double last_ = milliseconds_now();
};

}  // namespace

void SimulatedWorld::run(int steps, float seconds, bool interpolated) {
  graph.update_masses();
  graph.forget_fallen_asleep();
  if (steps != 1) state.held_forces.take(graph);
  if (steps != 0) graph.targets.spread_over(steps);
  for (int left = steps; left > 0 && !abandoned(); --left) {
    if (steps != 1) state.held_forces.apply(graph);
    before_step();
    step(seconds, interpolated && left == 1);
    after_step();
  }
  state.held_forces.keep_leftovers(graph);
  end_steps();
}

void SimulatedWorld::step(float seconds, bool keep_poses) {
  StageTimer stage(stages);
  stepping = true;
  graph.update_masses();
  set_step_length(seconds);
  graph.steer_to_targets();
  if (soft) soft->before_controllers();
  if (!controllers.empty()) stage("controllers", [&] { controllers.step(solver.forces, state.up); });
  stage("find pairs", [&] { space.find_pairs(workers); });
  stage("collide", [&] {
    contact_update.near_spinners.clear();
    contact_update.run(workers);
    if (!graph.bodies.may_break() || !break_bodies(false)) return;
    space.find_pairs(workers);
    contact_update.run(workers);
  });
  stage("forces", [&] {
    controllers.ease_contacts();
    graph.wake_towed();
    if (custom_forces.generators.pool.count() > 0) custom_forces.run(*this);
    solver.forces.gather(state.up);
  });
  if (soft) stage("soft bodies", [&] { soft->before_solve(); });
  stage("rules", [&] { contact_watch.before_solve(); });
  stage("islands", [&] { solver.plan(workers); });
  if (keep_poses) state.pose_history.start(graph);
  stage("solve", [&] { solver.solve(workers); });
  stage("sweep", [&] { sweeper.run(contact_update.near_spinners, workers); });
  if (soft) stage("soft shapes", [&] { soft->after_solve(keep_poses); });
  if (keep_poses) state.pose_history.finish(graph);
  controllers.after_solve(solver);
  graph.bodies.clear_forces();
  space.set_step_count(space.step_count() + 1);
  stage("touches", [&] {
    if (space.sensor_count() > 0) contact_watch.find_late_pairs(sweeper.swept);
    watches.report();
  });
  if (!graph.joints.watched().empty()) break_joints();
  if (graph.bodies.may_break()) break_bodies(true);
  stage("sleep", [&] {
    graph.sleep_idle_islands(workers);
    if (soft) soft->after_sleep();
    state.sleep_watch.report(*this);
  });
  stepping = false;
  set_aside_overflows();
  if constexpr (checked) validate();
}

void SimulatedWorld::validate() const {
  const char* fault = find_fault(space.state());
  if (fault == nullptr) fault = graph.find_fault(space.state());
  if (fault != nullptr) fail_assertion(fault, __FILE__, __LINE__);
}

// The fat bounds allow for a step of the last length, and only a longer one outruns them.
void SimulatedWorld::set_step_length(float seconds) {
  const bool longer = seconds > space.time_step();
  space.set_time_step(seconds);
  if (longer) {
    for (const uint32_t body : graph.awake.dynamic()) space.touch(body);
    for (const uint32_t body : graph.awake.kinematic()) space.touch(body);
  }
}

void SimulatedWorld::set_aside_overflows() {
  Array<Id> ids;
  for (const uint32_t body : solver.overflows) {
    space.set_mode(body, space.body(body).type, false);
    ids.push_back(make_id(body, space.body(body).identity));
  }
  for (const Id id : ids)
    report("World::step", "the motion of body " + std::to_string(id) + " overflowed, so it was disabled");
}

void SimulatedWorld::set_up_body(uint32_t body, const BodyOptions& options) {
  graph.set_up_body(body, options);
  if (options.type != BodyType::Static) state.sleep_watch.assume_told(graph, body);
}

void SimulatedWorld::body_teleported(uint32_t body) {
  graph.drop_target(body);
  graph.mark_untried(body);
  if (controllers.characters.pool.count() > 0) controllers.characters.body_teleported(body);
  graph.wake(body);
  graph.wake_joined(body);
}

void SimulatedWorld::pair_disturbed(uint32_t pair) {
  if (space.pair(pair).first_contact != none) graph.wake(space.pair_entry(pair).body[1]);
  if (soft) soft->pair_changed(pair, false);
  watches.consider(pair);
}

void SimulatedWorld::pair_ending(uint32_t pair) {
  if (soft) soft->pair_changed(pair, true);
  watches.pair_ending(pair);
  graph.remove_contacts(pair);
}

bool SimulatedWorld::allows_pair(uint32_t collider, uint32_t other) {
  return !graph.keeps_apart(space.collider(collider).body, space.collider(other).body);
}

}  // namespace tumble::core::TUMBLE_DIM
