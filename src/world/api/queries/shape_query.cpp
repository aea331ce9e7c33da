// The queries between bare shapes.
#include "world/api/queries/query_call.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

const Geometry& held_by(const Shape<dim>& shape) { return *ShapeData::of(shape); }

std::optional<Separation<dim>> if_found(const std::optional<Closest>& closest) {
  return closest ? std::optional(to_separation(*closest)) : std::nullopt;
}

}  // namespace

template <int D>
Ray<D> Ray<D>::between(const Position<D>& from, const Position<D>& to) {
  const StandardFloatMode float_mode;
  return {from, to - from, float(length(cast<double>(to) - cast<double>(from)))};
}

template <int D>
std::optional<ShapeHit<D>> cast_ray(const Shape<D>& shape, const Pose<D>& pose, const Ray<D>& ray) {
  const Call call("cast_ray");
  RayInput input;
  if (!accept(call, shape, pose) || !accept(call, ray, input)) return std::nullopt;
  const std::optional<RayResult> result = cast_ray(held_by(shape), renormalized(pose), input);
  return result ? std::optional(to_hit(*result, held_by(shape), input)) : std::nullopt;
}

template <int D>
std::optional<ShapeHit<D>> cast_ray(const Bounds<D>& box, const Ray<D>& ray) {
  const Call call("cast_ray");
  RayInput input;
  if (!accept(call, box) || !accept(call, ray, input)) return std::nullopt;
  double enter = -double(infinity), leave = infinity;
  RayResult result;
  for (int axis = 0; axis < D; ++axis) {
    const double low = box.min[axis] - ray.origin[axis], high = box.max[axis] - ray.origin[axis];
    const double rate = input.direction[axis];
    if (rate == 0 && (low > 0 || high < 0)) return std::nullopt;
    if (rate == 0) continue;
    leave = min(leave, (rate > 0 ? high : low) / rate);
    if (const double reached = (rate > 0 ? low : high) / rate; reached > enter) {
      enter = reached;
      result.normal = {};
      result.normal[axis] = rate > 0 ? -1.0f : 1.0f;
    }
  }
  result.inside = enter < 0;
  result.distance = float(clamp(enter, 0.0, double(infinity)));
  if (enter > leave || leave <= 0 || result.distance > min(input.limit, far_away)) return std::nullopt;
  if (result.inside && input.skip_inside) return std::nullopt;
  if (result.inside) result.normal = -input.direction;
  return to_hit(result, Geometry{}, input);
}

template <int D>
std::optional<ShapeHit<D>> cast_shape(const Shape<D>& shape, const Pose<D>& pose, const ShapeCast<D>& cast) {
  const Call call("cast_shape");
  CastInput input;
  if (!accept(call, shape, pose) || !accept(call, cast, input)) return std::nullopt;
  const auto impact =
      cast_shape(held_by(shape), renormalized(pose), held_by(cast.shape), renormalized(cast.pose), input);
  return impact ? std::optional(to_hit(*impact, held_by(shape), input)) : std::nullopt;
}

template <int D>
bool overlaps(const Shape<D>& shape, const Pose<D>& pose, const Position<D>& point, float margin) {
  const Call call("overlaps");
  return accept(call, shape, pose) && call.finite("point", point) && call.not_negative("margin", margin) &&
         find_closest(held_by(shape), renormalized(pose), point, margin);
}

template <int D>
bool overlaps(const Shape<D>& a, const Pose<D>& pose_a, const Shape<D>& b, const Pose<D>& pose_b, float margin) {
  const Call call("overlaps");
  return accept(call, a, pose_a) && accept(call, b, pose_b) && call.not_negative("margin", margin) &&
         overlaps(held_by(a), renormalized(pose_a), held_by(b), renormalized(pose_b), margin);
}

template <int D>
std::optional<Separation<D>> separation(const Shape<D>& shape, const Pose<D>& pose, const Position<D>& point,
                                        float max_distance) {
  const Call call("separation");
  if (!accept(call, shape, pose) || !call.finite("point", point) || !accept_limit(call, max_distance)) return {};
  return if_found(find_closest(held_by(shape), renormalized(pose), point, max_distance));
}

template <int D>
std::optional<Separation<D>> separation(const Shape<D>& a, const Pose<D>& pose_a, const Shape<D>& b,
                                        const Pose<D>& pose_b, float max_distance) {
  const Call call("separation");
  if (!accept(call, a, pose_a) || !accept(call, b, pose_b) || !accept_limit(call, max_distance)) return {};
  return if_found(find_closest(held_by(a), renormalized(pose_a), held_by(b), renormalized(pose_b), max_distance));
}

template <int D>
std::vector<Penetration<D>> penetrations(const Shape<D>& a, const Pose<D>& pose_a, const Shape<D>& b,
                                         const Pose<D>& pose_b, float margin) {
  const Call call("penetrations");
  if (!accept(call, a, pose_a) || !accept(call, b, pose_b) || !call.not_negative("margin", margin)) return {};
  CollideScratch scratch;
  return find_penetrations(held_by(a), renormalized(pose_a), held_by(b), renormalized(pose_b), margin, scratch);
}

template Ray<dim> Ray<dim>::between(const Position<dim>&, const Position<dim>&);
template std::optional<ShapeHit<dim>> cast_ray(const Shape<dim>&, const Pose<dim>&, const Ray<dim>&);
template std::optional<ShapeHit<dim>> cast_ray(const Bounds<dim>&, const Ray<dim>&);
template std::optional<ShapeHit<dim>> cast_shape(const Shape<dim>&, const Pose<dim>&, const ShapeCast<dim>&);
template bool overlaps(const Shape<dim>&, const Pose<dim>&, const Position<dim>&, float);
template bool overlaps(const Shape<dim>&, const Pose<dim>&, const Shape<dim>&, const Pose<dim>&, float);
template std::optional<Separation<dim>> separation(const Shape<dim>&, const Pose<dim>&, const Position<dim>&, float);
template std::optional<Separation<dim>> separation(const Shape<dim>&, const Pose<dim>&, const Shape<dim>&,
                                                   const Pose<dim>&, float);
template std::vector<Penetration<dim>> penetrations(const Shape<dim>&, const Pose<dim>&, const Shape<dim>&,
                                                    const Pose<dim>&, float);

}  // namespace tumble::nd
