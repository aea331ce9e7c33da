// Springs, hinges and cells, in blocks whose elements share no point. A block is as wide for every instruction set.
#pragma once

#include "dynamics/solver/runner.hpp"
#include "soft/model/blocks.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Puts elements of `arity` points each into `order`, and gives its stretches within which none share a point.
Array<Range> color_elements(std::span<const uint32_t> points, int arity, uint32_t point_count, Array<uint32_t>& order);

template <int Points, int Values>
struct Elements {
  using Block = ElementBlock<Points, Values>;
  struct Element {
    uint32_t point[Points];
    float value[max(Values, 1)];
  };

  Array<Block> blocks;
  Array<ColorRun> colors;

  void pack(std::span<const Element> elements, uint32_t point_count) {
    Array<uint32_t> points, order;
    points.reserve(elements.size() * Points);
    for (const Element& element : elements) points.insert(points.end(), element.point, element.point + Points);
    for (const Range color : color_elements(points, Points, point_count, order)) {
      const auto first = uint32_t(blocks.size());
      for (uint32_t at = color.begin; at < color.end; at += block_lanes) {
        Block& block = blocks.emplace_back();
        block.count = min(color.end - at, uint32_t{block_lanes});
        for (uint32_t lane = 0; lane < block_lanes; ++lane) {
          block.element[lane] = order[at + min(lane, block.count - 1)];
          const Element& element = elements[block.element[lane]];
          for (int i = 0; i < Points; ++i) block.point[i][lane] = element.point[i];
          for (int i = 0; i < Values; ++i) block.value[i][lane] = element.value[i];
        }
      }
      colors.push_back({{first, uint32_t(blocks.size())}, false});
    }
    blocks.shrink_to_fit();
  }
};

}  // namespace tumble::core::TUMBLE_DIM
