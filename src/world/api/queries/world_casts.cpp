// A world's rays and shape casts.
#include <algorithm>

#include "base/sort.hpp"
#include "collision/queries/ray_batch.hpp"
#include "world/api/queries/query_call.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

using Rank = std::pair<float, uint32_t>;

Rank rank_of(const Found<RayResult>& hit) { return {hit.distance, hit.collider}; }
Rank rank_of(const Found<Impact>& impact) { return {impact.when, impact.collider}; }
constexpr auto is_earlier = [](const auto& a, const auto& b) { return rank_of(a) < rank_of(b); };

/// The first `most` hits that come after `last`, in order.
std::vector<Found<RayResult>> hits_after(const QueryCall& call, const RayInput& ray, Rank last, size_t most) {
  std::vector<Found<RayResult>> heap;
  visit_along(call.space(), path_of(ray), ray.limit, call.filter, [&](uint32_t collider) {
    const std::optional<RayResult> hit = ray_against(call.space(), collider, ray, call.filter);
    if (hit && Rank{hit->distance, collider} > last) {
      heap.push_back({*hit, collider});
      std::push_heap(heap.begin(), heap.end(), is_earlier);
    }
    if (heap.size() > most) {
      std::pop_heap(heap.begin(), heap.end(), is_earlier);
      heap.pop_back();
    }
    return heap.size() == most ? just_past(heap.front().distance) : ray.limit;
  });
  std::sort_heap(heap.begin(), heap.end(), is_earlier);
  return heap;
}

constexpr Rank before_all{-1.0f, 0U};

uint32_t part_hit(const RayResult& hit) { return hit.part; }
uint32_t part_hit(const Impact& impact) { return impact.part_a; }

template <class Result, class Input>
TUMBLE_INLINE void write_hit(Hit<dim>& hit, const QueryCall& call, const Found<Result>& found, const Input& input) {
  const Space& space = call.space();
  fill_hit(hit, found, space.geometry(found.collider), input);
  call.name_collider(hit, found.collider);
  const uint32_t own = space.part_material(found.collider, part_hit(found));
  hit.material = int(own != none ? own : space.collider(found.collider).material);
}

template <class Result, class Input>
std::vector<Hit<dim>> to_hits(const QueryCall& call, const std::vector<Found<Result>>& found, const Input& input) {
  std::vector<Hit<dim>> hits;
  hits.reserve(found.size());
  for (const Found<Result>& each : found) write_hit(hits.emplace_back(), call, each, input);
  return hits;
}

/// In place, so that the handles of a hit that is used again need not be counted.
template <class Result, class Input>
void set_hit(std::optional<Hit<dim>>& hit, const QueryCall& call, const std::optional<Found<Result>>& found,
             const Input& input) {
  if (!found) return hit.reset();
  if (!hit) hit.emplace();
  write_hit(*hit, call, *found, input);
}

class HitBatch final : public RayBatch {
 public:
  HitBatch(const QueryCall& call, std::span<const Ray<dim>> rays, std::span<std::optional<Hit<dim>>> hits)
      : call_(call), rays_(rays), hits_(hits) {}

  std::vector<size_t> refused;

  bool read(size_t index, RayInput& ray) override {
    if (to_input(rays_[index], ray)) return true;
    refused.push_back(index);
    return false;
  }
  void write(size_t index, const RayInput& ray, const std::optional<Found<RayResult>>& found) override {
    set_hit(hits_[index], call_, found, ray);
  }

 private:
  const QueryCall& call_;
  std::span<const Ray<dim>> rays_;
  std::span<std::optional<Hit<dim>>> hits_;
};

}  // namespace

template <int D>
std::optional<Hit<D>> BasicWorld<D>::cast_ray(const Ray<D>& ray, const QueryFilter<D>& filter) const {
  const QueryCall call(*data_, "World::cast_ray", filter);
  std::optional<Hit<D>> hit;
  if (RayInput input; accept(call, ray, input)) set_hit(hit, call, first_hit(call.space(), input, call.filter), input);
  return hit;
}

