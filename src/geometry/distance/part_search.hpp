// Searches among the convex parts of any geometry, nearer ones mostly first and with no allocation.
#pragma once

#include "geometry/distance/placed.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A part that a search has found.
struct FoundPart {
  Part part;
  /// The compound's child, or else the surface's facet, or 0.
  uint32_t index = 0;
  /// The surface that it is a facet of, or null.
  const Surface* surface = nullptr;

  /// Whether it is a facet that lets through what comes from `point`.
  [[nodiscard]] bool is_open_to(const Vec& point) const {
    return surface != nullptr && (surface->one_sided || surface->solid_behind) &&
           dot(point - part.center(), front_of(part)) < 0;
  }
};

/// Finds the parts within a distance of a box. The limit is that distance.
struct NearSearch {
  Aabb box;

  [[nodiscard]] float range() const { return length(box.half()); }
};

/// Finds the parts that a moving box meets. The limit is a multiple of `motion`, at most `end`.
struct SweptSearch {
  Aabb box;
  Vec motion;
  float end = 1;

  [[nodiscard]] float range() const { return length(box.half()) + length(motion) * end; }
};

using PartVisitor = Visitor<const FoundPart&>;

/// As `search_parts`, for a compound or a surface.
float search_composite(const Placed& placed, const NearSearch& search, float limit, const PartVisitor& visit);
float search_composite(const Placed& placed, const SweptSearch& search, float limit, const PartVisitor& visit);

/// Calls `visit(found_part)`, which returns the new limit; a negative one ends the search. The last limit is returned.
template <class Search, class Visit>
float search_parts(const Placed& placed, const Search& search, float limit, const Visit& visit) {
  if (placed.geometry->form != Form::Convex) return search_composite(placed, search, limit, visit);
  return visit(FoundPart{placed.part_near(search.box.center(), search.range())});
}

/// Visits every part, until `visit` returns false.
template <class Visit>
void for_each_part(const Placed& placed, const Visit& visit) {
  search_parts(placed, NearSearch{placed.bounds()}, far_away,
               [&](const FoundPart& found) { return visit(found) ? far_away : -1.0f; });
}

/// Two geometries in a working frame that has a's axes and its origin in the middle of b.
struct PairFrame {
  Placed a, b;
  /// Of the frame in the world.
  Pose pose;

  PairFrame(const Geometry& geometry_a, const Pose& pose_a, const Geometry& geometry_b, const Pose& pose_b) {
    const Pose b_in_a = relative_pose(pose_a, pose_b);
    b = {&geometry_b, {}, b_in_a.rotation};
    const Vec middle = b.is_plane() ? Vec{} : geometry_b.core_bounds.center();
    b.origin = -(cast<double>(b.rotation) * cast<double>(middle));
    a = {&geometry_a, b.origin - cast<double>(b_in_a.position), {}};
    pose = {to_position(cast<double>(pose_b.position) + cast<double>(pose_b.rotation) * cast<double>(middle)),
            pose_a.rotation};
  }
};

/// Whether a point of the working frame lies under a heightfield or in a soft solid.
inline bool is_buried(const Placed& placed, const Vec& point) {
  return placed.geometry->form == Form::Surface && placed.geometry->buries(cast<float>(placed.local(point)));
}

}  // namespace tumble::core::TUMBLE_DIM
