// What a facet's neighbours say about contacts at its borders.
#include "collision/narrow/border.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Whether `to` lies higher than `from` along `normal`, by more than the error of a normal.
TUMBLE_INLINE bool rises(const Vec& from, const Vec& to, const Vec& normal) {
  const float rise = dot(to - from, normal);
  return rise > 0 && square(rise) > square(1e-3f) * length_squared(to - from);
}

}  // namespace

bool Borders::admit(const Vec& normal) const {
  const float alignment = dot(normal, side);
  if (alignment > 0.999999f) return true;
  if (one_sided && alignment < -1e-3f) return false;

  int top = 0, bottom = 0;
  for (int i = 1; i < dim; ++i) {
    top = dot(facet.corner[i] - facet.corner[top], normal) > 0 ? i : top;
    bottom = dot(facet.corner[i] - facet.corner[bottom], normal) < 0 ? i : bottom;
  }
  // The highest border. If it is level, the contact is on it and not at one of its ends.
  const int border = (bottom + 1) % dim;
  const Vec start = facet.corner[border], edge = facet.corner[end_of(border)] - start;
  if (square(dot(edge, normal)) <= square(0.01f) * length_squared(edge)) {
    const Vec ghost_vertex = facet.ghost_vertex[border];
    const Vec foot = start + edge * (dot(ghost_vertex - start, edge) * reciprocal_or_zero(length_squared(edge)));
    return !facet.has_ghost_vertex[border] || !rises(foot, ghost_vertex, normal);
  }

  const Vec peak = facet.corner[top];
  for (int i = 0; i < dim; ++i) {
    if ((i == top || end_of(i) == top) && facet.has_ghost_vertex[i] && rises(peak, facet.ghost_vertex[i], normal))
      return false;
  }
  for (const Facet& other : nearby) {
    bool shares = false, above = false;
    for (const Vec& corner : other.corner) shares |= corner == peak;
    if (!shares) continue;
    for (const Vec& corner : other.corner) above |= rises(peak, corner, normal);
    if (above) return false;
  }
  return true;
}

Vec Borders::neighbour_normal(int border, const Vec& toward) const {
  if (!facet.has_ghost_vertex[border]) return {};
  Vec corners[dim];
  corners[0] = facet.ghost_vertex[border];
  corners[1] = facet.corner[border];
  corners[dim - 1] = facet.corner[end_of(border)];
  const Vec normal = front_of(place(corners));
  return normal * sign_of(dot(normal, toward));
}

}  // namespace tumble::core::TUMBLE_DIM
