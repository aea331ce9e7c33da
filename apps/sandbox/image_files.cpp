// PNG through stb, and GIF through cgif, which leaves the choice of colours to its caller.
#include "image_files.hpp"

#include <cgif.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace tumble::sandbox {
namespace {

constexpr size_t color_cells = 1 << 18;
/// The index that shows the frame before. The colours come after it.
constexpr uint8_t unchanged = 0;

size_t cell_of(const uint8_t* rgb) {
  return size_t(rgb[0] >> 2) << 12 | size_t(rgb[1] >> 2) << 6 | size_t(rgb[2] >> 2);
}

std::runtime_error cannot_write(const std::string& path) { return std::runtime_error("cannot write " + path); }

}  // namespace

void write_png(const std::string& path, const Image& image) {
  if (stbi_write_png(path.c_str(), image.width, image.height, 3, image.rgb.data(), 3 * image.width) == 0)
    throw cannot_write(path);
}

GifWriter::GifWriter(std::string path, int width, int height)
    : path_(std::move(path)), palette_(3), index_of_(color_cells, -1) {
  CGIF_Config config{};
  config.path = path_.c_str();
  config.attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE;
  config.width = uint16_t(width);
  config.height = uint16_t(height);
  file_ = cgif_newgif(&config);
  if (file_ == nullptr) throw cannot_write(path_);
}

GifWriter::~GifWriter() {
  if (file_ != nullptr) cgif_close(file_);
}

/// The commonest new colours go first. One gets an entry if the palette has nothing near it, and the fuller the
/// palette, the farther counts as near.
void GifWriter::extend_palette(const Image& image) {
  std::vector<int> counts(color_cells);
  std::vector<const uint8_t*> fresh;
  for (size_t i = 0; i < image.rgb.size(); i += 3) {
    const size_t cell = cell_of(&image.rgb[i]);
    if (index_of_[cell] < 0 && counts[cell]++ == 0) fresh.push_back(&image.rgb[i]);
  }
  std::sort(fresh.begin(), fresh.end(), [&](const uint8_t* a, const uint8_t* b) {
    return std::pair(counts[cell_of(a)], cell_of(a)) > std::pair(counts[cell_of(b)], cell_of(b));
  });
  for (const uint8_t* color : fresh) {
    const int size = int(palette_.size() / 3);
    int best = size, least = INT32_MAX;
    for (int index = 1; index < size; ++index) {
      int distance = 0;
      for (int k = 0; k < 3; ++k)
        distance += (color[k] - palette_[3 * index + k]) * (color[k] - palette_[3 * index + k]);
      if (distance < least) best = index;
      least = std::min(least, distance);
    }
    if (size < 256 && least > 20 + size * size / 100) {
      best = size;
      palette_.insert(palette_.end(), color, color + 3);
    }
    index_of_[cell_of(color)] = int16_t(best);
  }
}

void GifWriter::add(const Image& image, double seconds) {
  extend_palette(image);
  std::vector<uint8_t> pixels(image.rgb.size() / 3);
  last_frame_.resize(pixels.size(), unchanged);
  for (size_t i = 0; i < pixels.size(); ++i) {
    const auto index = uint8_t(index_of_[cell_of(&image.rgb[3 * i])]);
    pixels[i] = std::exchange(last_frame_[i], index) == index ? unchanged : index;
  }
  // A delay is in hundredths of a second, and viewers slow down one below 2.
  time_owed_ += 100 * seconds;
  CGIF_FrameConfig frame{};
  frame.delay = uint16_t(std::clamp(std::round(time_owed_), 2.0, 65535.0));
  time_owed_ -= frame.delay;
  frame.attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE | CGIF_FRAME_ATTR_HAS_SET_TRANS;
  frame.transIndex = unchanged;
  frame.pLocalPalette = palette_.data();
  frame.numLocalPaletteEntries = uint16_t(palette_.size() / 3);
  frame.pImageData = pixels.data();
  if (cgif_addframe(file_, &frame) != CGIF_OK) throw cannot_write(path_);
}

void GifWriter::close() {
  if (cgif_close(std::exchange(file_, nullptr)) != CGIF_OK) throw cannot_write(path_);
}

}  // namespace tumble::sandbox
