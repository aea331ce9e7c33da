#include "base/chunk_stamps.hpp"

#include <algorithm>
#include <bit>

namespace tumble::core {
namespace {

constexpr std::memory_order relaxed = std::memory_order_relaxed;

/// One for the program, since snapshots pass between worlds. Stamps only ever save a copy, so they decide no result.
std::atomic<uint64_t> last_stamp = 0;

}  // namespace

void ChunkStamps::mark(size_t chunk) {
  std::atomic<uint64_t>& marks = sections_[chunk / section_size].marks;
  const uint64_t bit = uint64_t{1} << chunk % section_size;
  if ((marks.load(relaxed) & bit) != 0) return;
  if (marks.fetch_or(bit, relaxed) == 0) any_marked_.store(true, relaxed);
}

void ChunkStamps::set_count(size_t count) {
  stamps_.resize(count);
  sections_.resize((count + section_size - 1) / section_size);
}

void ChunkStamps::seal(size_t first_new, size_t count) {
  const bool resized = count != stamps_.size(), marked = any_marked_.load(relaxed);
  if (!resized && !marked && first_new >= count) return;
  const uint64_t stamp = last_stamp.fetch_add(1, relaxed) + 1;
  set_count(count);
  for (size_t index = 0; marked && index < sections_.size(); ++index) {
    Section& section = sections_[index];
    uint64_t marks = section.marks.load(relaxed);
    if (marks == 0) continue;
    section.marks.store(0, relaxed);
    section.stamp = stamp;
    for (; marks != 0; marks &= marks - 1) {
      const size_t chunk = index * section_size + size_t(std::countr_zero(marks));
      if (chunk < count) stamps_[chunk] = stamp;
    }
  }
  any_marked_.store(false, relaxed);
  for (size_t chunk = first_new; chunk < count; ++chunk) stamps_[chunk] = sections_[chunk / section_size].stamp = stamp;
  // A section that has lost chunks no longer holds what its stamp stood for.
  if (resized && count > 0) sections_.back().stamp = stamp;
}

void ChunkStamps::follow(const ChunkStamps& other, void (*copy)(void*, size_t, size_t), void* context) {
  set_count(other.stamps_.size());
  size_t first = 0, end = 0;
  for (size_t index = 0; index < sections_.size(); ++index) {
    if (sections_[index].stamp == other.sections_[index].stamp) continue;
    sections_[index].stamp = other.sections_[index].stamp;
    const size_t last = std::min((index + 1) * section_size, stamps_.size());
    for (size_t chunk = index * section_size; chunk < last; ++chunk) {
      if (stamps_[chunk] == other.stamps_[chunk]) continue;
      stamps_[chunk] = other.stamps_[chunk];
      if (chunk != end) {
        if (end > first) copy(context, first, end);
        first = chunk;
      }
      end = chunk + 1;
    }
  }
  if (end > first) copy(context, first, end);
}

}  // namespace tumble::core
