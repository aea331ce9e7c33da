// Contacts entering and leaving the constraint graph.
#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

void Dynamics::admit_contact(ContactEntry& entry) {
  TUMBLE_ASSERT(space.is_dynamic(entry.body[1]) && space.body(entry.body[1]).awake);
  if (entry.color < first_anchored_color) islands.join(entry.body[0], entry.body[1]);
  contacts.admit(entry);
  outdate_plan();
}

void Dynamics::add_contact(uint32_t pair, const FreshContact& fresh) {
  const auto [a, b] = space.pair_entry(pair).body;
  const uint8_t color = space.is_dynamic(a) ? 0 : first_anchored_color;
  ContactEntry entry{.body = {a, b}, .color = color, .point_count = fresh.point_count};
  admit_contact(entry);
  contacts.fill(space, contacts.open(1), 0, entry, pair, fresh);
}

void Dynamics::remove_contact(uint32_t contact) {
  if (!contacts.is_active(contact)) wake(contacts.entry(contact).body[1]);
  if (contacts.entry(contact).color < first_anchored_color) islands.mark_may_have_split();
  contacts.remove(space, contact);
  outdate_plan();
}

void Dynamics::remove_contacts(uint32_t pair) {
  for_contacts(pair, [&](uint32_t contact) { remove_contact(contact); });
}

void Dynamics::set_extras(uint32_t contact, const ContactExtras& extras) {
  if (contacts.set_extras(contact, extras)) outdate_plan();
}

void Dynamics::set_enabled(uint32_t contact, bool enabled) {
  if (contacts.set_enabled(contact, enabled)) outdate_plan();
}

}  // namespace tumble::core::TUMBLE_DIM
