#include "soft/model/elements.hpp"

#include <bit>
#include <numeric>

namespace tumble::core::TUMBLE_DIM {

Array<Range> color_elements(std::span<const uint32_t> points, int arity, uint32_t point_count, Array<uint32_t>& order) {
  constexpr int colors_in_round = 64;
  Array<Range> colors;
  Array<uint32_t> left(points.size() / size_t(arity)), members[colors_in_round + 1];
  std::iota(left.begin(), left.end(), 0U);
  Array<uint64_t> taken(point_count);
  const auto points_of = [&](uint32_t element) {
    return points.subspan(size_t{element} * size_t(arity), size_t(arity));
  };
  // The hub of a fan may need any number of colours.
  while (!left.empty()) {
    for (const uint32_t element : left) {
      uint64_t used = 0;
      for (const uint32_t point : points_of(element)) used |= taken[point];
      const int color = std::countr_one(used);
      members[color].push_back(element);
      if (color == colors_in_round) continue;
      for (const uint32_t point : points_of(element)) taken[point] |= uint64_t{1} << color;
    }
    for (Array<uint32_t>& own : std::span(members, colors_in_round)) {
      if (own.empty()) continue;
      colors.push_back({uint32_t(order.size()), uint32_t(order.size() + own.size())});
      order.insert(order.end(), own.begin(), own.end());
      own.clear();
    }
    left = std::move(members[colors_in_round]);
    for (const uint32_t element : left) {
      for (const uint32_t point : points_of(element)) taken[point] = 0;
    }
  }
  return colors;
}

}  // namespace tumble::core::TUMBLE_DIM
