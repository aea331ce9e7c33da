// Writing images as PNG and GIF files. A failure throws.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct st_gif;

namespace tumble::sandbox {

/// Rows from the top, with red, green and blue for each pixel.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> rgb;
};

void write_png(const std::string& path, const Image& image);

/// Colours join one palette as they first appear, so what stands still costs nothing after the first frame.
class GifWriter {
 public:
  GifWriter(std::string path, int width, int height);
  ~GifWriter();
  GifWriter(const GifWriter&) = delete;
  GifWriter& operator=(const GifWriter&) = delete;

  void add(const Image& image, double seconds);
  void close();

 private:
  void extend_palette(const Image& image);

  std::string path_;
  st_gif* file_ = nullptr;
  std::vector<uint8_t> palette_;
  std::vector<int16_t> index_of_;  ///< For each colour of 18 bits, or -1.
  std::vector<uint8_t> last_frame_;
  double time_owed_ = 0;
};

}  // namespace tumble::sandbox
