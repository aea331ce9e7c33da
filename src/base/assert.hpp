// Assertions of the engine's own invariants. A user's mistakes are never asserted: `Call` reports those in every build.
#pragma once

namespace tumble::core {

/// Prints what does not hold, and aborts.
[[noreturn]] void fail_assertion(const char* what, const char* file, int line);

#if defined(TUMBLE_CHECKED)
inline constexpr bool checked = true;
#else
inline constexpr bool checked = false;
#endif

}  // namespace tumble::core

/// The condition is compiled in every build, and evaluated only with TUMBLE_CHECKED.
#define TUMBLE_ASSERT(...)                            \
  (!::tumble::core::checked || (__VA_ARGS__) ? void() \
                                             : ::tumble::core::fail_assertion(#__VA_ARGS__, __FILE__, __LINE__))
