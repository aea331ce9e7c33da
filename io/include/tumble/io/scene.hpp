// Scene files: reading one, and making the world that it describes. Link `tumble::io`. Paths are in UTF-8.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tumble/tumble.hpp"

namespace tumble::io {

namespace detail {
struct SceneFileData;
template <int D>
struct SceneData;
}  // namespace detail

/// A parsed scene file, from which any number of worlds can be loaded. Copies share the data.
class SceneFile {
 public:
  /// Reads and parses a file.
  static Result<SceneFile> read(std::string_view path);
  /// Parses text as if it lay at `path`, which names it in errors and is where the files that it mentions are sought.
  static Result<SceneFile> parse(std::string_view text, std::string_view path = "scene");

  /// 2 or 3.
  [[nodiscard]] int dimensions() const;
  /// Whether it describes a CollisionWorld, and so is for `load_collision_world`.
  [[nodiscard]] bool collision_only() const;

 private:
  friend struct detail::SceneFileData;
  explicit SceneFile(std::shared_ptr<const detail::SceneFileData> data) : data_(std::move(data)) {}

  std::shared_ptr<const detail::SceneFileData> data_;
};

/// What a scene file put into a world, and the actions that it scripts. Copies share the data.
template <int D>
class Scene {
 public:
  /// The ids of its bodies in file order, those that have since been removed too.
  [[nodiscard]] const std::vector<Id>& bodies() const;
  /// The ids of its joints in file order, those that have since been removed too.
  [[nodiscard]] const std::vector<Id>& joints() const;

  /// Applies the actions that are due at the world's `step_count()`. Call it once before each step, also before one
  /// that is run again after a restore. It stops at an action that the world refuses.
  Result<> apply_actions(nd::BasicWorld<D>& world) const;

 private:
  friend struct detail::SceneData<D>;
  explicit Scene(std::shared_ptr<const detail::SceneData<D>> data) : data_(std::move(data)) {}

  std::shared_ptr<const detail::SceneData<D>> data_;
};

/// A world made from a scene file.
template <int D>
struct LoadedWorld {
  nd::World<D> world;  ///< Ready to step.
  Scene<D> scene;      ///< What the file put into it.
};

/// Makes the world that a file describes. The keys of the file's `world` override `options`. An error names the file,
/// the place and the cause.
template <int D>
Result<LoadedWorld<D>> load_world(const SceneFile& file, const nd::WorldOptions<D>& options = {});

/// Reads a file and makes the world that it describes.
template <int D>
Result<LoadedWorld<D>> load_world(std::string_view path, const nd::WorldOptions<D>& options = {}) {
  const Result<SceneFile> file = SceneFile::read(path);
  if (!file) return Error{file.error()};
  return load_world<D>(*file, options);
}

/// A collision world made from a scene file.
template <int D>
struct LoadedCollisionWorld {
  nd::CollisionWorld<D> world;  ///< Ready to step.
  Scene<D> scene;               ///< What the file put into it.
};

/// Puts a file's bodies into a world without dynamics. A section that needs dynamics is an error.
template <int D>
Result<LoadedCollisionWorld<D>> load_collision_world(const SceneFile& file, const CollisionWorldOptions& options = {});

}  // namespace tumble::io
