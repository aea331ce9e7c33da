// Writes JSON text.
#include "json/writer.hpp"

#include <charconv>
#include <cmath>

namespace tumble::io::json {
namespace {

using Digits = std::array<char, 32>;

template <class T>
std::string_view spell(T number, Digits& digits) {
  if (!std::isfinite(number)) return "null";
  // Most parsers read "-0" as the integer 0.
  if (number == 0 && std::signbit(number)) return "-0.0";
  return {digits.data(),
          size_t(std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr - digits.data())};
}

}  // namespace

Writer& Writer::key(std::string_view name) {
  string(name);
  text_ += ": ";
  after_key_ = true;
  return *this;
}

void Writer::clear() {
  text_.clear();
  depth_ = 0;
  first_item_ = true;
  after_key_ = false;
}

Writer& Writer::open(char bracket) {
  start_item();
  text_ += bracket;
  ++depth_;
  first_item_ = true;
  return *this;
}

Writer& Writer::close(char bracket) {
  --depth_;
  if (!first_item_ && depth_ < broken_depth_) new_line();
  text_ += bracket;
  first_item_ = false;
  return *this;
}

void Writer::start_item() {
  if (!after_key_ && depth_ > 0) {
    if (!first_item_) text_ += ',';
    if (depth_ <= broken_depth_) {
      new_line();
    } else if (!first_item_) {
      text_ += ' ';
    }
  }
  first_item_ = false;
  after_key_ = false;
}

void Writer::new_line() {
  text_ += '\n';
  text_.append(2 * size_t(depth_), ' ');
}

void Writer::literal(std::string_view spelling) {
  start_item();
  text_ += spelling;
}

void Writer::real(float number) {
  Digits digits;
  literal(spell(number, digits));
}

void Writer::real(double number) {
  Digits digits;
  literal(spell(number, digits));
}

void Writer::string(std::string_view content) {
  literal("\"");
  for (const char letter : content) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 0x20) {
      text_ += byte < 0x10 ? "\\u000" : "\\u001";
      text_ += "0123456789abcdef"[byte & 0xf];
      continue;
    }
    if (letter == '"' || letter == '\\') text_ += '\\';
    text_ += letter;
  }
  text_ += '"';
}

void encode(Writer& to, const nd::Rotation<2>& value) { to.value(value.angle()); }

void encode(Writer& to, const nd::Rotation<3>& value) { to.value(std::array{value.x, value.y, value.z, value.w}); }

void encode(Writer& to, const nd::Tensor<>& value) {
  to.value(std::array{value.xx, value.yy, value.zz, value.xy, value.xz, value.yz});
}

}  // namespace tumble::io::json
