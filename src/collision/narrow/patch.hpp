// The points at which two convex parts touch, once their normal is known.
#pragma once

#include <memory>
#include <span>

#include "collision/narrow/manifold.hpp"
#include "geometry/distance/gap.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A list on the stack that does not pay to clear its items.
template <class T, int Capacity>
class SmallList {
 public:
  static constexpr int capacity = Capacity;

  SmallList() {}  // NOLINT(modernize-use-equals-default): that would be deleted by the union.
  TUMBLE_INLINE void add(const T& item) { add_if(true, item); }
  /// Does not branch, so it needs room for the item either way.
  TUMBLE_INLINE void add_if(bool wanted, const T& item) {
    std::construct_at(items_ + size_, item);
    size_ += int(wanted);
  }
  void shrink_to(int size) { size_ = size; }
  [[nodiscard]] int size() const { return size_; }
  T& operator[](int index) { return items_[index]; }
  const T& operator[](int index) const { return items_[index]; }
  [[nodiscard]] std::span<const T> items() const { return {items_, size_t(size_)}; }

 private:
  int size_ = 0;
  union {
    T items_[Capacity];  // NOLINT(readability-identifier-naming): private, though the check takes it for public.
  };
};

/// Normals with a greater dot product, about half a degree apart, are taken to be the same.
inline constexpr float same_normal = 0.99995f;

struct PatchLimits {
  /// Points farther apart are left out.
  float separation;
  /// As `CollideInput::slop`: the scale on which points count as equally deep.
  float slop;
};

/// Fills an empty manifold with points around the nearest one, which is always among them.
void find_patch(const Part& a, const Part& b, const Gap& gap, const PatchLimits& limits, Manifold& manifold);

/// Fills an empty manifold with the points of b that lie straight over a facet, on the side of `normal`. There may be
/// none. Those below `floor` are left out.
void find_patch_over(const Part& facet, const Vec& normal, const Part& b, const PatchLimits& limits, float floor,
                     Manifold& manifold);

/// Fills an empty manifold with the points of b near a plane, which holds the points whose dot product with `normal` is
/// `offset`. It returns the least separation, and gives no points if that exceeds the limit.
float find_patch_on_plane(const Vec& normal, float offset, const Part& b, const PatchLimits& limits,
                          Manifold& manifold);

/// Sets the points of a manifold that has its normal: a deepest one, and those that span the most with it.
void choose_points(std::span<const Manifold::Point> points, float slop, Manifold& manifold);

}  // namespace tumble::core::TUMBLE_DIM
