// A stretch of a list.
#pragma once

#include <span>

#include "base/array.hpp"
#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  [[nodiscard]] uint32_t size() const { return end - begin; }
  template <class T>
  [[nodiscard]] std::span<const T> of(const Array<T>& all) const {
    return std::span(all).subspan(begin, size());
  }
};

}  // namespace tumble::core::TUMBLE_DIM
