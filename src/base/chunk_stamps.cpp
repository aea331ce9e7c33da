// Sections are themselves gathered in volumes of 64, so that even a table of many megabytes takes only a few looks.
// `sections_` holds for each volume a head, whose marks and stamp stand for its sections, and then those sections.
#include "base/chunk_stamps.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/platform.hpp"

namespace tumble::core {
namespace {

constexpr std::memory_order relaxed = std::memory_order_relaxed;
constexpr size_t volume_size = 64;

size_t head_of(size_t section) { return section / volume_size * (volume_size + 1); }
size_t place_of(size_t section) { return section + section / volume_size + 1; }

/// Clears the marks, and calls `visit(first + bit)` for each that lies before `end`.
template <class Visit>
void take_marks(std::atomic<uint64_t>& marks, size_t first, size_t end, const Visit& visit) {
  uint64_t left = marks.load(relaxed);
  if (left != 0) marks.store(0, relaxed);
  for (; left != 0; left &= left - 1) {
    if (const size_t index = first + size_t(std::countr_zero(left)); index < end) visit(index);
  }
}

}  // namespace

void ChunkStamps::mark(size_t chunk) {
  const size_t section = chunk / section_size;
  std::atomic<uint64_t>& marks = sections_[place_of(section)].marks;
  const uint64_t bit = uint64_t{1} << chunk % section_size;
  if ((marks.load(relaxed) & bit) != 0 || marks.fetch_or(bit, relaxed) != 0) return;
  sections_[head_of(section)].marks.fetch_or(uint64_t{1} << section % volume_size, relaxed);
  any_marked_.store(true, relaxed);
}

void ChunkStamps::set_count(size_t count) {
  stamps_.resize(count);
  sections_.resize(count > 0 ? place_of((count - 1) / section_size) + 1 : 0);
}

void ChunkStamps::seal(size_t first_new, size_t count) {
  const bool resized = count != stamps_.size(), marked = any_marked_.load(relaxed);
  if (!resized && !marked && first_new >= count) return;
  // New to the whole program, since snapshots pass between worlds. Stamps only save a copy, so they decide no result.
  const uint64_t stamp = next_stamp();
  const auto renew = [&](size_t section) {
    sections_[place_of(section)].stamp = sections_[head_of(section)].stamp = stamp;
  };
  set_count(count);
  const size_t section_count = (count + section_size - 1) / section_size;
  for (size_t first = 0; marked && first < section_count; first += volume_size) {
    take_marks(sections_[head_of(first)].marks, first, section_count, [&](size_t section) {
      renew(section);
      take_marks(sections_[place_of(section)].marks, section * section_size, count,
                 [&](size_t chunk) { stamps_[chunk] = stamp; });
    });
  }
  any_marked_.store(false, relaxed);
  if (first_new < count) {
    std::fill(stamps_.begin() + ptrdiff_t(first_new), stamps_.end(), stamp);
    for (size_t section = first_new / section_size; section < section_count; ++section) renew(section);
  }
  // A section that has lost chunks no longer holds what its stamp stood for.
  if (resized && count > 0) renew(section_count - 1);
}

void ChunkStamps::follow(const ChunkStamps& other, void (*copy)(void*, size_t, size_t), void* context) {
  const size_t count = other.stamps_.size(), section_count = (count + section_size - 1) / section_size;
  set_count(count);
  const auto take_stamp = [&](size_t place) {
    return std::exchange(sections_[place].stamp, other.sections_[place].stamp) != other.sections_[place].stamp;
  };
  size_t first = 0, end = 0;
  const auto follow_section = [&](size_t section) {
    uint64_t* own = stamps_.data();
    const uint64_t* theirs = other.stamps_.data();
    for (size_t chunk = section * section_size, last = std::min(chunk + section_size, count); chunk < last; ++chunk) {
      if (own[chunk] == theirs[chunk]) continue;
      own[chunk] = theirs[chunk];
      if (chunk != end) {
        if (end > first) copy(context, first, end);
        first = chunk;
      }
      end = chunk + 1;
    }
  };
  for (size_t start = 0; start < section_count; start += volume_size) {
    if (!take_stamp(head_of(start))) continue;
    for (size_t section = start; section < std::min(start + volume_size, section_count); ++section) {
      if (take_stamp(place_of(section))) follow_section(section);
    }
  }
  if (end > first) copy(context, first, end);
}

}  // namespace tumble::core
