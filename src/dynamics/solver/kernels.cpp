#include "dynamics/solver/kernels.hpp"

#include "simd/dispatch.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_DISPATCH(BodyKernels, body_kernels)
TUMBLE_DISPATCH(ContactKernels, contact_kernels)
TUMBLE_DISPATCH(JointKernels, joint_kernels)

}  // namespace tumble::core::TUMBLE_DIM
