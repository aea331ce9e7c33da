// Calls that the package needs beyond the C++ API. They are bound like the API's own, and one whose first parameter is
// `self` becomes a method.
#pragma once

#include "../../bindings/common/drawing.hpp"
#include "tumble/io/save.hpp"
#include "tumble/tumble.hpp"

namespace tumble::web {

using namespace io;
using namespace nd;
using bindings::DrawCalls;

inline constexpr int D = TUMBLE_DIMENSIONS;  // NOLINT(readability-identifier-naming): as the headers name it.

/// A world that JavaScript has yet to wrap.
struct Native {
  void* address = nullptr;  ///< Of the world, in its box.
  void* link = nullptr;     ///< What its handles know it by.
};

Result<Native> new_collision_world(const CollisionWorldOptions& options = {});
Result<Native> new_world(const WorldOptions<D>& options = {});

/// What `cast_ray` gives for each of many rays, in less time.
std::vector<std::optional<Hit<D>>> cast_rays(const BasicWorld<D>& self, List<Ray<D>> rays,
                                             const QueryFilter<D>& filter = {});

/// Those of `events()` that the last step gave. In an `afterStep` listener, this shows each event once.
Events<D> step_events(const BasicWorld<D>& self);

inline size_t body_break_count(const World<D>& self) { return self.events().body_breaks.size(); }

/// Leaves on the wire a count, and then the index, generation, serial and pose of each body.
void write_moved_poses(const World<D>& self, bool interpolated);

/// A right-handed turn about `axis` by `angle` radians.
inline Rotation<3> rotation_from_axis_angle(const Vec<3>& axis, double angle) {
  return Rotation<3>::from_axis_angle(axis, angle);
}

void draw_through(const World<D>& world, const DrawCalls<D>& calls, const DrawOptions<D>& options = {});
void draw_through(const BasicWorld<D>& world, const DrawCalls<D>& calls, const DrawOptions<D>& options = {});

/// A picture of a world, as an SVG document. With no `view` it frames all that there is.
std::string draw_svg(const World<D>& world, const SvgOptions<D>& frame = {}, const DrawOptions<D>& options = {});
/// A picture of the shapes of any kind of world.
std::string draw_svg(const BasicWorld<D>& world, const SvgOptions<D>& frame = {}, const DrawOptions<D>& options = {});

/// Gives the bytes of a file that a scene mentions.
using FileReader = std::function<std::optional<std::string>(const std::string&)>;

/// A world made from a scene file.
struct Opened {
  Native world;    ///< Ready to step.
  Scene<D> scene;  ///< What the file put into it.
};

Result<Opened> open_world(const SceneFile& file, const FileReader& reader, bool scalar, const WorldOptions<D>& options);
Result<Opened> open_collision_world(const SceneFile& file, const FileReader& reader, bool scalar,
                                    const CollisionWorldOptions& options);
Result<Scene<D>> add_scene_with_files(World<D>& world, const SceneFile& file, const FileReader& reader,
                                      const AddOptions<D>& options);
Result<Scene<D>> add_scene_with_files(CollisionWorld<D>& world, const SceneFile& file, const FileReader& reader,
                                      const AddOptions<D>& options);

/// A group of the objects with these ids. A saved game keeps ids, so this makes a group again once that is loaded.
inline Scene<D> scene_of(const std::vector<Id>& bodies, const std::vector<Id>& joints, const std::vector<Id>& forces) {
  return Scene<D>(bodies, joints, forces);
}

}  // namespace tumble::web
