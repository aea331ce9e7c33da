// The narrow phase for shapes of many parts: each near pair of parts, then one manifold for each normal.
#include "collision/narrow/composite.hpp"

#include "base/tuning.hpp"

#include "collision/narrow/facet.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// A shape or one of its children, and what to call the parts of it.
struct Side {
  Placed placed;
  /// The child that this is, or `none` for the whole shape.
  uint32_t child = none;

  [[nodiscard]] Form form() const { return placed.geometry->form; }
  [[nodiscard]] const Surface& surface() const { return *placed.geometry->surface; }
  [[nodiscard]] uint32_t part(uint32_t facet) const { return child == none ? facet : child; }
};

/// A box and a ball that each hold a convex part.
struct Enclosure {
  Aabb box;
  Vec center;
  float radius;

  static Enclosure of(const Placed& placed) {
    const Geometry& geometry = *placed.geometry;
    if (placed.is_plane()) return {placed.bounds(), {}, far_away};
    const Matrix<dim> axes = to_matrix(placed.rotation);
    const Vec center = cast<float>(placed.origin) + axes * geometry.core_bounds.center();
    const Vec half = min(turned_extents(axes, geometry.core_bounds.half()) + Vec::all(geometry.rounding),
                         Vec::all(geometry.outer_radius));
    return {{center - half, center + half}, center, geometry.outer_radius};
  }
};

class Collector {
 public:
  Collector(const PairInput& input, CollideScratch& scratch) : input_(input), scratch_(scratch) {}

  void visit(const Side& a, const Side& b) {
    if (a.placed.geometry->has_children()) {
      for_parts(a, search_box(b.placed.bounds(), input_), [&](uint32_t i) { visit({a.placed.child(i), i}, b); });
    } else if (b.placed.geometry->has_children()) {
      const Aabb box = search_box(a.placed.bounds(), input_.reversed());
      for_parts(b, box, [&](uint32_t i) { visit(a, {b.placed.child(i), i}); });
    } else if (a.form() == Form::Convex && b.form() == Form::Convex) {
      Manifold manifold;
      const Part part_b = b.placed.part();
      const Part part_a = a.placed.part_near(part_b.center(), 2 * part_b.size + input_.range());
      const float distance = collide_parts(part_a, part_b, input_, nullptr, manifold);
      keep(manifold, distance, a.part(0), b.part(0), false);
    } else if (b.form() == Form::Convex) {
      with_surface(a, b.placed.part(), Enclosure::of(b.placed), b.part(0), input_);
    } else if (a.form() == Form::Convex) {
      with_surface(b, a.placed.part(), Enclosure::of(a.placed), a.part(0), input_.reversed());
    } else if (is_smaller(*a.placed.geometry, *b.placed.geometry)) {
      between_surfaces(b, a, input_.reversed());
    } else {
      between_surfaces(a, b, input_);
    }
  }

  /// Parts that were never looked at are at least the margin away.
  [[nodiscard]] float distance() const { return min(distance_, input_.margin); }

 private:
  static Aabb search_box(const Aabb& box, const PairInput& input) {
    return grown(swept(box, input.motion), input.margin);
  }

  template <class Visit>
  void for_parts(const Side& side, const Aabb& box, const Visit& visit) {
    // Searches nest, so each keeps its results on top of those of the one around it.
    Array<uint32_t>& found = scratch_.found;
    const size_t first = found.size();
    side.placed.find_parts(box, found);
    for (size_t i = first, end = found.size(); i < end; ++i) visit(found[i]);
    found.resize(first);
  }

  void keep(Manifold& manifold, float distance, uint32_t part, uint32_t other_part, bool flipped) {
    distance_ = min(distance_, distance);
    if (manifold.count == 0) return;
    manifold.part_a = flipped ? other_part : part;
    manifold.part_b = flipped ? part : other_part;
    scratch_.manifolds.push_back(manifold);
  }

  void with_surface(const Side& side, const Part& part, const Enclosure& extent, uint32_t part_index,
                    const PairInput& input) {
    const bool solid_behind = side.surface().solid_behind;
    if (part.core == Core::Plane && solid_behind) return;
    Array<Facet>& facets = scratch_.facets;
    Array<uint32_t>& found = scratch_.found;
    const size_t first = found.size();
    // A curve that it follows bends its path away from the surface.
    const Vec bend = input.loaded ? input.last_normal * (0.5f * length(input.motion)) : Vec{};
    side.placed.find_parts(swept(search_box(extent.box, input), bend), found);

    const Vec middle = extent.center + input.motion * 0.5f;
    const float radius = 1.001f * extent.radius + input.margin + 0.5f * length(input.motion);
    const FacetMover mover(side.placed);
    facets.clear();
    for (size_t i = first; i < found.size(); ++i) {
      const Facet facet = mover.facet(found[i]);
      if (part.core != Core::Plane && !may_reach(facet, middle, radius) &&
          !(solid_behind && in_column(facet, side.placed.rotation * unit_axis(1), part.center()))) {
        continue;
      }
      found[first + facets.size()] = found[i];
      facets.push_back(facet);
    }
    for (size_t i = 0; i < facets.size(); ++i) {
      Manifold manifold;
      const float distance = with_facet(side, facets[i], part, input, manifold);
      keep(manifold, distance, side.part(found[first + i]), part_index, input.flipped);
    }
    found.resize(first);
  }

