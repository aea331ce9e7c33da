#include "world/portable/coder.hpp"

#include <bit>
#include <cmath>
#include <utility>

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr const char* ends_early = "it ends too early";

uint64_t little_endian(std::span<const uint8_t> bytes) {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) value |= uint64_t{bytes[i]} << 8 * i;
  return value;
}

template <class Bits, class Number>
void code_number(Coder& coder, Number& value) {
  value = std::bit_cast<Number>(Bits(coder.fixed(std::bit_cast<Bits>(value), sizeof(Bits))));
  if (!coder.require(coder.limits ? !std::isnan(value) : std::isfinite(value), "a number is not finite")) value = 0;
}

}  // namespace

bool Coder::require(bool holds, const char* fault) {
  if (!holds && reading_ && ok()) {
    fault_ = fault;
    input_ = {};
  }
  return ok();
}

uint64_t Coder::fixed(uint64_t value, size_t size) {
  if (!reading_) {
    for (size_t i = 0; i < size; ++i) output_.push_back(uint8_t(value >> 8 * i));
    return value;
  }
  if (!require(size <= input_.size(), ends_early)) return 0;
  return little_endian(std::exchange(input_, input_.subspan(size)).first(size));
}

uint64_t Coder::whole(uint64_t value, uint64_t most) {
  if (!reading_) {
    uint64_t left = value;
    for (; left >= 128; left >>= 7) output_.push_back(uint8_t(left | 128));
    output_.push_back(uint8_t(left));
    return value;
  }
  value = 0;
  uint64_t byte = 128;
  for (int shift = 0; shift < 64 && byte >= 128; shift += 7) {
    byte = fixed(0, 1);
    value |= (byte & 127) << shift;
  }
  return require(byte < 128 && value <= most, "a value is out of range") ? value : 0;
}

uint32_t Coder::count(size_t value) {
  const uint64_t coded = whole(value, INT32_MAX);
  return require(coded <= input_.size(), "a count is greater than what follows") ? uint32_t(coded) : 0;
}

std::string_view Coder::text(std::string_view value) {
  const uint32_t size = count(value.size());
  if (reading_) return {reinterpret_cast<const char*>(std::exchange(input_, input_.subspan(size)).data()), size};
  for (const char letter : value) output_.push_back(uint8_t(letter));
  return value;
}

void code(Coder& coder, bool& value) { value = coder.whole(value ? 1 : 0, 1) != 0; }
void code(Coder& coder, uint8_t& value) { value = uint8_t(coder.fixed(value, 1)); }
void code(Coder& coder, int32_t& value) { value = int32_t(coder.whole(uint32_t(value), UINT32_MAX)); }
// One is added, so that "none" and "all categories" take a single byte.
void code(Coder& coder, uint32_t& value) { value = uint32_t(coder.whole(uint32_t(value + 1), UINT32_MAX)) - 1; }
void code(Coder& coder, uint64_t& value) { value = coder.whole(value + 1, UINT64_MAX) - 1; }
void code(Coder& coder, float& value) { code_number<uint32_t>(coder, value); }
void code(Coder& coder, double& value) { code_number<uint64_t>(coder, value); }

void code(Coder& coder, Vec& value) {
  for (int axis = 0; axis < dim; ++axis) coder(value[axis]);
}

void code(Coder& coder, Position& value) {
  for (int axis = 0; axis < dim; ++axis) coder(value[axis]);
}

void code(Coder& coder, Rotation& value) {
  [&](auto& own) {
    if constexpr (requires { own.cos; })
      coder(own.cos, own.sin);
    else
      coder(own.x, own.y, own.z, own.w);
  }(value);
  coder.require(abs(length_squared(value) - 1) < 1e-3f, "a rotation is not of unit length");
}

uint64_t hash_bytes(std::span<const uint8_t> bytes) {
  uint64_t hash = 0xcbf29ce484222325 + bytes.size();
  const auto mix = [&hash](uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
    hash ^= hash >> 29;
  };
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) mix(little_endian(bytes.first<8>()));
  mix(little_endian(bytes));
  return hash;
}

}  // namespace tumble::core::TUMBLE_DIM
