// Running, remembering and drawing a scene.
#include "simulation.hpp"

#include <algorithm>

#include "tumble/io/save.hpp"

namespace tumble::sandbox {
namespace {

Color mixed(Color a, Color b, int percent) {
  const auto mix = [percent](int from, int to) { return uint8_t(from + (to - from) * percent / 100); };
  return {mix(a.r, b.r), mix(a.g, b.g), mix(a.b, b.b), a.a};
}

template <int D>
Result<AnySimulation> open_in(const gallery::Entry& entry, float aspect) {
  Result<gallery::Stage<D>> stage = gallery::load<D>(entry);
  if (!stage) return Error{stage.error()};
  return AnySimulation(std::make_unique<Simulation<D>>(entry, *std::move(stage), aspect));
}

}  // namespace

void Plot::add(double value) {
  if (values.size() == 300) values.erase(values.begin());
  values.push_back(float(value));
}

Result<AnySimulation> open(const gallery::Entry& entry, float aspect) {
  const Result<int> dimensions = gallery::dimensions_of(entry);
  if (!dimensions) return Error{dimensions.error()};
  return *dimensions == 2 ? open_in<2>(entry, aspect) : open_in<3>(entry, aspect);
}

template <int D>
Simulation<D>::Simulation(gallery::Entry source, gallery::Stage<D> loaded, float aspect)
    : entry(std::move(source)), stage_(std::move(loaded)) {
  paused = world().paused();
  world().set_paused(false);
  world().set_error_handler(
      [this](const Misuse& misuse) { message = std::string(misuse.call) + ": " + std::string(misuse.cause); });
  world().before_step([this] {
    if (const Result<> done = stage_.before_step(input); !done) message = done.error();
  });
  camera.flat = D == 2;
  camera.aspect = aspect;
  camera.yaw = entry.yaw;
  if (D == 3) camera.upright = rotation_between(Vec3{0, 1}, in_space(world().options().up));
  shown.joints = D == 2 || world().joints().size() < 4;
  shown.joint_limits = D == 2;
  frame_scene();
  remember();
}

template <int D>
void Simulation<D>::frame_scene() {
  const nd::Bounds<D> box = visible_bounds(world());
  nd::Bounds<3> all{in_space(box.min), in_space(box.max)};
  for (const nd::Joint<D>& joint : world().joints()) {
    const nd::JointOptions<D> options = joint.options();
    if (options.type == JointType::Gear || (options.a && !options.pulley_a)) continue;
    const Position3 anchor = in_space(options.pulley_a.value_or(joint.pose_a().position));
    for (int axis = 0; axis < 3; ++axis) {
      all.min[axis] = std::min(all.min[axis], anchor[axis]);
      all.max[axis] = std::max(all.max[axis], anchor[axis]);
    }
  }
  camera.frame(all);
  if (entry.reach > 0) camera.reach = entry.reach;
}

template <int D>
void Simulation<D>::advance(double seconds) {
  shown.interpolated = !paused;
  if (paused || world().advance(std::min(seconds, 1.0 / 20) * speed) == 0) return;
  measure();
  if (world().step_count() >= next_to_remember_) remember();
}

template <int D>
void Simulation<D>::step() {
  world().step();
  measure();
  if (paused || world().step_count() >= next_to_remember_) remember();
}

template <int D>
void Simulation<D>::measure() {
  kinetic_energy.add(world().kinetic_energy());
  total_energy.add(kinetic_energy.values.back() + world().potential_energy());
  const Stats stats = world().stats();
  stage_times.resize(stats.stages.size());
  for (size_t i = 0; i < stage_times.size(); ++i) {
    stage_times[i].name = stats.stages[i].name;
    stage_times[i].add(stats.stages[i].milliseconds);
  }
}

/// A larger world is remembered less often and for fewer moments, which bounds the time and the memory.
template <int D>
void Simulation<D>::remember() {
  const Stats stats = world().stats();
  size_t weight = 1 + stats.bodies + stats.pairs;
  for (const nd::SoftBody<D>& soft : soft_bodies(world())) weight += size_t(soft.point_count()) / 2;
  for (const nd::Liquid<D>& liquid : liquids(world())) weight += size_t(liquid.particle_count()) / 2;
  const size_t capacity = std::clamp<size_t>(500'000 / weight, 4, 3600);
  if (!history_.empty()) history_.resize(moment_ + 1);
  while (history_.size() >= capacity) history_.pop_front();
  history_.push_back(world().snapshot());
  moment_ = history_.size() - 1;
  next_to_remember_ = world().step_count() + 1 + weight / 1000;
}

template <int D>
void Simulation<D>::go_to(size_t moment) {
  paused = true;
  moment_ = std::min(moment, history_.size() - 1);
  if (const Result<> restored = world().restore(history_[moment_]); !restored) message = restored.error();
  world().set_paused(false);
  next_to_remember_ = 0;
  for (const nd::Joint<D>& joint : world().joints()) {
    if (joint.name() == grip_name) joint.remove();
  }
  if (const nd::Body<D> hand = world().find_body(grip_name)) hand.remove();
}

template <int D>
void Simulation<D>::save(const std::string& path) {
  // A drag is no part of the scene. That of a rigid body goes on.
  if (hand_) hand_.remove();
  const std::optional<nd::JointOptions<D>> grip = grip_ ? std::optional(grip_.options()) : std::nullopt;
  if (grip) grip_.remove();
  const Result<> saved = io::save_scene<D>(world(), path, {stage_.scene});
  if (grip) grip_ = world().add_joint(*grip);
  message = saved ? "Saved " + path : saved.error();
}

template <int D>
const Picture& Simulation<D>::picture() {
  if (const nd::Body<D> followed = entry.follow.empty() ? nd::Body<D>() : world().find_body(entry.follow))
    camera.target = in_space((shown.interpolated ? followed.interpolated_pose() : followed.pose()).position);

  nd::DrawOptions<D> options = shown;
  const nd::Bounds<3> seen = camera.seen();
  options.view = {flattened<D>(seen.min), flattened<D>(seen.max)};
  options.mark_size = camera.reach / 25;
  options.recolor = [&](const nd::Collider<D>& collider, Color color) {
    // Neighbours are easier to tell apart in several hues: warm while awake, and cool asleep.
    static constexpr Color hues[] = {{232, 163, 92}, {226, 124, 100}, {238, 196, 112}, {214, 140, 120}};
    const nd::Body<D> body = collider.body();
    const Color hue = hues[uint32_t(body.id() * 2654435761U) >> 30];
    if (color == options.palette.dynamic_body) color = hue;
    if (color == options.palette.sleeping_body) color = mixed(hue, {128, 168, 232}, 80);
    return body == selected ? mixed(color, {40, 130, 255}, body.type() == BodyType::Static ? 15 : 65) : color;
  };
  drawer_.begin(camera);
  debug_draw(world(), drawer_, options);
  if (stage_.program.draw != nullptr) stage_.program.draw(world(), input, drawer_);

  const Color ink = options.palette.vector;
  for (size_t i = 1; i < outline_.size(); ++i) drawer_.segment(outline_[i - 1], outline_[i], ink);
  if (grip_) drawer_.segment(grip_.pose_a().position, grip_.pose_b().position, ink);
  if (aiming_) drawer_.arrow(aimed_from_, under_pointer(camera.target), ink);
  return drawer_.finish();
}

template class Simulation<2>;
template class Simulation<3>;

}  // namespace tumble::sandbox
