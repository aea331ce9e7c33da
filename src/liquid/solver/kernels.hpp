// The wide passes over the particles of a pool.
//
// The lanes are the particles of a clump, which lie near each other, and each of its candidates is offered to all of
// them in turn (Páll and Hess 2013). So nothing is gathered, and each sum has one order on any number of lanes.
#pragma once

#include "math/dimension.hpp"
#include "tumble/machine.hpp"

namespace tumble::core::TUMBLE_DIM {

inline constexpr uint32_t clump_size = 8;

/// Up to `clump_size` rows.
struct Clump {
  uint32_t first;
  uint32_t count;
  uint32_t candidates_end;  ///< They begin where those of the clump before it end.
};

/// Each is a float for each row. Those below `Lasting` are sorted with the rows.
namespace channel {
enum Channel : uint8_t {
  Place,
  Velocity = Place + dim,
  Strain = Velocity + dim,
  Slack,
  // Only of a pool that is mixed.
  Kind,
  Spacing,
  Lightness,  ///< One over the density of its material.
  Viscosity,
  Cohesion,
  // Only of one that has sand.
  Grip,  ///< The sine of the angle of repose.
  Stress,
  Lasting = Stress + dim * (dim + 1) / 2,
  NextVelocity = Lasting,
  Acceleration = NextVelocity + dim,
  Density = Acceleration + dim,  ///< As a share of that at rest. The walls' part comes first.
  Pressure,
  Count,
};
}  // namespace channel

enum class Blend : uint8_t { Plain, Mixed, Granular };

struct LiquidPass {
  float* channels[channel::Count];
  /// What a plain pool has in place of the channels from `Kind` on.
  float constants[channel::Lasting];
  bool forced;  ///< It has accelerations, and else `gravity`.
  Vec gravity;
  Vec mean_velocity;
  float substep;
  float decay;
  float stiffness;
  float jump;        ///< The most that a strain may rise.
  float relaxation;  ///< The share of its way that a slack goes.
  float intake;      ///< The most that it falls.
  float cover;       ///< Times density and spacing: the least pressure that gives sand its strength.
};

/// Some clumps, and their candidates.
struct ClumpRun {
  const Clump* clumps;
  uint32_t count;
  const uint32_t* candidates;
};

struct LiquidKernels {
  /// Lists those of some rows that lie within `reach` of a box, and as much more as their own spacing if the pool is
  /// mixed. Returns the end of the list.
  uint32_t* (*find_candidates)(const LiquidPass&, uint32_t begin, uint32_t end, const Vec* box, float reach,
                               uint32_t* found);
  // By `Blend`.
  void (*find_pressures[3])(const LiquidPass&, const ClumpRun&);
  void (*find_velocities[3])(const LiquidPass&, const ClumpRun&);
  /// Moves them at their next velocities. Returns the greatest square of a speed beside the mean, but for spray.
  float (*move)(const LiquidPass&, const ClumpRun&);
  /// Moves a quantity toward that of neighbours of the same kind.
  void (*diffuse)(const LiquidPass&, const ClumpRun&, const float* from, float* changes);
};

const LiquidKernels& liquid_kernels_for(Simd simd);

}  // namespace tumble::core::TUMBLE_DIM
