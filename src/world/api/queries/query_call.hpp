// What the queries of worlds and of bare shapes share: checked input, and results in their public form.
#pragma once

#include "collision/narrow/manifold.hpp"
#include "collision/queries/queries.hpp"
#include "world/common/call.hpp"

namespace tumble::core::TUMBLE_DIM {

/// False if the ray can hit nothing.
TUMBLE_INLINE bool to_input(const nd::Ray<dim>& ray, RayInput& input) {
  const VecOf<double> direction = cast<double>(ray.direction), origin = abs(cast<double>(ray.origin));
  const double size = length(direction);
  const bool placed = (origin.x <= largest_value) & (origin.y <= largest_value) & (origin[dim - 1] <= largest_value);
  if (!(placed & (size > 0) & (size < infinity) & (ray.max_distance > 0) & (ray.back_faces <= BackFaces::Never))) {
    return false;
  }
  input = {ray.origin, cast<float>(direction * (1 / size)), ray.max_distance, ray.back_faces, !ray.hit_from_inside};
  return true;
}

/// Reports what is wrong with such a ray, unless that is only its lack of length.
void explain(const Call& call, const nd::Ray<dim>& ray);

// Each of these is false if the input can find nothing. If that is for a fault, it has been reported.
TUMBLE_INLINE bool accept(const Call& call, const nd::Ray<dim>& ray, RayInput& input) {
  if (to_input(ray, input)) return true;
  explain(call, ray);
  return false;
}
bool accept(const Call& call, const nd::ShapeCast<dim>& shape_cast, CastInput& input);
bool accept(const Call& call, const Shape& shape, const Pose& pose);
bool accept(const Call& call, const nd::Bounds<dim>& box);
bool accept_limit(const Call& call, float max_distance);

inline Pose renormalized(const Pose& pose) { return {pose.position, renormalized(pose.rotation)}; }

inline float fraction_of(float distance, float limit) { return limit > 0 ? distance / limit : 0; }

/// Field by field: the copy of a whole hit that was only just written stalls the processor.
TUMBLE_INLINE void fill_hit(nd::ShapeHit<dim>& hit, const RayResult& result, const Geometry& geometry,
                            const RayInput& ray) {
  TUMBLE_UNROLL
  for (int axis = 0; axis < dim; ++axis) {
    hit.point[axis] = ray.origin[axis] + double(ray.direction[axis]) * double(result.distance);
    hit.normal[axis] = result.normal[axis];
  }
  hit.distance = result.distance;
  hit.fraction = fraction_of(result.distance, ray.limit);
  hit.part = geometry.form == Form::Compound ? int(result.part) : -1;
  hit.facet = int(result.facet);
  hit.inside = result.inside;
}
inline nd::ShapeHit<dim> to_hit(const RayResult& result, const Geometry& geometry, const RayInput& ray) {
  nd::ShapeHit<dim> hit;
  fill_hit(hit, result, geometry, ray);
  return hit;
}
nd::ShapeHit<dim> to_hit(const Impact& impact, const Geometry& geometry, const CastInput& input);
inline void fill_hit(nd::ShapeHit<dim>& hit, const Impact& impact, const Geometry& geometry, const CastInput& input) {
  hit = to_hit(impact, geometry, input);
}

inline nd::Separation<dim> to_separation(const Closest& closest) {
  return {closest.distance, closest.normal, closest.point_a, closest.point_b};
}

/// Deepest first.
std::vector<nd::Penetration<dim>> find_penetrations(const Geometry& a, const Pose& pose_a, const Geometry& b,
                                                    const Pose& pose_b, float margin, CollideScratch& scratch);

/// A query of a world: the guard, and the filter by index.
class QueryCall : public Call {
 public:
  QueryCall(WorldBase& world, const char* name, const nd::QueryFilter<dim>& options)
      : Call(world, name, Reading),
        filter{{options.category, options.mask, options.group},
               none,
               options.sensors,
               options.without_response,
               options.one_way_backs},
        options_(options) {
    const Body& ignored = options.ignore;
    if (world_of(ignored) == &world && is_alive(ignored, space().bodies()))
      filter.ignored_body = uint32_t(ignored.id());
    if (options.predicate) {
      filter.predicate = ask;
      filter.context = this;
    }
  }

  ColliderFilter filter;

  template <class Named>
  void name_collider(Named& result, uint32_t collider) const {
    const ColliderRecord& record = space().collider(collider);
    world().assign(result.collider, collider, record.identity);
    world().assign(result.body, record.body, space().body(record.body).identity);
  }
  template <class Named>
  [[nodiscard]] Named on_collider(Named named, uint32_t collider) const {
    name_collider(named, collider);
    return named;
  }

 private:
  static bool ask(const void* context, uint32_t collider);

  const nd::QueryFilter<dim>& options_;
};

}  // namespace tumble::core::TUMBLE_DIM
