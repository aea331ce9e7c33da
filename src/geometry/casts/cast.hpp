// When two moving geometries first meet. Poses, motions and results are in the world's frame.
#pragma once

#include <optional>

#include "geometry/primitives/geometry.hpp"
#include "tumble/shape_query.hpp"

namespace tumble::core::TUMBLE_DIM {

struct CastInput {
  Vec direction;  ///< Unit: the way that b moves.
  float limit = infinity;
  /// The cast stops when the shapes are this far apart.
  float target = 0;
  StartRule start = StartRule::Hit;
};

struct Impact {
  /// The distance that a cast has gone, or the fraction of a sweep.
  float when = 0;
  Vec normal;      ///< Unit, from a to b.
  Position point;  ///< On a's surface, at that moment.
  /// Between the parts at that moment.
  float separation = 0;
  /// The compound's child, or else the surface's facet, or 0. Of parts met together, the first.
  uint32_t part_a = 0, part_b = 0;
  /// The parts were within the target from the start.
  bool at_start = false;
};

/// Moves b in a straight line, without turning. One-sided facets stop only what comes from the front.
std::optional<Impact> cast_shape(const Geometry& a, const Pose& pose_a, const Geometry& b, const Pose& pose_b,
                                 const CastInput& input);

/// A geometry whose body's centre of mass moves in a straight line while it turns steadily about that centre.
struct Sweep {
  Pose start;        ///< Of the geometry.
  Vec local_center;  ///< The centre of mass, in the geometry's frame.
  Vec translation;   ///< Of the centre of mass.
  Angular turn{};    ///< In radians, about the world's axes.

  /// The sweep that turns the short way.
  static Sweep between(const Pose& from, const Pose& to, const Vec& local_center);
  /// The geometry's pose after this fraction.
  [[nodiscard]] Pose pose_at(float fraction) const;
};

struct SweepInput {
  /// The sweep stops when the shapes are this far apart. It may be negative.
  float target = 0;
  /// Later impacts are of no interest.
  float limit = 1;
  /// A pair of parts counts only if the whole sweep would sink it in by more than this, or than a quarter of the
  /// smaller shape's inner radius. So a body slides over floors and seams, and never passes through.
  float graze = infinity;
};

/// A pair of parts that starts within the target is stopped only once it has sunk by the graze depth, so the fraction
/// is never 0 for it.
std::optional<Impact> time_of_impact(const Geometry& a, const Sweep& sweep_a, const Geometry& b, const Sweep& sweep_b,
                                     const SweepInput& input = {});

}  // namespace tumble::core::TUMBLE_DIM
