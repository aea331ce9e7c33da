// The four-wide float that every CPU of the target architecture has, for code that is wide inside one query or one
// pair and so gains too little from dispatch. Kernels must not include this: they would recompile it for their set.
#pragma once

#if !defined(TUMBLE_PORTABLE) && (defined(__x86_64__) || defined(_M_X64))
#include "simd/sse.hpp"
namespace tumble::core {
using Float4 = sse::Float;
}
#elif !defined(TUMBLE_PORTABLE) && (defined(__aarch64__) || defined(_M_ARM64))
#include "simd/neon.hpp"
namespace tumble::core {
using Float4 = neon::Float;
}
#elif !defined(TUMBLE_PORTABLE) && defined(__wasm_simd128__)
#include "simd/wasm.hpp"
namespace tumble::core {
using Float4 = wasm::Float;
}
#else
#include "simd/scalar.hpp"
namespace tumble::core {
using Float4 = portable::Float<4>;
}
#endif
