// The number of fields of an aggregate, for checking that a list of them is complete.
#pragma once

#include <cstddef>

namespace tumble::core {

struct AnyField {
  template <class T>
  operator T() const;
};

/// A base counts as one field.
template <class T, class... Fields>
consteval size_t count_fields() {
  if constexpr (requires { T{Fields{}..., AnyField{}}; })
    return count_fields<T, Fields..., AnyField>();
  else
    return sizeof...(Fields);
}

}  // namespace tumble::core
