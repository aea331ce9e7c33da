// What the engine asks of the program around it. The web package has a version of its own.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tumble::core {

/// Prints a misuse for which there is no handler.
void print_misuse(std::string_view call, std::string_view cause);

/// A number to six digits, for a message.
std::string short_text(double number);

/// Since any fixed time.
double milliseconds_now();

/// A number that nothing in the program has had before. Any thread may ask.
uint64_t next_stamp();

}  // namespace tumble::core
