// Making worlds, and reading much of one at once.
#include "wire.hpp"

namespace tumble::web {

Result<Native> new_collision_world(const CollisionWorldOptions& options) {
  return to_native(CollisionWorld<D>(options));
}

Result<Native> new_world(const WorldOptions<D>& options) { return to_native(World<D>(options)); }

std::vector<std::optional<Hit<D>>> cast_rays(const BasicWorld<D>& self, List<Ray<D>> rays,
                                             const QueryFilter<D>& filter) {
  std::vector<std::optional<Hit<D>>> hits(rays.size());
  self.cast_rays(rays, hits, filter);
  return hits;
}

void write_moved_poses(const World<D>& self, bool interpolated) {
  const std::vector<Body<D>> bodies = self.moved_bodies();
  put_count(bodies.size());
  for (const Body<D>& body : bodies) {
    push(body);
    push(interpolated ? body.interpolated_pose() : body.pose());
  }
}

}  // namespace tumble::web
