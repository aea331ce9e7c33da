// `same_bits FILE` compares the scenes' hashes with those in the file, in every way that this build can run them.
// `same_bits FILE --renew` writes the file first. `--scalar`, `--wide` and `--threads` each try only those ways.
#include <cstdio>
#include <fstream>
#include <sstream>
#include <string_view>

#include "bits/scenes.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace {

using namespace tumble;

std::string run_both(Simd simd, int threads) {
  const std::string planar = bits::run_scenes<2>(simd, threads);
  return planar + bits::run_scenes<3>(simd, threads);
}

/// False where this program does not know how.
bool flush_denormals_to_zero() {
#if defined(__x86_64__) || defined(_M_X64)
  _mm_setcsr(_mm_getcsr() | 0x8040);
  return true;
#elif defined(__aarch64__)
  asm volatile("msr fpcr, %0" : : "r"(uint64_t{1} << 24));
  return true;
#else
  return false;
#endif
}

bool matches(const char* path, Simd simd, int threads, const char* mode = "") {
  std::ifstream stored(path);
  std::istringstream found(run_both(simd, threads));
  std::string differing, hash, name, stored_hash, stored_name;
  while (found >> hash >> name) {
    if (!(stored >> stored_hash >> stored_name) || hash != stored_hash || name != stored_name) differing += " " + name;
  }
  std::printf("%s, %d thread(s)%s: %s%s\n", to_string(simd), threads, mode,
              differing.empty() ? "the same bits" : "OTHER BITS in", differing.c_str());
  return differing.empty();
}

}  // namespace

int main(int count, char** arguments) {
  const std::string_view option = count == 3 ? arguments[2] : "";
  const bool renew = option == "--renew", all = count == 2 || renew;
  if (!all && option != "--scalar" && option != "--wide" && option != "--threads") {
    std::fputs("usage: same_bits FILE [--renew | --scalar | --wide | --threads]\n", stderr);
    return 2;
  }
  const char* path = arguments[1];
  if (renew) std::ofstream(path, std::ios::binary) << run_both(Simd::Best, 1);
  bool same = true;
  for (const Simd simd : {Simd::Scalar, Simd::Sse, Simd::Avx2, Simd::Avx512, Simd::Neon, Simd::Wasm}) {
    if (is_supported(simd) && (all || option == (simd == Simd::Scalar ? "--scalar" : "--wide")))
      same &= matches(path, simd, 1);
  }
  if (all || option == "--threads") {
    same &= matches(path, Simd::Best, 3);
    if (flush_denormals_to_zero()) same &= matches(path, Simd::Best, 2, ", flushing to zero");
  }
  if (!same) std::puts("If the engine's results were meant to change, build the target renew_hashes.");
  return same ? 0 : 1;
}
