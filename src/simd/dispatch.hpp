// Chooses an instruction set at run time.
#pragma once

#include "simd/sets.hpp"
#include "tumble/machine.hpp"

namespace tumble::core {

/// `simd` itself, or for `Best` the fastest that this CPU has.
Simd resolve(Simd simd);

}  // namespace tumble::core

// None of these is variadic: MSVC's usual preprocessor would pass the arguments on as one.
#if defined(TUMBLE_HAS_SCALAR)
#define TUMBLE_IF_SCALAR(X, Type, name) X(Scalar, scalar, Type, name)
#else
#define TUMBLE_IF_SCALAR(X, Type, name)
#endif
#if defined(TUMBLE_HAS_SSE)
#define TUMBLE_IF_SSE(X, Type, name) X(Sse, sse, Type, name)
#else
#define TUMBLE_IF_SSE(X, Type, name)
#endif
#if defined(TUMBLE_HAS_AVX2)
#define TUMBLE_IF_AVX2(X, Type, name) X(Avx2, avx2, Type, name)
#else
#define TUMBLE_IF_AVX2(X, Type, name)
#endif
#if defined(TUMBLE_HAS_AVX512)
#define TUMBLE_IF_AVX512(X, Type, name) X(Avx512, avx512, Type, name)
#else
#define TUMBLE_IF_AVX512(X, Type, name)
#endif
#if defined(TUMBLE_HAS_NEON)
#define TUMBLE_IF_NEON(X, Type, name) X(Neon, neon, Type, name)
#else
#define TUMBLE_IF_NEON(X, Type, name)
#endif
#if defined(TUMBLE_HAS_WASM)
#define TUMBLE_IF_WASM(X, Type, name) X(Wasm, wasm, Type, name)
#else
#define TUMBLE_IF_WASM(X, Type, name)
#endif

#define TUMBLE_EACH_SET(X, Type, name) \
  TUMBLE_IF_SCALAR(X, Type, name)      \
  TUMBLE_IF_SSE(X, Type, name)         \
  TUMBLE_IF_AVX2(X, Type, name)        \
  TUMBLE_IF_AVX512(X, Type, name) TUMBLE_IF_NEON(X, Type, name) TUMBLE_IF_WASM(X, Type, name)

#define TUMBLE_DECLARE_TABLE(Set, set, Type, name) \
  namespace for_##set {                            \
    extern const Type name;                        \
  }
#define TUMBLE_CHOOSE_TABLE(Set, set, Type, name) \
  if (simd == Simd::Set) chosen = &for_##set::name;

/// Defines `const Type& name_for(Simd)`, which picks among the tables `name` that a kernel file defines per set.
#define TUMBLE_DISPATCH(Type, name)                  \
  TUMBLE_EACH_SET(TUMBLE_DECLARE_TABLE, Type, name)  \
  const Type& name##_for(Simd simd) {                \
    const Type* chosen = nullptr;                    \
    TUMBLE_EACH_SET(TUMBLE_CHOOSE_TABLE, Type, name) \
    return *chosen;                                  \
  }
