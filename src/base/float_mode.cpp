#include "base/float_mode.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace tumble::core {
namespace {

#if defined(__x86_64__) || defined(_M_X64)
constexpr uint64_t standard_mode = 0x1f80;
uint64_t read_mode() { return _mm_getcsr() & ~0x3fU; }  // Without the sticky exception flags.
void write_mode(uint64_t mode) { _mm_setcsr(unsigned(mode)); }
#elif defined(__aarch64__)
constexpr uint64_t standard_mode = 0;
uint64_t read_mode() {
  uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void write_mode(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
constexpr uint64_t standard_mode = 0;
uint64_t read_mode() { return standard_mode; }
void write_mode(uint64_t /*mode*/) {}
#endif

}  // namespace

StandardFloatMode::StandardFloatMode() : saved_(read_mode()) {
  if (saved_ != standard_mode) write_mode(standard_mode);
}

StandardFloatMode::~StandardFloatMode() {
  if (saved_ != standard_mode) write_mode(saved_);
}

}  // namespace tumble::core
