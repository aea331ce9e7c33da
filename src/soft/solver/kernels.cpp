#include "soft/solver/kernels.hpp"

#include "simd/dispatch.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_DISPATCH(SoftKernels, soft_kernels)

}  // namespace tumble::core::TUMBLE_DIM
