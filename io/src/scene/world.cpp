// The section `world`.
#include "failure.hpp"
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

template <int D>
void read_world_options(Object& object, nd::WorldOptions<D>& options) {
  object.read("gravity", options.gravity);
  object.read("up", options.up);
  object.read("units_per_meter", options.units_per_meter);
  object.read("time_step", options.time_step);
  object.read("substeps", options.substeps);
  object.read("sleep", options.sleep);
  object.read("sleep_speed", options.sleep_speed);
  object.read("sleep_time", options.sleep_time);
  read_limit(object, "bounce_threshold", options.bounce_threshold);
  object.read("solver_tolerance", options.solver_tolerance);
  object.read("solver_budget", options.solver_budget);
  object.read("time_scale", options.time_scale);
  object.read("max_catch_up_steps", options.max_catch_up_steps);
  object.read("paused", options.paused);
  object.read("sleep_events", options.sleep_events);
  object.find("collision_only");
  object.finish();
}

}  // namespace

bool is_collision_only(Object& root) {
  bool collision_only = false;
  if (const std::optional<Reader> section = root.find("world")) Object(*section).read("collision_only", collision_only);
  return collision_only;
}

template <int D>
nd::World<D> make_world(Object& root, nd::WorldOptions<D> options) {
  std::optional<Object> object;
  if (const std::optional<Reader> section = root.find("world")) read_world_options(object.emplace(*section), options);

  std::optional<std::string> cause;
  ErrorHandler handler = std::exchange(options.on_error, [&](const Misuse& misuse) {
    if (!cause) cause = misuse.cause;
  });
  nd::World<D> world(options);
  world.set_error_handler(std::move(handler));
  if (cause && object) object->blame(*cause);
  if (cause) throw Failure(*cause);
  return world;
}

template nd::World<2> make_world(Object&, nd::WorldOptions<2>);
template nd::World<3> make_world(Object&, nd::WorldOptions<3>);

}  // namespace tumble::io
