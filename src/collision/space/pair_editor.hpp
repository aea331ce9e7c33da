// Adds and removes a step's pairs in bulk, with all workers.
//
// Two kinds of pair are put off until the next step. Fast bodies that pass each other by need none. And where more than
// `max_pile` colliders lie inside each other, pairs would grow with the square of that, so a hash picks a few.
#pragma once

#include "base/parallel/change_queue.hpp"
#include "collision/broad/broad_phase.hpp"
#include "collision/records/rows.hpp"

namespace tumble::core::TUMBLE_DIM {

class Space;
struct SpaceState;

inline constexpr uint32_t max_pile = 1024;

class PairEditor final : private BroadPhase::Receiver {
 public:
  /// It is a part of the space, and writes its tables.
  PairEditor(const Space& space, SpaceState& state) : space_(space), state_(state) {}

  /// Makes the pairs that have come near.
  void add_new(Workers& workers);

  /// Before a look at the active pairs.
  void expect_parted(const Workers& workers) { parted_.fit(workers); }
  /// During it. `position` is the entry's among the active.
  void queue_parted(int worker, uint32_t position, const PairEntry& entry) {
    parted_.add(worker, {uint64_t(position) << 32 | entry.id, entry.collider[0], entry.collider[1]});
  }
  /// After it, once the observer has been told of those that have contacts or a watch.
  void remove_parted(Workers& workers);

 private:
  void receive(std::span<const BroadPhase::Candidate> found, uint32_t crowd, int worker) override;
  uint32_t pile_around(uint32_t collider, uint8_t tree, bool overlaps_only);
  bool fits_in_pile(uint32_t collider, uint32_t other);
  [[nodiscard]] bool is_overlap_only(uint32_t collider, uint32_t other) const;
  [[nodiscard]] uint32_t passer_by(uint32_t collider, uint32_t other) const;
  void insert(std::span<Change> pairs, Workers& workers);
  void retry_put_off(Workers& workers);

  const Space& space_;
  SpaceState& state_;
  ChangeQueue found_;
  ChangeQueue put_off_;
  ChangeQueue parted_;
  Array<uint32_t> holes_;
  /// By collider, tree and kind of pair: the number of the search, and what it counted.
  Array<uint64_t> piles_;
  uint32_t search_number_ = 0;
  bool piled_ = false;
};

}  // namespace tumble::core::TUMBLE_DIM
