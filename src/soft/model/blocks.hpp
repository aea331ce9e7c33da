// The elements of a soft body as kernels read them, and the algebra of a cell.
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

inline constexpr int block_lanes = 16;

/// Lanes past `count` repeat the last element.
template <int Points, int Values>
struct ElementBlock {
  uint32_t point[Points][block_lanes];
  float value[Values > 0 ? Values : 1][block_lanes];
  uint32_t element[block_lanes];
  uint32_t count;
};

/// An edge of a cloth. Its breadth is the width that it stands for, over its length.
enum SpringValue : uint8_t { SpringLength, SpringBreadth, SpringValues };
using SpringBlock = ElementBlock<2, SpringValues>;

/// An edge and the far corners of its two triangles. Its breadth is the square of its length over their area.
enum HingeValue : uint8_t { HingeCosine, HingeSine, HingeBreadth, HingeValues };
using HingeBlock = ElementBlock<4, HingeValues>;

/// A triangle that faces outward, for pressure.
using FaceBlock = ElementBlock<3, 0>;

/// A point and the pinned one that is nearest along the cloth. Its value is that distance.
using TetherBlock = ElementBlock<2, 1>;

// A cell is a quadrilateral or a hexahedron with one point of integration and hourglass control (Flanagan and
// Belytschko 1981). Bit a of a corner's number tells its side along axis a. The Walsh transform of the corners gives
// its modes: those with one bit are its axes G, and those with more its hourglass modes H.
inline constexpr int cell_corners = 1 << dim, hourglass_count = cell_corners - dim - 1,
                     metric_count = dim * (dim + 1) / 2;

/// At rest, the inverse metric is (Gᵀ G)⁻¹, and each hourglass mode is G times its `CellHourglass`.
enum CellValue : uint8_t {
  CellInverseMetric,
  CellHourglass = metric_count,
  CellInverseSize = CellHourglass + dim * hourglass_count,  ///< 1 / det G.
  CellVolume,
  CellMobility,  ///< The inverse mass of a mode, in a body of mass 1.
  CellValues,
};
using CellBlock = ElementBlock<cell_corners, CellValues>;
/// The values that a dent changes.
inline constexpr int dent_values = CellInverseSize;

/// Of an entry of a symmetric matrix. The diagonal comes first.
TUMBLE_INLINE constexpr int metric_place(int row, int column) { return row == column ? row : dim + row + column - 1; }
TUMBLE_INLINE constexpr int hourglass_mode(int index) { return index == 0 ? 3 : 4 + index; }

template <class T>
TUMBLE_INLINE void to_modes(VecOf<T> (&corners)[cell_corners]) {
  TUMBLE_UNROLL
  for (int bit = 1; bit < cell_corners; bit *= 2) {
    TUMBLE_UNROLL
    for (int low = 0; low < cell_corners; ++low) {
      if ((low & bit) != 0) continue;
      const VecOf<T> difference = corners[low | bit] - corners[low];
      corners[low] += corners[low | bit];
      corners[low | bit] = difference;
    }
  }
}

/// The transpose of that, which takes the forces on the modes to the corners.
template <class T>
TUMBLE_INLINE void to_corners(VecOf<T> (&modes)[cell_corners]) {
  TUMBLE_UNROLL
  for (int bit = 1; bit < cell_corners; bit *= 2) {
    TUMBLE_UNROLL
    for (int low = 0; low < cell_corners; ++low) {
      if ((low & bit) != 0) continue;
      const VecOf<T> sum = modes[low] + modes[low | bit];
      modes[low] -= modes[low | bit];
      modes[low | bit] = sum;
    }
  }
}

template <class T>
TUMBLE_INLINE Matrix<dim, T> axes_of(const VecOf<T> (&modes)[cell_corners]) {
  Matrix<dim, T> axes;
  TUMBLE_UNROLL
  for (int axis = 0; axis < dim; ++axis) axes.column[axis] = modes[1 << axis];
  return axes;
}

/// The derivative of the determinant. Over that, it is the transposed inverse.
template <int D, class T>
TUMBLE_INLINE Matrix<D, T> cofactors(const Matrix<D, T>& m) {
  if constexpr (D == 2)
    return {{-perpendicular(m.column[1]), perpendicular(m.column[0])}};
  else
    return {{cross(m.column[1], m.column[2]), cross(m.column[2], m.column[0]), cross(m.column[0], m.column[1])}};
}

template <int D, class T>
TUMBLE_INLINE T determinant(const Matrix<D, T>& m) {
  return dot(m.column[0], cofactors(m).column[0]);
}

/// The x for which m x = v, or zero if m is singular.
template <class T>
TUMBLE_INLINE VecOf<T> solved(const Matrix<dim, T>& m, const VecOf<T>& v) {
  const T size = determinant(m);
  return size != 0 ? transposed_times(cofactors(m), v) / size : VecOf<T>{};
}

}  // namespace tumble::core::TUMBLE_DIM
