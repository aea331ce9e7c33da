// Finds the colliders whose boxes have begun to overlap.
//
// It keeps each box as it was at the last search. Two boxes that overlap now and did not then are a new pair, so no
// set of known pairs is needed.
#pragma once

#include "base/workers.hpp"
#include "geometry/tree.hpp"

namespace tumble::core::TUMBLE_DIM {

class BroadPhase {
 public:
  /// Static colliders have a tree of their own, which the step does not disturb.
  enum TreeIndex : uint8_t { Still, Moving };
  static constexpr uint8_t tree_count = 2;

  struct Candidate {
    uint32_t first;  ///< The lower index.
    uint32_t second;
    auto operator<=>(const Candidate&) const = default;
  };

  /// Working memory, apart from the state.
  struct Search {
    /// The colliders of one leaf that have moved. They walk the trees together.
    struct Packet {
      uint32_t leaf;
      uint8_t tree;
      uint8_t slots;
    };

    Array<Packet> packets;
    Array<uint32_t> packet_of_leaf[tree_count];
    PerWorker<Array<Candidate>> found;
    /// In rising order.
    Array<Candidate> candidates;
  };

  void add(uint32_t collider, TreeIndex tree, const Aabb& box);
  void remove(uint32_t collider);
  /// The trees are valid again after `refit`.
  void move(uint32_t collider, const Aabb& box);
  void refit();
  /// Makes the next search report all that a collider overlaps, old or new.
  void forget(uint32_t collider);

  [[nodiscard]] bool holds(uint32_t collider) const {
    return collider < proxies_.size() && proxies_[collider].tree != tree_count;
  }
  /// Whether the last search reported the collider's old overlaps too. Valid until `end_search`.
  [[nodiscard]] bool was_forgotten(uint32_t collider) const { return proxies_[collider].known == Aabb{}; }
  [[nodiscard]] const Tree& tree(int index) const { return trees_[index]; }

  /// Fills `search.candidates`. Two static colliders are reported only with `still_pairs`.
  void search(Search& search, Workers& workers, bool still_pairs);
  void end_search();

 private:
  friend StateAccess;

  struct Proxy {
    Aabb known;
    uint8_t tree = tree_count;
    bool moved = false;
  };

  void mark_moved(uint32_t collider);
  void make_packets(Search& search) const;
  void search_packet(const Search::Packet& packet, const Tree& tree, Array<Candidate>& found) const;

  Tree trees_[tree_count];
  Table<Proxy> proxies_;
  Table<uint32_t> moved_;
};

}  // namespace tumble::core::TUMBLE_DIM
