// Which bodies need more than the plain wide solver. It is state, since a body stays for a while after its last need.
#pragma once

#include "base/table.hpp"

namespace tumble::core {

/// An island takes at most so many times the world's substeps.
inline constexpr uint8_t max_pace = 8;

struct StiffBodies {
  /// Its steps do not run while it sleeps.
  struct Entry {
    float mass = 0;
    uint8_t steps_left = 0;  ///< With the direct solver.
    uint8_t listed = 0;
    uint8_t column_steps = 0;  ///< As part of a column.
    /// How many times the world's substeps that column needs, or 0. Above `max_pace`, it needs the direct solver.
    uint8_t pace = 0;

    [[nodiscard]] bool has_steps() const { return steps_left > 0 || column_steps > 0; }
  };

  Table<Entry> by_body;
  /// At least the awake ones with steps left.
  Table<uint32_t> list;

  void relist(uint32_t body) {
    if (!by_body[body].has_steps() || by_body[body].listed) return;
    by_body.edit(body).listed = 1;
    list.push_back(body);
  }
};

}  // namespace tumble::core
