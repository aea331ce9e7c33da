// The rays of a batch walk the trees together, and the colliders that they reach are screened on the wide path. What
// is left gets the very test that a single ray makes, which is why the bits are the same.
#include "collision/ray_batch.hpp"

#include "collision/tree_walks.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

class BatchSearch {
 public:
  BatchSearch(const Space& space, RayBatch& batch, size_t count, const ColliderFilter& filter)
      : space_(space),
        batch_(batch),
        filter_(filter),
        count_(count),
        walks_(*space.kernels->rays, uint32_t(min<size_t>(count, capacity))) {}

  void run() {
    for (uint32_t walk = 0; walk < capacity; ++walk) start_next_ray(walk);
    while (!walks_.idle()) {
      walks_.step();
      // Stops are gathered for a while, to fill the lanes.
      if (walks_.visits.size >= capacity / 4 || walks_.idle()) visit_colliders();
      if (walks_.ended.size < capacity / 8 && !walks_.idle()) continue;
      for (const uint32_t walk : walks_.ended.take()) {
        if (!enter_next_tree(walk)) start_next_ray(walk);
      }
    }
  }

 private:
  static constexpr uint32_t capacity = TreeWalks::capacity;

  struct Flight {
    RayLineOf<float> line;
    RayInput ray;
    std::optional<Found<RayResult>> best;
    size_t index;
    int next_tree;
  };

  void start_next_ray(uint32_t walk) {
    Flight& flight = flights_[walk];
    while (next_ < count_) {
      flight.index = next_++;
      flight.best.reset();
      flight.next_tree = 0;
      if (!batch_.read(flight.index, flight.ray)) {
        batch_.write(flight.index, flight.ray, flight.best);
        continue;
      }
      const RayInput& ray = flight.ray;
      const Vec high = cast<float>(ray.origin);
      flight.line = {high, ray.origin - to_position(high), ray.direction, min(ray.limit, far_away)};
      walks_.aim(walk, high, ray.direction);
      if (enter_next_tree(walk)) return;
    }
  }

  /// If there is none, the ray is finished.
  bool enter_next_tree(uint32_t walk) {
    Flight& flight = flights_[walk];
    while (flight.next_tree < BroadPhase::tree_count) {
      const Tree& tree = space_.broad_phase.tree(flight.next_tree++);
      if (tree.empty()) continue;
      walks_.enter(walk, tree, flight.line.limit);
      return true;
    }
    batch_.write(flight.index, flight.ray, flight.best);
    return false;
  }

  void visit_colliders() {
    const std::span<const TreeWalks::Visit> visits = walks_.visits.take();
    if (visits.empty()) return;
    ColliderProbe probes[capacity];
    uint32_t passed[capacity + 1], count = 0;
    for (const auto [walk, collider] : visits) {
      probes[count++] = {&flights_[walk].line, &space_.motions[space_.colliders[collider].body],
                         &space_.extents[collider]};
    }
    for (const uint32_t index : std::span(passed, space_.kernels->rays->screen_colliders(probes, count, passed))) {
      const auto [walk, collider] = visits[index];
      if (!filter_.takes(space_, collider)) continue;
      Flight& flight = flights_[walk];
      RayInput ray = flight.ray;
      ray.limit = flight.line.limit;
      if (keep_nearer(flight.best, ray_against(space_, collider, ray, filter_), collider, &RayResult::distance)) {
        flight.line.limit = min(ray.limit, just_past(flight.best->distance));
      }
    }
    for (const auto [walk, collider] : visits) walks_.resume(walk, flights_[walk].line.limit);
  }

  const Space& space_;
  RayBatch& batch_;
  const ColliderFilter& filter_;
  size_t count_, next_ = 0;
  TreeWalks walks_;
  Flight flights_[capacity];
};

}  // namespace

void first_hits(const Space& space, RayBatch& batch, size_t count, const ColliderFilter& filter) {
  constexpr size_t fewest_that_repay = 16;
  if (count >= fewest_that_repay) return std::make_unique<BatchSearch>(space, batch, count, filter)->run();
  for (size_t index = 0; index < count; ++index) {
    RayInput ray;
    const bool can_hit = batch.read(index, ray);
    batch.write(index, ray, can_hit ? first_hit(space, ray, filter) : std::nullopt);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
