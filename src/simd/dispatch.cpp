#include "simd/dispatch.hpp"

#include <initializer_list>

#if defined(_M_X64)
#include <intrin.h>
#endif

namespace tumble {
namespace {

#if !defined(TUMBLE_HAS_AVX2) && !defined(TUMBLE_HAS_AVX512)
bool cpu_has(Simd /*simd*/) { return true; }
#elif defined(_MSC_VER)
bool cpu_has(Simd simd) {
  if (simd != Simd::Avx2 && simd != Simd::Avx512) return true;
  int basic[4], extended[4];
  __cpuid(basic, 1);
  __cpuidex(extended, 7, 0);
  const unsigned long long saved_registers = (basic[2] >> 27 & 1) != 0 ? _xgetbv(0) : 0;
  const unsigned features = simd == Simd::Avx2 ? 1U << 5 : 1U << 16 | 1U << 17 | 1U << 31;
  const unsigned registers = simd == Simd::Avx2 ? 0x06 : 0xe6;
  return (unsigned(extended[1]) & features) == features && (saved_registers & registers) == registers;
}
#else
bool cpu_has(Simd simd) {
  __builtin_cpu_init();  // A world may be made before the runtime's own constructors have run.
  if (simd == Simd::Avx2) return __builtin_cpu_supports("avx2");
  return simd != Simd::Avx512 || (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                                  __builtin_cpu_supports("avx512vl"));
}
#endif

}  // namespace

bool is_supported(Simd simd) {
#define TUMBLE_CHECK_SET(Set, set, Type, wanted) \
  if ((wanted) == Simd::Set) return cpu_has(wanted);
  TUMBLE_EACH_SET(TUMBLE_CHECK_SET, void, simd)
  return simd == Simd::Best;
}

const char* to_string(Simd simd) {
  switch (simd) {
    case Simd::Best: return "best";
    case Simd::Scalar: return "scalar";
    case Simd::Sse: return "sse";
    case Simd::Avx2: return "avx2";
    case Simd::Avx512: return "avx512";
    case Simd::Neon: return "neon";
    case Simd::Wasm: return "wasm";
  }
  return "unknown";
}

const char* version() { return TUMBLE_VERSION; }

Simd core::resolve(Simd simd) {
  if (simd != Simd::Best) return simd;
  for (const Simd wide : {Simd::Avx512, Simd::Avx2, Simd::Sse, Simd::Neon, Simd::Wasm}) {
    if (is_supported(wide)) return wide;
  }
  return Simd::Scalar;
}

}  // namespace tumble
