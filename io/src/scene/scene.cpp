// The top level of a scene file: its version, its dimensions and the order of its sections.
#include "failure.hpp"
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

/// Of each kind.
constexpr size_t max_objects = 4'000'000;

template <int D>
using SectionLoader = void (*)(Loader<D>&, const Reader&);

template <int D>
using BasicSectionLoader = void (*)(BasicLoader<D>&, const Reader&);

/// Each may refer to those before it, whatever their order in the file.
template <int D>
constexpr Choice<BasicSectionLoader<D>> basic_sections[] = {
    {"layers", load_layers<D>},       {"layer_pairs", load_layer_pairs<D>},
    {"materials", load_materials<D>}, {"material_pairs", load_material_pairs<D>},
    {"shapes", load_shapes<D>},       {"bodies", load_bodies<D>},
};

/// Those that need dynamics come next, then `progress`, and `actions` last.
template <int D>
constexpr Choice<SectionLoader<D>> sections[] = {
    {"characters", load_characters<D>}, {"ragdolls", load_ragdolls<D>},       {"vehicles", load_vehicles<D>},
    {"joints", load_joints<D>},         {"soft_bodies", load_soft_bodies<D>}, {"liquids", load_liquids<D>},
    {"forces", load_forces<D>},
};

/// Checks the version, and gives the dimensions.
int read_header(Object& root) {
  const Reader version = root.at("tumble");
  if (version.as<int>() != format_version) {
    version.fail("this is format " + std::to_string(version.as<int>()) + ", and only format " +
                 std::to_string(format_version) + " can be read");
  }
  const Reader dimensions = root.at("dimensions");
  const int count = dimensions.as<int>();
  if (count != 2 && count != 3) dimensions.fail_expecting("2 or 3");
  root.find("$schema");  // For editors.
  return count;
}

/// A few bytes describe a body, so a file of modest size could otherwise ask for more memory than there is.
void check_counts(Object& root) {
  const auto check = [&](std::string_view section, const char* items, size_t count) {
    if (count <= max_objects) return;
    root.at(section).fail("there are " + std::to_string(count) + " " + items + ", and the limit is " +
                          std::to_string(max_objects));
  };
  for (const char* section : {"bodies", "characters", "vehicles", "joints", "soft_bodies", "liquids", "forces"})
    check(section, section, root.items(section).size());
  size_t colliders = 0;
  for (const Reader body : root.items("bodies")) colliders += Object(body).items("colliders").size();
  check("bodies", "colliders", colliders);
  size_t bones = 0;
  for (const Reader ragdoll : root.items("ragdolls")) bones += Object(ragdoll).items("bones").size();
  check("ragdolls", "bones", bones);
}

template <int D, class AnyLoader>
Scene<D> load_sections(AnyLoader&& loader, Object& root) {
  // A mistyped section is the cause of whatever is then missed, so it is refused before any is loaded.
  for (const auto& section : basic_sections<D>) root.find(section.name);
  for (const auto& section : sections<D>) root.find(section.name);
  const std::optional<Reader> actions = root.find("actions"), progress = root.find("progress");
  root.find("spare_ids");
  root.finish();

  check_counts(root);
  load_ids<D>(loader, root);
  for (const auto& [name, load] : basic_sections<D>) {
    if (const std::optional<Reader> section = root.find(name)) load(loader, *section);
  }
  if constexpr (std::is_same_v<AnyLoader, Loader<D>>) {
    for (const auto& [name, load] : sections<D>) {
      if (const std::optional<Reader> section = root.find(name)) load(loader, *section);
    }
  }
  if (progress) load_progress<D>(loader, *progress);
  if (actions) load_actions<D>(loader, *actions);
  return detail::SceneData<D>::share(std::move(loader.scene));
}

}  // namespace

Result<SceneFile> SceneFile::read(std::string_view path) {
  return guarded<SceneFile>(path, [&] { return parse(read_file(path), path); });
}

Result<SceneFile> SceneFile::parse(std::string_view text, std::string_view path) {
  return guarded<SceneFile>(path, [&] {
    auto data = std::make_shared<detail::SceneFileData>();
    data->path = path;
    data->document = json::parse(text);
    Object root{Reader(data->document)};
    data->dimensions = read_header(root);
    data->collision_only = is_collision_only(root);
    return SceneFile(std::move(data));
  });
}

int SceneFile::dimensions() const { return data_->dimensions; }

bool SceneFile::collision_only() const { return data_->collision_only; }

template <int D>
void refuse_dynamics(const detail::SceneFileData& file) {
  Object root{Reader(file.document)};
  for (const auto& section : sections<D>) {
    if (root.items(section.name).size() > 0)
      root.at(section.name).fail(R"(this needs dynamics, and the world is "collision_only")");
  }
}

template <int D>
LoadedWorld<D> load_any_world(const detail::SceneFileData& file, const nd::WorldOptions<D>& options) {
  Object root{Reader(file.document)};
  if (read_header(root) != D) root.at("dimensions").fail_expecting(std::to_string(D) + " for this world");
  nd::World<D> world = make_world(root, options);
  Scene<D> scene = load_sections<D>(Loader<D>(world, file.path), root);
  return {std::move(world), std::move(scene)};
}

template <int D>
Result<LoadedWorld<D>> load_world(const SceneFile& file, const nd::WorldOptions<D>& options) {
  const detail::SceneFileData& data = detail::SceneFileData::of(file);
  return guarded<LoadedWorld<D>>(data.path, [&] {
    if (data.collision_only && data.dimensions == D) {
      Object root{Reader(data.document)};
      Object(root.at("world")).at("collision_only").fail("this scene is for load_collision_world");
    }
    return load_any_world(data, options);
  });
}

template <int D>
Result<LoadedCollisionWorld<D>> load_collision_world(const SceneFile& file, const CollisionWorldOptions& options) {
  const detail::SceneFileData& data = detail::SceneFileData::of(file);
  return guarded<LoadedCollisionWorld<D>>(data.path, [&] {
    Object root{Reader(data.document)};
    if (read_header(root) != D) root.at("dimensions").fail_expecting(std::to_string(D) + " for this world");
    refuse_dynamics<D>(data);
    // The keys that only dynamics use are checked all the same.
    const nd::WorldOptions<D> checked = make_world<D>(root, {.units_per_meter = options.units_per_meter,
                                                             .simd = options.simd,
                                                             .pixels_per_meter = options.pixels_per_meter})
                                            .options();
    nd::CollisionWorld<D> world({checked.units_per_meter, checked.simd, options.on_error, checked.pixels_per_meter});
    Scene<D> scene = load_sections<D>(BasicLoader<D>(world, data.path), root);
    return LoadedCollisionWorld<D>{std::move(world), std::move(scene)};
  });
}

template LoadedWorld<2> load_any_world(const detail::SceneFileData&, const nd::WorldOptions<2>&);
template LoadedWorld<3> load_any_world(const detail::SceneFileData&, const nd::WorldOptions<3>&);
template void refuse_dynamics<2>(const detail::SceneFileData&);
template void refuse_dynamics<3>(const detail::SceneFileData&);
template Result<LoadedWorld<2>> load_world(const SceneFile&, const nd::WorldOptions<2>&);
template Result<LoadedWorld<3>> load_world(const SceneFile&, const nd::WorldOptions<3>&);
template Result<LoadedCollisionWorld<2>> load_collision_world(const SceneFile&, const CollisionWorldOptions&);
template Result<LoadedCollisionWorld<3>> load_collision_world(const SceneFile&, const CollisionWorldOptions&);

}  // namespace tumble::io
