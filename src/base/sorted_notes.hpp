// What workers note down in a parallel loop, in an order that does not depend on who noted what.
#pragma once

#include <span>

#include "base/workers.hpp"

namespace tumble::core {

struct Note {
  uint64_t key;
  uint32_t kind;
  uint32_t item;

  auto operator<=>(const Note&) const = default;
};

class SortedNotes {
 public:
  void fit(const Workers& workers) { desks_.fit(workers); }
  void add(int worker, const Note& note) { desks_[worker].notes.push_back(note); }

  /// All that was added since the last call, in rising order. The workers share the sorting.
  std::span<Note> sort(Workers& workers);

 private:
  struct Desk {
    Array<Note> notes;
    Array<Note> share;
    Array<uint32_t> bins;
  };

  void choose_borders(uint32_t count, uint32_t shares);
  void sort_share(uint64_t first_key, uint64_t end_key, uint32_t count, Desk& desk);

  PerWorker<Desk> desks_;
  Array<uint64_t> borders_;
  Array<Note> sorted_;
};

}  // namespace tumble::core
