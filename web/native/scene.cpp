// Loading scenes, with the files that they mention read by JavaScript.
#include "failure.hpp"
#include "text.hpp"
#include "wire.hpp"

namespace tumble {

// A scene file has room for a world of either dimension, and here never holds one of the other.
template <>
struct detail::WorldData<5 - web::D> {};
template <>
nd::BasicWorld<5 - web::D>::~BasicWorld() {}  // NOLINT(modernize-use-equals-default): it must be emitted.

namespace {

const web::FileReader* present_reader = nullptr;

/// Lends a reader to `read_file` for one call.
class Reading {
 public:
  explicit Reading(const web::FileReader& reader) : outer_(std::exchange(present_reader, &reader)) {}
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;
  ~Reading() { present_reader = outer_; }

 private:
  const web::FileReader* outer_;
};

template <class Options>
Options with_kernels(Options options, bool scalar) {
  if (scalar) options.simd = Simd::Scalar;
  return options;
}

template <class Loaded>
Result<web::Opened> opened(Result<Loaded> loaded) {
  if (!loaded) return Error{loaded.error()};
  return web::Opened{web::to_native(std::move(loaded->world)), loaded->scene};
}

}  // namespace

std::string io::read_file(std::string_view path) {
  if (present_reader == nullptr || !*present_reader) throw Failure("the option readFile is needed to read it");
  std::optional<std::string> bytes = (*present_reader)(std::string(path));
  if (!bytes) throw Failure("cannot open the file");
  return *std::move(bytes);
}

namespace web {

Result<Opened> open_world(const SceneFile& file, const FileReader& reader, bool scalar,
                          const WorldOptions<D>& options) {
  const Reading reading(reader);
  return opened(load_world<D>(file, with_kernels(options, scalar)));
}

Result<Opened> open_collision_world(const SceneFile& file, const FileReader& reader, bool scalar,
                                    const CollisionWorldOptions& options) {
  const Reading reading(reader);
  return opened(load_collision_world<D>(file, with_kernels(options, scalar)));
}

Result<Scene<D>> add_scene_with_files(World<D>& world, const SceneFile& file, const FileReader& reader,
                                      const AddOptions<D>& options) {
  const Reading reading(reader);
  return add_scene(world, file, options);
}

Result<Scene<D>> add_scene_with_files(CollisionWorld<D>& world, const SceneFile& file, const FileReader& reader,
                                      const AddOptions<D>& options) {
  const Reading reading(reader);
  return add_scene(world, file, options);
}

}  // namespace web
}  // namespace tumble
