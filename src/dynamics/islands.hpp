// The awake dynamic bodies that constraints connect, by union-find.
//
// Joining is immediate. Splitting waits for a rebuild, so an island may hold several true ones; that changes no result,
// since islands only group work, and are rebuilt before anything is put to sleep.
#pragma once

#include "base/table.hpp"
#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

class Islands {
 public:
  /// A constraint has gone since the last rebuild.
  bool may_have_split = false;
  /// A body has gone, so others may still point to it: a rebuild is due before `root` is trusted.
  bool damaged = false;

  void isolate(uint32_t body) { put(parents_, body, body); }

  /// The lowest body of the island.
  uint32_t root(uint32_t body) {
    while (parents_[body] != body) body = parents_.edit(body) = parents_[parents_[body]];
    return body;
  }

  void join(uint32_t a, uint32_t b) {
    if (parents_[a] == parents_[b]) return;
    const uint32_t first = root(a), second = root(b);
    parents_.edit(max(first, second)) = min(first, second);
  }

 private:
  friend StateAccess;

  Table<uint32_t> parents_;
};

}  // namespace tumble::core::TUMBLE_DIM
