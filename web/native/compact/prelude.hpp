// Comes before every file of the engine, to make the package small.
#pragma once

// The order matters: libc++ must see these overloads before it defines what calls them.
#include "sort.hpp"
// (Keeps the formatter from sorting the two.)
#include "vector.hpp"

// The engine forces its arithmetic inline so that no copy compiled with other flags can stand in for it. Here all code
// has the same flags, so the compiler may decide, except in the kernels.
#if !defined(TUMBLE_KERNELS_WASM) && !defined(TUMBLE_KERNELS_SCALAR)
#include <wasm_simd128.h>
#define always_inline nodebug
#endif
