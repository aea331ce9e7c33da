// A world without dynamics.
#pragma once

#include "tumble/world.hpp"

namespace tumble {

/// How a collision world is made.
struct CollisionWorldOptions {
  float units_per_meter = 1;  ///< With 30, every length is in thirtieths of a metre.
  Simd simd = Simd::Best;     ///< The instruction set to use.
  ErrorHandler on_error;      ///< Else misuse is printed.
  /// The world lies as on a canvas: in pixels, with Y down. This sets `units_per_meter`.
  std::optional<float> pixels_per_meter;
};

namespace nd {

/// Colliders, their overlaps and queries, for a game that moves its bodies itself. Every overlap that the filters allow
/// is reported as a sensor's, whatever the types of the bodies. A program that uses only this links no dynamics.
template <int D>
class CollisionWorld : public BasicWorld<D> {
 public:
  /// An empty world with the default options.
  CollisionWorld();
  /// An empty world. A bad option is reported and takes its default.
  explicit CollisionWorld(const CollisionWorldOptions& options);

  /// Finds the overlaps that have begun and ended since the last step, and calls the listeners. Nothing moves.
  void step();

  /// The options in force, with `simd` the set in use.
  [[nodiscard]] CollisionWorldOptions options() const;

  /// The present state.
  [[nodiscard]] Snapshot<D> snapshot() const;
  /// The present state, reusing the memory of an older snapshot.
  void snapshot(Snapshot<D>& into) const;
  /// Goes back to a state of this collision world or of another.
  Result<> restore(const Snapshot<D>& snapshot);
};

}  // namespace nd
}  // namespace tumble
