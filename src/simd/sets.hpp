// The instruction sets that have kernels: those that the build wants, of the architecture being compiled for. A
// universal binary compiles each file for two architectures with the same definitions.
#pragma once

#if defined(TUMBLE_WANTS_SCALAR)
#define TUMBLE_HAS_SCALAR
#endif

#if defined(__x86_64__) || defined(_M_X64)
#if defined(TUMBLE_WANTS_SSE)
#define TUMBLE_HAS_SSE
#endif
#if defined(TUMBLE_WANTS_AVX2)
#define TUMBLE_HAS_AVX2
#endif
#if defined(TUMBLE_WANTS_AVX512)
#define TUMBLE_HAS_AVX512
#endif
#elif defined(TUMBLE_WANTS_NEON) && (defined(__aarch64__) || defined(_M_ARM64))
#define TUMBLE_HAS_NEON
#elif defined(TUMBLE_WANTS_WASM) && defined(__wasm_simd128__)
#define TUMBLE_HAS_WASM
#endif
