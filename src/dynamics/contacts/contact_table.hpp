// The contacts: their manifolds and impulses, the list that each pair has of them, and their colours.
#pragma once

#include "collision/space/space.hpp"
#include "dynamics/contacts/rows.hpp"

namespace tumble::core::TUMBLE_DIM {

enum class ContactKind : uint8_t {
  Plain,
  OnFace,    ///< Its normal is that of a flat face.
  Foreseen,  ///< It stands for an impact within one step, and its points say nothing of where the bodies are.
};

struct ContactRecord {
  uint32_t pair = none;
  uint32_t next = none;  ///< Of its pair.
  uint32_t part[2] = {};
  ContactKind kind = ContactKind::Plain;
};

/// A contact that has no id yet.
struct FreshContact {
  Contact contact;
  uint32_t part[2];
  uint8_t point_count;
  ContactKind kind;
};

/// Contacts come, go and fall asleep through `Dynamics`.
class ContactTable {
 public:
  [[nodiscard]] const ContactRecord& record(size_t contact) const { return rows_.records[contact]; }
  [[nodiscard]] const Contact& manifold(size_t contact) const { return rows_.manifolds[contact]; }
  [[nodiscard]] const ContactImpulses& impulses(size_t contact) const { return rows_.impulses[contact]; }
  [[nodiscard]] const ContactEntry& entry(uint32_t contact) const { return rows_.entries[contact]; }
  /// Those whose bodies are awake.
  [[nodiscard]] std::span<const ContactEntry> active() const { return rows_.entries.active(); }
  [[nodiscard]] std::span<const ContactEntry> all() const { return rows_.entries.all(); }
  [[nodiscard]] bool is_active(uint32_t contact) const { return rows_.entries.is_active(contact); }
  /// A bit for each colour that the body's contacts have.
  [[nodiscard]] uint64_t colors(size_t body) const { return rows_.colors[body]; }
  [[nodiscard]] const Contact* manifolds() const { return rows_.manifolds.data(); }
  /// By id plus one. Entry 0 has no extras.
  [[nodiscard]] const ContactExtras* extras() const { return rows_.extras.data(); }

  // Threads may write different contacts at once.
  Contact& edit_manifold(size_t contact) { return rows_.manifolds.edit(contact); }
  RowWriter<ContactImpulses> write_impulses() { return RowWriter(rows_.impulses); }
  /// Leaves its impulses alone. Returns whether its count of points has changed, which outdates the solver's plan.
  bool replace(uint32_t contact, const FreshContact& fresh);

  /// Adding many that `Dynamics::admit_contact` has admitted: `fill` is then owed for each offset in the gap. Threads
  /// may share that, if each pair stays with one of them.
  using Gap = Partition<ContactEntry>::Gap;
  Gap open(uint32_t count);
  void fill(Space& space, const Gap& gap, uint32_t offset, const ContactEntry& entry, uint32_t pair,
            const FreshContact& fresh);

  /// Whether each contact is in the list of its own pair, and in no other.
  [[nodiscard]] bool is_sound(const SpaceState& space) const;

 private:
  friend class Dynamics;
  friend StateAccess;

  void add_body(uint32_t body) { put(rows_.colors, body); }
  void admit(ContactEntry& entry);
  void remove(Space& space, uint32_t contact);
  void set_active(uint32_t contact, bool active) {
    active ? rows_.entries.activate(contact) : rows_.entries.deactivate(contact);
  }
  // These return whether the entry has changed.
  bool set_extras(uint32_t contact, const ContactExtras& given);
  bool set_enabled(uint32_t contact, bool enabled);

  struct Rows {
    IndexPool pool;
    Table<ContactRecord> records;
    Table<Contact> manifolds;
    Table<ContactImpulses> impulses;
    /// Only as long as needed.
    Table<ContactExtras> extras{1};
    Partition<ContactEntry> entries;
    Table<uint64_t> colors;
  } rows_;
};

inline bool ContactTable::replace(uint32_t contact, const FreshContact& fresh) {
  TUMBLE_ASSERT(fresh.point_count >= 1 && fresh.point_count <= contact_points);
  rows_.manifolds.edit(contact) = fresh.contact;
  ContactRecord& own = rows_.records.edit(contact);
  std::ranges::copy(fresh.part, own.part);
  own.kind = fresh.kind;
  return std::exchange(rows_.entries.edit(contact).point_count, fresh.point_count) != fresh.point_count;
}

}  // namespace tumble::core::TUMBLE_DIM
