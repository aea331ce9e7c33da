// Text files as editors save them, and pieces of them as messages show them.
#include "text.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <locale>
#include <sstream>

#include "failure.hpp"

namespace tumble::io {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

void append_utf8(std::string& text, uint32_t code) {
  if (code < 0x80) {
    text += char(code);
    return;
  }
  const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += char((0xff80U >> tail) | (code >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i) text += char(0x80 | ((code >> (6 * i)) & 0x3f));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) throw Failure("the UTF-16 text ends in the middle of a character");
  const auto unit = [&](size_t at) {
    const uint32_t first = static_cast<unsigned char>(bytes[at]);
    const uint32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? (first << 8) | second : (second << 8) | first;
  };
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 2) {
    uint32_t code = unit(at);
    if ((code & 0xfc00) == 0xd800 && at + 2 < bytes.size() && (unit(at + 2) & 0xfc00) == 0xdc00) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) + (unit(at) & 0x3ff);
    }
    append_utf8(text, code);
  }
  return text;
}

}  // namespace

std::string_view as_utf8(std::string_view bytes, std::string& storage) {
  if (bytes.starts_with("\xef\xbb\xbf")) return bytes.substr(3);
  const bool big_endian = bytes.starts_with("\xfe\xff");
  if (!big_endian && !bytes.starts_with("\xff\xfe")) return bytes;
  storage = from_utf16(bytes.substr(2), big_endian);
  return storage;
}

// The standard libraries of Apple, Android and Emscripten have no `from_chars` for it.
std::optional<double> real_in(std::string_view text) {
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double number = 0;
  return stream >> std::noskipws >> number && stream.eof() && std::isfinite(number) ? std::optional(number)
                                                                                    : std::nullopt;
}

std::string line_and_column(std::string_view text, size_t offset) {
  size_t line = 1;
  size_t column = 1;
  for (size_t at = 0; at < std::min(offset, text.size()); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) {
      ++line;
      column = 1;
    } else if (!continues_character(text[at])) {
      ++column;
    }
  }
  return "line " + std::to_string(line) + ", column " + std::to_string(column);
}

std::string excerpt(std::string_view text) {
  size_t size = std::min(text.size(), size_t{80});
  while (size > 0 && size < text.size() && continues_character(text[size])) --size;
  std::string shown(text.substr(0, size));
  for (char& byte : shown) {
    if (static_cast<unsigned char>(byte) < 0x20) byte = '?';
  }
  if (size < text.size()) shown += "...";
  return shown;
}

std::string in_quotes(std::string_view text) { return '"' + excerpt(text) + '"'; }

}  // namespace tumble::io