  TUMBLE_INLINE float with_facet(const Side& side, const Facet& facet, const Part& part, const PairInput& input,
                                 Manifold& manifold) const {
    const Part face = place(facet.corner);
    const Vec front = front_of(face);
    if (front == Vec{}) return infinity;
    if (part.core == Core::Plane) return collide_parts(face, part, input, nullptr, manifold);

    const Surface& surface = side.surface();
    const bool one_sided = surface.one_sided || surface.solid_behind;
    const bool behind = dot(part.center() - facet.corner[0], front) < 0;
    if (behind && surface.solid_behind && in_column(facet, side.placed.rotation * unit_axis(1), part.center())) {
      return collide_with_plane(front, dot(front, facet.corner[0]), part, input, manifold);
    }
    if (behind && one_sided) return 0;
    const Borders borders{facet, scratch_.facets, behind ? -front : front, one_sided};
    return collide_with_facet(face, borders, part, input, manifold);
  }

  /// The facets of `other` are laid against `ground` as convex parts.
  void between_surfaces(const Side& ground, const Side& other, const PairInput& input) {
    if (other.surface().solid_behind) return;
    // With no thickness on either side there would be no telling which side a facet belongs on.
    const float skin = 2 * input.slop;
    Aabb box = ground.placed.bounds();
    if (ground.surface().solid_behind) box = {Vec::all(-far_away), Vec::all(far_away)};
    Array<Manifold>& manifolds = scratch_.manifolds;
    const FacetMover mover(other.placed);
    for_parts(other, grown(search_box(box, input.reversed()), skin), [&](uint32_t index) {
      Part part = place(mover.facet(index).corner);
      if (front_of(part) == Vec{}) return;
      part.radius = part.inner_radius = skin;
      const auto first = std::ptrdiff_t(manifolds.size());
      with_surface(ground, part, {bounds_of(part), part.center(), 2 * part.size + skin}, other.part(index), input);
      if (!other.surface().one_sided) return;
      const Vec back = input.flipped ? -front_of(part) : front_of(part);
      const auto from_behind = [&](const Manifold& manifold) { return dot(manifold.normal, back) > 0.01f; };
      manifolds.erase(std::remove_if(manifolds.begin() + first, manifolds.end(), from_behind), manifolds.end());
    });
  }

  const PairInput& input_;
  CollideScratch& scratch_;
  float distance_ = infinity;
};

/// Gathers the manifolds around the deepest one left, again and again.
void merge(const Geometry& a, const Geometry& b, const PairInput& input, CollideScratch& scratch) {
  // Over a long motion, even a small turn of the normal would move the touch by more than the slop.
  const float alike = max(tuning::merged_normal,
                          min(1 - 0.125f * square(input.slop) / (length_squared(input.motion) + 1e-30f), 0.999999f));
  Array<Manifold>& manifolds = scratch.manifolds;
  for (size_t done = 0; done + 1 < manifolds.size(); ++done) {
    size_t deepest = done;
    float least = infinity;
    for (size_t i = done; i < manifolds.size(); ++i) {
      const float separation = least_separation(manifolds[i]);
      deepest = separation < least ? i : deepest;
      least = min(separation, least);
    }
    std::swap(manifolds[done], manifolds[deepest]);
    Manifold& leader = manifolds[done];
    scratch.points.assign(leader.points, leader.points + leader.count);
    size_t kept = done + 1;
    for (size_t i = done + 1; i < manifolds.size(); ++i) {
      const Manifold& other = manifolds[i];
      if (dot(other.normal, leader.normal) < alike ||
          a.material_choice(other.part_a) != a.material_choice(leader.part_a) ||
          b.material_choice(other.part_b) != b.material_choice(leader.part_b)) {
        manifolds[kept++] = other;
        continue;
      }
      const Vec to_anchor = leader.normal * (leader.radius - other.radius);
      for (int k = 0; k < other.count; ++k) {
        scratch.points.push_back({other.points[k].anchor + to_anchor, other.points[k].separation});
      }
      leader.predicted |= other.predicted;
      leader.rolls |= other.rolls;
    }
    if (kept < manifolds.size()) choose_points(scratch.points, input.slop, leader);
    manifolds.resize(kept);
  }
}

}  // namespace

float collide_composite(const Placed& a, const Placed& b, const PairInput& input, CollideScratch& scratch) {
  Collector collector(input, scratch);
  collector.visit({a}, {b});
  merge(*a.geometry, *b.geometry, input, scratch);
  return collector.distance();
}

}  // namespace tumble::core::TUMBLE_DIM
