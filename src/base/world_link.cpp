#include "base/world_link.hpp"

namespace tumble::detail {

void retain(WorldLink* link) { link->users.fetch_add(1, std::memory_order_relaxed); }

void release(WorldLink* link) {
  if (link->users.fetch_sub(1, std::memory_order_acq_rel) == 1) delete link;
}

}  // namespace tumble::detail
