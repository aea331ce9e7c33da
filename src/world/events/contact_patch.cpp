#include "world/events/contact_patch.hpp"

namespace tumble::core::TUMBLE_DIM {

void describe(const Space& space, const uint32_t* collider, const ContactPatch& patch, const PairMotion& motion,
              ContactEvent& event) {
  // Points this near to the deepest count as touching.
  const float band = min(space.extent(collider[0]).margin, space.extent(collider[1]).margin) / 4;
  const float deepest = patch.separation();
  Vec middle;
  float touching = 0;
  for (int i = 0; i < patch.count; ++i) {
    if (patch.separations[i] > deepest + band) continue;
    middle += patch.arms[i];
    ++touching;
  }
  middle = middle / touching;
  const Vec velocity = motion[1].velocity + cross(motion[1].spin, middle) - motion[0].velocity -
                       cross(motion[0].spin, offset_between(motion[0].at, motion[1].at) + middle);
  event.approach_speed = -dot(velocity, patch.normal);

  // Across a gap, the surfaces meet where b will be once it has closed.
  const float wait =
      deepest > 0 && event.approach_speed > 0 ? min(deepest / event.approach_speed, space.time_step()) : 0;
  const float gap = deepest - wait * event.approach_speed;
  const Position center = center_pose(motion[1]).position + (motion[1].velocity * wait - patch.normal * (gap / 2));
  for (int i = 0; i < patch.count; ++i) event.points[i] = {center + patch.arms[i], patch.separations[i]};
  event.point_count = patch.count;
  event.point = center + middle;
  event.normal = patch.normal;
  event.tangent = perpendicular(patch.normal);
  const Geometry &a = space.geometry(collider[0]), &b = space.geometry(collider[1]);
  event.part_a = part_of(a, patch.part[0], Form::Compound);
  event.part_b = part_of(b, patch.part[1], Form::Compound);
  event.facet_a = part_of(a, patch.part[0], Form::Surface);
  event.facet_b = part_of(b, patch.part[1], Form::Surface);
}

}  // namespace tumble::core::TUMBLE_DIM
