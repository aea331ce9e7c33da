// Typed reading of JSON values.
#include "json/reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "failure.hpp"
#include "json/writer.hpp"
#include "text.hpp"

namespace tumble::io::json {
namespace {

std::string describe(const Reader& value) {
  const Node& node = value.node();
  switch (node.kind) {
    case Kind::Null: return "null";
    case Kind::Boolean: return node.whole != 0 ? "true" : "false";
    case Kind::Unsigned: return std::to_string(node.whole);
    case Kind::Negative: return std::to_string(node.negative);
    case Kind::Real: return Writer().value(node.real).text();
    case Kind::String: return "the string " + in_quotes(value.string());
    case Kind::List: return "a list of " + std::to_string(node.items.count);
    case Kind::Object: break;
  }
  return "an object";
}

char lower_case(char letter) { return letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter; }

/// The fewest letters to add, drop, change or swap, whatever their case. Only the start of a long word counts.
size_t edit_distance(std::string_view a, std::string_view b) {
  constexpr size_t longest = 48;
  a = a.substr(0, longest);
  b = b.substr(0, longest);
  size_t cost[longest + 1][longest + 1];
  const auto same = [&](size_t i, size_t k) { return lower_case(a[i - 1]) == lower_case(b[k - 1]); };
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t k = 0; k <= b.size(); ++k) {
      size_t best = i + k;
      if (i > 0 && k > 0) {
        best = std::min({cost[i - 1][k] + 1, cost[i][k - 1] + 1, cost[i - 1][k - 1] + (same(i, k) ? 0 : 1)});
      }
      if (i > 1 && k > 1 && same(i, k - 1) && same(i - 1, k)) best = std::min(best, cost[i - 2][k - 2] + 1);
      cost[i][k] = best;
    }
  }
  return cost[a.size()][b.size()];
}

template <class T>
T small_integer(const Reader& from) {
  constexpr T lowest = std::numeric_limits<T>::min();
  constexpr T highest = std::numeric_limits<T>::max();
  const auto number = from.as<double>();
  if (number != std::floor(number)) from.fail_expecting("a whole number");
  if (number < double(lowest) || number > double(highest)) {
    from.fail(describe(from) + (number > 0 ? " is too large" : " is too small") + ": it must be from " +
              std::to_string(lowest) + " to " + std::to_string(highest));
  }
  return T(number);
}

uint64_t bits_in_string(const Reader& from) {
  std::string_view digits = from.string();
  const char mark = digits.size() > 2 && digits[0] == '0' ? lower_case(digits[1]) : '\0';
  const int base = mark == 'x' ? 16 : mark == 'b' ? 2 : 10;
  if (base != 10) digits.remove_prefix(2);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error == std::errc::result_out_of_range) from.fail(in_quotes(from.string()) + " is too large for 64 bits");
  if (error != std::errc() || end != digits.data() + digits.size()) {
    from.fail_expecting(R"(a whole number such as 6, "6", "0x6" or "0b110")");
  }
  return value;
}

}  // namespace

std::optional<std::string> Reader::signature(size_t max_values) const {
  const uint32_t end = document_->after(node_);
  if (end - node_ > max_values) return std::nullopt;
  std::string bytes;
  const auto append = [&](const auto& part) { bytes.append(reinterpret_cast<const char*>(&part), sizeof part); };
  for (uint32_t index = node_; index < end; ++index) {
    const Reader value(*document_, index);
    const Node& part = value.node();
    append(part.kind);
    switch (part.kind) {
      case Kind::Null: break;
      case Kind::Boolean:
      case Kind::Unsigned: append(part.whole); break;
      case Kind::Negative: append(part.negative); break;
      case Kind::Real: append(part.real); break;
      case Kind::List: append(part.items.count); break;
      case Kind::String:
        append(part.text.size);
        bytes += value.string();
        break;
      case Kind::Object:
        append(part.items.count);
        for (const Reader member : value.members()) append(member.node().key);
        break;
    }
  }
  return bytes;
}

void Reader::fail(std::string_view cause) const {
  std::string message = path();
  if (!message.empty()) message += ": ";
  throw Failure(message.append(cause));
}

void Reader::fail_expecting(std::string_view wanted) const {
  fail("expected " + std::string(wanted) + ", found " + describe(*this));
}

void Reader::fail_choosing(std::span<const std::string_view> names) const {
  Nearest nearest(string());
  std::string all;
  for (const std::string_view name : names) {
    nearest.offer(name);
    all.append(all.empty() ? "" : ", ").append(name);
  }
  fail(in_quotes(string()) + " is not one of " + all + (nearest.close() ? nearest.hint() : ""));
}

std::string_view Reader::string() const {
  if (!is_string()) fail_expecting("a string");
  return std::string_view(document_->strings).substr(node().text.offset, node().text.size);
}

Reader::Range Reader::contents() const {
  return {{document_, node_ + 1}, {document_, node().items.end}, node().items.count};
}

Reader::Range Reader::items() const {
  if (!is_list()) fail_expecting("a list");
  return contents();
}

Reader::Range Reader::numbers(size_t count) const {
  if (!is_list() || node().items.count != count) fail_expecting("a list of " + std::to_string(count) + " numbers");
  return contents();
}

Reader::Range Reader::members() const {
  if (node().kind != Kind::Object) fail_expecting("an object");
  return contents();
}

Object::Object(const Reader& value) : value_(value) {
  if (value.node().kind != Kind::Object) value.fail_expecting("an object");
  asked_.reserve(32);
}

