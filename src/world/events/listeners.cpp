#include "world/events/listeners.hpp"

#include <algorithm>

#include "base/sort.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

bool fits(const Party& wanted, const Party& party) {
  return (wanted.collider.serial == 0 || wanted.collider == party.collider) &&
         (wanted.body.serial == 0 || wanted.body == party.body) &&
         (wanted.category == all_categories || (wanted.category & party.category) != 0) &&
         (wanted.group == 0 || wanted.group == party.group);
}

bool fits(const Listeners::Entry& entry, const Parties& parties, bool flipped) {
  return fits(entry.wanted[0], parties[flipped ? 1 : 0]) && fits(entry.wanted[1], parties[flipped ? 0 : 1]);
}

bool hears(const Listeners::Entry& entry, const Parties& parties) {
  return fits(entry, parties, false) || fits(entry, parties, true);
}

std::array<uint64_t, 4> serials(const Parties& parties) {
  return {parties[0].collider.serial, parties[0].body.serial, parties[1].collider.serial, parties[1].body.serial};
}

/// The serial of the newest object that it names, or 0.
uint64_t subject(const Listeners::Entry& entry) { return std::ranges::max(serials(entry.wanted)); }

}  // namespace

uint64_t Listeners::add(Entry entry) {
  entry.id = ++last_id_;
  ++counts_[size_t(entry.topic)];
  topics_ |= bits(entry.topic, entry.topic);
  const auto added = share<Entry>(std::move(entry));
  by_id_[added->id] = by_subject_[{subject(*added), added->id}] = added;
  return added->id;
}

void Listeners::remove(uint64_t id) {
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return;
  // What the function captured is destroyed last, since its destructors may come back here.
  const std::shared_ptr<Entry> entry = found->second;
  entry->removed = true;
  if (--counts_[size_t(entry->topic)] == 0) topics_ &= ~bits(entry->topic, entry->topic);
  by_subject_.erase({subject(*entry), id});
  by_id_.erase(found);
}

const Listeners::Entry* Listeners::find(uint64_t id) const {
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? found->second.get() : nullptr;
}

template <class Visit>
void Listeners::for_candidates(const Parties& parties, const Visit& visit) const {
  const auto of = [&](uint64_t serial) {
    for (auto at = by_subject_.lower_bound({serial, 0}); at != by_subject_.end() && at->first.first == serial; ++at)
      visit(at->second);
  };
  of(0);
  for (const uint64_t serial : serials(parties)) {
    if (serial != 0) of(serial);
  }
}

bool Listeners::hear(Topic first, Topic last, const Parties& parties) const {
  bool heard = false;
  for_candidates(parties, [&](const std::shared_ptr<Entry>& entry) {
    heard |= entry->topic >= first && entry->topic <= last && hears(*entry, parties);
  });
  return heard;
}

void Listeners::call(Topic topic, const Parties& parties, const void* event, const bool& stop) {
  if (!any(topic, topic)) return;
  for_candidates(parties, [&](const std::shared_ptr<Entry>& entry) {
    if (entry->topic == topic && hears(*entry, parties)) due_.push_back(entry);
  });
  sort_items(due_, [](const auto& a, const auto& b) { return a->id < b->id; });
  for (const std::shared_ptr<Entry>& entry : due_) {
    if (entry->removed || stop) continue;
    if (entry->once) remove(entry->id);
    entry->function(event, !fits(*entry, parties, false));
  }
  due_.clear();
}

bool Listeners::is_own(const std::shared_ptr<SnapshotToken>& token) const {
  return std::ranges::any_of(tokens_, [&](const std::weak_ptr<SnapshotToken>& kept) {
    return !kept.owner_before(token) && !token.owner_before(kept);
  });
}

void Listeners::renew(std::shared_ptr<SnapshotToken>& token, uint64_t last_serial) {
  if (!is_own(token)) {
    tokens_.erase_if([](const std::weak_ptr<SnapshotToken>& kept) { return kept.expired(); });
    token = share<SnapshotToken>();
    tokens_.push_back(token);
  }
  *token = {last_serial, ++snapshots_, last_id_};
}

void Listeners::revive(const IsAlive& is_alive) {
  for (const auto& item : by_id_) {
    if (item.second->orphaned && is_alive(*item.second)) item.second->orphaned.reset();
  }
}

void Listeners::drop_orphans(const IsAlive& is_alive) {
  last_orphaned_.reset();
  Array<uint64_t> dropped;
  for (const auto& item : by_id_) {
    Entry& entry = *item.second;
    if (is_alive(entry)) {
      entry.orphaned.reset();
      continue;
    }
    if (!entry.orphaned) entry.orphaned = snapshots_;
    const auto could_revive = [&](const std::weak_ptr<SnapshotToken>& kept) {
      const std::shared_ptr<SnapshotToken> token = kept.lock();
      return token != nullptr && token->last_serial >= subject(entry) && token->number <= *entry.orphaned;
    };
    if (std::ranges::none_of(tokens_, could_revive))
      dropped.push_back(entry.id);
    else
      last_orphaned_ = std::max(last_orphaned_, entry.orphaned);
  }
  for (const uint64_t id : dropped) remove(id);
  // Doubling would never settle, since the newest orphans are kept for one more round.
  next_drop_ = by_id_.size() + by_id_.size() / 2 + 64;
}

}  // namespace tumble::core::TUMBLE_DIM
