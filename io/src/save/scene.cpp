// Writes a scene file: its header, the sections `world` and `actions`, and the order of the rest.
#include "failure.hpp"
#include "replace_file.hpp"
#include "save/saver.hpp"
#include "scene/data.hpp"
#include "text.hpp"

namespace tumble::io {
namespace {

template <int D>
void save_world_options(const Members& put, const nd::WorldOptions<D>& options) {
  put.all_fields(fields::world_fields, options);
}

void save_world_options(const Members& put, const CollisionWorldOptions& options) {
  put.always("collision_only", true);
  put.always("units_per_meter", options.units_per_meter);
  put.given("pixels_per_meter", options.pixels_per_meter);
}

template <int D>
void save_actions(Saver<D>& saver, const Scene<D>& scene) {
  const Members& put = saver.put;
  const uint64_t now = saver.world.step_count();
  std::vector<Action<D>> actions = detail::SceneData<D>::of(scene).actions;
  std::erase_if(actions, [&](const Action<D>& action) { return action.step < now || !saver.world.body(action.body); });
  saver.list("actions", actions, [&](const Action<D>& action) {
    put.always("step", action.step - now);
    put.always("do", word_for(action.verb, verbs));
    saver.to.key("body");
    saver.refer_to(saver.world.body(action.body));
    if (action.verb == Verb::SetVelocity || action.verb == Verb::Impulse) put.always("value", action.vector);
    if (action.verb == Verb::SetType) put.always("value", word_for(action.type, body_types));
    put.given(action.verb == Verb::Teleport ? "value" : "point", action.point);
  });
}

template <int D, class World>
std::string text_of(const World& world, const SaveOptions<D>& options) {
  Result<saved::Progress<D>> progress = saved::progress_of<D>(world);
  if (!progress) throw Failure(progress.error());

  constexpr bool has_dynamics = std::is_same_v<World, nd::World<D>>;
  Saver<D> saver(world);
  saver.has_dynamics = has_dynamics;
  saver.to.begin_object().member("tumble", format_version).member("dimensions", D);
  saver.to.key("world").begin_object();
  save_world_options(saver.put, world.options());
  saver.to.end_object();
  save_layers(saver);
  save_materials(saver);
  save_bodies(saver);
  if constexpr (has_dynamics) {
    save_controllers(saver, world);
    save_joints(saver, world);
    save_soft_bodies(saver, world);
    save_liquids(saver, world);
    save_forces(saver, world);
  }
  if (options.scene) save_actions(saver, *options.scene);
  save_progress(saver, *std::move(progress));
  const std::string& text = saver.to.end_object().text();
  if (text.size() >= max_file_bytes) throw Failure("the scene would be larger than the limit of 1 GiB");
  return text + '\n';
}

template <int D, class World>
Result<> save(const World& world, std::string_view path, const SaveOptions<D>& options) {
  return guarded<void>(path, [&] {
    replace_file(path, text_of(world, options));
    return Result<>();
  });
}

}  // namespace

template <int D>
Result<std::string> write_scene(const nd::World<D>& world, const SaveOptions<D>& options) {
  return guarded<std::string>("scene", [&] { return text_of(world, options); });
}

template <int D>
Result<std::string> write_scene(const nd::CollisionWorld<D>& world, const SaveOptions<D>& options) {
  return guarded<std::string>("scene", [&] { return text_of(world, options); });
}

template <int D>
Result<> save_scene(const nd::World<D>& world, std::string_view path, const SaveOptions<D>& options) {
  return save(world, path, options);
}

template <int D>
Result<> save_scene(const nd::CollisionWorld<D>& world, std::string_view path, const SaveOptions<D>& options) {
  return save(world, path, options);
}

template Result<std::string> write_scene(const nd::World<2>&, const SaveOptions<2>&);
template Result<std::string> write_scene(const nd::World<3>&, const SaveOptions<3>&);
template Result<std::string> write_scene(const nd::CollisionWorld<2>&, const SaveOptions<2>&);
template Result<std::string> write_scene(const nd::CollisionWorld<3>&, const SaveOptions<3>&);
template Result<> save_scene(const nd::World<2>&, std::string_view, const SaveOptions<2>&);
template Result<> save_scene(const nd::World<3>&, std::string_view, const SaveOptions<3>&);
template Result<> save_scene(const nd::CollisionWorld<2>&, std::string_view, const SaveOptions<2>&);
template Result<> save_scene(const nd::CollisionWorld<3>&, std::string_view, const SaveOptions<3>&);

}  // namespace tumble::io
