// Contacts entering and leaving the constraint graph.
#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

void Dynamics::admit_contact(ContactEntry& entry) {
  const auto [a, b] = entry.body;
  const bool anchored = entry.color >= first_anchored_color;
  if (!anchored) islands.join(a, b);
  entry.id = contact_pool.take();
  entry.color = take_color(anchored ? nullptr : &links.edit(a).contact_colors, &links.edit(b).contact_colors);
  graph_changed = true;
}

void Dynamics::add_contact(uint32_t pair, const FreshContact& fresh) {
  const auto [a, b] = space.pair_entries[pair].body;
  const uint8_t color = space.is_dynamic(a) ? 0 : first_anchored_color;
  ContactEntry entry{.body = {a, b}, .color = color, .point_count = fresh.point_count};
  admit_contact(entry);
  const uint32_t next = std::exchange(space.pairs.edit(pair).first_contact, entry.id);
  put(contact_records, entry.id, {pair, next, {fresh.part[0], fresh.part[1]}, fresh.kind});
  put(contacts, entry.id, fresh.contact);
  put(contact_impulses, entry.id);
  contact_entries.add(entry);
}

void Dynamics::remove_contact(uint32_t contact) {
  const ContactEntry entry = contact_entries[contact];
  if (!contact_entries.is_active(contact)) wake(entry.body[1]);
  for (const uint32_t body : entry.body) release_color(links.edit(body).contact_colors, entry.color);
  islands.may_have_split |= entry.color < first_anchored_color;

  uint32_t* link = &space.pairs.edit(contact_records[contact].pair).first_contact;
  while (*link != contact) link = &contact_records.edit(*link).next;
  *link = contact_records[contact].next;
  contact_entries.remove(contact);
  contact_pool.release(contact);
  graph_changed = true;
}

void Dynamics::remove_contacts(uint32_t pair) {
  for_contacts(pair, [&](uint32_t contact) { remove_contact(contact); });
}

void Dynamics::set_extras(uint32_t contact, const ContactExtras& extras) {
  put(contact_extras, contact + 1, extras);
  graph_changed |= !std::exchange(contact_entries.edit(contact).has_extras, uint8_t{1});
}

}  // namespace tumble::core::TUMBLE_DIM
