// The scenes whose hashes are compared between builds.
#pragma once

#include <string>

#include "tumble/machine.hpp"

namespace tumble::bits {

/// One line for each scene: its name, and a hash of all that could be read of it as it ran.
template <int D>
std::string run_scenes(Simd simd, int threads);
template <>
std::string run_scenes<2>(Simd simd, int threads);
template <>
std::string run_scenes<3>(Simd simd, int threads);

}  // namespace tumble::bits
