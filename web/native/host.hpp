// What the WebAssembly parts share with each other and with JavaScript.
//
// The engine is linked three times, and each link has its own stretch of the one memory and the one function table. Any
// of them can work on any world, because all state outside the heap is in `Host`.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tumble::web {

/// src/wire/wire.ts knows the places of the first eight fields.
struct Host {
  double* wire;        ///< Arguments and results, each from its start.
  uint32_t capacity;   ///< Of the wire.
  uint32_t reading;    ///< The place of the next value to take.
  uint32_t writing;    ///< The place of the next value to put.
  uint32_t refused;    ///< The present call has been reported.
  uint32_t allocated;  ///< Bytes, during the present call.
  uint32_t timing;     ///< The stages of a step are timed.
  double glance[7];    ///< A property of a body.

  void* (*allocate)(size_t alignment, size_t size);
  void (*release)(void* block);
  size_t (*size_of)(void* block);
  uint64_t last_stamp;
  alignas(8) std::byte self[24];  ///< The handle that the present call is made on.
};

/// Below every part's data.
inline constexpr uintptr_t host_address = 1024;

inline Host& host() { return *reinterpret_cast<Host*>(host_address); }  // NOLINT(performance-no-int-to-ptr)

namespace js {
/// Makes the present call throw, once it has returned. Its name and the cause are on the wire.
[[clang::import_name("refuse")]] void refuse();
/// Calls a function with the arguments that are on the wire. False if it threw.
[[clang::import_name("invoke")]] bool invoke(int function);
/// Changes the count of those that hold a function.
[[clang::import_name("hold")]] void hold(int function, int change);
/// Leaves a number on the wire as text.
[[clang::import_name("spell")]] void spell(double number);
/// In milliseconds.
[[clang::import_name("now")]] double now();
[[noreturn, clang::import_name("halt")]] void halt(bool out_of_memory);
}  // namespace js

}  // namespace tumble::web
