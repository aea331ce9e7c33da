#include "dynamics/solver/batches.hpp"

#include <utility>

namespace tumble::core::TUMBLE_DIM {

void Dealer::find_runs(Keys keys, uint32_t stretches) {
  const size_t key_count = size_t(keys.groups) * keys.kinds * keys.grades;
  runs_.clear();
  uint32_t next = 0;
  for (uint32_t group = 0, key = 0; group < keys.groups; ++group) {
    for (uint32_t kind = 0; kind < keys.kinds; ++kind, key += keys.grades) {
      const uint32_t first = next;
      for (size_t stretch = 0; stretch < stretches; ++stretch) {
        for (uint32_t& counter : std::span(counts_.data() + stretch * key_count + key, keys.grades))
          next += std::exchange(counter, next);
      }
      if (next > first) runs_.push_back({{first, next}, group, kind});
    }
  }
}

void ColoredBatches::reset(size_t group_count) {
  groups_.assign(group_count, {});
  batches.clear();
  colors_.clear();
}

void ColoredBatches::add(uint32_t group, Range entries, uint8_t color, uint32_t width) {
  OfGroup& own = groups_[group];
  if (own.batches.size() == 0) {
    own.batches.begin = own.batches.end = uint32_t(batches.size());
    own.colors.begin = own.colors.end = uint32_t(colors_.size());
  }
  if (std::exchange(last_color_, color) != color || own.colors.size() == 0) {
    colors_.push_back({{own.batches.size(), 0}, is_overflow(color)});
    ++own.colors.end;
  }
  batches.resize(batches.size() + (entries.size() + width - 1) / width);
  for (uint32_t first = entries.begin; first < entries.end; first += width)
    batches[own.batches.end++] = {first, min(width, entries.end - first)};
  colors_.back().batches.end = own.batches.size();
}

Range ColoredBatches::entries_of(uint32_t group) const {
  const std::span<const Batch> own = range_of(group).of(batches);
  return own.empty() ? Range{} : Range{own.front().first, own.back().first + own.back().count};
}

}  // namespace tumble::core::TUMBLE_DIM
