// Eight neighbouring facets in one run of memory, which a ray screens at once.
#pragma once

#include <array>
#include <cmath>

#include "geometry/tree/tree.hpp"

namespace tumble::core::TUMBLE_DIM {

struct alignas(32) FacetPack {
  /// By axis, corner and lane. Spare lanes hold NaN, which no ray meets.
  float coordinates[dim][dim][tree_arity];
  uint32_t facets[tree_arity];

  [[nodiscard]] TUMBLE_INLINE std::array<Vec, dim> corners(int lane) const {
    std::array<Vec, dim> result;
    TUMBLE_UNROLL
    for (int i = 0; i < dim * dim; ++i) result[i % dim][i / dim] = coordinates[i / dim][i % dim][lane];
    return result;
  }
};

/// Looks along a line. It only rules out facets that the line clearly passes by, so no hit depends on its rounding.
class PackScreen {
 public:
  PackScreen() = default;
  TUMBLE_INLINE PackScreen(const Vec& origin, const Vec& direction) {
    float from[dim], along[dim];
    int longest = 0;
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      from[axis] = origin[axis];
      along[axis] = direction[axis];
      longest += (axis - longest) * int(abs(along[axis]) > abs(along[longest]));
    }
    TUMBLE_UNROLL
    for (int i = 0; i < dim; ++i) {
      axes_[i] = (longest + i) % dim;
      origin_[i] = from[axes_[i]];
      shear_[i] = along[axes_[i]] / along[longest];
    }
    slack_ = max_coordinate(abs(origin)) * 0x1p-21f + 1e-15f;
  }

  /// A bit for each facet that the line may cross.
  [[nodiscard]] TUMBLE_INLINE uint32_t may_cross(const FacetPack& pack) const {
    return may_cross(pack, 0) | may_cross(pack, 4) << 4;
  }

 private:
  [[nodiscard]] TUMBLE_INLINE uint32_t may_cross(const FacetPack& pack, int first) const {
    const auto offset = [&](int i, int corner) {
      return Float4::load(pack.coordinates[axes_[i]][corner] + first) - origin_[i];
    };
    const Float4 depth[3] = {offset(0, 0), offset(0, 1), offset(0, dim - 1)};
    // The corners' images across the line, which itself lies at zero.
    Float4 u[3], v[3];
    TUMBLE_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
      u[corner] = offset(1, min(corner, dim - 1)) - depth[corner] * shear_[1];
      v[corner] = offset(dim - 1, min(corner, dim - 1)) - depth[corner] * shear_[dim - 1];
    }
    const auto least = [](const Float4* three) { return min(min(three[0], three[1]), three[2]); };
    const auto most = [](const Float4* three) { return max(max(three[0], three[1]), three[2]); };
    const Float4 size = max(max(most(u), most(v)), -min(least(u), least(v)));
    // Several times what rounding can have moved an image by.
    const Float4 error = (max(most(depth), -least(depth)) + size) * 2e-6f + slack_;
    const uint32_t around = bits(max(max(least(u), least(v)), -min(most(u), most(v))) <= error);
    if constexpr (dim == 2) {
      return around;
    } else {
      const Float4 areas[3] = {u[0] * v[1] - v[0] * u[1], u[1] * v[2] - v[1] * u[2], u[2] * v[0] - v[2] * u[0]};
      const Float4 doubt = error * (size + error) * 4.0f;
      return around & ~bits((least(areas) < -doubt) & (most(areas) > doubt));
    }
  }

  int axes_[dim];  ///< The first is the one along which the line runs most.
  float origin_[dim];
  float shear_[dim];
  float slack_;
};

}  // namespace tumble::core::TUMBLE_DIM
