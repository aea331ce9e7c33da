// Binary data as level files pack it. Each function throws a `Failure` with the cause, to which its caller adds the
// place.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tumble::io {

/// The unsigned number of `size` bytes, up to 4, at `offset`. The caller has checked that they are there.
inline uint32_t little_endian(std::string_view bytes, size_t offset, size_t size = 4) {
  uint32_t number = 0;
  for (size_t i = 0; i < size; ++i) number |= uint32_t{static_cast<unsigned char>(bytes[offset + i])} << (8 * i);
  return number;
}

/// White space is skipped, and the padding is optional.
std::string from_base64(std::string_view text);

/// Unpacks zlib or gzip data. It stops, and fails, as soon as there are more than `limit` bytes.
std::string from_deflate(std::string_view packed, size_t limit);

/// The same for Zstandard.
std::string from_zstd(std::string_view packed, size_t limit);

}  // namespace tumble::io
