// Shields the engine from a game's floating-point mode.
#pragma once

#include <cstdint>

namespace tumble::core {

/// While it lives, this thread rounds to nearest, keeps denormals and traps nothing, as WebAssembly always does.
class StandardFloatMode {
 public:
  StandardFloatMode();
  ~StandardFloatMode();
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

 private:
  uint64_t saved_;
};

}  // namespace tumble::core