std::optional<Reader> Object::member(std::string_view key) const {
  for (const Reader candidate : value_.members()) {
    if (candidate.key() == key) return candidate;
  }
  return std::nullopt;
}

bool Object::was_asked(std::string_view key) const {
  return std::find(asked_.begin(), asked_.end(), key) != asked_.end();
}

std::optional<Reader> Object::find(std::string_view key) {
  asked_.push_back(key);
  return member(key);
}

Reader Object::at(std::string_view key) {
  if (const std::optional<Reader> found = find(key)) return *found;
  Nearest nearest(key);
  for (const Reader other : value_.members()) {
    if (!was_asked(other.key())) nearest.offer(other.key());
  }
  std::string cause = "the key " + in_quotes(key) + " is missing";
  if (nearest.close()) cause += "; is " + in_quotes(nearest.name()) + " a slip for it?";
  value_.fail(cause);
}

Reader::Range Object::items(std::string_view key) {
  const std::optional<Reader> list = find(key);
  return list ? list->items() : Reader::Range{};
}

void Object::finish() const {
  for (const Reader candidate : value_.members()) {
    if (was_asked(candidate.key())) continue;
    Nearest nearest(candidate.key());
    for (const std::string_view key : asked_) nearest.offer(key);
    candidate.fail("unknown key" + nearest.hint());
  }
}

void Object::blame(std::string_view cause, std::string_view fallback) const {
  for (size_t start = 0; start < cause.size();) {
    const size_t end = std::min(cause.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", start), cause.size());
    // The article "a" is not the key of that name.
    if (const std::optional<Reader> named = member(cause.substr(start, end - start)); named && end - start > 1) {
      named->fail(cause);
    }
    start = end + 1;
  }
  member(fallback).value_or(value_).fail(cause);
}

void Nearest::offer(std::string_view name) {
  const size_t distance = edit_distance(word_, name);
  if (distance >= distance_) return;
  distance_ = distance;
  name_ = name;
}

bool Nearest::close() const { return distance_ <= std::max(word_.size(), name_.size()) / 3; }

std::string Nearest::hint() const {
  if (distance_ == SIZE_MAX) return {};
  return close() ? "; did you mean " + in_quotes(name_) + '?' : "; the nearest known one is " + in_quotes(name_);
}

void decode(const Reader& from, bool& value) {
  if (from.node().kind != Kind::Boolean) from.fail_expecting("true or false");
  value = from.node().whole != 0;
}

void decode(const Reader& from, double& value) {
  const Node& node = from.node();
  switch (node.kind) {
    case Kind::Unsigned: value = double(node.whole); break;
    case Kind::Negative: value = double(node.negative); break;
    case Kind::Real: value = node.real; break;
    default: from.fail_expecting("a number");
  }
}

void decode(const Reader& from, float& value) {
  constexpr double largest = std::numeric_limits<float>::max();
  constexpr double rounds_to_infinity = 0x1.ffffffp127;
  const auto number = from.as<double>();
  if (std::abs(number) >= rounds_to_infinity) from.fail(describe(from) + " is too large for a 32-bit float");
  value = float(std::clamp(number, -largest, largest));
}

void decode(const Reader& from, uint8_t& value) { value = small_integer<uint8_t>(from); }
void decode(const Reader& from, int32_t& value) { value = small_integer<int32_t>(from); }
void decode(const Reader& from, uint32_t& value) { value = small_integer<uint32_t>(from); }

void decode(const Reader& from, uint64_t& value) {
  if (from.is_string()) {
    value = bits_in_string(from);
  } else if (from.node().kind == Kind::Unsigned) {
    value = from.node().whole;
  } else {
    const auto number = from.as<double>();
    if (number < 0 || number != std::floor(number)) from.fail_expecting("a whole number that is not negative");
    if (number >= 0x1p64) from.fail(describe(from) + " is too large for 64 bits");
    if (number > 0x1p53) from.fail(describe(from) + " may have lost bits; write it with digits only");
    value = uint64_t(number);
  }
}

void decode(const Reader& from, std::string& value) { value = from.string(); }

void decode(const Reader& from, nd::Rotation<2>& value) {
  const auto angle = from.as<double>();
  if (std::abs(angle) > 1e9) from.fail(describe(from) + " is too large for an angle");
  value = nd::Rotation<2>::from_angle(angle);
}

void decode(const Reader& from, nd::Rotation<3>& value) {
  if (!from.is_list() || from.items().size() != 4) from.fail_expecting("a quaternion [x, y, z, w]");
  const auto [x, y, z, w] = from.as<std::array<float, 4>>();
  double size = std::sqrt(double(x) * x + double(y) * y + double(z) * z + double(w) * w);
  if (size == 0) from.fail("a quaternion cannot be zero");
  // One that is as near to length 1 as floats come keeps its bits, so that a saved scene reads back the same.
  if (std::abs(size - 1) < 1e-6) size = 1;
  value = {float(x / size), float(y / size), float(z / size), float(w / size)};
}

void decode(const Reader& from, nd::Tensor<>& value) {
  const size_t count = from.is_list() ? from.items().size() : 0;
  if (count != 3 && count != 6) from.fail_expecting("[xx, yy, zz] or [xx, yy, zz, xy, xz, yz]");
  std::array<float, 6> numbers{};
  decode_numbers(from, count, numbers);
  value = {numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]};
}

}  // namespace tumble::io::json
