// The API of a simulated world: its options and its step.
#include "dynamics/solver/ladder.hpp"
#include "simd/dispatch.hpp"
#include "world/common/field_checks.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

/// Reports the first bad option and puts it back to its default. Returns whether there was one.
bool mend_one(const Call& call, WorldOptions<dim>& options) {
  static constexpr Field threads{"threads", detail::valid::between(1, 256, "must lie between 1 and 256"), ""};
  const WorldOptions<dim> defaults;
  bool mended = false;
  const auto mend = [&](const Field& field, auto& value, const auto& usual) {
    if (mended || accepts_field(call, field, value)) return;
    value = usual;
    mended = true;
  };
  detail::world_fields(mend, options, defaults);
  mend(threads, options.threads, defaults.threads);
  if (mended) return true;
  if (!call.pixels_suit(options.pixels_per_meter, options.units_per_meter)) {
    options.units_per_meter = defaults.units_per_meter;
    return true;
  }
  if (call.require(is_supported(options.simd), "simd", "is an instruction set that this CPU or build lacks"))
    return false;
  options.simd = defaults.simd;
  return true;
}

void apply(SimulatedWorld& world, const WorldOptions<dim>& options) {
  const float meter = options.pixels_per_meter.value_or(options.units_per_meter);
  const Vec<dim> up =
      options.pixels_per_meter && options.up == Vec<dim>{0, 1} ? Vec<dim>{0, -1} : renormalized(options.up);
  if (std::exchange(world.state.up, up) != up) world.graph.wake_all();
  world.state.time_step = options.time_step;
  world.state.clock = {options.time_scale, options.max_catch_up_steps, options.paused, world.state.clock.owed};
  world.space.set_units(meter, options.pixels_per_meter.has_value());
  if (world.space.body_count() == 0) world.space.set_time_step(float(options.time_step));
  world.graph.set_settings({.gravity = options.gravity.value_or(Vec<dim>{} - up * (9.81f * meter)),
                            .substeps = options.substeps,
                            .sleep = options.sleep,
                            .sleep_speed = options.sleep_speed.value_or(0.05f * meter),
                            .sleep_time = options.sleep_time,
                            .bounce_threshold = options.bounce_threshold.value_or(meter),
                            .tolerance = options.solver_tolerance,
                            .budget = options.solver_budget});
  world.state.sleep_watch.asked = options.sleep_events;
  world.state.sleep_watch.update(world);

  world.on_error = options.on_error;
  world.threads = options.threads;
  world.jobs = options.jobs;
  world.workers.configure(options.threads, options.jobs);
  world.simd = resolve(options.simd);
  world.space.kernels = &collision_kernels_for(world.simd);
  world.solver.use(world.simd);
}

}  // namespace

template <int D>
World<D>::World() : World(WorldOptions<D>{}) {}

template <int D>
World<D>::World(const WorldOptions<D>& options) : BasicWorld<D>(std::make_unique<SimulatedWorld>()) {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  world.on_error = options.on_error;
  const Call call = edit(world, "World::World");
  WorldOptions<D> mended = options;
  while (mend_one(call, mended)) {
  }
  apply(world, mended);
}

template <int D>
WorldOptions<D> World<D>::options() const {
  const SimulatedWorld& world = SimulatedWorld::of(*this);
  const DynamicsSettings& settings = world.graph.settings();
  return {.gravity = settings.gravity,
          .up = world.state.up,
          .units_per_meter = world.space.units_per_meter(),
          .time_step = world.state.time_step,
          .substeps = settings.substeps,
          .sleep = settings.sleep,
          .sleep_speed = settings.sleep_speed,
          .sleep_time = settings.sleep_time,
          .bounce_threshold = settings.bounce_threshold,
          .solver_tolerance = settings.tolerance,
          .solver_budget = settings.budget,
          .time_scale = world.state.clock.time_scale,
          .max_catch_up_steps = world.state.clock.max_catch_up_steps,
          .paused = world.state.clock.paused,
          .sleep_events = world.state.sleep_watch.asked,
          .threads = world.threads,
          .jobs = world.jobs,
          .simd = world.simd,
          .on_error = world.on_error,
          .pixels_per_meter = world.space.pixels_per_meter()};
}

template <int D>
void World<D>::set_options(const WorldOptions<D>& options) {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  const Call call = edit(world, "World::set_options");
  WorldOptions<D> checked = options;
  if (!call || mend_one(call, checked)) return;
  const bool empty = world.space.body_count() == 0,
             same_units = options.units_per_meter == world.space.units_per_meter();
  const char* cause = "cannot change while there are bodies";
  if (call.require(empty || options.pixels_per_meter == world.space.pixels_per_meter(), "pixels_per_meter", cause) &&
      call.require(empty || same_units || options.pixels_per_meter, "units_per_meter", cause))
    apply(world, options);
}

template <int D>
Vec<D> World<D>::gravity() const {
  return SimulatedWorld::of(*this).graph.settings().gravity;
}

template <int D>
void World<D>::set_gravity(const Vec<D>& gravity) {
  const Call call = edit(WorldData::of(*this), "World::set_gravity");
  if (!call || !call.finite("gravity", gravity)) return;
  DynamicsSettings settings = call.dynamics().settings();
  settings.gravity = gravity;
  call.dynamics().set_settings(settings);
}

template <int D>
void World<D>::step() {
  step(SimulatedWorld::of(*this).state.time_step);
}

template <int D>
void World<D>::step(double seconds) {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  const Call call = edit(world, "World::step");
  static constexpr Field length{"the step's length", detail::valid::step_length, "s"};
  if (!call || seconds == 0 || !accepts_field(call, length, seconds)) return;
  if (world.begin_steps("World::step")) world.run(1, float(seconds), false);
}

template <int D>
Stats World<D>::stats() const {
  const SimulatedWorld& world = SimulatedWorld::of(*this);
  const Dynamics& graph = world.graph;
  const auto hidden = uint32_t(std::ranges::count_if(graph.joints.records(), [&](const JointRecord& joint) {
    return joint.identity.serial != 0 && world.space.body(joint.body[0]).hidden;
  }));
  uint64_t substeps = 0;
  uint32_t direct = 0;
  float error = world.soft ? world.soft->error() : 0;
  for (const uint32_t body : graph.awake.dynamic()) {
    const BodyEffort& effort = graph.bodies.effort(body);
    substeps += uint64_t(substeps_at(effort.level, graph.settings().substeps));
    direct += effort.direct;
    error = max(error, effort.error);
  }
  return {.bodies = world.space.body_count() - hidden,
          .awake_bodies = uint32_t(graph.awake.dynamic().size() + graph.awake.kinematic().size()),
          .colliders = world.space.collider_count(),
          .joints = graph.joints.pool().count(),
          .pairs = world.space.pair_count(),
          .awake_contacts = uint32_t(graph.contacts.active().size()),
          .mean_substeps = float(substeps) / float(max<size_t>(graph.awake.dynamic().size(), 1)),
          .direct_bodies = direct,
          .solver_error = error,
          .stages = {world.stages.begin(), world.stages.end()}};
}

TUMBLE_INSTANTIATE(World)

}  // namespace tumble::nd
