// Seen from above, the ground is the plane itself. It bears each wheel's share of the weight, and sensors mark its
// patches.
#include "controllers/vehicle/drive.hpp"
#include "dynamics/collide/contact_rules.hpp"
#include "geometry/distance/distance.hpp"

namespace tumble::core::in2d {

void VehicleStep::find_ground(WheelRecord& wheel, Tyre& tyre) {
  wheel.point = pose_.world_point(wheel.traits.position);
  uint32_t patch = none;
  const uint32_t own = space_.body(vehicle_.body).first_collider;
  for (int tree = 0; tree < BroadPhase::tree_count && space_.sensor_count() > 0; ++tree) {
    space_.broad_phase().tree(tree).query(placed({{}, {}}, wheel.point), [&](uint32_t collider) {
      const ColliderRecord& record = space_.collider(collider);
      const bool marks =
          record.sensor && (record.given.friction || record.material != 0) && record.body != vehicle_.body;
      // A puddle lies on top of a lawn.
      const auto rank = [&](uint32_t index) { return std::pair(space_.extent(index).radius, index); };
      if (marks && (patch == none || rank(collider) < rank(patch)) &&
          (own == none || space_.filters_allow(own, collider)) &&
          find_closest(space_.geometry(collider), space_.collider_pose(collider), wheel.point, 0))
        patch = collider;
      return true;
    });
  }
  wheel.ground = patch != none ? ColliderRef::to(space_, patch) : ColliderRef{};
  const uint32_t material = own != none ? space_.collider(own).material : 0;
  const float friction =
      patch != none ? surface_friction(space_, patch, none, material) : space_.materials().records[0].friction;
  tyre = {.touches = true, .grip = sqrt(wheel.traits.friction * friction)};
}

void VehicleStep::prepare_contact(WheelRecord& wheel, Tyre& tyre) {
  const Rotation turn = Rotation::from_angle(wheel.steering_angle);
  tyre.normal.impulse = mass_ * wheel.traits.share * gravity_ * seconds_;
  prepare_grip(wheel, tyre, forward_ * turn.cos + left_ * turn.sin, left_ * turn.cos - forward_ * turn.sin);
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): nothing rises or leans in the plane.
void VehicleStep::solve_suspension(Tyre& /*tyre*/) {}
void VehicleStep::prepare_balance() {}
void VehicleStep::solve_balance() {}
void VehicleStep::finish_balance() {}
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace tumble::core::in2d
