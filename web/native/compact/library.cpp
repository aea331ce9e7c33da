// The code that all vectors share, and small versions of a few other functions of libc++.
#include <cmath>
#include <string>

#include "compact/vector.hpp"

namespace tumble::web {

[[gnu::noinline]] void Bytes::move_to(size_t size, size_t alignment) {
  auto* block = size > 0 ? static_cast<char*>(::operator new(size, std::align_val_t(alignment))) : nullptr;
  const auto used = size_t(last - first);
  if (used > 0) std::memcpy(block, first, used);
  ::operator delete(first);
  *this = {block, block + used, block + size};
}

[[gnu::noinline]] char* Bytes::extend(size_t size, size_t alignment) {
  const auto used = size_t(last - first);
  if (size > size_t(limit - last)) move_to(used + std::max(used, size), alignment);
  return std::exchange(last, last + size);
}

[[gnu::noinline]] char* Bytes::open(size_t offset, size_t size, size_t alignment) {
  const char* old_end = extend(size, alignment);
  char* hole = first + offset;
  if (hole != old_end) std::memmove(hole + size, hole, size_t(old_end - hole));
  return hole;
}

[[gnu::noinline]] void Bytes::assign(const void* from, size_t size, size_t alignment) {
  last = first;
  if (size > 0) std::memmove(extend(size, alignment), from, size);
}

[[gnu::noinline]] void Bytes::resize(size_t size, const void* item, size_t item_size, size_t alignment) {
  const auto used = size_t(last - first);
  if (size <= used) {
    last = first + size;
    return;
  }
  const size_t added = size - used;
  char* start = extend(added, alignment);
  std::memcpy(start, item, item_size);
  for (size_t done = item_size; done < added; done *= 2) std::memcpy(start + done, start, std::min(done, added - done));
}

namespace {

std::string digits_of(uint64_t size, bool negative) {
  char text[21];
  char* first = std::end(text);
  do {
    *--first = char('0' + size % 10);
    size /= 10;
  } while (size > 0);
  if (negative) *--first = '-';
  return {first, size_t(std::end(text) - first)};
}

}  // namespace
}  // namespace tumble::web

/// Long division, in which every subtraction is exact. The divisor must be positive and finite.
extern "C" double fmod(double value, double divisor) {
  double rest = std::abs(value), step = divisor;
  if (!std::isfinite(rest)) return rest - rest;
  while (step * 2 <= rest) step *= 2;
  for (; step >= divisor; step /= 2) rest -= rest >= step ? step : 0;
  return std::copysign(rest, value);
}

_LIBCPP_BEGIN_NAMESPACE_STD

template class basic_string<char>;  // Compiled here, strings are optimised with the rest.

string to_string(unsigned long long value) { return tumble::web::digits_of(value, false); }
string to_string(long long value) { return tumble::web::digits_of(value < 0 ? 0 - uint64_t(value) : value, value < 0); }
string to_string(unsigned long value) { return to_string(uint64_t(value)); }
string to_string(unsigned value) { return to_string(uint64_t(value)); }
string to_string(int value) { return to_string(int64_t(value)); }

_LIBCPP_END_NAMESPACE_STD
