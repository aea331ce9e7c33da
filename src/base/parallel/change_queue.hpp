// Changes that workers queue in a parallel loop, in an order that does not depend on who queued which.
#pragma once

#include <span>

#include "base/parallel/workers.hpp"

namespace tumble::core {

struct Change {
  uint64_t key;
  uint32_t kind;
  uint32_t item;

  auto operator<=>(const Change&) const = default;
};

class ChangeQueue {
 public:
  void fit(const Workers& workers) { buffers_.fit(workers); }
  void add(int worker, const Change& change) { buffers_[worker].changes.push_back(change); }

  /// All that was added since the last call, in rising order. The workers share the sorting.
  std::span<Change> sort(Workers& workers);

 private:
  struct Buffer {
    Array<Change> changes;
    Array<Change> share;
    Array<uint32_t> bins;
  };

  void choose_borders(uint32_t count, uint32_t shares);
  void sort_share(uint64_t first_key, uint64_t end_key, uint32_t count, Buffer& buffer);

  PerWorker<Buffer> buffers_;
  Array<uint64_t> borders_;
  Array<Change> sorted_;
};

}  // namespace tumble::core
