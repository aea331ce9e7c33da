// Base64, and bounded decompression. No other file includes zlib or zstd.
#include "import/bytes.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <memory>

#include "failure.hpp"
#include "text.hpp"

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

int base64_digit(char letter) {
  if (letter >= 'A' && letter <= 'Z') return letter - 'A';
  if (letter >= 'a' && letter <= 'z') return letter - 'a' + 26;
  if (letter >= '0' && letter <= '9') return letter - '0' + 52;
  return letter == '+' ? 62 : letter == '/' ? 63 : -1;
}

}  // namespace

std::string from_base64(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  uint32_t bits = 0;
  int count = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const int digit = base64_digit(text[at]);
    if (digit < 0) {
      if (std::string_view(" \t\r\n").find(text[at]) != std::string_view::npos) continue;
      throw Failure("not valid base64, at " + in_quotes(text.substr(at, 12)));
    }
    bits = (bits << 6) | uint32_t(digit);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += char(bits >> count);
  }
  if (count == 6) throw Failure("the base64 text is cut short");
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
