// Mass properties: moving, scaling and adding them.
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM {

/// The same mass after its owner is put at `pose`.
inline MassProperties transformed(const MassProperties& own, const LocalPose& pose) {
  return {own.mass, pose * own.local_center_of_mass, rotate_inertia(pose.rotation, own.inertia)};
}

/// The same shape at `factor` times the density.
inline MassProperties scaled(const MassProperties& own, float factor) {
  return {own.mass * factor, own.local_center_of_mass, own.inertia * factor};
}

/// Two masses, given in one frame, as one.
inline MassProperties combined(const MassProperties& a, const MassProperties& b) {
  if (b.mass <= 0) return a;
  if (a.mass <= 0) return b;
  const float mass = a.mass + b.mass, share = b.mass / mass;
  const Vec offset = b.local_center_of_mass - a.local_center_of_mass;
  return {mass, a.local_center_of_mass + offset * share,
          a.inertia + b.inertia + point_inertia(offset) * (a.mass * share)};
}

}  // namespace tumble::core::TUMBLE_DIM
