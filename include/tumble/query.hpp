// What the queries of a world take and give. The queries themselves are members of `BasicWorld`.
#pragma once

#include <functional>

#include "tumble/body.hpp"
#include "tumble/shape_query.hpp"

namespace tumble::nd {

/// Which colliders a query takes. Those of disabled bodies are never found.
template <int D>
struct QueryFilter {
  uint64_t category = all_categories;  ///< Unless it is all of them, a collider's mask must have one of these.
  uint64_t mask = all_categories;      ///< Unless it is all of them, a collider's category must have one of these.
  int32_t group = 0;                   ///< As a collider's: the same group overrides category and mask.
  Body<D> ignore{};                    ///< Its colliders are skipped. It may be null or stale.
  bool sensors = false;                ///< Whether sensors are found.
  bool without_response = false;       ///< Whether colliders whose response is off are found.
  /// If false, a ray or a cast hits a one-way collider only on the side that blocks, and never from within.
  bool one_way_backs = true;
  /// Has the last word. It is asked in no fixed order, also of colliders that are only near, and cannot edit the world.
  std::function<bool(const Collider<D>&)> predicate{};
};

/// Where a ray or a cast meets a collider.
template <int D>
struct Hit : ShapeHit<D> {
  Body<D> body{};          ///< The collider's.
  Collider<D> collider{};  ///< What was hit.
  int material = 0;        ///< Of the facet or cell that was hit, or else of the collider: its place in `materials()`.
};

/// A collider, and how far it is from a point or a shape.
template <int D>
struct ColliderSeparation : Separation<D> {
  Body<D> body{};          ///< The collider's.
  Collider<D> collider{};  ///< What was found. It is side a.
};

/// A collider, and one patch in which a shape has sunk into it.
template <int D>
struct ColliderPenetration : Penetration<D> {
  Body<D> body{};          ///< The collider's.
  Collider<D> collider{};  ///< What was found. It is side a.
};

}  // namespace tumble::nd
