// How a controller feels a body, and leans on it.
#pragma once

#include "dynamics/graph/dynamics.hpp"

#include "base/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Names a collider that may since have been removed.
struct ColliderRef {
  uint32_t index = none;
  uint32_t generation = 0;

  static ColliderRef to(const Space& space, uint32_t collider) {
    return {collider, space.collider(collider).identity.generation};
  }
  /// Its index, or none if it is gone or disabled.
  [[nodiscard]] uint32_t find(const Space& space) const {
    if (index == none) return none;
    const ColliderRecord& record = space.collider(index);
    const bool alive = record.identity.serial != 0 && record.identity.generation == generation;
    return alive && space.body(record.body).enabled ? index : none;
  }
};

inline Vec velocity_at(const Space& space, uint32_t body, const Position& point) {
  return space.motion(body).velocity + cross(space.motion(body).spin, point - space.center(body));
}

/// The velocity at which a conveyor's belt runs, where its normal is `normal`.
inline Vec belt_velocity(const Space& space, uint32_t collider, const Vec& normal) {
  const Vec& local = space.collider(collider).surface_velocity;
  if (local == Vec{}) return {};
  const Vec belt = space.collider_pose(collider).rotation * local;
  return belt - normal * dot(belt, normal);
}

/// The speed that a unit impulse along `direction` would give to a point of a free body. 0 unless it is dynamic.
inline float inverse_mass_at(const Dynamics& dynamics, uint32_t body, const Position& point, const Vec& direction) {
  const Space& space = dynamics.space;
  if (!space.is_dynamic(body)) return 0;
  const Response& response = dynamics.bodies.response(body);
  const auto root = InertiaRootOf<float>::of(response.spin, space.motion(body).at.rotation);
  return dot(direction, response.inverse_mass * direction) +
         length_squared(root.scaled_axis(cross(point - space.center(body), direction)));
}

/// A force for this step that lets the body fall asleep under it, and leaves a sleeping body alone.
inline void lean_on(Dynamics& dynamics, uint32_t body, const Vec& force, const Position& point,
                    const Angular& torque = {}) {
  if (!dynamics.space.body(body).awake) return;
  const float idle_time = dynamics.awake.idle_time(body);
  dynamics.apply_force(body, force, cross(point - dynamics.space.center(body), force) + torque);
  dynamics.awake.write_idle_times().edit(body) = idle_time;
}

/// The most that a controller may press on a dynamic body. More would drive a light one through its own contacts.
inline float bearable_load(const Dynamics& dynamics, uint32_t body) {
  return tuning::bearable_acceleration * dynamics.space.units_per_meter() * dynamics.bodies.mass(body).mass;
}

}  // namespace tumble::core::TUMBLE_DIM
