// The names of a world's objects, in flat storage.
#pragma once

#include <string_view>

#include "base/table.hpp"

namespace tumble::core {

class Names {
 public:
  /// The key of the empty name, which takes no room.
  static constexpr uint32_t unnamed = UINT32_MAX;

  [[nodiscard]] std::string_view get(uint32_t key) const;
  /// Replaces the name under `key`, and may change the key.
  void set(uint32_t& key, std::string_view name);

 private:
  friend StateAccess;

  struct Span {
    uint64_t first = 0;
    uint64_t size = 0;
  };

  void compact();

  Table<char> text_;
  Table<Span> spans_;
  IndexPool pool_;
  uint64_t unused_ = 0;
};

}  // namespace tumble::core