template <int D>
bool BasicWorld<D>::cast_ray_any(const Ray<D>& ray, const QueryFilter<D>& filter) const {
  const QueryCall call(*data_, "World::cast_ray_any", filter);
  RayInput input;
  if (!accept(call, ray, input)) return false;
  // Which side of a one-way collider is hit depends on its nearest part.
  input.any = filter.one_way_backs;
  bool found = false;
  visit_along(call.space(), path_of(input), input.limit, call.filter, [&](uint32_t collider) {
    found = ray_against(call.space(), collider, input, call.filter).has_value();
    return found ? -1.0f : input.limit;
  });
  return found;
}

template <int D>
std::vector<Hit<D>> BasicWorld<D>::cast_ray_all(const Ray<D>& ray, const QueryFilter<D>& filter) const {
  const QueryCall call(*data_, "World::cast_ray_all", filter);
  RayInput input;
  if (!accept(call, ray, input)) return {};
  return to_hits(call, hits_after(call, input, before_all, SIZE_MAX), input);
}

// Hits are found in growing groups: an early stop saves the rest, and `visit` never runs inside a search.
template <int D>
void BasicWorld<D>::cast_ray_each(const Ray<D>& ray, const std::function<bool(const Hit<D>&)>& visit,
                                  const QueryFilter<D>& filter) const {
  const QueryCall call(*data_, "World::cast_ray_each", filter);
  RayInput input;
  if (!call.require(bool(visit), "visit", "is empty") || !accept(call, ray, input)) return;
  Rank last = before_all;
  for (size_t most = 2;; most *= 4) {
    const std::vector<Found<RayResult>> found = hits_after(call, input, last, most);
    for (const Hit<D>& hit : to_hits(call, found, input)) {
      if (hit.collider && !visit(hit)) return;
    }
    if (found.size() < most) return;
    last = rank_of(found.back());
  }
}

template <int D>
void BasicWorld<D>::cast_rays(List<Ray<D>> rays, std::span<std::optional<Hit<D>>> hits,
                              const QueryFilter<D>& filter) const {
  const QueryCall call(*data_, "World::cast_rays", filter);
  if (!call.require(rays.size() == hits.size(), "rays and hits are not equally many")) return;
  // The error handler may edit the world, so it hears of bad rays only when the search is over.
  HitBatch batch(call, rays, hits);
  first_hits(call.space(), batch, rays.size(), call.filter);
  for (const size_t index : batch.refused) explain(call, rays[index]);
}

template <int D>
std::optional<Hit<D>> BasicWorld<D>::cast_shape(const ShapeCast<D>& cast, const QueryFilter<D>& filter) const {
  const QueryCall call(*data_, "World::cast_shape", filter);
  std::optional<Hit<D>> hit;
  if (CastInput input; accept(call, cast, input)) {
    set_hit(hit, call,
            first_impact(call.space(), *ShapeData::of(cast.shape), renormalized(cast.pose), input, call.filter), input);
  }
  return hit;
}

template <int D>
std::vector<Hit<D>> BasicWorld<D>::cast_shape_all(const ShapeCast<D>& cast, const QueryFilter<D>& filter) const {
  const QueryCall call(*data_, "World::cast_shape_all", filter);
  CastInput input;
  if (!accept(call, cast, input)) return {};
  const Geometry& geometry = *ShapeData::of(cast.shape);
  const Pose<D> pose = renormalized(cast.pose);
  std::vector<Found<Impact>> found;
  visit_along(call.space(), path_of(geometry, pose, input), input.limit, call.filter, [&](uint32_t collider) {
    const std::optional<Impact> impact = cast_against(call.space(), collider, geometry, pose, input, call.filter);
    if (impact) found.push_back({*impact, collider});
    return input.limit;
  });
  sort_items(found, is_earlier);
  return to_hits(call, found, input);
}

TUMBLE_INSTANTIATE(BasicWorld)

}  // namespace tumble::nd
