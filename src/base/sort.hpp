// Sorting. No order may have ties between items that differ, since standard libraries break them in different ways.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

namespace tumble::core {

/// Shell sort: a fraction of the code of `std::sort`, which is there again for each order.
template <class Item, class Before>
void shell_sort(Item* items, size_t count, const Before& before) {
  for (size_t gap = count; gap > 1;) {
    gap = (gap / 7 * 3 + gap % 7 / 3) | 1;
    for (size_t next = gap; next < count; ++next) {
      if (!before(items[next], items[next - gap])) continue;
      Item item = std::move(items[next]);
      size_t hole = next;
      do {
        items[hole] = std::move(items[hole - gap]);
        hole -= gap;
      } while (hole >= gap && before(item, items[hole - gap]));
      items[hole] = std::move(item);
    }
  }
}

/// Every byte of the web package is downloaded.
#if defined(__wasm__)
inline constexpr bool small_code = true;
#else
inline constexpr bool small_code = false;
#endif

template <class Items, class Before = std::less<>>
void sort_items(Items&& items, const Before& before = {}) {
  auto* first = std::data(items);
  if constexpr (small_code)
    shell_sort(first, std::size(items), before);
  else
    std::sort(first, first + std::size(items), before);
}

/// By rising `key`, a function or a member.
template <class Items, class Key>
void sort_by(Items&& items, const Key& key) {
  sort_items(items, [&](const auto& a, const auto& b) { return std::invoke(key, a) < std::invoke(key, b); });
}

}  // namespace tumble::core
