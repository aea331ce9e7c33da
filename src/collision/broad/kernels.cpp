#include "collision/broad/kernels.hpp"

#include "simd/dispatch.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_DISPATCH(CollisionKernels, collision_kernels)

}  // namespace tumble::core::TUMBLE_DIM
