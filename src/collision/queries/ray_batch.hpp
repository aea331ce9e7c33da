// Many rays at once.
#pragma once

#include "collision/queries/queries.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Where a batch's rays come from and its hits go.
class RayBatch {
 public:
  /// False for a ray that hits nothing.
  virtual bool read(size_t index, RayInput& ray) = 0;
  /// Once for each ray, in no fixed order.
  virtual void write(size_t index, const RayInput& ray, const std::optional<Found<RayResult>>& found) = 0;

 protected:
  ~RayBatch() = default;
};

/// Gives each of `count` rays exactly what `first_hit` does.
void first_hits(const Space& space, RayBatch& batch, size_t count, const ColliderFilter& filter);

}  // namespace tumble::core::TUMBLE_DIM
