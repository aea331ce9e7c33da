// Finds the colliders whose boxes have begun to overlap.
//
// It keeps each box as it was at the last search. Two boxes that overlap now and did not then are a new pair, so no
// set of known pairs is needed.
#pragma once

#include "base/parallel/workers.hpp"
#include "geometry/tree/tree.hpp"

namespace tumble::core::TUMBLE_DIM {

class BroadPhase {
 public:
  /// Static colliders have a tree of their own, which the step does not disturb.
  enum TreeIndex : uint8_t { Still, Moving };
  static constexpr uint8_t tree_count = 2;

  /// Two colliders whose boxes have begun to overlap.
  struct Candidate {
    uint32_t first;  ///< The lower index.
    uint32_t second;
    auto operator<=>(const Candidate&) const = default;
  };

  /// Takes what a search finds, on any thread and in no fixed order.
  class Receiver {
   public:
    virtual ~Receiver() = default;
    /// A side of each overlaps at most `crowd` colliders of the other side's tree.
    virtual void receive(std::span<const Candidate> found, uint32_t crowd, int worker) = 0;

    PerWorker<Array<Candidate>> scratch;
  };

  void add(uint32_t collider, TreeIndex tree, const Aabb& box);
  void remove(uint32_t collider);
  /// The trees are valid again after `refit`.
  void move(uint32_t collider, const Aabb& box);
  /// As `move`, but threads may do so for different colliders at once. If it returns true, `list_moved` is owed.
  bool move_unlisted(uint32_t collider, const Aabb& box);
  void list_moved(std::span<const uint32_t> colliders) { moved_.append(colliders); }
  void refit();
  void refit(Workers& workers);
  /// Makes the next search report all that a collider overlaps, old or new.
  void forget(uint32_t collider);

  [[nodiscard]] bool holds(uint32_t collider) const {
    return collider < proxies_.size() && proxies_[collider].tree != tree_count;
  }
  /// Whether the search under way reports the collider's old overlaps too.
  [[nodiscard]] bool was_forgotten(uint32_t collider) const { return proxies_[collider].known == Aabb{}; }
  [[nodiscard]] const Tree& tree(int index) const { return trees_[index]; }

  [[nodiscard]] uint8_t tree_of(uint32_t collider) const { return proxies_[collider].tree; }
  [[nodiscard]] bool any_moved() const { return !moved_.empty(); }

  /// Two static colliders are reported only with `still_pairs`.
  void search(Receiver& receiver, Workers& workers, bool still_pairs);

 private:
  friend StateAccess;

  struct Proxy {
    Aabb known;
    uint8_t tree = tree_count;
    bool moved = false;
  };

  void mark_moved(uint32_t collider);
  [[nodiscard]] uint32_t slots_led_by(uint32_t collider) const;
  uint32_t search_leaf(const TreeNode& home, uint32_t slots, const Tree& tree, Array<Candidate>& found) const;
  void end_search(Workers& workers);

  Tree trees_[tree_count];
  Table<Proxy> proxies_;
  Table<uint32_t> moved_;
};

}  // namespace tumble::core::TUMBLE_DIM
