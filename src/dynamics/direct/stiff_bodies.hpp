// Which bodies the direct solver looks after. It is state, since a body stays for a while after its last need.
#pragma once

#include "base/table.hpp"

namespace tumble::core {

struct StiffBodies {
  struct Entry {
    float mass = 0;
    uint8_t steps_left = 0;  ///< They do not run while it sleeps.
    uint8_t listed = 0;
  };

  Table<Entry> by_body;
  /// At least the awake ones with steps left.
  Table<uint32_t> list;

  void relist(uint32_t body) {
    if (by_body[body].steps_left == 0 || by_body[body].listed) return;
    by_body.edit(body).listed = 1;
    list.push_back(body);
  }
};

}  // namespace tumble::core
