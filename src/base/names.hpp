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
  /// Lets `find_owner` find a name that has just been set.
  void set_owner(uint32_t key, uint32_t owner);
  /// The lowest that has this name, or `unnamed`.
  [[nodiscard]] uint32_t find_owner(std::string_view name) const;

 private:
  friend StateAccess;

  struct Span {
    uint64_t first = 0;
    uint64_t size = 0;
    uint32_t owner = unnamed;
    // Among those with an owner in its bucket.
    uint32_t next = unnamed;
    uint32_t previous = unnamed;
  };

  void compact();
  [[nodiscard]] uint32_t bucket_of(std::string_view name) const;
  void link(uint32_t key);

  Table<char> text_;
  Table<Span> spans_;
  Table<uint32_t> buckets_;
  IndexPool pool_;
  uint64_t unused_ = 0;
};

}  // namespace tumble::core
