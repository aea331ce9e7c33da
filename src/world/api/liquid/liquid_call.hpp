// The guard of a call on a liquid, and the checks that several calls share.
#pragma once

#include "world/common/field_checks.hpp"
#include "world/liquid/liquid_world.hpp"

namespace tumble::core::TUMBLE_DIM {

using Liquid = nd::Liquid<dim>;

class LiquidCall : public Call {
 public:
  LiquidCall(const Liquid& liquid, const char* name, Needs needs = Reading)
      : Call(liquid, liquid.valid(), "the liquid", name, needs) {}

  [[nodiscard]] LiquidWorld& liquids() const { return LiquidWorld::of(world()); }
  [[nodiscard]] const LiquidShape& shape() const { return liquid_in(space(), index()); }
  [[nodiscard]] const Particles& particles() const { return shape().particles; }
  [[nodiscard]] Position frame() const { return frame_of(space(), index()); }
  /// Where its particles are drawn, in its frame and with `shift` added.
  void find_drawn(const Vec& shift, Array<Vec>& found) const {
    const bool moved = shape().moved_at != 0 && shape().moved_at == space().step_count();
    const float back = moved ? 1 - static_cast<const SimulatedWorld&>(world()).state.clock.fraction() : 0;
    found.resize(particles().size());
    for (size_t i = 0; i < found.size(); ++i) found[i] = particles().positions[i] - particles().moves[i] * back + shift;
  }
  /// Calls `change(state)`.
  template <class Change>
  void edit(const Change& change) const {
    LiquidData& data = liquids().edit(index());
    change(static_cast<LiquidState&>(data.liquid));
    liquids().renew(index(), data);
  }
};

inline Liquid liquid_handle(const WorldBase& world, uint32_t body) {
  return is_liquid(world.space, body) ? world.handle<Liquid>(body, world.space.body(body).identity) : Liquid();
}

/// Also fills in its defaults.
bool accepts_material(const Call& call, LiquidMaterial& material);
bool accepts_nozzles(const Call& call, std::span<const nd::Nozzle<dim>> given, float spacing,
                     Array<NozzleRecord>& nozzles);
bool accepts_drains(const Call& call, std::span<const nd::Bounds<dim>> drains);
/// Gives the places of its particles, from its own position. There may be `room` of them.
bool accepts_fill(const Call& call, const nd::LiquidFill<dim>& fill, float spacing, size_t room, Array<Vec>& places);
/// Of a fill from the rest of its liquid.
inline bool accepts_distance(const Call& call, const Vec& offset, float spacing) {
  return call.require(length(offset) < max_stray / 2 * spacing, "a fill",
                      "lies beyond the limit of 50000 spacings from the rest");
}
/// Gives the count that there was room for.
uint32_t pour(LiquidWorld& liquids, const Space& space, uint32_t body, const nd::LiquidFill<dim>& fill,
              Array<Vec>& places);

}  // namespace tumble::core::TUMBLE_DIM
