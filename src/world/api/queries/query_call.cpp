#include "world/api/queries/query_call.hpp"

#include <algorithm>

namespace tumble::core::TUMBLE_DIM {
namespace {

bool accept_direction(const Call& call, const Vec& direction) {
  return call.require(length(cast<double>(direction)) < infinity, "direction", "is not finite");
}

}  // namespace

bool accept_limit(const Call& call, float max_distance) {
  return call.require(max_distance >= 0, "max_distance", max_distance < 0 ? "must not be negative" : "is not a number");
}

void explain(const Call& call, const nd::Ray<dim>& ray) {
  if (call.finite("origin", ray.origin) && accept_direction(call, ray.direction) &&
      accept_limit(call, ray.max_distance)) {
    call.require(ray.back_faces <= BackFaces::Never, "back_faces", "is not one of BackFaces");
  }
}

bool accept(const Call& call, const Shape& shape, const Pose& pose) {
  return call.shape(shape) && call.finite("position", pose.position) && call.rotation("rotation", pose.rotation);
}

bool accept(const Call& call, const nd::ShapeCast<dim>& shape_cast, CastInput& input) {
  const auto& [shape, pose, direction, max_distance, margin, start] = shape_cast;
  if (!accept(call, shape, pose) ||
      !call.require(!is_boundless(*ShapeData::of(shape)), "a plane or a heightfield cannot be cast") ||
      !accept_direction(call, direction) || !accept_limit(call, max_distance) || !call.not_negative("margin", margin) ||
      !call.require(start <= StartRule::HitIfClosing, "start", "is not one of StartRule")) {
    return false;
  }
  input = {cast<float>(normalized(cast<double>(direction))), max_distance, margin, start};
  return direction != Vec{};
}

bool accept(const Call& call, const nd::Bounds<dim>& box) {
  for (int axis = 0; axis < dim; ++axis) {
    if (!call.require(box.min[axis] <= box.max[axis], "the box's min", "lies above its max, or is not a number")) {
      return false;
    }
  }
  return true;
}

nd::ShapeHit<dim> to_hit(const Impact& impact, const Geometry& geometry, const CastInput& input) {
  return {impact.point,
          impact.normal,
          impact.when,
          fraction_of(impact.when, input.limit),
          part_of(geometry, impact.part_a, Form::Compound),
          part_of(geometry, impact.part_a, Form::Surface),
          impact.at_start};
}

std::vector<nd::Penetration<dim>> find_penetrations(const Geometry& a, const Pose& pose_a, const Geometry& b,
                                                    const Pose& pose_b, float margin, CollideScratch& scratch) {
  if (is_boundless(a) && is_boundless(b)) return {};
  // The narrow phase takes a heightfield as bottomless, but it ends at the floor of its bounds.
  if (!overlap(world_box(a, pose_a), world_box(b, pose_b, margin))) return {};
  collide({.a = &a, .b = &b, .b_in_a = relative_pose(pose_a, pose_b), .margin = margin}, scratch);
  std::vector<nd::Penetration<dim>> found;
  for (const Manifold& manifold : scratch.manifolds) {
    nd::Penetration<dim> patch{.normal = pose_a.rotation * manifold.normal,
                               .depth = -infinity,
                               .part = part_of(a, manifold.part_a, Form::Compound),
                               .facet = part_of(a, manifold.part_a, Form::Surface)};
    for (const auto& [anchor, separation] : std::span(manifold.points, size_t(manifold.count))) {
      if (separation > margin) continue;
      const Vec on_a = anchor - manifold.normal * (manifold.radius + separation);
      patch.points[patch.point_count++] = {pose_b.position + pose_a.rotation * on_a, -separation};
      patch.depth = max(patch.depth, -separation);
    }
    const auto shallower = [&](const nd::Penetration<dim>& other) { return other.depth < patch.depth; };
    if (patch.point_count > 0) found.insert(std::find_if(found.begin(), found.end(), shallower), patch);
  }
  return found;
}

bool QueryCall::ask(const void* context, uint32_t collider) {
  const auto& call = *static_cast<const QueryCall*>(context);
  struct Asking {
    std::atomic<uint32_t>& count;
    ~Asking() { --count; }
  } asking{call.world().asking};
  ++asking.count;
  return call.options_.predicate(call.world().collider_handle(collider));
}

}  // namespace tumble::core::TUMBLE_DIM
