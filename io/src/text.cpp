// Text files as editors save them, and pieces of them as messages show them.
#include "text.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <locale>
#include <sstream>

#include "failure.hpp"

namespace tumble::io {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

std::string from_utf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) throw Failure("the UTF-16 text ends in the middle of a character");
  std::u16string units(bytes.size() / 2, 0);
  for (size_t i = 0; i < bytes.size(); ++i)
    units[i / 2] |= char16_t(uint8_t(bytes[i]) << ((i % 2 == 0) == big_endian ? 8 : 0));
  try {
    // The one conversion in the standard library that is not deprecated.
    const std::u8string text = std::filesystem::path(units).u8string();
    return {text.begin(), text.end()};
  } catch (const std::runtime_error&) {
    throw Failure("the UTF-16 text has half of a surrogate pair");
  }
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
