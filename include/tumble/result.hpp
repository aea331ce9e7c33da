// The outcome of something that can fail on its data.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>

namespace tumble {

/// Why something failed.
struct Error {
  std::string message;  ///< Names the cause, and the place where there is one.
};

/// A value, or the error that prevented it.
template <class T = void>
class [[nodiscard]] Result {
 public:
  /// Success.
  Result(T value) : value_(std::move(value)) {}
  /// Failure.
  Result(Error error) : error_(std::move(error)) {}

  /// Whether there is a value.
  explicit operator bool() const { return value_.has_value(); }
  /// The cause of a failure; empty after a success.
  [[nodiscard]] const std::string& error() const { return error_.message; }

  /// The value. Taking it from a failure prints the error and aborts.
  T& operator*() & { return checked(*this); }
  /// The value. Taking it from a failure prints the error and aborts.
  const T& operator*() const& { return checked(*this); }
  /// The value. Taking it from a failure prints the error and aborts.
  T operator*() && { return std::move(checked(*this)); }
  /// A member of the value.
  T* operator->() { return &checked(*this); }
  /// A member of the value.
  const T* operator->() const { return &checked(*this); }

 private:
  template <class Self>
  static auto& checked(Self& self) {
    if (!self.value_) {
      std::fprintf(stderr, "tumble: the value of a failed result was used: %s\n", self.error().c_str());
      std::abort();
    }
    return *self.value_;
  }

  std::optional<T> value_;
  Error error_;
};

/// Success, or the error that prevented it.
template <>
class [[nodiscard]] Result<void> {
 public:
  /// Success.
  Result() = default;
  /// Failure.
  Result(Error error) : failed_(true), error_(std::move(error)) {}

  /// Whether it succeeded.
  explicit operator bool() const { return !failed_; }
  /// The cause of a failure; empty after a success.
  [[nodiscard]] const std::string& error() const { return error_.message; }

 private:
  bool failed_ = false;
  Error error_;
};

}  // namespace tumble
