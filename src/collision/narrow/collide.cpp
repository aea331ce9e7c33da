// The narrow phase's entry: it sets up the working frame, which has a's axes and b's origin, and takes the short cuts.
#include "collision/narrow/composite.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// A large box is a plane to what lies wholly over one of its faces. `b` is within `range` of the frame's origin.
float collide_with_box(const Placed& box, const Part& b, float range, const PairInput& input, Manifold& manifold) {
  const Convex& convex = box.geometry->convex;
  const Vec beyond = cast<float>(abs(box.origin) - cast<double>(convex.half));
  const float outside = max_coordinate(beyond);
  int near_faces = 0, axis = 0;
  for (int i = 0; i < dim; ++i) {
    const bool is_near = beyond[i] > min(outside, 0.0f) - range - abs(input.motion[i]);
    near_faces += int(is_near);
    axis = is_near ? i : axis;
  }
  if (near_faces == 1) {
    const Vec normal = unit_axis(axis, box.origin[axis] > 0 ? -1.0f : 1.0f);
    return collide_with_plane(normal, convex.radius - outside, b, input, manifold);
  }
  return collide_parts(box.part_near({}, range + input.range()), b, input, nullptr, manifold);
}

TUMBLE_INLINE float collide_convex(const CollideInput& input, const PairInput& pair, Manifold& manifold) {
  const Geometry &a = *input.a, &b = *input.b;
  const VecOf<double> origin = -cast<double>(input.b_in_a.position);
  if (a.convex.kind == ConvexKind::Point && b.convex.kind == ConvexKind::Point) {
    const Gap gap = gap_between(cast<float>(origin), {}, a.convex.radius + b.convex.radius, unit_axis(1));
    const float closing = max(-dot(gap.normal, input.motion), 0.0f);
    if (gap.distance > input.margin + closing) return gap.distance;
    if (input.loaded || gap.distance <= 0 || gap.distance >= closing) {
      manifold.normal = gap.normal;
      manifold.radius = b.convex.radius;
      manifold.points[manifold.count++].separation = gap.distance;
      return gap.distance;
    }
  }
  const Part part_b = place(b, {}, to_matrix(input.b_in_a.rotation));
  if (a.convex.kind == ConvexKind::Box && a.outer_radius > 2 * b.outer_radius) {
    return collide_with_box({&a, origin, {}}, part_b, b.outer_radius + length(b.core_bounds.center()), pair, manifold);
  }
  return collide_parts(place(a, origin, to_matrix(Rotation{})), part_b, pair, nullptr, manifold);
}

}  // namespace

float collide(const CollideInput& input, CollideScratch& scratch) {
  scratch.manifolds.clear();
  PairInput pair{input.motion, input.margin, input.slop, input.last_normal, input.loaded};
  if (input.a->form != Form::Convex || input.b->form != Form::Convex) {
    pair.shared = true;
    const Placed a{input.a, -cast<double>(input.b_in_a.position), {}}, b{input.b, {}, input.b_in_a.rotation};
    return max(collide_composite(a, b, pair, scratch), 0.0f);
  }
  Manifold& manifold = scratch.manifolds.emplace_back();
  const float distance = collide_convex(input, pair, manifold);
  if (manifold.count == 0) scratch.manifolds.clear();
  return max(distance, 0.0f);
}

}  // namespace tumble::core::TUMBLE_DIM
