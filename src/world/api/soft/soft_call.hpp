// The guard of a call on a soft body, and the checks that several calls share.
#pragma once

#include "world/common/field_checks.hpp"
#include "world/soft/soft_world.hpp"

namespace tumble::core::TUMBLE_DIM {

using SoftBody = nd::SoftBody<dim>;

class SoftCall : public Call {
 public:
  SoftCall(const SoftBody& soft, const char* name, Needs needs = Reading)
      : Call(soft, soft.valid(), "the soft body", name, needs) {}

  [[nodiscard]] SoftWorld& soft() const { return SoftWorld::of(world()); }
  [[nodiscard]] const SoftShape& shape() const { return soft_of(space(), index()); }
  [[nodiscard]] const SoftModel& model() const { return *shape().model; }
  [[nodiscard]] Position place_of(uint32_t point) const {
    return space().body_pose(index()).world_point(shape().motion.positions[model().particle_of[point]]);
  }
};

inline SoftBody soft_handle(const WorldBase& world, uint32_t body) {
  return body != none && world.space.is_soft(body) && !is_liquid(world.space, body)
             ? world.handle<SoftBody>(body, world.space.body(body).identity)
             : SoftBody();
}

/// Gives the place of a point among so many.
bool accepts_point(const Call& call, const char* what, int given, size_t count, uint32_t& point);
/// `place_of(point)` gives where each is.
bool accepts_pin(const Call& call, const nd::SoftPin<dim>& given, size_t count,
                 const std::function<Position(uint32_t)>& place_of, Pin& pin);
bool accepts_poses(const Call& call, const char* what, std::span<const Pose> given, Array<Pose>& poses);
/// Also fills in its defaults.
bool accepts_material(const Call& call, const SoftModel& model, float mass, SoftMaterial& material);
/// Keeps them in order, with one for each point.
void put_pin(Array<Pin>& pins, const Pin& pin);

}  // namespace tumble::core::TUMBLE_DIM
