#include "dynamics/collide/contact_update.hpp"

#include "base/read_ahead.hpp"
#include "base/sort.hpp"
#include "dynamics/collide/seams.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr uint32_t pairs_in_piece = 128;

}  // namespace

void ContactUpdate::queue_addition(const PairEntry& entry, const FreshContact& fresh, int worker) {
  const auto [a, b] = entry.body;
  const bool anchored = !space_.is_dynamic(a);
  // Contacts come and go in a pile that is settling, so they leave the idle time of awake bodies alone.
  if (!anchored && !space_.body(a).awake) changes_.add(worker, {order_of(entry), Wake, a});
  if (!space_.body(b).awake || is_carrier(a)) changes_.add(worker, {order_of(entry), Wake, b});
  Scratch& scratch = scratch_[worker];
  if (const size_t size = scratch.fresh.size(); size == scratch.fresh.capacity()) {
    // In a level's first step all its contacts come at once, and mere doubling would touch twice the memory.
    const size_t room = clamp(space_.active_pairs().size(), size * 2, size * 16) + 16;
    scratch.fresh.reserve(room);
    scratch.additions.reserve(room);
  }
  changes_.add(worker, {order_of(entry), uint32_t(Add + worker), uint32_t(scratch.additions.size())});
  const uint8_t color = anchored ? first_anchored_color : 0;
  scratch.additions.push_back({{.body = {a, b}, .color = color, .point_count = fresh.point_count}, entry.id});
  scratch.fresh.push_back(fresh);
}

bool ContactUpdate::is_carrier(uint32_t body) const {
  return may_carry_[body % may_carry_.size()] && space_.body(body).type == BodyType::Kinematic &&
         dynamics_.is_moving(body);
}

void ContactUpdate::keep_awake(const PairEntry& entry, int worker) {
  const uint32_t body = entry.body[1];
  if (space_.pair(entry.id).first_contact == none) return;
  if (space_.body(body).awake)
    store_shared(dynamics_.awake.write_idle_times().edit(body), 0.0f);
  else
    changes_.add(worker, {order_of(entry), Wake, body});
}

// Each of these rows names the next, so one pair at a time would wait for them in turn.
void ContactUpdate::read_rows_ahead(std::span<const PairEntry> entries, std::span<const PairAlert> alerts) const {
  for (const PairAlert& alert : alerts) {
    const PairEntry& entry = entries[alert.index];
    read_ahead(space_.pair(entry.id));
    for (const uint32_t collider : entry.collider) {
      read_ahead(space_.collider(collider).from_center);
      read_ahead(space_.extent(collider).margin);
    }
  }
  for (const PairAlert& alert : alerts) {
    const uint32_t contact = space_.pair(entries[alert.index].id).first_contact;
    if (contact == none) continue;
    read_ahead(dynamics_.contacts.manifold(contact));
    read_ahead(dynamics_.contacts.impulses(contact));
    read_ahead(dynamics_.contacts.record(contact));
    read_ahead(dynamics_.contacts.entry(contact));
  }
}

void ContactUpdate::look_at(uint32_t begin, uint32_t end, int worker) {
  const std::span<const PairEntry> entries = space_.active_pairs().subspan(begin, end - begin);
  PairAlert alerts[pairs_in_piece];
  const uint32_t count = space_.kernels->screen_pairs(space_.rows(), entries.data(), end - begin, alerts);
  read_rows_ahead(entries, {alerts, count});
  for (const PairAlert& alert : std::span(alerts, count)) {
    if (!alert.parted) {
      refresh(entries[alert.index], space_.edit_cache_at(begin + alert.index), worker);
      continue;
    }
    const PairEntry& entry = entries[alert.index];
    const PairRecord& pair = space_.pair(entry.id);
    if (pair.first_contact != none || pair.watch != none) changes_.add(worker, {order_of(entry), End, entry.id});
    space_.pair_editor.queue_parted(worker, begin + alert.index, entry);
  }
  if (!any_carrier_) return;
  for (const PairEntry& entry : entries) {
    if (is_carrier(entry.body[0])) keep_awake(entry, worker);
  }
}

