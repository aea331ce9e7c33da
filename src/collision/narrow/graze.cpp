// Tells a graze from a hit. Any axis along which two parts are apart, or all but, can hold them apart; the one to use
// is that which takes least from the motion.
#include "collision/narrow/graze.hpp"

#include "collision/narrow/patch.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Calls `visit(normal)` for the flat sides of a part that face `toward`, and for the straight sides of round ones.
/// It may leave out those that `point`, if there is one, lies more than `depth` behind.
template <class Visit>
TUMBLE_INLINE void for_sides(const Part& part, const Vec& toward, const Vec* point, float depth, const Visit& visit) {
  const auto facing = [&](const Vec& axis) {
    // A side that is about square to `toward` faces it either way.
    const float alignment = dot(axis, toward);
    if (abs(alignment) < 0.2f) visit(axis * -sign_of(alignment));
    visit(axis * sign_of(alignment));
  };
  const auto around = [&](const Vec& line) {
    const Vec across = toward - line * (dot(toward, line) * reciprocal_or_zero(length_squared(line)));
    if (length_squared(across) > 1e-8f) visit(normalized(across));
  };
  switch (part.core) {
    case Core::Segment: around(part.half); break;
    case Core::Triangle: facing(part.half); break;
    case Core::Cylinder: around(part.axes.column[1]); [[fallthrough]];
    case Core::Cone: facing(part.axes.column[1]); break;
    case Core::Box:
      for (const Vec& axis : part.axes.column) facing(axis);
      break;
    case Core::Hull: {
      const Hull& hull = *part.hull;
      const Vec at = point != nullptr ? transposed_times(part.axes, *point - part.origin) : Vec{};
      const float least = point != nullptr ? -depth : -infinity;
#if TUMBLE_DIMENSIONS == 2
      for (size_t i = 0; i < hull.normals.size(); ++i) {
        if (dot(hull.normals[i], at - hull.vertices[i]) > least) visit(part.axes * hull.normals[i]);
      }
#else
      for (const Hull::Face& face : hull.faces) {
        if (dot(face.normal, at) - face.offset > least) visit(part.axes * face.normal);
      }
#endif
      break;
    }
    default: break;
  }
}

/// Calls `visit(axis)`, from a to b, for the sides along which the parts may overlap by less than `depth`.
template <class Visit>
TUMBLE_INLINE void for_sides_of_both(const Part& a, const Part& b, const Gap& gap, float depth, const Visit& visit) {
  const float radii = a.radius + b.radius;
  const Vec on_a = gap.point - gap.normal * (gap.distance + radii);
  for_sides(a, gap.normal, gap.has_point ? &gap.point : nullptr, depth - radii, visit);
  for_sides(b, -gap.normal, gap.has_point ? &on_a : nullptr, depth - radii, [&](const Vec& axis) { visit(-axis); });
}

}  // namespace

Graze find_graze(const Part& a, const Part& b, const Gap& gap, const Vec& motion, float slop, const Vec& only,
                 const Borders* borders) {
  const auto lost_along = [&](const Vec& axis, float separation) { return -dot(axis, motion) - max(separation, 0.0f); };
  const float radii = a.radius + b.radius, lost = lost_along(gap.normal, gap.distance);
  const bool restricted = only != Vec{};
  Graze best;
  float least = lost;
  bool brushes = false;
  const auto consider = [&](const Vec& axis) {
    const float alignment = dot(axis, gap.normal);
    if (alignment > 0.999999f || alignment < -0.2f || (restricted && dot(axis, only) < same_normal)) return;
    const bool at_corner = alignment < 0.7f;
    if (!at_corner && lost_along(axis, gap.distance) >= least) return;
    if (gap.has_point && alignment * (gap.distance + radii) - radii <= -slop) return;
    const float separation = separation_along(a, b, axis), lost_here = lost_along(axis, separation);
    if (separation <= -slop) return;
    if (lost_here > 0) {
      if (separation > slop || (borders != nullptr && !borders->admit(axis))) return;
      // Gravity alone takes this much, so the motion cannot tell the floor from the ghost of a wall.
      brushes |= at_corner && min(lost, lost_here) <= 3 * slop;
      // An axis that stops much, from afar, is no graze: the time of impact will tell.
      if (lost_here > 3 * slop && gap.distance > slop) return;
    }
    if (lost_here >= least) return;
    least = lost_here;
    best = {Graze::Verdict::Slide, axis, separation};
  };

  for_sides_of_both(a, b, gap, slop, consider);
  if (borders != nullptr && dot(gap.normal, borders->side) < same_normal) {
    for (int border = 0; border < dim; ++border) {
      const Vec axis = borders->neighbour_normal(border, b.center() - borders->facet.corner[border]);
      if (axis != Vec{}) consider(axis);
    }
  }
  if (brushes && least > 0 && !restricted) best.verdict = Graze::Verdict::Ignore;
  return best;
}

bool is_at_corners(const Part& a, const Part& b, const Gap& gap, float tolerance) {
  // Halfway between the sides of a square corner, the normal is at 45 degrees to both.
  constexpr float far_cosine = 0.75f;
  const float radii = a.radius + b.radius;
  if (gap.play > tolerance || far_cosine * (gap.distance + radii) - radii <= -tolerance) return false;
  bool passes = false;
  const auto consider = [&](const Vec& axis) {
    const float alignment = dot(axis, gap.normal);
    passes = passes || (alignment < far_cosine && alignment > -0.2f && separation_along(a, b, axis) > -tolerance);
  };
  for_sides_of_both(a, b, gap, tolerance, consider);
  return passes;
}

}  // namespace tumble::core::TUMBLE_DIM
