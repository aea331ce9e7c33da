#include "liquid/shape/liquid_shape.hpp"

#include "geometry/distance/support.hpp"
#include "liquid/shape/surface.hpp"

namespace tumble::core::TUMBLE_DIM {

void Particles::add(const Vec& position, const Vec& velocity, const Color& color, uint64_t tag) {
  positions.push_back(position);
  velocities.push_back(velocity);
  moves.emplace_back();
  tints.push_back(tint_of(color));
  tags.push_back(tag);
  for (Array<float>* each : {&ages, &pressures, &slacks}) each->push_back(0);
  for (int i = 0; i < stress_values && !stresses.empty(); ++i) stresses.push_back(0);
}

void Particles::remove(std::span<const uint32_t> gone) {
  if (gone.empty()) return;
  const auto close_up = [&](auto& items, size_t each = 1) {
    auto* to = items.begin() + gone[0] * each;
    for (size_t i = 0; i < gone.size(); ++i)
      to = std::copy(items.begin() + (gone[i] + 1) * each,
                     i + 1 < gone.size() ? items.begin() + gone[i + 1] * each : items.end(), to);
    items.erase(to, items.end());
  };
  for (Array<Vec>* each : {&positions, &velocities, &moves}) close_up(*each);
  for (Array<float>* each : {&ages, &pressures, &slacks}) close_up(*each);
  close_up(tints);
  close_up(tags);
  if (!stresses.empty()) close_up(stresses, stress_values);
}

SoftSurface::Contents LiquidShape::contents() const {
  nd::LiquidSurface<dim> found = find_surface(particles.positions, spacing, core::cast<float>(offset));
  Contents contents{std::move(found.vertices), std::move(found.triangles)};
  for (const std::vector<uint32_t>& ring : found.outlines) {
    for (size_t i = 0; i < ring.size(); ++i) contents.edges.push_back({ring[i], ring[(i + 1) % ring.size()]});
  }
  return contents;
}

LiquidData::LiquidData() {
  form = Form::Surface;
  type = ShapeType::Soft;
  liquid.flows = true;
  surface = std::shared_ptr<const Surface>(std::shared_ptr<const Surface>(), &liquid);
}

void LiquidData::refresh() {
  const Particles& particles = liquid.particles;
  const Vec middle = cast<float>(-liquid.offset);
  Aabb box = particles.size() > 0 ? Aabb{} : Aabb{middle, middle};
  float top = 0;
  for (uint32_t i = 0; i < particles.size(); ++i) {
    box = merged(box, particles.positions[i]);
    top = max(top, length_squared(particles.velocities[i]));
  }
  liquid.bounds = box;
  liquid.top_speed = sqrt(top);
  liquid.motley = std::ranges::adjacent_find(particles.tints, std::not_equal_to()) != particles.tints.end();
  core_bounds = grown({box.min - middle, box.max - middle}, liquid.spacing / 2);
  outer_radius = length(core_bounds.half());
  shell = {.mass = 1};
  for (int axis = 0; axis < dim; ++axis)
    shell.inertia = shell.inertia + point_inertia(unit_axis(axis, outer_radius / 2));
}

const char* find_fault(const LiquidState& state) {
  const auto& [positions, velocities, moves, tints, tags, ages, pressures, slacks, stresses] = state.particles;
  const size_t count = positions.size();
  const auto within = [](std::span<const Vec> items, float most) {
    return std::ranges::all_of(items,
                               [&](const Vec& item) { return is_finite(item) && max_coordinate(abs(item)) <= most; });
  };
  const auto between = [](std::span<const float> items, float least, float most) {
    return std::ranges::all_of(items, [&](float item) { return item >= least && item <= most; });
  };
  if (count > max_particles) return "positions has more than the limit of 4000000";
  if (!within(positions, 2 * max_stray * state.spacing)) return "positions has one that is not finite or too far out";
  if (velocities.size() != count || !within(velocities, 1e15f))
    return "velocities must be finite, with one for each position";
  if (tints.size() != count || !std::ranges::all_of(tints, [&](const Tint& tint) { return between(tint, -1, 2); }))
    return "colors must have one for each position";
  if (tags.size() != count) return "tags must have one for each position";
  if (ages.size() != count || !between(ages, 0, 1e15f))
    return "ages must not be negative, and have one for each position";
  if (pressures.size() != count || !between(pressures, 0, 1e30f) || slacks.size() != count ||
      !between(slacks, 0, 1e15f) || moves.size() != count || !within(moves, 1e15f))
    return "pressures must not be negative, and have one for each position";
  if (!stresses.empty() && (stresses.size() != count * stress_values || !between(stresses, -1e30f, 1e30f)))
    return "stresses must be finite, with 3 for each position in 2D and 6 in 3D";
  return nullptr;
}

}  // namespace tumble::core::TUMBLE_DIM
