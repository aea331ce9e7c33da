// How a record with an identity gets its slot.
#pragma once

#include "collision/space/space.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Puts the record into a free slot, with a new serial and that slot's next generation. Returns the slot.
template <class Record>
uint32_t open_slot(Space& space, IndexPool& pool, Table<Record>& records, const Record& record = {}) {
  const uint32_t index = pool.take();
  const uint32_t generation = index < records.size() ? records[index].identity.generation : 0;
  space.open(put(records, index, record).identity, generation);
  return index;
}

}  // namespace tumble::core::TUMBLE_DIM
