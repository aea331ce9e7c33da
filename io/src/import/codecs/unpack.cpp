// Base64, and bounded decompression.
#include "import/codecs/codecs.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
extern "C" {
#include <b64/cdecode.h>
}

#include <array>
#include <memory>

#include "failure.hpp"

namespace tumble::io {
namespace {

using Block = std::array<char, 16'384>;

/// Memory follows what the data truly holds, not what a header claims.
void append_block(std::string& bytes, const Block& block, size_t size, size_t limit) {
  if (size > limit - bytes.size()) {
    throw Failure("the compressed data holds more than the " + std::to_string(limit) + " bytes that it should");
  }
  bytes.append(block.data(), size);
}

}  // namespace

std::string from_base64(std::string_view text) {
  std::string bytes(text.size() + 1, '\0');
  base64_decodestate state;
  base64_init_decodestate(&state);
  bytes.resize(size_t(base64_decode_block(text.data(), int(text.size()), bytes.data(), &state)));
  return bytes;
}

std::string from_deflate(std::string_view packed, size_t limit) {
  constexpr int either_header = MAX_WBITS + 32;
  z_stream stream{};
  if (inflateInit2(&stream, either_header) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> guard(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = uInt(packed.size());
  std::string bytes;
  Block block;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = uInt(block.size());
    status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) throw Failure("the compressed data is cut short");
    if (status != Z_OK && status != Z_STREAM_END) {
      throw Failure(std::string("the compressed data is damaged: ") + (stream.msg ? stream.msg : zError(status)));
    }
    append_block(bytes, block, block.size() - stream.avail_out, limit);
  }
  return bytes;
}

std::string from_zstd(std::string_view packed, size_t limit) {
  const std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream(ZSTD_createDStream(), ZSTD_freeDStream);
  if (!stream) throw std::bad_alloc();
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  std::string bytes;
  Block block;
  for (size_t pending = 1; pending != 0 || input.pos < input.size;) {
    ZSTD_outBuffer output{block.data(), block.size(), 0};
    pending = ZSTD_decompressStream(stream.get(), &output, &input);
    if (ZSTD_isError(pending)) {
      throw Failure(std::string("the compressed data is damaged: ") + ZSTD_getErrorName(pending));
    }
    if (pending != 0 && output.pos == 0 && input.pos == input.size) throw Failure("the compressed data is cut short");
    append_block(bytes, block, output.pos, limit);
  }
  return bytes;
}

}  // namespace tumble::io
