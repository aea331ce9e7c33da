// The portable form of a liquid's shape, which holds all its state.
#include "liquid/shape/liquid_shape.hpp"
#include "world/portable/form.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_CHOICES(LiquidType::Sand)
TUMBLE_FIELDS(Color, r, g, b, a)
TUMBLE_FIELDS_WITH_LIMITS(LiquidMaterial, type, density, viscosity, surface_tension, angle_of_repose, mixing, lifetime)
TUMBLE_FIELDS(Particles, positions, velocities, moves, tints, tags, ages, pressures, slacks, stresses)

inline void code(Coder& coder, NozzleRecord& nozzle) {
  auto& [body, position, velocity, width, color, tag, phase] = nozzle;
  coder(body.index, body.generation, position, velocity, width, color, tag, phase);
}

inline void code(Coder& coder, Reaction& reaction) {
  auto& [body, facet, linear, angular, burden, support, gap_forces] = reaction;
  coder(body.index, body.generation, facet, linear, angular, burden, support, gap_forces[0], gap_forces[1]);
}

void code_liquid_shape(Coder& coder, std::shared_ptr<const ShapeData>& shape) {
  const std::shared_ptr<LiquidData> data = share<LiquidData>();
  LiquidState& state = data->liquid;
  if (!coder.reading()) state = liquid_in(*shape);
  auto& [spacing, material, color, nozzles, drains, offset, particles, moved_at, reactions, sound_speed, stiffness,
         error] = state;
  Position place = to_position(offset);
  coder(spacing, material, color, nozzles, place, particles, moved_at, reactions, sound_speed, stiffness, error);
  drains.resize(coder.count(drains.size()));
  const bool outer_limits = std::exchange(coder.limits, true);
  for (nd::Bounds<dim>& drain : drains) coder(drain.min, drain.max);
  coder.limits = outer_limits;
  if (!coder.reading()) return;
  offset = cast<double>(place);
  const auto is_amount = [](std::optional<float> value) { return value && *value >= 0 && is_in_range(*value); };
  const auto is_sound = [&](const NozzleRecord& nozzle) {
    return nozzle.width >= 0 && nozzle.width <= max_nozzle_width * state.spacing && nozzle.phase >= 0 &&
           nozzle.phase <= 1;
  };
  if (!coder.require(spacing >= 1e-6f && spacing <= 1e6f && is_amount(material.density) && *material.density > 0 &&
                         is_amount(material.viscosity) && is_amount(material.surface_tension) &&
                         is_amount(material.angle_of_repose) && is_amount(material.mixing) && material.lifetime > 0 &&
                         min(sound_speed, stiffness) >= 0 && length(offset) <= 4.0 * max_stray * spacing &&
                         std::ranges::all_of(nozzles, is_sound) &&
                         std::ranges::all_of(reactions, is_amount, &Reaction::burden) &&
                         std::ranges::all_of(reactions, is_amount, &Reaction::support) && find_fault(state) == nullptr,
                     "a liquid is out of range"))
    return;
  data->refresh();
  shape = data;
}

}  // namespace tumble::core::TUMBLE_DIM
