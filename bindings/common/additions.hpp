// What C, C# and Python need beyond the C++ API: its constructors and operators, and calls that read much at once. They
// are bound like the API's own.
#pragma once

#include "common/drawing.hpp"
#include "tumble/io/save.hpp"

namespace tumble::bindings {

using namespace io;
using namespace nd;

/// An empty world.
template <int D>
World<D> create_world(const WorldOptions<D>& options = {}) {
  return World<D>(options);
}
/// An empty world without dynamics.
template <int D>
CollisionWorld<D> create_collision_world(const CollisionWorldOptions& options = {}) {
  return CollisionWorld<D>(options);
}
/// An empty snapshot, for a world to fill.
template <int D>
Snapshot<D> create_snapshot() {
  return {};
}
/// A group of the objects with these ids. A saved game keeps ids, so this makes a group again once that is loaded.
template <int D>
Scene<D> create_scene(const std::vector<Id>& bodies, const std::vector<Id>& joints, const std::vector<Id>& forces) {
  return Scene<D>(bodies, joints, forces);
}

/// The turn by `b` and then by `a`.
template <int D>
Rotation<D> compose(const Rotation<D>& a, const Rotation<D>& b) {
  return a * b;
}
/// A vector, turned.
template <int D>
Vec<D> rotate(const Rotation<D>& rotation, const Vec<D>& vector) {
  return rotation * vector;
}
/// The world pose of what lies at `local` within `outer`.
template <int D>
Pose<D> place(const Pose<D>& outer, const LocalPose<D>& local) {
  return outer * local;
}
/// The same number for all copies of one shape. It differs from run to run.
template <int D>
uint64_t identity(const Shape<D>& shape) {
  return std::hash<Shape<D>>()(shape);
}

/// Where to draw a body.
template <int D>
struct BodyPose {
  Body<D> body;            ///< Whose it is.
  uint64_t user_data = 0;  ///< The body's.
  Pose<D> pose{};          ///< Of its origin.
};

namespace detail {
template <int D>
std::vector<BodyPose<D>> poses_of(const BasicWorld<D>& world, bool moved_only, bool interpolated);
}  // namespace detail

/// The poses of all bodies, in the order of `bodies`.
template <int D>
std::vector<BodyPose<D>> poses(const BasicWorld<D>& world, bool interpolated = false) {
  return detail::poses_of(world, false, interpolated);
}
/// The poses of `moved_bodies`.
template <int D>
std::vector<BodyPose<D>> moved_poses(const World<D>& world, bool interpolated = false) {
  return detail::poses_of<D>(world, true, interpolated);
}

/// The contacts among `events`.
template <int D>
const std::vector<ContactEvent<D>>& contact_events(const BasicWorld<D>& world) {
  return world.events().contacts;
}
/// The overlaps among `events`.
template <int D>
const std::vector<SensorEvent<D>>& sensor_events(const BasicWorld<D>& world) {
  return world.events().sensors;
}
/// The changes of sleep state among `events`.
template <int D>
const std::vector<SleepEvent<D>>& sleep_events(const BasicWorld<D>& world) {
  return world.events().sleeps;
}
/// The broken joints among `events`.
template <int D>
const std::vector<JointBreakEvent<D>>& joint_break_events(const BasicWorld<D>& world) {
  return world.events().joint_breaks;
}

/// What `cast_ray` gives for each of many rays, in less time.
template <int D>
std::vector<std::optional<Hit<D>>> cast_rays(const BasicWorld<D>& world, List<Ray<D>> rays,
                                             const QueryFilter<D>& filter = {}) {
  std::vector<std::optional<Hit<D>>> hits(rays.size());
  world.cast_rays(rays, hits, filter);
  return hits;
}

/// Draws it through a renderer's calls. Disabled bodies are skipped.
template <int D>
void draw(const World<D>& world, const DrawCalls<D>& calls, const DrawOptions<D>& options = {}) {
  detail::draw(world, calls, options);
}
/// Draws its shapes through a renderer's calls.
template <int D>
void draw(const CollisionWorld<D>& world, const DrawCalls<D>& calls, const DrawOptions<D>& options = {}) {
  detail::draw(world, calls, options);
}
/// A picture of it, as an SVG document. With no `view` it frames all that there is.
template <int D>
std::string draw_svg(const World<D>& world, const SvgOptions<D>& frame = {}, const DrawOptions<D>& options = {}) {
  return detail::picture_of(world, frame, options);
}
/// A picture of its shapes, as an SVG document.
template <int D>
std::string draw_svg(const CollisionWorld<D>& world, const SvgOptions<D>& frame = {},
                     const DrawOptions<D>& options = {}) {
  return detail::picture_of(world, frame, options);
}

}  // namespace tumble::bindings
