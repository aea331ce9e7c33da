#include "dynamics/contacts/contact_table.hpp"

namespace tumble::core::TUMBLE_DIM {

void ContactTable::admit(ContactEntry& entry) {
  const bool anchored = entry.color >= first_anchored_color;
  entry.id = rows_.pool.take();
  entry.color = take_color(anchored ? nullptr : &rows_.colors.edit(entry.body[0]), &rows_.colors.edit(entry.body[1]));
}

ContactTable::Gap ContactTable::open(uint32_t count) {
  const uint32_t id_end = rows_.pool.end();
  rows_.records.resize(id_end);
  rows_.manifolds.resize(id_end);
  rows_.impulses.resize(id_end);
  return rows_.entries.open(count, id_end);
}

void ContactTable::fill(Space& space, const Gap& gap, uint32_t offset, const ContactEntry& entry, uint32_t pair,
                        const FreshContact& fresh) {
  TUMBLE_ASSERT(!space.pair(pair).overlap_only && entry.point_count >= 1 && entry.point_count <= contact_points);
  rows_.records.edit(entry.id) = {pair, space.pair(pair).first_contact, {fresh.part[0], fresh.part[1]}, fresh.kind};
  space.set_first_contact(pair, entry.id);
  rows_.manifolds.edit(entry.id) = fresh.contact;
  rows_.impulses.edit(entry.id) = {};
  rows_.entries.set(gap, offset, entry);
}

void ContactTable::remove(Space& space, uint32_t contact) {
  for (const uint32_t body : entry(contact).body) release_color(rows_.colors.edit(body), entry(contact).color);
  const ContactRecord& own = record(contact);
  uint32_t before = space.pair(own.pair).first_contact;
  if (before == contact) {
    space.set_first_contact(own.pair, own.next);
  } else {
    while (record(before).next != contact) before = record(before).next;
    rows_.records.edit(before).next = own.next;
  }
  rows_.entries.remove(contact);
  rows_.pool.release(contact);
}

bool ContactTable::set_extras(uint32_t contact, const ContactExtras& given) {
  put(rows_.extras, contact + 1, given);
  return std::exchange(rows_.entries.edit(contact).has_extras, uint8_t{1}) == 0;
}

bool ContactTable::set_enabled(uint32_t contact, bool enabled) {
  if (!enabled) rows_.impulses.edit(contact) = {};
  return (std::exchange(rows_.entries.edit(contact).disabled, uint8_t(enabled ? 0 : 1)) == 0) != enabled;
}

bool ContactTable::is_sound(const SpaceState& space) const {
  if (!rows_.entries.holds_only(rows_.pool.used())) return false;
  uint32_t left = rows_.pool.count();
  for (const PairEntry& pair : space.pair_entries.all()) {
    for (uint32_t contact = space.pairs[pair.id].first_contact; contact != none; contact = record(contact).next) {
      if (left-- == 0 || !rows_.entries.holds(contact) || record(contact).pair != pair.id) return false;
      if (!std::ranges::equal(entry(contact).body, pair.body)) return false;
    }
  }
  return left == 0;
}

}  // namespace tumble::core::TUMBLE_DIM
