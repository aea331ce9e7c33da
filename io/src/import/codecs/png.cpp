// PNG images, through a private copy of stb_image that cannot clash with a game's.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#include <stb_image.h>

#include <memory>

#include "failure.hpp"
#include "import/codecs/codecs.hpp"

namespace tumble::io {

Image from_png(std::string_view bytes, size_t max_pixels) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  Image image;
  int channels = 0;
  if (stbi_info_from_memory(data, int(bytes.size()), &image.width, &image.height, &channels) == 0)
    throw Failure("not a valid PNG image: its header is damaged");
  const uint64_t count = uint64_t(image.width) * uint64_t(image.height);
  if (count > max_pixels) {
    throw Failure("its " + std::to_string(image.width) + " x " + std::to_string(image.height) +
                  " pixels are over the limit of " + std::to_string(max_pixels));
  }
  const std::unique_ptr<stbi_us, void (*)(void*)> pixels(
      stbi_load_16_from_memory(data, int(bytes.size()), &image.width, &image.height, &channels, 2), stbi_image_free);
  if (!pixels) throw Failure("not a valid PNG image: its pixels are damaged or cut short");
  image.grey_and_alpha.assign(pixels.get(), pixels.get() + 2 * count);
  return image;
}

}  // namespace tumble::io
