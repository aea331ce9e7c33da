// How the tables whose indices come from a pool are coded.
//
// Of a free slot only the generation is kept, so what it last held never reaches the bytes.
#pragma once

#include "collision/space/space.hpp"
#include "world/portable/fields.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Serials are a world's own affair. Until a world adopts them, objects that were read have this one.
inline constexpr uint64_t read_serial = 1;

/// Gives, for each slot, whether it is in use.
Array<uint8_t> code_pool(Coder& coder, IndexPool& pool);
void code_name(Coder& coder, Names& names, uint32_t& key);
/// Returns whether the slot is in use and there is no fault.
bool code_identity(Coder& coder, Identity& identity, Names& names, bool used);
/// As a field it is passed over, since `code_slots` has seen to it.
inline void code(Coder& /*coder*/, Identity& /*identity*/) {}

TUMBLE_FIELDS(EdgeLinks, next, previous)

/// Codes a pool and the identities of its records, and calls `visit(index, record)` for those in use.
template <class Record, class Visit>
void code_slots(Coder& coder, IndexPool& pool, Table<Record>& records, Names& names, const Visit& visit) {
  const Array<uint8_t> used = code_pool(coder, pool);
  for (uint32_t index = 0; index < used.size() && coder.ok(); ++index) {
    Record& record = coder.reading() ? put(records, index) : records.edit(index);
    if (code_identity(coder, record.identity, names, used[index] != 0)) visit(index, record);
  }
}

/// Codes the order of a partition that has an entry for each index that is `used`, and calls `visit(entry)`.
template <class Entry, class Visit>
void code_partition(Coder& coder, Partition<Entry>& partition, Array<uint8_t> used, const Visit& visit) {
  auto [entries, positions, active] = StateAccess::members<3>(partition);
  const auto count = uint32_t(std::ranges::count(used, 1));
  active = uint32_t(coder.whole(active, count));
  for (uint32_t place = 0; place < count && coder.ok(); ++place) {
    Entry& entry = coder.reading() ? put(entries, place) : entries.edit(place);
    coder(entry.id);
    if (!coder.require(entry.id < used.size() && std::exchange(used[entry.id], 0) != 0, "an entry has a wrong id"))
      return;
    put(positions, entry.id, place);
    visit(entry);
  }
}

/// Beyond this, a square is not finite.
inline bool is_in_range(const Vec& value) { return max_coordinate(abs(value)) <= 4 * far_away; }
inline bool is_in_range(float value) { return abs(value) <= 4 * far_away; }
inline bool is_in_range(const Position& value) { return is_finite(value) && is_in_range(cast<float>(value)); }
inline bool is_unit(const Vec& value) { return abs(length_squared(value) - 1) < 1e-3f; }

}  // namespace tumble::core::TUMBLE_DIM
