// What a world tells of its soft bodies: their touches and their totals.
#include "geometry/distance/distance.hpp"
#include "world/soft/soft_world.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// The side of a pair whose touches tell of it, or -1 if it is not one in which a soft body is blocked.
int soft_side(const Space& space, uint32_t pair) {
  const auto [a, b] = space.pair(pair).collider;
  if (!space.collider(a).blocks() || !space.collider(b).blocks()) return -1;
  return space.collider(b).soft ? 1 : space.collider(a).soft ? 0 : -1;
}

const SoftTouch* touch_with(const SoftEntry& entry, uint32_t collider) {
  const SoftTouch* found = std::ranges::lower_bound(entry.touches, collider, {}, &SoftTouch::collider);
  return found != entry.touches.end() && found->collider == collider ? found : nullptr;
}

}  // namespace

bool SoftWorld::judge(Watch& watch) {
  const int side = soft_side(space_, watch.pair);
  if (side < 0) return false;
  const uint32_t own = space_.pair(watch.pair).collider[side], other = space_.pair(watch.pair).collider[1 - side];
  if (const SoftEntry* entry = entry_of(space_.collider(own).body)) {
    const SoftTouch* touch = touch_with(*entry, other);
    watch.touching = touch != nullptr && touch->touching;
    watch.touched = touch != nullptr;
  } else if (watch.fresh && !watch.touching) {
    const auto thickness = [&](uint32_t collider) {
      const SoftModel* model =
          space_.collider(collider).soft ? soft_of(space_.geometry(collider)).model.get() : nullptr;
      return model != nullptr && model->type() == SoftType::Cloth ? model->radius : 0;
    };
    const float near = thickness(own) + thickness(other) + tuning::slop * space_.units_per_meter() / 2;
    watch.touched = watch.touching = !ignores(space_.collider(own).body, space_.collider(other).body) &&
                                     overlaps(space_.geometry(own), space_.collider_pose(own), space_.geometry(other),
                                              space_.collider_pose(other), near);
  }
  return true;
}

bool SoftWorld::describe(uint32_t pair, ContactEvent& event) {
  const int side = soft_side(space_, pair);
  const SoftEntry* entry = side >= 0 ? entry_of(space_.pair_entry(pair).body[side]) : nullptr;
  const SoftTouch* touch = entry != nullptr ? touch_with(*entry, space_.pair(pair).collider[1 - side]) : nullptr;
  if (touch == nullptr) return false;
  const float sign = side == 1 ? 1 : -1;
  const Vec normal = normalized(touch->normal / touch->weight);
  event.point = entry->origin + touch->point / touch->weight;
  event.normal = (normal != Vec{} ? normal : world_.state.up) * sign;
  event.tangent = perpendicular(event.normal);
  event.approach_speed = touch->approach_speed;
  event.impulse = touch->impulse;
  event.friction_impulse = touch->friction * sign;
  event.point_count = 1;
  event.points[0] = {event.point, 0};
  return true;
}

float SoftWorld::error() const {
  float worst = 0;
  for (const uint32_t body : bodies())
    worst = max(worst, space_.body(body).awake ? soft_of(space_, body).motion.effort.error : 0);
  return worst;
}

Deformables::Totals SoftWorld::totals() const {
  Totals sum;
  for (const uint32_t body : bodies()) {
    const SoftShape& shape = soft_of(space_, body);
    if (!space_.body(body).awake) continue;
    const Rotation& rotation = space_.motion(body).at.rotation;
    for (uint32_t i = 0; i < shape.model->size(); ++i) {
      const double mass = double(mass_of(body)) * shape.model->shares[i];
      const VecOf<double> velocity = cast<double>(rotation * shape.motion.velocities[i]);
      sum.kinetic_energy += mass * length_squared(velocity) / 2;
      sum.angular_momentum += cross(cast<double>(rotation * shape.motion.positions[i]), velocity * mass);
    }
  }
  return sum;
}

}  // namespace tumble::core::TUMBLE_DIM
