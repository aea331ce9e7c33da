// Aiming projectiles, and foreseeing their flight.
#pragma once

#include <optional>
#include <vector>

#include "tumble/world.hpp"

namespace tumble {

/// How a projectile flies.
struct Flight {
  float mass = 1;            ///< Of the projectile.
  float speed = 0;           ///< At launch.
  float gravity_scale = 1;   ///< As that of a body.
  float linear_damping = 0;  ///< As that of a body.
};

/// A real projectile, slowed to `speed` for play. It keeps its energy, and its arc keeps its shape at `distance_scale`
/// times the size.
inline Result<Flight> slowed_for_play(const Flight& real, float speed, float distance_scale = 1) {
  for (const float value : {real.mass, real.speed, speed, distance_scale}) {
    if (!(value > 0 && value < infinity))
      return Error{"the mass, both speeds and the scale must be positive and finite"};
  }
  const double pace = double(speed) / real.speed;
  return Flight{float(real.mass / (pace * pace)), speed, float(real.gravity_scale * pace * pace / distance_scale),
                float(real.linear_damping * pace / distance_scale)};
}

namespace nd {

/// What to hit, and how. Exactly one of `speed` and `time` is given.
template <int D>
struct AimOptions {
  Position<D> from{};          ///< Where the projectile's centre of mass starts.
  Position<D> to{};            ///< Where the target is now.
  Vec<D> target_velocity{};    ///< The shot leads a target that keeps this velocity.
  std::optional<float> speed;  ///< At launch.
  std::optional<float> time;   ///< Of the flight, in seconds.
  bool high_arc = false;       ///< Of two arcs at that speed, take the lob.
  float gravity_scale = 1;     ///< Of the projectile.
  float linear_damping = 0;    ///< Of the projectile.
};

/// A shot that hits.
template <int D>
struct Launch {
  Vec<D> velocity{};  ///< To give the projectile.
  float time = 0;     ///< Until it arrives, in seconds.
};

/// The launch that hits a target under the world's gravity, as the world integrates it, or why there is none. It knows
/// of no obstacle and no force generator.
template <int D>
Result<Launch<D>> aim(const World<D>& world, const AimOptions<D>& options);

/// A body that has not been made yet.
template <int D>
struct Projectile {
  BodyOptions<D> body{};          ///< With its position and velocity at launch.
  std::optional<Shape<D>> shape;  ///< Of its collider. Else a particle.
  ColliderOptions<D> collider{};  ///< Its filter decides what it hits.
};

/// How an arc is foreseen.
template <int D>
struct TrajectoryOptions {
  float max_time = 5;               ///< The arc ends after so many seconds, rounded up to a step.
  OptionalVector<Vec<D>> velocity;  ///< At launch. Else the body's own.
  Body<D> ignore{};                 ///< It is never hit: the shooter.
};

/// A flight up to its first hit.
template <int D>
struct Trajectory {
  std::vector<Position<D>> points;  ///< Of the body's origin: now, after each whole step, and at the hit.
  float time = 0;                   ///< At the last point, in seconds.
  Vec<D> velocity{};                ///< At the last point.
  std::optional<Hit<D>> hit;        ///< What it meets first, and where.
};

/// The path that the simulation would give a projectile, the built-in force generators included, if all else stood
/// still. The world is only read.
template <int D>
Result<Trajectory<D>> predict_trajectory(const World<D>& world, const Projectile<D>& projectile,
                                         const TrajectoryOptions<D>& options = {});
/// The same for a body of that world, as if it were dynamic and free of its joints.
template <int D>
Result<Trajectory<D>> predict_trajectory(const World<D>& world, const Body<D>& body,
                                         const TrajectoryOptions<D>& options = {});

}  // namespace nd
}  // namespace tumble
