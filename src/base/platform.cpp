#include "base/platform.hpp"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "base/assert.hpp"
#include "base/misuse.hpp"

namespace tumble::core {
namespace {
MisuseSink misuse_sink = nullptr;
}

void divert_misuse(MisuseSink sink) { misuse_sink = sink; }

void print_misuse(std::string_view call, std::string_view cause) {
  if (misuse_sink != nullptr) return misuse_sink(call, cause);
  std::fprintf(stderr, "tumble: %.*s: %.*s\n", int(call.size()), call.data(), int(cause.size()), cause.data());
}

void fail_assertion(const char* what, const char* file, int line) {
  std::fprintf(stderr, "tumble: %s:%d: this does not hold: %s\n", file, line, what);
  std::abort();
}

std::string short_text(double number) {
  char text[32];
  std::snprintf(text, sizeof text, "%g", number);
  return text;
}

double milliseconds_now() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

uint64_t next_stamp() {
  static std::atomic<uint64_t> last = 0;
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

}  // namespace tumble::core
