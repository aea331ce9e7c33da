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

void Generators::hand_on(const Space& space, uint32_t body, std::span<const uint32_t> pieces) {
  const auto chosen_body = [&](uint32_t index) { return ChosenBody{index, space.body(index).identity.generation}; };
  for (uint32_t index = 0; index < records.size(); ++index) {
    const std::span<const ChosenBody> own = chosen_of(records[index]);
    if (!std::binary_search(own.begin(), own.end(), chosen_body(body))) continue;
    Array<ChosenBody> bodies(own.begin(), own.end());
    for (const uint32_t piece : pieces) bodies.push_back(chosen_body(piece));
    sort_items(bodies);
    choose(index, bodies);
  }
}

float Generators::margin_of(const Space& space, uint32_t body) {
  float size = 0.1f * space.units_per_meter();
  space.for_colliders(body, [&](uint32_t collider) {
    size = max(size, space.extent(collider).max_extent + space.extent(collider).rounding);
  });
  return size + 2 * length(space.motion(body).velocity) * space.time_step();
}

bool Generators::reaches(const Space& space, const Generator& generator, uint32_t body) {
  if (!space.body(body).enabled) return false;
  bool in_layer = generator.mask == all_categories;
  if (!in_layer)
    space.for_colliders(body, [&](uint32_t collider) { in_layer |= generator.takes(space.collider(collider).filter); });
  return in_layer && (!generator.has_region || generator.covers(space.center(body), margin_of(space, body)));
}

}  // namespace tumble::core::TUMBLE_DIM
