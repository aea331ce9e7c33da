#include "base/sorted_notes.hpp"

#include <bit>
#include <utility>

namespace tumble::core {
namespace {

constexpr uint32_t samples_per_share = 4;

/// Keys are spread fairly evenly, so dealing them into bins leaves little to compare.
void sort_into(std::span<const Note> notes, Note* sorted, Array<uint32_t>& bins) {
  if (notes.empty()) return;
  const auto [least, most] = std::ranges::minmax(notes, {}, &Note::key);
  const int shift = std::max(int(std::bit_width(most.key - least.key)) - int(std::bit_width(notes.size())), 0);
  const auto bin_of = [shift, base = least.key](const Note& note) { return size_t((note.key - base) >> shift); };
  bins.assign(bin_of(most) + 1, 0);
  for (const Note& note : notes) ++bins[bin_of(note)];
  uint32_t next = 0, fullest = 0;
  for (uint32_t& bin : bins) {
    fullest = std::max(fullest, bin);
    next += std::exchange(bin, next);
  }
  for (const Note& note : notes) sorted[bins[bin_of(note)]++] = note;

  constexpr uint32_t most_to_insert = 24;
  uint32_t begin = 0;
  for (size_t bin = 0; fullest > most_to_insert && bin < bins.size(); begin = bins[bin++]) {
    if (bins[bin] - begin > most_to_insert) std::sort(sorted + begin, sorted + bins[bin]);
  }
  for (size_t i = 1; i < notes.size(); ++i) {
    const Note note = sorted[i];
    size_t at = i;
    for (; at > 0 && note.key <= sorted[at - 1].key && note < sorted[at - 1]; --at) sorted[at] = sorted[at - 1];
    sorted[at] = note;
  }
}

}  // namespace

void SortedNotes::choose_borders(uint32_t count, uint32_t shares) {
  borders_.clear();
  const size_t stride = count / (shares * samples_per_share);
  size_t next = 0;
  for (const Desk& desk : desks_) {
    for (; next < desk.notes.size(); next += stride) borders_.push_back(desk.notes[next].key);
    next -= desk.notes.size();
  }
  std::ranges::sort(borders_);
}

void SortedNotes::sort_share(uint64_t first_key, uint64_t end_key, uint32_t count, Desk& desk) {
  Note* own = at_least(desk.share, count + 1);
  uint32_t below = 0, size = 0;
  for (const Desk& other : desks_) {
    for (const Note& note : other.notes) {
      own[size] = note;
      size += note.key - first_key < end_key - first_key ? 1 : 0;
      below += note.key < first_key ? 1 : 0;
    }
  }
  sort_into({own, size}, sorted_.data() + below, desk.bins);
}

std::span<Note> SortedNotes::sort(Workers& workers) {
  uint32_t count = 0;
  for (const Desk& desk : desks_) count += uint32_t(desk.notes.size());
  if (count == 0) return {};
  at_least(sorted_, count);
  const uint32_t shares = workers.shares(count, 96);
  if (!has_threads || (desks_[0].notes.size() == count && shares == 1)) {
    sort_into(desks_[0].notes, sorted_.data(), desks_[0].bins);
  } else {
    if (shares > 1) choose_borders(count, shares);
    workers.for_pieces(shares, 1, [&](uint32_t share, uint32_t next, int worker) {
      sort_share(share == 0 ? 0 : borders_[size_t(share) * samples_per_share],
                 next == shares ? UINT64_MAX : borders_[size_t(next) * samples_per_share], count, desks_[worker]);
    });
  }
  for (Desk& desk : desks_) desk.notes.clear();
  return {sorted_.data(), count};
}

}  // namespace tumble::core
