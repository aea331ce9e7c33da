// What lies behind a SceneFile and a Scene.
#pragma once

#include <mutex>
#include <optional>
#include <tuple>

#include "scene/words.hpp"
#include "tumble/io/scene.hpp"

namespace tumble::io {

/// A scripted edit. It holds an id, not a handle, so that it finds its body again after a restore.
template <int D>
struct Action {
  uint64_t step = 0;  ///< The world's count of steps when it is due.
  size_t index = 0;   ///< In the file.
  Id body = 0;
  Verb verb = Verb::Remove;
  nd::Vec<D> vector{};
  std::optional<nd::Position<D>> point;  ///< Of an impulse or a teleport.
  BodyType type = BodyType::Dynamic;
};

/// A step that is `later` steps after `now`, or else the last that there is.
inline uint64_t step_after(uint64_t now, uint64_t later) { return later > UINT64_MAX - now ? UINT64_MAX : now + later; }

struct detail::SceneFileData {
  std::string path;
  json::Document document;
  int dimensions = 0;
  bool collision_only = false;

  /// The file loaded into a world of its own, which `add_scene` copies. So all copies share their shapes.
  mutable std::tuple<std::optional<LoadedWorld<2>>, std::optional<LoadedWorld<3>>> models;
  mutable std::mutex models_in_use;

  static const SceneFileData& of(const SceneFile& file) { return *file.data_; }
};

template <int D>
struct detail::SceneData {
  std::string path;
  std::vector<Id> bodies;
  std::vector<Id> joints;
  std::vector<Id> forces;
  std::vector<Action<D>> actions;                                ///< By step, and then in file order.
  std::vector<std::pair<nd::RagdollOptions<D>, Id>> ragdolls{};  ///< With the topmost body.

  static const SceneData& of(const Scene<D>& scene) { return *scene.data_; }
  static Scene<D> share(SceneData&& data) { return Scene<D>(std::make_shared<const SceneData>(std::move(data))); }
};

}  // namespace tumble::io
