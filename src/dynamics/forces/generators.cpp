#include "dynamics/forces/generators.hpp"

namespace tumble::core::TUMBLE_DIM {

bool Generator::covers(const Position& point, float margin) const {
  for (int axis = 0; axis < dim && has_region; ++axis) {
    if (point[axis] + margin < region.min[axis] || point[axis] - margin > region.max[axis]) return false;
  }
  return true;
}

void Generators::choose(uint32_t generator, std::span<const ChosenBody> bodies) {
  Generator& record = records.edit(generator);
  if (bodies.size() == record.chosen_count) {
    std::ranges::copy(bodies, chosen.edit(record.first_chosen, bodies.size()).begin());
    return;
  }
  chosen.erase(record.first_chosen, record.chosen_count);
  for (Generator& other : records.edit_all()) {
    if (other.first_chosen > record.first_chosen) other.first_chosen -= record.chosen_count;
  }
  record.first_chosen = bodies.empty() ? 0 : uint32_t(chosen.size());
  record.chosen_count = uint32_t(bodies.size());
  chosen.append(bodies);
}

bool Generators::concerns(const Space& space, const Generator& generator, uint32_t body) {
  if (!space.is_dynamic(body) || !space.bodies[body].enabled) return false;
  if (generator.mask == all_categories && !generator.has_region) return true;
  bool in_layer = generator.mask == all_categories;
  float size = 0.1f * space.units_per_meter;
  space.for_colliders(body, [&](uint32_t collider) {
    in_layer |= generator.takes(space.colliders[collider].filter);
    size = max(size, space.extents[collider].lever + space.extents[collider].rounding);
  });
  const float travel = 2 * length(space.motions[body].velocity) * space.time_step;
  return in_layer && generator.covers(space.center(body), size + travel);
}

}  // namespace tumble::core::TUMBLE_DIM
