// The section `world`.
#include "failure.hpp"
#include "scene/fields.hpp"

namespace tumble::io {
namespace {

template <int D>
void read_world_options(Object& object, nd::WorldOptions<D>& options) {
  fields::world_fields([&](const Field& field, auto& value) { read_field(object, field, value); }, options);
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
