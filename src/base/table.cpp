#include "base/table.hpp"

#include <cstring>

namespace tumble::core {

void TableHistory::seal(size_t size, size_t chunk_rows) const {
  const size_t count = (size + chunk_rows - 1) / chunk_rows;
  const bool same_rows = unchanged_end_ == size && sealed_size_ == size;
  stamps_.seal(same_rows ? count : unchanged_end_ / chunk_rows, count);
  // Only if need be, since several worlds may restore one snapshot at once.
  if (!same_rows) unchanged_end_ = sealed_size_ = size;
}

void TableHistory::follow(RawArray& rows, const TableHistory& other, const RawArray& other_rows,
                          RawArray::Layout layout, size_t chunk_rows) {
  if (this == &other) return;
  if (other_rows.count <= chunk_rows) {
    rows.assign(other_rows.items, other_rows.count, layout);
    unchanged_end_ = 0;
    return;
  }
  other.seal(other_rows.count, chunk_rows);
  seal(rows.count, chunk_rows);
  if (other_rows.count > rows.count) rows.make_room(other_rows.count - rows.count, layout);
  unchanged_end_ = sealed_size_ = rows.count = other_rows.count;
  struct Bytes {
    const char* from;
    char* to;
    size_t chunk, all;
  } bytes{static_cast<const char*>(other_rows.items), static_cast<char*>(rows.items), chunk_rows * layout.size,
          rows.count * layout.size};
  const auto copy = [](void* context, size_t first, size_t end) {
    const auto [from, to, chunk, all] = *static_cast<Bytes*>(context);
    std::memcpy(to + first * chunk, from + first * chunk, std::min(end * chunk, all) - first * chunk);
  };
  stamps_.follow(other.stamps_, copy, &bytes);
}

}  // namespace tumble::core
