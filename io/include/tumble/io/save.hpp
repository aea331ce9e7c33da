// Saved games: a world written as a scene file, which `load_world` makes again. Link `tumble::io`.
#pragma once

#include <optional>

#include "tumble/io/scene.hpp"

namespace tumble::io {

/// What is saved besides the world.
template <int D>
struct SaveOptions {
  std::optional<Scene<D>> scene;  ///< Its actions that are still to come.
};

/// The text of a scene file with all that the world holds, but for code: listeners, hooks and custom forces.
template <int D>
Result<std::string> write_scene(const nd::World<D>& world, const SaveOptions<D>& options = {});
/// The same for a world without dynamics.
template <int D>
Result<std::string> write_scene(const nd::CollisionWorld<D>& world, const SaveOptions<D>& options = {});

/// Writes that text to a file. If it fails, a file that was there is left whole.
template <int D>
Result<> save_scene(const nd::World<D>& world, std::string_view path, const SaveOptions<D>& options = {});
/// The same for a world without dynamics.
template <int D>
Result<> save_scene(const nd::CollisionWorld<D>& world, std::string_view path, const SaveOptions<D>& options = {});

}  // namespace tumble::io
