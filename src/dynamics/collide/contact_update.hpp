// The collide stage: keeps the contacts of the active pairs in step with where the bodies are.
//
// Workers screen the pairs, run the narrow phase on those that have moved too far, and rewrite existing contacts in
// place. Colours are then handed out on one thread, in the order of the pairs, and workers fill in the new contacts.
#pragma once

#include "dynamics/collide/pair_view.hpp"
#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

class ContactUpdate {
 public:
  explicit ContactUpdate(Dynamics& dynamics) : dynamics_(dynamics), space_(dynamics.space) {}

  void run(Workers& workers);

  /// In rising order: the bodies beside a shape of many parts that turns fast. Its walls come round to meet even one
  /// that keeps its path.
  Array<uint32_t> near_spinners;

 private:
  /// The `kind` of a change, whose key is from the pair's colliders so that no distant pair has a say in the order.
  enum ChangeKind : uint16_t {
    Remove,  ///< A contact.
    Wake,    ///< A body.
    End,     ///< A pair that has contacts or a watch.
    Add,     ///< An addition, of the worker whose number is added to this.
  };
  struct Addition {
    ContactEntry entry;
    uint32_t pair;
  };
  struct Scratch {
    CollideScratch collide;
    Array<uint32_t> unmatched;
    Array<Addition> additions;
    Array<FreshContact> found;  ///< For one pair.
    Array<FreshContact> fresh;  ///< Of each addition.
    Array<uint32_t> near_spinners;
    Array<uint32_t> closing;  ///< Pairs with a gap that the step would close.
    Array<uint32_t> hidden;   ///< Their contacts that lie in a seam.
    bool reshaped = false;    ///< A contact's number of points has changed.
  };

  static uint64_t order_of(const PairEntry& entry) { return uint64_t(entry.collider[1]) << 32 | entry.collider[0]; }
  void read_rows_ahead(std::span<const PairEntry> entries, std::span<const PairAlert> alerts) const;
  void look_at(uint32_t begin, uint32_t end, int worker);
  void refresh(const PairEntry& entry, PairCache& cache, int worker);
  void find_contacts(const PairEntry& entry, PairCache& cache, const Vec& last_normal, bool loaded, int worker);
  void follow_turn(const PairEntry& entry, const PairView& view, Scratch& scratch) const;
  void follow_rim(const PairEntry& entry, float slop, Scratch& scratch) const;
  void rewrite(uint32_t contact, const FreshContact& fresh, Scratch& scratch);
  void queue_addition(const PairEntry& entry, const FreshContact& fresh, int worker);
  [[nodiscard]] bool is_carrier(uint32_t body) const;
  void keep_awake(const PairEntry& entry, int worker);
  Addition& addition_of(const Change& change) { return scratch_[int(change.kind - Add)].additions[change.item]; }
  void apply_changes(Workers& workers);
  void close_seams(Workers& workers);
  void list_near_spinners();
  void fill_additions(std::span<const Change> changes, Workers& workers);

  Dynamics& dynamics_;
  Space& space_;
  PerWorker<Scratch> scratch_;
  ChangeQueue changes_;
  Array<uint32_t> closing_;
  /// By the low bits of a body's index: whether it may be a moving kinematic one.
  std::array<bool, 256> may_carry_{};
  bool any_carrier_ = false;
};

}  // namespace tumble::core::TUMBLE_DIM
