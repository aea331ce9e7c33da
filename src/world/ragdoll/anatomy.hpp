// Shapes, masses and ranges for a skeleton's segments, from its build alone. Names are no guide: every tool has its
// own.
#pragma once

#include "world/ragdoll/skeleton.hpp"

namespace tumble::core::TUMBLE_DIM {

Result<Skeleton> flesh_out(const RagdollOptions& options, const Vec& up);

}  // namespace tumble::core::TUMBLE_DIM
