#include "dynamics/solver/kernels.hpp"

#include "simd/dispatch.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_DISPATCH(BodyKernels, body_kernels)

}  // namespace tumble::core::TUMBLE_DIM
