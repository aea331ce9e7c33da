// The scenes whose hashes are compared between builds.
#pragma once

#include <string>

#include "tumble/machine.hpp"

namespace tumble::bits {

/// Two named hashes for each scene: of what was read as it ran, and of the portable snapshot at its end.
template <int D>
std::string run_scenes(Simd simd, int threads);
template <>
std::string run_scenes<2>(Simd simd, int threads);
template <>
std::string run_scenes<3>(Simd simd, int threads);

}  // namespace tumble::bits