void ContactUpdate::fill_additions(std::span<const Change> changes, Workers& workers) {
  const ContactTable::Gap gap = dynamics_.contacts.open(uint32_t(changes.size()));
  workers.for_pieces(gap.count, 64, [&](uint32_t begin, uint32_t end, int /*worker*/) {
    // The additions of one pair go into its list one after another, so they stay in one piece.
    const auto follows = [&](uint32_t index) {
      return index > 0 && index < gap.count && changes[index].key == changes[index - 1].key;
    };
    while (follows(begin)) ++begin;
    while (follows(end)) ++end;
    for (uint32_t index = begin; index < end; ++index) {
      const auto& [entry, pair] = addition_of(changes[index]);
      const FreshContact& fresh = scratch_[int(changes[index].kind - Add)].fresh[changes[index].item];
      dynamics_.contacts.fill(space_, gap, index, entry, pair, fresh);
    }
  });
}

void ContactUpdate::apply_changes(Workers& workers) {
  const std::span<Change> changes = changes_.sort(workers);
  size_t added = 0;
  for (const Change& change : changes) {
    if (change.kind >= Add) {
      dynamics_.admit_contact(addition_of(change).entry);
      changes[added++] = change;
    } else if (change.kind == Remove) {
      dynamics_.remove_contact(change.item);
    } else if (change.kind == End) {
      space_.observer->pair_ending(change.item);
    } else if (!space_.body(change.item).awake || is_carrier(space_.collider(uint32_t(change.key)).body)) {
      dynamics_.wake(change.item);
    }
  }
  if (added > 0) fill_additions(changes.first(added), workers);
  space_.pair_editor.remove_parted(workers);
  for (Scratch& scratch : scratch_) {
    scratch.additions.clear();
    scratch.fresh.clear();
    if (std::exchange(scratch.reshaped, false)) dynamics_.outdate_plan();
  }
}

// All are judged before any is changed, so the order does not matter.
void ContactUpdate::close_seams(Workers& workers) {
  closing_.clear();
  for (Scratch& scratch : scratch_) {
    closing_.insert(closing_.end(), scratch.closing.begin(), scratch.closing.end());
    scratch.closing.clear();
  }
  workers.for_pieces(uint32_t(closing_.size()), 64, [&](uint32_t begin, uint32_t end, int worker) {
    for (const uint32_t pair : std::span(closing_).subspan(begin, end - begin)) {
      dynamics_.for_contacts(pair, [&](uint32_t contact) {
        if (lies_in_seam(dynamics_, contact)) scratch_[worker].hidden.push_back(contact);
      });
    }
  });
  for (Scratch& scratch : scratch_) {
    for (const uint32_t contact : scratch.hidden) {
      // Left wide open, which costs less than removing it.
      dynamics_.contacts.edit_manifold(contact).plane = -1e12f;
      dynamics_.contacts.write_impulses().edit(contact) = {};
      space_.forget_cache(dynamics_.contacts.record(contact).pair);
    }
    scratch.hidden.clear();
  }
}

void ContactUpdate::list_near_spinners() {
  for (Scratch& scratch : scratch_) {
    near_spinners.insert(near_spinners.end(), scratch.near_spinners.begin(), scratch.near_spinners.end());
    scratch.near_spinners.clear();
  }
  near_spinners.erase_if(
      [&](uint32_t body) { return !space_.body(body).awake || !dynamics_.bodies.settings(body).swept; });
  sort_items(near_spinners);
  near_spinners.erase(std::unique(near_spinners.begin(), near_spinners.end()), near_spinners.end());
}

void ContactUpdate::run(Workers& workers) {
  scratch_.fit(workers);
  changes_.fit(workers);
  space_.pair_editor.expect_parted(workers);
  if (std::exchange(any_carrier_, false)) may_carry_ = {};
  for (const uint32_t body : dynamics_.awake.kinematic()) {
    if (dynamics_.is_moving(body)) any_carrier_ = may_carry_[body % may_carry_.size()] = true;
  }
  workers.for_pieces(uint32_t(space_.active_pairs().size()), pairs_in_piece,
                     [&](uint32_t begin, uint32_t end, int worker) { look_at(begin, end, worker); });
  apply_changes(workers);
  close_seams(workers);
  list_near_spinners();
  space_.clear_dirty_colliders();
}

}  // namespace tumble::core::TUMBLE_DIM
