// A world's subscriptions. They are no part of its state: a restore leaves them alone, and they never steer a step.
#pragma once

#include <array>
#include <memory>

#include "collision/records/records.hpp"
#include "tumble/events.hpp"

namespace tumble::core::TUMBLE_DIM {

/// What a listener can subscribe to. The three of a kind are in the order of Phase and of SleepState.
enum class Topic : uint8_t {
  ContactBegin,
  ContactStay,
  ContactEnd,
  SensorEnter,
  SensorStay,
  SensorExit,
  Wake,
  Sleepy,
  Sleep,
  JointBreak,
  BodyBreak,
  BeforeStep,
  AfterStep,
  Count,
};

/// Names a body or a collider for good: nothing made later, even after a restore, has the same serial.
struct Mark {
  Id id = 0;
  uint64_t serial = 0;

  bool operator==(const Mark&) const = default;
};

/// One side of an event.
struct Party {
  Mark collider;
  Mark body;
  uint64_t category = 0;
  int32_t group = 0;
};
using Parties = std::array<Party, 2>;

/// What a live snapshot could bring back.
struct SnapshotToken {
  uint64_t last_serial = 0;
  uint64_t number = 0;  ///< Rises with each snapshot.
  /// The state has the watches that the listeners up to this id need.
  uint64_t last_listener = 0;
};

class Listeners {
 public:
  /// `event` is of the topic's type. With `flipped` its sides must be exchanged.
  using Function = std::function<void(const void* event, bool flipped)>;

  struct Entry {
    Topic topic = Topic::Count;
    /// What each side must be. An empty mark, all categories and group 0 ask for nothing.
    Parties wanted;
    bool once = false;
    Function function;

    uint64_t id = 0;
    bool removed = false;
    /// The number of the last snapshot taken before its objects were found to be gone.
    std::optional<uint64_t> orphaned;
  };
  using IsAlive = std::function<bool(const Entry&)>;

  uint64_t add(Entry entry);
  void remove(uint64_t id);
  /// Null once it is removed.
  [[nodiscard]] const Entry* find(uint64_t id) const;

  [[nodiscard]] bool any(Topic first, Topic last) const { return (topics_ & bits(first, last)) != 0; }
  /// Whether a listener to one of these topics would hear an event between the two.
  [[nodiscard]] bool hear(Topic first, Topic last, const Parties& parties) const;
  /// Calls those that hear it, in the order of their subscription, until one of them sets `stop`.
  void call(Topic topic, const Parties& parties, const void* event, const bool& stop);

  /// A snapshot holds one, so that the listeners of removed objects are kept while it could revive them.
  void renew(std::shared_ptr<SnapshotToken>& token, uint64_t last_serial);
  /// Calls `visit(entry)` for those that a snapshot knew nothing of: all of them, if it is another world's.
  template <class Visit>
  void for_newer(const std::shared_ptr<SnapshotToken>& token, const Visit& visit) const {
    for (auto at = by_id_.upper_bound(is_own(token) ? token->last_listener : 0); at != by_id_.end(); ++at)
      visit(*at->second);
  }
  /// Whether there are so many more than at the last `drop_orphans` that another is worth its while.
  [[nodiscard]] bool crowded() const { return by_id_.size() >= next_drop_; }
  /// Frees those whose objects are gone for good. No event may be waiting for them.
  void drop_orphans(const IsAlive& is_alive);
  /// Whether a snapshot could hold the objects of a listener that has been found to be an orphan.
  [[nodiscard]] bool predates_orphans(const std::shared_ptr<SnapshotToken>& token) const {
    return last_orphaned_ && (!is_own(token) || token->number <= *last_orphaned_);
  }
  /// After the restore of such a snapshot.
  void revive(const IsAlive& is_alive);

 private:
  static constexpr uint32_t bits(Topic first, Topic last) { return (2U << uint32_t(last)) - (1U << uint32_t(first)); }
  [[nodiscard]] bool is_own(const std::shared_ptr<SnapshotToken>& token) const;
  template <class Visit>
  void for_candidates(const Parties& parties, const Visit& visit) const;

  Map<uint64_t, std::shared_ptr<Entry>> by_id_;
  /// By the serial of an object that it names, or 0, and then by id.
  Map<std::pair<uint64_t, uint64_t>, std::shared_ptr<Entry>> by_subject_;
  uint32_t counts_[size_t(Topic::Count)] = {};
  uint32_t topics_ = 0;
  uint64_t last_id_ = 0;
  Array<std::shared_ptr<Entry>> due_;

  Array<std::weak_ptr<SnapshotToken>> tokens_;
  uint64_t snapshots_ = 0;
  size_t next_drop_ = 64;
  /// The greatest `orphaned` of those that were kept.
  std::optional<uint64_t> last_orphaned_;
};

}  // namespace tumble::core::TUMBLE_DIM
