// A geometry at a pose in a working frame, and the way from there to its convex parts.
#pragma once

#include <algorithm>

#include "base/sort.hpp"
#include "geometry/distance/support.hpp"

namespace tumble::core::TUMBLE_DIM {

/// The origin is in double, since it may lie far from the part of the geometry that matters.
struct Placed {
  const Geometry* geometry = nullptr;
  VecOf<double> origin;
  Rotation rotation;

  [[nodiscard]] bool is_plane() const {
    return geometry->form == Form::Convex && geometry->convex.kind == ConvexKind::Plane;
  }

  [[nodiscard]] Placed child(uint32_t index) const {
    if (geometry->form == Form::Chunked) {
      const Chunks::Part part = geometry->chunks->part(index);
      return {part.geometry.get(), origin + cast<double>(rotation) * part.position, rotation};
    }
    const Geometry::Child& child = geometry->children[index];
    return {child.geometry.get(), origin + cast<double>(rotation) * cast<double>(child.pose.position),
            rotation * child.pose.rotation};
  }

  /// Of a convex geometry.
  [[nodiscard]] TUMBLE_INLINE Part part() const { return place(*geometry, origin, to_matrix(rotation)); }

  /// The same, but of a long box only what matters to something within `range` of `point`. That much has small
  /// coordinates, and so keeps its precision.
  [[nodiscard]] Part part_near(const Vec& point, float range) const;

  /// A point of its own frame in the working frame.
  [[nodiscard]] TUMBLE_INLINE Vec point(const Vec& local) const {
    return cast<float>(cast<double>(rotation) * cast<double>(local) + origin);
  }

  /// A point of the working frame in its own.
  [[nodiscard]] TUMBLE_INLINE VecOf<double> local(const Vec& point) const {
    return cast<double>(inverse(rotation)) * (cast<double>(point) - origin);
  }

  /// A box around it in the working frame.
  [[nodiscard]] Aabb bounds() const {
    if (is_plane()) return {Vec::all(-far_away), Vec::all(far_away)};
    return placed(grown(turned(geometry->core_bounds, rotation), geometry->rounding), to_position(origin));
  }

  /// A box in its own frame around a box of the working frame.
  [[nodiscard]] Aabb local(const Aabb& box) const {
    if (rotation == Rotation{}) return placed(box, to_position(-origin));
    const Matrix<dim> back = to_matrix(inverse(rotation));
    const VecOf<double> center = local(box.center());
    const Vec half = turned_extents(back, box.half()) + Vec::all(1e-6f * float(length(center)));
    return placed({-half, half}, to_position(center));
  }

  /// Appends, in rising order, the children or facets that may reach into a box of the working frame. All that lies
  /// under a surface that is solid behind counts as part of it.
  void find_parts(const Aabb& box, Array<uint32_t>& found) const {
    Aabb within = local(box);
    if (geometry->form == Form::Surface) {
      const Surface& surface = *geometry->surface;
      if (surface.solid_behind) (surface.y_down ? within.min : within.max).y = far_away * surface.rising();
      geometry->surface->find_facets(within, found);
      return;
    }
    const auto first = std::ptrdiff_t(found.size());
    const auto add = [&](uint32_t index) {
      found.push_back(index);
      return true;
    };
    if (geometry->form == Form::Chunked)
      geometry->chunks->query(within, add);
    else
      geometry->child_tree.query(within, add);
    sort_items(std::span(found.begin() + first, found.end()));
  }
};

/// Takes the facets of a placed surface to the working frame.
class FacetMover {
 public:
  explicit FacetMover(const Placed& placed)
      : placed_(placed),
        turns_(placed.rotation != Rotation{}),
        high_(cast<float>(placed.origin)),
        low_(cast<float>(placed.origin - cast<double>(high_))) {}

  [[nodiscard]] TUMBLE_INLINE Facet facet(uint32_t index) const {
    Facet result = placed_.geometry->surface->facet(index);
    for (Vec& corner : result.corner) corner = moved(corner);
    for (Vec& ghost_vertex : result.ghost_vertex) ghost_vertex = moved(ghost_vertex);
    return result;
  }

 private:
  // Near the contact the first sum cancels exactly, so two floats serve as well as a double.
  [[nodiscard]] TUMBLE_INLINE Vec moved(const Vec& point) const {
    return turns_ ? placed_.point(point) : (point + high_) + low_;
  }

  const Placed& placed_;
  bool turns_;
  Vec high_, low_;
};

/// Whether a search between two shapes should be centred on the first, as the smaller one.
inline bool is_smaller(const Geometry& a, const Geometry& b) {
  const auto rank = [](const Geometry& geometry) {
    if (geometry.form == Form::Surface) return geometry.surface->solid_behind ? 1 : 0;
    return geometry.form == Form::Convex && geometry.convex.kind == ConvexKind::Plane ? 2 : 0;
  };
  return rank(a) != rank(b) ? rank(a) < rank(b) : a.outer_radius < b.outer_radius;
}

/// Whether `point` lies straight along `up` from the facet, or straight against it, borders included.
TUMBLE_INLINE bool in_column(const Facet& facet, const Vec& up, const Vec& point) {
#if TUMBLE_DIMENSIONS == 2
  const float first = cross(facet.corner[0] - point, up), second = cross(facet.corner[1] - point, up);
  return min(first, second) <= 0 && max(first, second) >= 0;
#else
  const Vec a = facet.corner[0] - point, b = facet.corner[1] - point, c = facet.corner[2] - point;
  const Vec areas{dot(cross(a, b), up), dot(cross(b, c), up), dot(cross(c, a), up)};
  return min_coordinate(areas) >= 0 || max_coordinate(areas) <= 0;
#endif
}

}  // namespace tumble::core::TUMBLE_DIM
