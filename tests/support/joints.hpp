// Bodies of known mass and inertia for tests of joints, and ways to measure their motion.
#pragma once

#include <algorithm>
#include <cmath>

#include "support/scenes.hpp"

namespace tumble::test {

inline const WorldOptions weightless{.gravity = Vec{}, .sleep = false};
inline const WorldOptions sleepless{.sleep = false};

template <int D = dimensions>
nd::Inertia<D> even_inertia(float moment) {
  if constexpr (D == 2)
    return moment;
  else
    return {moment, moment, moment};
}

/// It has no collider.
inline Body add_weight(World& world, const Position& position = {}, float mass = 1, float moment = 1) {
  return world.add_body({.position = position, .mass = mass, .inertia = even_inertia(moment)});
}

inline float size_of(float angular) { return std::abs(angular); }
inline float size_of(const nd::Vec<3>& angular) { return length(angular); }
inline float spin_of(const Body& body) { return z_of(body.angular_velocity()); }
inline float distance(const Position& from, const Position& to) { return length(to - from); }
inline float anchor_gap(const Joint& joint) { return distance(joint.pose_a().position, joint.pose_b().position); }

/// Calls `each` before every step.
template <class Each>
void run_with(World& world, float seconds, const Each& each) {
  for (long count = std::lround(seconds / step_seconds); count > 0; --count) {
    each();
    world.step();
  }
}

struct Oscillation {
  float period = 0;
  float last_peak = 0;  ///< In the last whole period.
};

/// Of `value()` about zero.
template <class Value>
Oscillation watch_oscillation(World& world, float seconds, const Value& value) {
  std::vector<float> rises;
  float time = 0, last = value(), peak = 0, last_peak = 0;
  run_with(world, seconds, [&] {
    const float now = value();
    peak = std::max(peak, std::abs(now));
    if (last < 0 && now >= 0) {
      rises.push_back(time - step_seconds * now / (now - last));
      last_peak = std::exchange(peak, 0.0f);
    }
    last = now;
    time += step_seconds;
  });
  if (rises.size() < 2) return {};
  return {(rises.back() - rises.front()) / float(rises.size() - 1), last_peak};
}

}  // namespace tumble::test
