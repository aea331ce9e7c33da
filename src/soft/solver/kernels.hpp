// The wide passes over one soft body.
#pragma once

#include "soft/model/blocks.hpp"
#include "tumble/machine.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A position and an inverse mass, or a velocity and zero. So a pass can add one array to another float by float.
template <class T>
struct TUMBLE_ROW(T) SoftRowOf {
  VecOf<T> value;
  T inverse_mass{};
#if TUMBLE_DIMENSIONS == 2
  T spare{};
#endif
};
using SoftRow = SoftRowOf<float>;

/// What bears a particle of a cloth: something that does not yield, or a layer that rests on such. The particle is then
/// as firm as that (Guendelman and others 2003), or a crate would sink through a rug, and slide on it.
template <class T>
struct TUMBLE_ROW(T) SupportOf {
  VecOf<T> normal;
  T until{};  ///< The time in the step at which it lapses.
  T friction{};
  T burden{};  ///< The force that it has still to hand on.
  T spare[5 - dim]{};
};
using Support = SupportOf<float>;

/// Passes over particles count them in fours, which fill the widest register.
inline constexpr uint32_t rows_in_item = 4;

/// The velocity that each tether of a block has given its particle.
struct TetherPulls {
  float along[dim][block_lanes];
};

struct SoftPass {
  SoftRow* at;    ///< Where each is at the end of the substep, as far as that is known.
  SoftRow* last;  ///< And at its start.
  SoftRow* velocity;
  const SoftRow* accelerations;  ///< For each, or else null and `gravity` for all.
  Vec gravity;
  float substep;
  float decay;
  float lookahead;

  /// Null, or room for a figure for each lane of each block: how far a spring moved its ends together, or the square of
  /// a cell's ω h.
  float* notes;
  TetherPulls* pulls;
  /// Likewise: how much longer each is for now. A substep keeps a share of that, and adds one of its stretch.
  float* slack;
  float* tether_slack;
  float slack_kept;
  float creep;
  float intake;  ///< The most that it loses while it is taut, over the length.
  // Each times the square of the substep.
  float stretch_stiffness;
  float squeeze_stiffness;  ///< A spring has this for its breadth,
  float squeeze_rate;       ///< and this for its mass.
  float bend_stiffness;
  // Each times the substep.
  float pressure;
  float shear_modulus;
  float lame_modulus;
  float crushed_volume = 0;
  float young_modulus;
  float inverse_mass;
};

/// A ball, a capsule, a box or a plane that does not yield, at the end of a substep.
struct SoftObstacle {
  Vec center;
  Matrix<dim> axes;
  Vec half;      ///< Of its core.
  bool endless;  ///< A plane, which faces along its second axis.
  float radius;  ///< Its own and the particles'.
  /// How far its surface has moved in the substep.
  Vec shift;
  Angular turn;
  float friction;
  float push;         ///< How much of an old overlap is mended.
  float touch;        ///< Within this gap a particle touches.
  Support* supports;  ///< Null, or by row.
  float until;
  float bearing;  ///< Within this gap it bears a particle.
  float takes;    ///< The square of the substep if it is to take their burdens, and else 0.
  float leap;     ///< A particle that moves farther than this beyond its gap may have passed through.
};

/// What the particles in each lane have met of an obstacle.
struct ObstacleSums {
  enum Sum : uint8_t { Impulse, Normal, Point = Normal + dim, Friction = Point + dim, Count = Friction + dim };
  float sum[Count][block_lanes];
  float approach[block_lanes];  ///< The greatest speed.
  bool touching;                ///< In the last substep.
};

/// A facet and a particle, or two edges, that a plane holds apart. Most never come to be a contact.
struct SoftPair {
  uint32_t row[4];
  float normal[3];  ///< Toward its own, which come first.
  float level;      ///< The plane is crossed once this and the gap along the normal add up to less than 0.
  uint32_t counterpart;
};

/// Which of up to 16 facets or edges may meet each of some particles or edges before the next search.
struct NearTest {
  // By row.
  const SoftRow* places;
  const SoftRow* ends;  ///< Of this substep.
  const SoftRow* paces;
  const SoftRow* rest;  ///< Null unless both are of one body.
  Vec shift;            ///< Of the others.
  float horizon;
  float radius;
  float margin;
  float least_apart;  ///< What is nearer at rest never meets.
  uint32_t own[3][block_lanes];
  uint32_t own_count;
};

struct SoftKernels {
  int lanes;
  /// v' = decay v + h a, and x' = x + lookahead h v'.
  void (*predict)(const SoftPass&, uint32_t begin, uint32_t end);
  /// x' = x + h v.
  void (*place)(const SoftPass&, uint32_t begin, uint32_t end);
  /// Adds to each velocity what has moved its particle from there.
  void (*settle)(const SoftPass&, uint32_t begin, uint32_t end);
  /// The most that any coordinate differs from seen + time × pace.
  float (*stray)(const SoftRow* at, const SoftRow* seen, const SoftRow* pace, uint32_t count, float time);
  /// Pushes the particles of these rows out of it. Lists those that it cannot be sure of, and returns their count.
  uint32_t (*obstruct)(const SoftPass&, const SoftObstacle&, const uint32_t* rows, uint32_t count, ObstacleSums&,
                       uint32_t* unsure);
  /// For facets and for edges. It lists pairs with the lanes that are `wanted` for each of the others, and returns
  /// their count. Each has its distance for a level, and 16 times the other's index and its lane for a counterpart.
  uint32_t (*find_near[2])(const NearTest&, const uint32_t* rows, const uint32_t* wanted, uint32_t count,
                           SoftPair* found);
  /// Likewise: lists those whose plane is crossed. They fill whole blocks.
  uint32_t (*crossed[2])(const SoftRow* at, const SoftPair*, uint32_t count, uint32_t* found);
  void (*cells)(const SoftPass&, const CellBlock*, uint32_t begin, uint32_t end);
  // 3D only.
  void (*pressure)(const SoftPass&, const FaceBlock*, uint32_t begin, uint32_t end);
  void (*tethers)(const SoftPass&, const TetherBlock*, uint32_t begin, uint32_t end);
  void (*hinges)(const SoftPass&, const HingeBlock*, uint32_t begin, uint32_t end);
  void (*springs)(const SoftPass&, const SpringBlock*, uint32_t begin, uint32_t end);
};

const SoftKernels& soft_kernels_for(Simd simd);

}  // namespace tumble::core::TUMBLE_DIM
