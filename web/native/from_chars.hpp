// Comes before every file of the scene loader: this libc++ has no std::from_chars for floating-point numbers.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>
#include <string_view>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class Number>
  requires is_same_v<Number, double>
from_chars_result from_chars(const char* first, const char* last, Number& value) {
  // strtod takes more: spaces and a plus in front, and hexadecimal.
  const string_view whole(first, last);
  const string text(whole.substr(0, whole.find_first_of("xX")));
  char* end = nullptr;
  const double number = strtod(text.c_str(), &end);
  if (end == text.c_str() || text.find_first_of("+ \t\r\n\v\f") == 0) return {first, errc::invalid_argument};
  const char* after = first + (end - text.c_str());
  if (isinf(number) && text.find_first_of("iI") == string::npos) return {after, errc::result_out_of_range};
  value = number;
  return {after, errc()};
}

_LIBCPP_END_NAMESPACE_STD
