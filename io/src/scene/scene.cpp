// The top level of a scene file: its version, its dimensions and the order of its sections.
#include "failure.hpp"
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

constexpr int format_version = 1;

template <int D>
using SectionLoader = void (*)(Loader<D>&, const Reader&);

/// Each may refer to those before it, whatever their order in the file.
template <int D>
constexpr Choice<SectionLoader<D>> sections[] = {
    {"shapes", load_shapes<D>},     {"bodies", load_bodies<D>}, {"characters", load_characters<D>},
    {"vehicles", load_vehicles<D>}, {"joints", load_joints<D>}, {"forces", load_forces<D>},
    {"actions", load_actions<D>},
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

template <int D>
Scene<D> load_sections(nd::World<D>& world, Object& root, const std::string& path) {
  // A mistyped section is the cause of whatever is then missed, so it is refused before any is loaded.
  for (const auto& section : sections<D>) root.find(section.name);
  root.finish();

  Loader<D> loader(world, path);
  for (const auto& [name, load] : sections<D>) {
    if (const std::optional<Reader> section = root.find(name)) load(loader, *section);
  }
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
    return SceneFile(std::move(data));
  });
}

int SceneFile::dimensions() const { return data_->dimensions; }

template <int D>
const std::vector<Id>& Scene<D>::bodies() const {
  return data_->bodies;
}

template <int D>
const std::vector<Id>& Scene<D>::joints() const {
  return data_->joints;
}

template <int D>
Result<LoadedWorld<D>> load_world(const SceneFile& file, const nd::WorldOptions<D>& options) {
  const detail::SceneFileData& data = detail::SceneFileData::of(file);
  return guarded<LoadedWorld<D>>(data.path, [&] {
    Object root{Reader(data.document)};
    if (read_header(root) != D) root.at("dimensions").fail_expecting(std::to_string(D) + " for this world");
    nd::World<D> world = make_world(root, options);
    Scene<D> scene = load_sections(world, root, data.path);
    return LoadedWorld<D>{std::move(world), std::move(scene)};
  });
}

template class Scene<2>;
template class Scene<3>;
template Result<LoadedWorld<2>> load_world(const SceneFile&, const nd::WorldOptions<2>&);
template Result<LoadedWorld<3>> load_world(const SceneFile&, const nd::WorldOptions<3>&);

}  // namespace tumble::io
