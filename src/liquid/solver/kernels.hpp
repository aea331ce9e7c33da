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
  uint32_t candidates_end;  ///< They begin where those of the clump before it end. Their count is even.
  uint16_t count;
  bool walled;  ///< One of its particles may be near a wall.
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
  // Only of one that has sand.
  Stress,
  Lasting = Stress + dim * (dim + 1) / 2,
  Drag = Lasting,           ///< The change of velocity that viscosity asks for.
  ImagePush = Drag,         ///< Once that is spent: how the energy rises with the nearness.
  Nearness = Drag + dim,    ///< The sum of the normals of its walls, each times its nearness.
  Corner = Nearness + dim,  ///< The density that two walls add together, beyond their images.
  Density,                  ///< As a share of that at rest.
  Pressure,
  Acceleration,
  // Only of a pool that is mixed. They follow from the kind.
  Lightness = Acceleration + dim,  ///< One over the density of its material.
  Viscosity,
  Cohesion,
  Grip,  ///< The sine of the angle of friction.
  Count,
};
}  // namespace channel

struct LiquidPass {
  float* channels[channel::Count];
  /// What a pool has in place of a channel that it lacks.
  float constants[channel::Count];
  uint32_t far_row;  ///< It comes after the last, and is near no other.
  bool uneven;       ///< Its spacings differ.
  bool forced;       ///< It has accelerations, and else `gravity`.
  Vec gravity;
  Vec recoil;  ///< A change of every velocity.
  Vec mean_velocity;
  float substep;
  float drag_time;  ///< For how long viscosity acts in this substep, which may be not at all.
  float decay;
  float stiffness;
  float jump;        ///< The most that a strain may rise.
  float relaxation;  ///< The share of its way that a slack goes.
  float intake;      ///< The most that it falls.
  /// The most that is not forgiven: in time, and of a crushed particle at once.
  float lasting_strain;
  float crushed_strain;
  float cover;  ///< Times density and spacing: the least pressure that gives sand its strength.
};

struct RowRange {
  uint32_t begin;
  uint32_t end;
};

/// Some clumps, and their candidates.
struct ClumpRun {
  const Clump* clumps;
  uint32_t count;
  const uint32_t* candidates;
};

/// Beside the mean velocity.
struct TopSpeeds {
  float dense = 0;    ///< But for spray.
  float jostled = 0;  ///< But for particles that are near no other and no wall, and so keep their course.
};

struct LiquidKernels {
  using Pass = void (*)(const LiquidPass&, const ClumpRun&);

  /// The least and the greatest of a vector over some rows, but for what is not a number.
  void (*find_bounds)(const LiquidPass&, int which, RowRange rows, Vec& low, Vec& high);
  /// Lists those of some rows that lie within `reach` spacings and a skin of a clump's box, and makes their count even.
  /// Returns the end of the list.
  uint32_t* (*find_candidates)(const LiquidPass&, const Clump&, const RowRange* ranges, size_t count, float reach,
                               uint32_t* found);
  // These read the velocities of neighbours.
  Pass find_pressures;
  Pass find_drags;
  Pass renew_stresses;
  /// Adds surface tension to the accelerations, as it will be in so many seconds.
  void (*add_cohesion)(const LiquidPass&, const ClumpRun&, float seconds);
  // These change the velocities.
  Pass add_pressures;
  Pass add_stresses;
  TopSpeeds (*find_top_speeds)(const LiquidPass&, const ClumpRun&);
  void (*move)(const LiquidPass&, RowRange rows);
  /// Moves a quantity toward that of neighbours of the same kind.
  void (*diffuse)(const LiquidPass&, const ClumpRun&, const float* from, float* changes);
};

const LiquidKernels& liquid_kernels_for(Simd simd);

}  // namespace tumble::core::TUMBLE_DIM
