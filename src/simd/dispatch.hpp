// Chooses an instruction set at run time.
#pragma once

#include "tumble/machine.hpp"

namespace tumble::core {

/// `simd` itself, or for `Best` the fastest that this CPU has.
Simd resolve(Simd simd);

}  // namespace tumble::core

// The build defines TUMBLE_HAS_<SET> for each set that it compiles kernels for.
#if defined(TUMBLE_HAS_SCALAR)
#define TUMBLE_IF_SCALAR(X, ...) X(Scalar, scalar, __VA_ARGS__)
#else
#define TUMBLE_IF_SCALAR(X, ...)
#endif
#if defined(TUMBLE_HAS_SSE)
#define TUMBLE_IF_SSE(X, ...) X(Sse, sse, __VA_ARGS__)
#else
#define TUMBLE_IF_SSE(X, ...)
#endif
#if defined(TUMBLE_HAS_AVX2)
#define TUMBLE_IF_AVX2(X, ...) X(Avx2, avx2, __VA_ARGS__)
#else
#define TUMBLE_IF_AVX2(X, ...)
#endif
#if defined(TUMBLE_HAS_AVX512)
#define TUMBLE_IF_AVX512(X, ...) X(Avx512, avx512, __VA_ARGS__)
#else
#define TUMBLE_IF_AVX512(X, ...)
#endif
#if defined(TUMBLE_HAS_NEON)
#define TUMBLE_IF_NEON(X, ...) X(Neon, neon, __VA_ARGS__)
#else
#define TUMBLE_IF_NEON(X, ...)
#endif
#if defined(TUMBLE_HAS_WASM)
#define TUMBLE_IF_WASM(X, ...) X(Wasm, wasm, __VA_ARGS__)
#else
#define TUMBLE_IF_WASM(X, ...)
#endif

#define TUMBLE_EACH_SET(X, ...)    \
  TUMBLE_IF_SCALAR(X, __VA_ARGS__) \
  TUMBLE_IF_SSE(X, __VA_ARGS__)    \
  TUMBLE_IF_AVX2(X, __VA_ARGS__)   \
  TUMBLE_IF_AVX512(X, __VA_ARGS__) TUMBLE_IF_NEON(X, __VA_ARGS__) TUMBLE_IF_WASM(X, __VA_ARGS__)

#define TUMBLE_DECLARE_TABLE(Set, set, Type, name) \
  namespace for_##set {                            \
    extern const Type name;                        \
  }
#define TUMBLE_CHOOSE_TABLE(Set, set, name) \
  if (simd == Simd::Set) chosen = &for_##set::name;

/// Defines `const Type& name_for(Simd)`, which picks among the tables `name` that a kernel file defines per set.
#define TUMBLE_DISPATCH(Type, name)                 \
  TUMBLE_EACH_SET(TUMBLE_DECLARE_TABLE, Type, name) \
  const Type& name##_for(Simd simd) {               \
    const Type* chosen = nullptr;                   \
    TUMBLE_EACH_SET(TUMBLE_CHOOSE_TABLE, name)      \
    return *chosen;                                 \
  }
