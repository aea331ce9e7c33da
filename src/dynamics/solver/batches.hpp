// Sorts a set's constraints by group and colour, into batches that go through a kernel together.
#pragma once

#include "dynamics/islands/colors.hpp"
#include "dynamics/solver/kernels.hpp"
#include "dynamics/solver/runner.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A stable counting sort, in parallel over stretches of the entries. Within a kind, a stretch's entries stay together
/// for its thread's cache.
class Dealer {
 public:
  /// How entries are told apart: by group, then kind, then grade within the kind.
  struct Keys {
    uint32_t groups;
    uint32_t kinds;
    uint32_t grades;
  };
  /// Constraints of one group and kind, which may share batches.
  struct Run {
    Range entries;
    uint32_t group;
    uint32_t kind;
  };

  /// `key_of(index)` is none for an entry that is left out.
  template <class Entry, class KeyOf>
  std::span<const Run> deal(std::span<const Entry> given, Keys keys, const KeyOf& key_of, Array<Entry>& into,
                            Workers& workers) {
    const auto count = uint32_t(given.size()), key_count = keys.groups * keys.kinds * keys.grades;
    const uint32_t grain = count / workers.shares(count, 512) + 1, stretches = (count + grain - 1) / grain;
    uint32_t* all_counts = at_least(counts_, size_t(key_count) * stretches);
    const auto counts_from = [&](uint32_t begin) { return all_counts + size_t(begin / grain) * key_count; };
    workers.for_pieces(count, grain, [&](uint32_t begin, uint32_t end, int /*worker*/) {
      uint32_t* counts = counts_from(begin);
      std::fill_n(counts, key_count, 0);
      for (uint32_t index = begin; index < end; ++index) {
        if (const uint32_t key = key_of(index); key != none) ++counts[key];
      }
    });
    find_runs(keys, stretches);
    Entry* sorted = at_least(into, count);
    workers.for_pieces(count, grain, [&](uint32_t begin, uint32_t end, int /*worker*/) {
      uint32_t* positions = counts_from(begin);
      for (uint32_t index = begin; index < end; ++index) {
        if (const uint32_t key = key_of(index); key != none) sorted[positions[key]++] = given[index];
      }
    });
    return runs_;
  }

 private:
  /// Also turns the counts into positions.
  void find_runs(Keys keys, uint32_t stretches);

  Array<uint32_t> counts_;
  Array<Run> runs_;
};

class ColoredBatches {
 public:
  void reset(size_t group_count);
  /// `entries` are of one colour and kind, and follow what the group already has. A batch takes `width` of them.
  void add(uint32_t group, Range entries, uint8_t color, uint32_t width);

  [[nodiscard]] Range range_of(uint32_t group) const { return groups_[group].batches; }
  [[nodiscard]] std::span<const ColorRun> colors_of(uint32_t group) const { return groups_[group].colors.of(colors_); }
  [[nodiscard]] Range entries_of(uint32_t group) const;

  Array<Batch> batches;

 private:
  struct OfGroup {
    Range batches;
    Range colors;
  };

  Array<OfGroup> groups_;
  Array<ColorRun> colors_;
  uint8_t last_color_ = 0;
};

}  // namespace tumble::core::TUMBLE_DIM
