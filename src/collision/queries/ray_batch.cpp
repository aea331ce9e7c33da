// The rays of a batch walk the trees together, and the colliders that they reach are screened on the wide path. What
// is left gets the very test that a single ray makes, which is why the bits are the same.
#include "collision/queries/ray_batch.hpp"

#include "base/read_ahead.hpp"
#include "collision/queries/tree_walks.hpp"
#include "geometry/casts/facet_ray.hpp"
#include "geometry/surfaces/facet_mesh.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr uint32_t capacity = TreeWalks::capacity;

/// A ray under way.
struct Flight {
  RayLineOf<float> line;
  RayInput ray;
  std::optional<Found<RayResult>> best;
  size_t index;
  int next_tree;

  /// The ray, as far as a hit can still matter.
  [[nodiscard]] RayInput shortened() const {
    RayInput rest = ray;
    rest.limit = line.limit;
    return rest;
  }
  void consider(const std::optional<RayResult>& hit, uint32_t collider) {
    if (keep_nearer(best, hit, collider, &RayResult::distance)) line.limit = min(line.limit, just_past(best->distance));
  }
};

/// The rays that have turned aside into the tree of a large chain or mesh. Each keeps the number of its walk.
class MeshWalks : public OnHeap {
 public:
  MeshWalks(const RayKernels& kernels, uint32_t count) : walks_(kernels, count) {}

  /// Null for any other geometry.
  static const FacetMesh* large_mesh(const Geometry& geometry) {
    if (geometry.type != ShapeType::Mesh && geometry.type != ShapeType::Chain) return nullptr;
    const auto* mesh = static_cast<const FacetMesh*>(geometry.surface.get());
    return mesh->live_facets().size() > tree_arity * tree_arity ? mesh : nullptr;
  }

  void enter(uint32_t walk, uint32_t collider, const FacetMesh& mesh, const Pose& pose, const RayInput& ray) {
    Detour& detour = detours_[walk];
    const Line line = line_in(pose, ray);
    const Vec origin = cast<float>(line.origin), direction = cast<float>(line.direction);
    detour.mesh = &mesh;
    detour.collider = collider;
    detour.rotation = pose.rotation;
    detour.ray = ray;
    detour.line = line;
    detour.screen = {origin, direction};
    detour.best.reset();
    walks_.aim(walk, origin, direction);
    walks_.enter(walk, mesh.pack_tree(), detour.range());
  }

  [[nodiscard]] bool idle() const { return walks_.idle(); }

  /// Calls `finish(walk, collider, hit)` for each ray that is through.
  template <class Finish>
  void step(const Finish& finish) {
    walks_.step();
    const std::span<const TreeWalks::Visit> visits = walks_.visits.take();
    // Loops of their own let the reads overlap.
    for (const auto [walk, item] : visits) read_ahead(detours_[walk].mesh->pack(item));
    uint32_t crossed[capacity + 1], lanes[capacity], count = 0;
    for (uint32_t index = 0; index < visits.size(); ++index) {
      const Detour& detour = detours_[visits[index].walk];
      lanes[index] = detour.screen.may_cross(detour.mesh->pack(visits[index].item));
      crossed[count] = index;
      count += lanes[index] != 0;
    }
    for (const uint32_t index : std::span(crossed, count)) {
      Detour& detour = detours_[visits[index].walk];
      for (uint32_t left = lanes[index]; left != 0; left &= left - 1) {
        detour.test_facet(detour.mesh->pack(visits[index].item), std::countr_zero(left));
      }
    }
    for (const auto [walk, item] : visits) walks_.resume(walk, detours_[walk].range());
    for (const uint32_t walk : walks_.ended.take()) finish(walk, detours_[walk].collider, detours_[walk].best);
  }

 private:
  struct Detour {
    const FacetMesh* mesh;
    uint32_t collider;
    Rotation rotation;
    RayInput ray;
    Line line;
    std::optional<RayResult> best;
    PackScreen screen;

    [[nodiscard]] float range() const { return just_past(ray.limit); }
    void test_facet(const FacetPack& pack, int lane) {
      const uint32_t facet = pack.facets[lane];
      const auto hit = cast_ray_at_facet(*mesh, rotation, ray, line, facet, pack.corners(lane).data());
      if (!hit || (best && hit->distance == best->distance && facet > best->facet)) return;
      best = hit;
      ray.limit = hit->distance;
    }
  };

  TreeWalks walks_;
  Detour detours_[capacity];
};

class BatchSearch : public OnHeap {
 public:
  BatchSearch(const Space& space, RayBatch& batch, size_t count, const ColliderFilter& filter)
      : space_(space), batch_(batch), filter_(filter), count_(count), walks_(*space.kernels->rays, walk_count()) {}

  void run() {
    for (uint32_t walk = 0; walk < capacity; ++walk) start_next_ray(walk);
    while (!walks_.idle() || (meshes_ && !meshes_->idle())) {
      if (meshes_) step_meshes();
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
      const Tree& tree = space_.broad_phase().tree(flight.next_tree++);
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
      probes[count++] = {&flights_[walk].line, &space_.motion(space_.collider(collider).body),
                         &space_.extent(collider)};
    }
    bool turned_aside[capacity] = {};
    const std::span<const uint32_t> reached(passed, space_.kernels->rays->screen_colliders(probes, count, passed));
    for (const uint32_t index : reached) {
      const ColliderRecord& record = space_.collider(visits[index].item);
      read_ahead(record);
      read_ahead(space_.body(record.body));
      read_ahead(space_.shapes().geometry(record.shape).convex);
    }
    for (const uint32_t index : reached) {
      const auto [walk, collider] = visits[index];
      if (!filter_.takes(space_, collider)) continue;
      Flight& flight = flights_[walk];
      if (const FacetMesh* mesh = MeshWalks::large_mesh(space_.geometry(collider))) {
        if (!meshes_) meshes_ = std::make_unique<MeshWalks>(*space_.kernels->rays, walk_count());
        meshes_->enter(walk, collider, *mesh, space_.collider_pose(collider), flight.shortened());
        turned_aside[walk] = true;
      } else {
        flight.consider(ray_against(space_, collider, flight.shortened(), filter_), collider);
      }
    }
    for (const auto [walk, collider] : visits) {
      if (!turned_aside[walk]) walks_.resume(walk, flights_[walk].line.limit);
    }
  }

  void step_meshes() {
    meshes_->step([&](uint32_t walk, uint32_t collider, const std::optional<RayResult>& hit) {
      if (hit && filter_.takes_side(space_, collider, hit->normal, false)) flights_[walk].consider(hit, collider);
      walks_.resume(walk, flights_[walk].line.limit);
    });
  }

  [[nodiscard]] uint32_t walk_count() const { return uint32_t(min<size_t>(count_, capacity)); }

  const Space& space_;
  RayBatch& batch_;
  const ColliderFilter& filter_;
  size_t count_, next_ = 0;
  TreeWalks walks_;
  std::unique_ptr<MeshWalks> meshes_;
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
