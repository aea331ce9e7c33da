// How a world uses the machine: threads and instruction sets. Neither changes a bit of any result.
#pragma once

#include <cstdint>

namespace tumble {

/// An instruction set for the engine's kernels.
enum class Simd : uint8_t {
  Best,    ///< The fastest that this CPU has.
  Scalar,  ///< One lane, no intrinsics.
  Sse,     ///< SSE2, four lanes.
  Avx2,    ///< Eight lanes.
  Avx512,  ///< Sixteen lanes.
  Neon,    ///< Four lanes.
  Wasm,    ///< WebAssembly SIMD, four lanes.
};

/// Whether this build and this CPU can run an instruction set.
bool is_supported(Simd simd);

/// The name of an instruction set in lower case: "avx2".
const char* to_string(Simd simd);

/// Lets a game run the engine's parallel work on its own threads.
class JobSystem {
 public:
  /// A piece of work.
  using Task = void (*)(void* context, int index);

  virtual ~JobSystem() = default;

  /// Calls `task(context, i)` once for each i from 0 to `count` - 1, and returns when all have returned. The calls
  /// may run on any threads and in any order, at once or one after another.
  virtual void run(int count, Task task, void* context) = 0;
};

/// The version of the library: "1.2.3".
const char* version();

}  // namespace tumble
