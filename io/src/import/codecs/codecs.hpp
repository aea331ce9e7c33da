// Data as level files pack it, each kind unpacked by its own library. Each function throws a `Failure` with the cause,
// to which its caller adds the place. The web package has its own for all but PNG.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tumble::io {

/// The unsigned number of `size` bytes, up to 4, at `offset`. The caller has checked that they are there.
inline uint32_t little_endian(std::string_view bytes, size_t offset, size_t size = 4) {
  uint32_t number = 0;
  for (size_t i = 0; i < size; ++i) number |= uint32_t{static_cast<unsigned char>(bytes[offset + i])} << (8 * i);
  return number;
}

/// What is no digit is skipped, so the caller checks the size.
std::string from_base64(std::string_view text);

/// Unpacks zlib or gzip data. It stops, and fails, as soon as there are more than `limit` bytes.
std::string from_deflate(std::string_view packed, size_t limit);

/// The same for Zstandard.
std::string from_zstd(std::string_view packed, size_t limit);

enum class MeshoptMode : uint8_t { Attributes, Triangles, Indices };
enum class MeshoptFilter : uint8_t { None, Octahedral, Quaternion, Exponential };

/// `count` elements of `stride` bytes. The caller has checked that those suit the mode and the filter.
std::string from_meshopt(std::string_view packed, size_t count, size_t stride, MeshoptMode mode, MeshoptFilter filter);

struct DracoMesh {
  std::vector<float> positions;
  std::vector<uint32_t> indices;
};

DracoMesh from_draco(std::string_view packed, uint32_t position_id);

struct Image {
  int width = 0;
  int height = 0;
  std::vector<uint16_t> grey_and_alpha;  ///< Row by row from the top, two for each pixel.
};

/// It fails before unpacking anything if there are more than `max_pixels`.
Image from_png(std::string_view bytes, size_t max_pixels);

}  // namespace tumble::io
