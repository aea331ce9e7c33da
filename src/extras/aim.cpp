// The launch velocity that hits a target.
#include "base/float_mode.hpp"
#include "tumble/ballistics.hpp"

namespace tumble::nd {
namespace {

constexpr double shortest_flight = 1e-6, longest_flight = 1e4;

template <int D, class From>
Vec<D, double> widened(const From& from) {
  Vec<D, double> result;
  for (int axis = 0; axis < D; ++axis) result[axis] = from[axis];
  return result;
}

/// Semi-implicit Euler, summed in closed form over the substeps of a flight.
template <int D>
class Shot {
 public:
  Shot(const WorldOptions<D>& world, const AimOptions<D>& options)
      : offset_(widened<D>(options.to) - widened<D>(options.from)),
        target_velocity_(widened<D>(options.target_velocity)),
        gravity_(widened<D>(*world.gravity) * options.gravity_scale),
        substep_(world.time_step / world.substeps),
        damping_(options.linear_damping) {}

  [[nodiscard]] bool is_finite() const { return length(offset_) + length(target_velocity_) + length(gravity_) < 1e15; }

  [[nodiscard]] Vec<D, double> velocity_for(double time) const {
    // The distance covered for each unit of launch velocity, and for each unit of acceleration.
    double coast = time, fall = time * (time + substep_) / 2;
    if (damping_ * time > 1e-6 && damping_ * substep_ > 1e-9) {
      const double kept = exact::exp(-damping_ * substep_), span = substep_ / (1 - kept);
      coast = span * kept * (1 - exact::exp(-damping_ * time));
      fall = span * (time - coast);
    }
    return (offset_ + target_velocity_ * time - gravity_ * fall) / coast;
  }
  [[nodiscard]] double speed_for(double time) const { return length(velocity_for(time)); }

  /// The flight that needs the least speed.
  [[nodiscard]] double easiest_time() const {
    constexpr double stride = 1.25;
    double best = shortest_flight, least = speed_for(best);
    for (double time = best; time < longest_flight; time *= stride) {
      if (const double speed = speed_for(time); speed < least) {
        best = time;
        least = speed;
      }
    }
    double low = best / stride, high = best * stride;
    for (int round = 0; round < 40; ++round) {
      const double third = (high - low) / 3;
      if (speed_for(low + third) < speed_for(high - third))
        high -= third;
      else
        low += third;
    }
    return low;
  }

  /// Bisects between a flight that the speed is enough for and one that it is not.
  [[nodiscard]] double time_for(double speed, double enough, double too_little) const {
    for (int round = 0; round < 48; ++round) {
      const double middle = std::sqrt(enough * too_little);
      (speed_for(middle) <= speed ? enough : too_little) = middle;
    }
    return enough;
  }

 private:
  Vec<D, double> offset_;
  Vec<D, double> target_velocity_;
  Vec<D, double> gravity_;
  double substep_;
  double damping_;
};

}  // namespace

template <int D>
Result<Launch<D>> aim(const World<D>& world, const AimOptions<D>& options) {
  const core::StandardFloatMode float_mode;
  if (options.speed.has_value() == options.time.has_value())
    return Error{"exactly one of speed and time must be given"};
  const float given = options.speed ? *options.speed : *options.time;
  if (!(given > 0 && given < 1e15f))
    return Error{std::string(options.speed ? "speed" : "time") + " must be positive and finite"};
  if (!(options.linear_damping >= 0 && options.linear_damping < 1e15f))
    return Error{"linear_damping must be finite and not negative"};
  const Shot<D> shot(world.options(), options);
  if (!shot.is_finite()) return Error{"from, to, target_velocity and gravity_scale must be finite"};

  double time = given;
  if (options.speed) {
    const double easiest = shot.easiest_time();
    if (!(shot.speed_for(easiest) <= given)) return Error{"the target is out of reach at this speed"};
    const bool lob = options.high_arc && shot.speed_for(longest_flight) > given;
    time = shot.time_for(given, easiest, lob ? longest_flight : shortest_flight / 2);
  }
  const Vec<D, double> velocity = shot.velocity_for(time);
  if (!(length(velocity) < 1e15)) return Error{"the target is out of reach in this time"};
  Launch<D> launch{.time = float(time)};
  for (int axis = 0; axis < D; ++axis) launch.velocity[axis] = float(velocity[axis]);
  return launch;
}

template Result<Launch<TUMBLE_DIMENSIONS>> aim(const World<TUMBLE_DIMENSIONS>&, const AimOptions<TUMBLE_DIMENSIONS>&);

}  // namespace tumble::nd
