// One small sort in place of libc++'s three. Those take about a kilobyte after gzip for each order that they sort by,
// and the engine has dozens. Its orders have no ties, so no result changes.
//
// The overloads are more constrained than libc++'s own. With a libc++ that has other names, the package only grows.
#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <utility>

namespace tumble::web {

/// Shell sort. `gap` is one more than the first gap, at least, and with 2 the sort is stable.
template <class Item, class Before>
[[gnu::noinline]] void shell_sort(Item* items, Item* end, size_t gap, Before& before) {
  while (gap > 1) {
    gap = (gap / 7 * 3 + gap % 7 / 3) | 1;
    for (Item* next = items + gap; next < end; ++next) {
      if (!before(*next, *(next - gap))) continue;
      Item item = std::move(*next);
      Item* hole = next;
      do {
        *hole = std::move(*(hole - gap));
        hole -= gap;
      } while (hole >= items + gap && before(item, *(hole - gap)));
      *hole = std::move(item);
    }
  }
}

}  // namespace tumble::web

_LIBCPP_BEGIN_NAMESPACE_STD

template <class Policy, class Iterator, class Before>
  requires contiguous_iterator<Iterator>
void __sort_impl(Iterator first, Iterator last, Before& before) {
  tumble::web::shell_sort(std::to_address(first), std::to_address(last), size_t(last - first), before);
}

template <class Policy, class Iterator, class Before>
  requires contiguous_iterator<Iterator>
void __stable_sort_impl(Iterator first, Iterator last, Before& before) {
  tumble::web::shell_sort(std::to_address(first), std::to_address(last), 2, before);
}

template <class Policy, class Iterator, class Before>
  requires contiguous_iterator<Iterator>
void __nth_element_impl(Iterator first, Iterator /*nth*/, Iterator last, Before& before) {
  std::__sort_impl<Policy>(first, last, before);
}

_LIBCPP_END_NAMESPACE_STD
