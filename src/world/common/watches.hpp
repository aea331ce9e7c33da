// Follows the few pairs that have events or rules, and turns their touches into events. It knows no dynamics.
//
// Invariant: a begin that was reported gets one end, when the touch is over or else when the pair goes. What is watched
// depends on the listeners, so pairs are always taken in the order of their own indices, never in that of the watches.
#pragma once

#include "world/events/contact_patch.hpp"

namespace tumble::core::TUMBLE_DIM {

class WorldBase;

struct Watch {
  uint32_t pair = none;
  bool sensor = false;    ///< Its events are a sensor's.
  bool ruled = false;     ///< Its contacts need more than plain friction and restitution, or once did.
  bool vetoed = false;    ///< By the hook that filters pairs.
  bool accepted = false;  ///< By the hook that accepts contacts, until the two part.
  bool fresh = true;      ///< It is new or was edited, so it needs judging even if nothing is awake.
  bool touched = false;   ///< At some time in the last step that judged it.
  bool touching = false;  ///< At the end of that step.
  bool reported = false;  ///< Its begin has been, and its end has not.
  bool sensor_is_second = false;
  /// As they were at its begin, so that whoever heard that hears its end.
  uint64_t category[2] = {};
  int32_t group[2] = {};
};

/// An end that waits for the next step to report it.
struct Ending {
  Parties parties;
  bool sensor = false;
};

struct WatchState {
  Table<Watch> watches;
  Table<Ending> endings;
  /// The watches after so many have nothing to say until a body of theirs is awake.
  uint32_t lively = 0;
};

class Watches : public WatchState {
 public:
  explicit Watches(WorldBase& world);

  /// Whether anybody asks for the events of two colliders. Any thread may call it.
  [[nodiscard]] bool may_report(uint32_t collider, uint32_t other) const;
  /// Starts to watch the pair if it needs it, and has it judged again.
  void consider(uint32_t pair);
  void consider_collider(uint32_t collider);
  /// The same for the pairs that a new listener asks for. It leaves alone those that have nothing more to tell it.
  void offer_pairs_of(const Parties& wanted);
  /// After a restore: the same for the listeners that are newer than the snapshot.
  void offer_to_newer(const std::shared_ptr<SnapshotToken>& token);
  void pair_ending(uint32_t pair);
  /// The pair's watch, which is made if need be, and is lively.
  Watch& watch(uint32_t pair);

  /// The watched pairs that may change in this step, in rising order. Valid until the next call.
  std::span<const uint32_t> find_due(bool only_ruled);
  /// After the solve: the pair's motion as the step began.
  [[nodiscard]] PairMotion start(uint32_t pair) const;
  /// After the solve: judges what touches, and adds the step's events.
  void report();

  [[nodiscard]] Parties parties(uint32_t collider, uint32_t other) const;
  void name_sides(const Parties& parties, Phase phase, nd::PairEvent<dim>& event) const;

 private:
  void offer(uint32_t pair);
  void exchange(uint32_t first, uint32_t second);
  void sort_due();
  [[nodiscard]] bool is_of_interest(const Watch& watch, bool for_rules) const;
  [[nodiscard]] bool keeps_telling(const Watch& watch) const;
  [[nodiscard]] bool is_wanted(const Watch& watch, Topic first, Topic last) const;
  [[nodiscard]] bool is_stirring(const PairEntry& entry) const;
  [[nodiscard]] Parties reported_parties(const Watch& watch) const;
  void describe_overlap(uint32_t pair, ContactEvent& event);
  void report_touch(Watch& watch);
  void add_event(const Parties& parties, bool sensor, Phase phase, uint32_t pair);

  WorldBase& world_;
  Space& space_;
  Array<uint32_t> due_;
  Array<uint64_t> due_bits_;  ///< By pair; all zero between calls.
  CollideScratch scratch_;
};

}  // namespace tumble::core::TUMBLE_DIM
