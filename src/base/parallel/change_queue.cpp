#include "base/parallel/change_queue.hpp"

#include <bit>
#include <utility>

#include "base/sort.hpp"

namespace tumble::core {
namespace {

constexpr uint32_t samples_per_share = 4;

/// Keys are spread fairly evenly, so dealing them into bins leaves little to compare.
void sort_into(std::span<const Change> changes, Change* sorted, Array<uint32_t>& bins) {
  if (changes.empty()) return;
  const auto [least, most] = std::ranges::minmax(changes, {}, &Change::key);
  const int shift = std::max(int(std::bit_width(most.key - least.key)) - int(std::bit_width(changes.size())), 0);
  const auto bin_of = [shift, base = least.key](const Change& change) { return size_t((change.key - base) >> shift); };
  bins.assign(bin_of(most) + 1, 0);
  for (const Change& change : changes) ++bins[bin_of(change)];
  uint32_t next = 0, fullest = 0;
  for (uint32_t& bin : bins) {
    fullest = std::max(fullest, bin);
    next += std::exchange(bin, next);
  }
  for (const Change& change : changes) sorted[bins[bin_of(change)]++] = change;

  constexpr uint32_t most_to_insert = 24;
  uint32_t begin = 0;
  for (size_t bin = 0; fullest > most_to_insert && bin < bins.size(); begin = bins[bin++]) {
    if (bins[bin] - begin > most_to_insert) sort_items(std::span(sorted + begin, sorted + bins[bin]));
  }
  for (size_t i = 1; i < changes.size(); ++i) {
    const Change change = sorted[i];
    size_t at = i;
    for (; at > 0 && change.key <= sorted[at - 1].key && change < sorted[at - 1]; --at) sorted[at] = sorted[at - 1];
    sorted[at] = change;
  }
}

}  // namespace

void ChangeQueue::choose_borders(uint32_t count, uint32_t shares) {
  borders_.clear();
  const size_t stride = count / (shares * samples_per_share);
  size_t next = 0;
  for (const Buffer& buffer : buffers_) {
    for (; next < buffer.changes.size(); next += stride) borders_.push_back(buffer.changes[next].key);
    next -= buffer.changes.size();
  }
  sort_items(borders_);
}

void ChangeQueue::sort_share(uint64_t first_key, uint64_t end_key, uint32_t count, Buffer& buffer) {
  Change* own = at_least(buffer.share, count + 1);
  uint32_t below = 0, size = 0;
  for (const Buffer& other : buffers_) {
    for (const Change& change : other.changes) {
      own[size] = change;
      size += change.key - first_key < end_key - first_key ? 1 : 0;
      below += change.key < first_key ? 1 : 0;
    }
  }
  sort_into({own, size}, sorted_.data() + below, buffer.bins);
}

std::span<Change> ChangeQueue::sort(Workers& workers) {
  uint32_t count = 0;
  for (const Buffer& buffer : buffers_) count += uint32_t(buffer.changes.size());
  if (count == 0) return {};
  at_least(sorted_, count);
  const uint32_t shares = workers.shares(count, 96);
  if (!has_threads || (buffers_[0].changes.size() == count && shares == 1)) {
    sort_into(buffers_[0].changes, sorted_.data(), buffers_[0].bins);
  } else {
    if (shares > 1) choose_borders(count, shares);
    workers.for_pieces(shares, 1, [&](uint32_t share, uint32_t next, int worker) {
      sort_share(share == 0 ? 0 : borders_[size_t(share) * samples_per_share],
                 next == shares ? UINT64_MAX : borders_[size_t(next) * samples_per_share], count, buffers_[worker]);
    });
  }
  for (Buffer& buffer : buffers_) buffer.changes.clear();
  return {sorted_.data(), count};
}

}  // namespace tumble::core
