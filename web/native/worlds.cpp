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

Events<D> step_events(const BasicWorld<D>& self) {
  Events<D> last;
  const auto take = [&](const auto& all, auto& own) {
    auto first = all.end();
    while (first != all.begin() && first[-1].step == self.step_count()) --first;
    own = {first, all.end()};
  };
  take(self.events().contacts, last.contacts);
  take(self.events().sensors, last.sensors);
  take(self.events().sleeps, last.sleeps);
  take(self.events().joint_breaks, last.joint_breaks);
  return last;
}

}  // namespace tumble::web
