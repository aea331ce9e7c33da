// The dimension parameter. Code in the namespace tumble::core::TUMBLE_DIM is written once and compiled for each value.
#pragma once

#include <cstdint>

#include "math/algebra.hpp"
#include "math/inertia.hpp"

#if TUMBLE_DIMENSIONS == 2
#define TUMBLE_DIM in2d
#elif TUMBLE_DIMENSIONS == 3
#define TUMBLE_DIM in3d
#else
#error "TUMBLE_DIMENSIONS must be 2 or 3"
#endif

namespace tumble::core::TUMBLE_DIM {

inline constexpr int dim = TUMBLE_DIMENSIONS;

template <class T>
using VecOf = nd::Vec<dim, T>;
template <class T>
using AngularOf = nd::Angular<dim, T>;
template <class T>
using RotationOf = nd::Rotation<dim, T>;

using Vec = VecOf<float>;
using Angular = AngularOf<float>;
using Rotation = RotationOf<float>;
using Position = nd::Position<dim>;
using Pose = nd::Pose<dim>;
using LocalPose = nd::LocalPose<dim>;
using Inertia = nd::Inertia<dim>;
using MassProperties = nd::MassProperties<dim>;

/// The index of nothing.
inline constexpr uint32_t none = UINT32_MAX;

}  // namespace tumble::core::TUMBLE_DIM
