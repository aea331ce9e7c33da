#include "import/drawings/filling.hpp"

#include <algorithm>

#include "failure.hpp"

namespace tumble::io::svg {
namespace {

using Ring = std::vector<Point<2>>;

constexpr size_t max_edge_tests = 200'000'000;

/// 1 if it runs counter-clockwise, and else -1.
int sense_of(const Ring& ring) {
  double area = 0;
  for (size_t i = 2; i < ring.size(); ++i) area += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
  return area >= 0 ? 1 : -1;
}

bool encloses(const Ring& ring, const Point<2>& point) {
  bool inside = false;
  for (size_t i = 0; i < ring.size(); ++i) {
    const Point<2> a = ring[i] - point, b = ring[(i + 1) % ring.size()] - point;
    if ((a.y > 0) != (b.y > 0) && (cross(a, b) > 0) == (b.y > 0)) inside = !inside;
  }
  return inside;
}

/// A point just within its first edge, so that a ring which touches another is not taken to lie in it.
Point<2> just_inside(const Ring& ring, int sense) {
  const Point<2> edge = ring[1] - ring[0];
  return ring[0] + edge / 2 + Point<2>{-edge.y, edge.x} * (1e-4 * sense);
}

}  // namespace

std::vector<DraftCollider<2>> filled(const std::vector<Ring>& rings, bool even_odd) {
  size_t points = 0;
  std::vector<int> senses;
  for (const Ring& ring : rings) {
    points += ring.size();
    senses.push_back(sense_of(ring));
  }
  if (points > max_edge_tests / std::max(rings.size(), size_t{1}))
    throw Failure("it has too many subpaths; break it apart");

  std::vector<std::vector<std::vector<nd::Vec<2>>>> holes(rings.size());
  std::vector<bool> is_hole(rings.size()), is_covered(rings.size());
  size_t tests_left = max_edge_tests;
  for (size_t own = 0; own < rings.size(); ++own) {
    const Point<2> probe = just_inside(rings[own], senses[own]);
    std::vector<size_t> around;
    int winding = senses[own];
    for (size_t other = 0; other < rings.size(); ++other) {
      if (other == own || !encloses(rings[other], probe)) continue;
      around.push_back(other);
      winding += senses[other];
    }
    is_hole[own] = even_odd ? around.size() % 2 == 1 : winding == 0;
    for (size_t i = 0; i < around.size() && is_hole[own]; ++i) holes[around[i]].push_back(narrowed(rings[own], {}));
    // A ring that lies wholly in what is filled already adds nothing.
    if (even_odd || winding == 0 || winding == senses[own]) continue;
    is_covered[own] = std::ranges::any_of(around, [&](size_t other) {
      tests_left -= std::min(tests_left, rings[own].size() * rings[other].size());
      return tests_left > 0 && senses[other] == senses[own] &&
             std::ranges::all_of(rings[own], [&](const Point<2>& point) { return encloses(rings[other], point); });
    });
  }

  std::vector<DraftCollider<2>> colliders;
  for (size_t own = 0; own < rings.size(); ++own) {
    if (is_hole[own] || is_covered[own]) continue;
    std::optional<DraftCollider<2>> collider;
    for (const bool repair : {false, true}) {
      if (collider || holes[own].empty()) break;
      if (const auto shape = nd::Shape<2>::polygon(narrowed(rings[own], {}), holes[own], {.repair = repair}))
        collider = {*shape};
    }
    if (holes[own].empty()) collider = collider_of({ObjectKind::Polygon, {}, rings[own], {}});
    if (collider) colliders.push_back(*std::move(collider));
  }
  return colliders;
}

}  // namespace tumble::io::svg
