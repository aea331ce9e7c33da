#include "geometry/distance/part_search.hpp"

#include "geometry/tree/tree_near.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

float search_children(const Placed& placed, const NearSearch& search, float limit, const Visitor<uint32_t>& visit) {
  if (placed.geometry->chunks) return placed.geometry->chunks->nearest(placed.local(search.box), limit, visit);
  return placed.geometry->child_tree.nearest_first(meets_near(placed.local(search.box)), limit, visit);
}

float search_facets(const Placed& placed, const NearSearch& search, float limit, const FacetVisitor& visit) {
  return placed.geometry->surface->nearest(placed.local(search.box), limit, visit);
}

float search_children(const Placed& placed, const SweptSearch& search, float limit, const Visitor<uint32_t>& visit) {
  const Aabb local = placed.local(search.box);
  const Vec motion = inverse(placed.rotation) * search.motion;
  if (placed.geometry->chunks) return placed.geometry->chunks->cast(local.center(), motion, local.half(), limit, visit);
  return placed.geometry->child_tree.cast(TreeRay(local.center(), motion, local.half()), limit, visit);
}

float search_facets(const Placed& placed, const SweptSearch& search, float limit, const FacetVisitor& visit) {
  const Aabb local = placed.local(search.box);
  return placed.geometry->surface->cast(local.center(), inverse(placed.rotation) * search.motion, local.half(), limit,
                                        visit);
}

template <class Search>
float search_all(const Placed& placed, const Search& search, float limit, const PartVisitor& visit) {
  const auto whole = [&](const Placed& at, uint32_t child) -> float {
    if (at.geometry->form == Form::Convex)
      return limit = visit({at.part_near(search.box.center(), search.range()), child});
    const auto visit_facet = [&](uint32_t index, const Vec* local_corners) -> float {
      Vec corners[dim];
      for (int i = 0; i < dim; ++i) corners[i] = at.point(local_corners[i]);
      return visit({place(corners), child == none ? index : child, at.geometry->surface.get()});
    };
    return limit = search_facets(at, search, limit, visit_facet);
  };
  if (placed.geometry->form == Form::Surface) return whole(placed, none);
  return search_children(placed, search, limit, [&](uint32_t child) { return whole(placed.child(child), child); });
}

}  // namespace

float search_composite(const Placed& placed, const NearSearch& search, float limit, const PartVisitor& visit) {
  return search_all(placed, search, limit, visit);
}

float search_composite(const Placed& placed, const SweptSearch& search, float limit, const PartVisitor& visit) {
  return search_all(placed, search, limit, visit);
}

}  // namespace tumble::core::TUMBLE_DIM
