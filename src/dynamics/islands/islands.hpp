// The awake dynamic bodies that constraints connect, by union-find.
//
// Joining is immediate. Splitting waits for a rebuild, which comes before each solve and before anything sleeps.
#pragma once

#include "base/parallel/shared_word.hpp"
#include "base/table.hpp"
#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

class Islands {
 public:
  /// A constraint has gone.
  void mark_may_have_split() { outdated_ = true; }
  /// A body has gone, so others may still point to it: a rebuild is due before `root` is trusted.
  void mark_damaged() { outdated_ = damaged_ = true; }
  [[nodiscard]] bool needs_rebuild() const { return outdated_; }
  /// Every awake body has been isolated, joined along its constraints and flattened.
  void mark_rebuilt() { outdated_ = damaged_ = false; }

  /// False if the two are known to be in different islands.
  [[nodiscard]] bool may_share(uint32_t a, uint32_t b) const {
    while (!damaged_ && a != b) {
      if (a < b) std::swap(a, b);
      if (parents_[a] >= a) return false;
      a = parents_[a];
    }
    return true;
  }

  void isolate(uint32_t body) { put(parents_, body, body); }

  /// The lowest body of the island.
  uint32_t root(uint32_t body) {
    while (parents_[body] != body) body = parents_.edit(body) = parents_[parents_[body]];
    return body;
  }

  /// The same, for a body that has been flattened since the last join.
  [[nodiscard]] uint32_t flat_root(uint32_t body) const { return parents_[body]; }

  /// Rem's algorithm: it climbs from both at once, and stops where their ways meet.
  void join(uint32_t a, uint32_t b) {
    while (parents_[a] != parents_[b]) {
      if (parents_[a] < parents_[b]) std::swap(a, b);
      a = std::exchange(parents_.edit(a), parents_[b]);
    }
  }

  // Threads may call these at once. The links then depend on their timing, until every awake body has been flattened.

  void join_shared(uint32_t a, uint32_t b) {
    do {
      a = shared_root(a);
      b = shared_root(b);
    } while (a != b && !replace_shared(parents_.edit(max(a, b)), max(a, b), min(a, b)));
  }

  /// Links a body straight to its root, and returns that.
  uint32_t flatten(uint32_t body) {
    const uint32_t found = shared_root(body);
    if (load_shared(parents_[body]) != found) store_shared(parents_.edit(body), found);
    return found;
  }

 private:
  friend StateAccess;

  uint32_t shared_root(uint32_t body) {
    for (;;) {
      const uint32_t parent = load_shared(parents_[body]), above = load_shared(parents_[parent]);
      if (parent == above) return parent;
      // Not a plain store, which could undo another thread's flattening.
      replace_shared(parents_.edit(body), parent, above);
      body = above;
    }
  }

  Table<uint32_t> parents_;  ///< None is higher than its body.
  bool outdated_ = false;
  bool damaged_ = false;
};

}  // namespace tumble::core::TUMBLE_DIM
