// Scene files: reading one, and making the world that it describes. Link `tumble::io`. Paths are in UTF-8.
#pragma once

#include <algorithm>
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
  /// A group of the objects with these ids. A saved game keeps ids, so this makes a group again once that is loaded.
  explicit Scene(std::vector<Id> bodies, std::vector<Id> joints, std::vector<Id> forces);

  /// The ids of its bodies in file order, those that have since been removed too.
  [[nodiscard]] const std::vector<Id>& bodies() const;
  /// The ids of its joints in file order, those that have since been removed too.
  [[nodiscard]] const std::vector<Id>& joints() const;
  /// The ids of its force generators in file order, those that have since been removed too.
  [[nodiscard]] const std::vector<Id>& forces() const;

  /// The first of its own bodies that has a name, or a null handle. `World::character_of` leads on to a character.
  [[nodiscard]] nd::Body<D> find_body(const nd::BasicWorld<D>& world, std::string_view name) const;
  /// The first collider of its bodies that has a name, or a null handle.
  [[nodiscard]] nd::Collider<D> find_collider(const nd::BasicWorld<D>& world, std::string_view name) const;
  /// The first of its joints that has a name, or a null handle.
  [[nodiscard]] nd::Joint<D> find_joint(const nd::World<D>& world, std::string_view name) const;
  /// The first of its force generators that has a name, or a null handle.
  [[nodiscard]] nd::Force<D> find_force(const nd::World<D>& world, std::string_view name) const;
  /// The first of its ragdolls that has a name, or none.
  [[nodiscard]] nd::Ragdoll<D> find_ragdoll(const nd::World<D>& world, std::string_view name) const;
  /// The first vehicle on one of its bodies that has a name, or a null handle.
  [[nodiscard]] nd::Vehicle<D> find_vehicle(const nd::World<D>& world, std::string_view name) const {
    for (const nd::Vehicle<D>& vehicle : world.vehicles()) {
      if (vehicle.name() == name && std::ranges::count(bodies(), vehicle.chassis().id()) > 0) return vehicle;
    }
    return {};
  }

  /// Removes what is left of its bodies, with all that goes with them, and its forces. Layers and materials stay.
  void unload(nd::World<D>& world) const;
  /// Removes what is left of its bodies.
  void unload(nd::CollisionWorld<D>& world) const;

  /// Applies the actions that are due at the world's `step_count()`. Call it once before each step, also before one
  /// that is run again after a restore. It stops at an action that the world refuses.
  Result<> apply_actions(nd::BasicWorld<D>& world) const;

 private:
  friend struct detail::SceneData<D>;
  explicit Scene(std::shared_ptr<const detail::SceneData<D>> data) : data_(std::move(data)) {}
  void remove_bodies(nd::BasicWorld<D>& world) const;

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

/// The faces of a Wavefront OBJ file, as a mesh. `Shape::decomposed` makes a solid of that.
Result<nd::Shape<3>> read_obj(std::string_view path, const MeshOptions& options = {});
/// The same from the file's text.
Result<nd::Shape<3>> parse_obj(std::string_view text, const MeshOptions& options = {});

/// How a scene is added to a world.
template <int D>
struct AddOptions {
  nd::Pose<D> pose{};  ///< Where the file's origin and axes lie in the world.
};

/// Adds the objects of a file to a running world, with new ids: a prefab, or a chunk of a level. The world keeps its
/// own options, and those layers and materials that it has by name. On an error nothing is added.
template <int D>
Result<Scene<D>> add_scene(nd::World<D>& world, const SceneFile& file, const AddOptions<D>& options = {});
/// The same for a world without dynamics.
template <int D>
Result<Scene<D>> add_scene(nd::CollisionWorld<D>& world, const SceneFile& file, const AddOptions<D>& options = {});

}  // namespace tumble::io
