// The bodies that an importer has found, and the scene file that they make.
#pragma once

#include <string>
#include <vector>

#include "import/affine.hpp"
#include "import/traits.hpp"
#include "tumble/shape.hpp"

namespace tumble::io {

template <int D>
struct DraftCollider {
  nd::Shape<D> shape;
  Point<D> position{};
  double angle = 0;  ///< In 2D only.
  std::string name;
  Traits traits;  ///< The side that is one-way is meant in the body's frame.
};

template <int D>
struct DraftBody {
  std::string name;  ///< One that is taken already gets `#` and the body's `user_data`, or else a count.
  Point<D> position{};
  double angle = 0;  ///< In 2D only.
  uint64_t user_data = 0;
  Traits traits;  ///< Without a type, it is static.
  std::vector<DraftCollider<D>> colliders;
};

template <int D>
using Draft = std::vector<DraftBody<D>>;

template <int D>
std::string scene_text(const Draft<D>& bodies, float units_per_meter);

}  // namespace tumble::io
