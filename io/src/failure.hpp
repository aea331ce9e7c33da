// How bad input travels inside this library: as an exception, which every public function turns into a Result.
#pragma once

#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tumble/result.hpp"

namespace tumble::io {

/// The place within a file, and the cause.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Gives what `work` returns, or its failure with the name of the file in front.
template <class T, class Work>
Result<T> guarded(std::string_view path, const Work& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return Error{std::string(path) + ": there is not enough memory for it"};
  } catch (const std::exception& failure) {
    return Error{std::string(path) + ": " + failure.what()};
  }
}

}  // namespace tumble::io
