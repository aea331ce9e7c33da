// Contacts entering and leaving the constraint graph.
#include "dynamics/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

uint32_t Dynamics::add_contact(uint32_t pair, uint8_t point_count) {
  const uint32_t a = space.pair_entries[pair].body[0], b = space.pair_entries[pair].body[1];
  const bool anchored = !space.is_dynamic(a);
  // Contacts come and go in a pile that is settling, so they leave the idle time of awake bodies alone.
  if (!anchored && !space.bodies[a].awake) wake(a);
  if (!space.bodies[b].awake) wake(b);
  if (!anchored) islands.join(a, b);

  const uint32_t contact = contact_pool.take();
  put(contact_records, contact, {.pair = pair, .next = std::exchange(space.pairs.edit(pair).first_contact, contact)});
  put(contacts, contact);
  put(contact_impulses, contact);
  const uint8_t color = take_color(anchored ? nullptr : &links.edit(a).contact_colors, &links.edit(b).contact_colors);
  contact_entries.add({.id = contact, .body = {a, b}, .color = color, .point_count = point_count});
  graph_changed = true;
  return contact;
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
