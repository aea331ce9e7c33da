#include "liquid/solver/kernels.hpp"

#include "simd/dispatch.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_DISPATCH(LiquidKernels, liquid_kernels)

}  // namespace tumble::core::TUMBLE_DIM
