// Writes values as bytes or reads them back, so that one function describes a record in both directions.
//
// Whole numbers take seven bits to a byte, and floats their own bits, lowest byte first. After its first fault a reader
// gives only zeros. A writer has no faults.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

class Coder {
 public:
  /// A writer.
  Coder() = default;
  /// A reader.
  explicit Coder(std::span<const uint8_t> input) : input_(input), reading_(true) {}

  /// While set, a float may be infinite. None may ever be NaN.
  bool limits = false;

  [[nodiscard]] bool reading() const { return reading_; }
  [[nodiscard]] bool ok() const { return fault_ == nullptr; }
  [[nodiscard]] const char* fault() const { return fault_; }
  /// Notes a reader's first fault. Returns whether there is still none.
  bool require(bool holds, const char* fault);

  /// What a writer has written.
  std::vector<uint8_t>& output() { return output_; }
  /// What a reader has yet to read.
  [[nodiscard]] std::span<const uint8_t> rest() const { return input_; }

  /// Each of these writes its first argument, or ignores it and returns what it reads.
  uint64_t whole(uint64_t value, uint64_t most);
  uint64_t fixed(uint64_t value, size_t size);
  /// Of items that each take a byte or more, so that a reader's memory is bounded by its input.
  uint32_t count(size_t value);
  /// A reader's result lies in its input.
  std::string_view text(std::string_view value);

  template <class... Values>
  void operator()(Values&... values) {
    (code(*this, values), ...);
  }

 private:
  std::vector<uint8_t> output_;
  std::span<const uint8_t> input_;
  const char* fault_ = nullptr;
  bool reading_ = false;
};

void code(Coder& coder, bool& value);
void code(Coder& coder, uint8_t& value);
void code(Coder& coder, int32_t& value);
void code(Coder& coder, uint32_t& value);
void code(Coder& coder, uint64_t& value);
void code(Coder& coder, float& value);
void code(Coder& coder, double& value);
void code(Coder& coder, Vec& value);
void code(Coder& coder, Position& value);
/// It must be of unit length.
void code(Coder& coder, Rotation& value);

/// No defence against forgery, but any change within eight aligned bytes changes it.
uint64_t hash_bytes(std::span<const uint8_t> bytes);

}  // namespace tumble::core::TUMBLE_DIM
