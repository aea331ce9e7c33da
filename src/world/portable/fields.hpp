// How records, lists and tables of any kind are coded.
//
// Every struct of the state is taken apart by a structured binding, which stops compiling when a field is added.
// Whoever adds one must then code it or derive it, check it if it is an index, and raise `form_revision`.
#pragma once

#include <array>
#include <optional>
#include <tuple>

#include "base/count_fields.hpp"
#include "base/table.hpp"
#include "world/portable/coder.hpp"

/// Defines `code` for a struct, given a name for each of its fields. Floats must be finite.
#define TUMBLE_FIELDS(Type, ...) TUMBLE_FIELDS_OF(Type, coder.limits, __VA_ARGS__)
/// The same for one in which infinity stands for no limit.
#define TUMBLE_FIELDS_WITH_LIMITS(Type, ...) TUMBLE_FIELDS_OF(Type, true, __VA_ARGS__)
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define TUMBLE_FIELDS_OF(Type, with_limits, ...)                              \
  inline void code(Coder& coder, Type& whole_record) {                        \
    auto& [__VA_ARGS__] = whole_record;                                       \
    const bool outer_limits = std::exchange(coder.limits, bool(with_limits)); \
    coder(__VA_ARGS__);                                                       \
    coder.limits = outer_limits;                                              \
  }

/// Codes the fields of a list of settings, in which infinity stands for no limit.
#define TUMBLE_SETTINGS(Type, list)                                                     \
  inline void code(Coder& coder, Type& settings) {                                      \
    const bool outer_limits = std::exchange(coder.limits, true);                        \
    list([&](const detail::Field& /*field*/, auto& value) { coder(value); }, settings); \
    coder.limits = outer_limits;                                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

/// Defines `code` for an enum, given the last value that it may have.
#define TUMBLE_CHOICES(last)                                              \
  inline void code(Coder& coder, decltype(last)& value) {                 \
    value = decltype(last)(coder.whole(uint64_t(value), uint64_t(last))); \
  }

struct tumble::core::StateAccess {
  /// References to all the members of a class, which must have exactly `Count`.
  template <int Count, class Class>
  static auto members(Class& object) {
    if constexpr (Count == 2) {
      auto& [a, b] = object;
      return std::tie(a, b);
    } else if constexpr (Count == 3) {
      auto& [a, b, c] = object;
      return std::tie(a, b, c);
    } else if constexpr (Count == 4) {
      auto& [a, b, c, d] = object;
      return std::tie(a, b, c, d);
    } else {
      auto& [a] = object;
      return std::tie(a);
    }
  }
  static auto& rows(auto& table) { return table.rows_; }
  static auto& settings(auto& dynamics) { return dynamics.settings_; }
  /// Of the broad phase. The rest of it is rebuilt.
  static auto& proxies(auto& broad_phase) { return broad_phase.proxies_; }
  static auto& moved(auto& broad_phase) { return broad_phase.moved_; }
};

namespace tumble::core::TUMBLE_DIM {

TUMBLE_FIELDS(Pose, position, rotation)
TUMBLE_FIELDS(LocalPose, position, rotation)

template <class T, size_t Size>
void code(Coder& coder, T (&items)[Size]) {
  for (T& item : items) coder(item);
}

template <class T, size_t Size>
void code(Coder& coder, std::array<T, Size>& items) {
  for (T& item : items) coder(item);
}

template <class T>
void code(Coder& coder, std::optional<T>& value) {
  bool given = value.has_value();
  coder(given);
  if (given) coder(value ? *value : value.emplace());
}

// A reader's list grows item by item, so a false count takes no memory.
template <class List>
  requires requires(List items) { items.emplace_back(); }
void code(Coder& coder, List& items) {
  for (size_t i = 0, count = coder.count(items.size()); i < count && coder.ok(); ++i)
    coder(coder.reading() ? items.emplace_back() : items[i]);
}

/// Codes a table's length, and calls `visit(row)` for each row.
template <class T, class Visit>
void code_rows(Coder& coder, Table<T>& rows, const Visit& visit) {
  const uint32_t count = coder.count(rows.size());
  if (coder.reading()) rows.clear();
  for (uint32_t i = 0; i < count && coder.ok(); ++i) visit(coder.reading() ? put(rows, i) : rows.edit(i));
}

template <class T>
void code(Coder& coder, Table<T>& rows) {
  code_rows(coder, rows, [&](T& row) { coder(row); });
}

}  // namespace tumble::core::TUMBLE_DIM
