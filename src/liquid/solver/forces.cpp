// A force that is given for a whole body is shared among a liquid's particles.
#include "liquid/solver/forces.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Vec acceleration_by(const Generator& generator, const PoolState& state, uint32_t row, const Position& place,
                    float seconds) {
  const Space& space = state.space();
  const PoolMember& member = state.member_of(row);
  const Vec velocity = state.vec(channel::Velocity, row);
  const float mass = member.mass * float(member.shape->particles.size());
  const float ratio = generator.density * space.density_scale() / member.density;
  switch (generator.type) {
    case ForceType::Constant: return generator.force / mass;
    case ForceType::Attractor: return generator.attraction_at(place);
    case ForceType::Drag: {
      const Vec flow = generator.wind - velocity;
      return flow * min((generator.linear + generator.quadratic * length(flow)) / mass, 1 / seconds);
    }
    case ForceType::Wind: {
      // What lacks neighbours lies bare.
      const Vec flow = generator.wind - velocity;
      const float bare = clamp(1.5f * (0.95f - state.at(channel::Density, row)), 0, 1);
      return flow *
             min(bare * ratio * generator.drag_coefficient * length(flow) / (2 * member.shape->spacing), 1 / seconds);
    }
    case ForceType::Buoyancy: {
      const double level = space.is_in_pixels() ? -generator.level : generator.level;
      const float share =
          clamp(0.5f - float(dot(cast<double>(place), cast<double>(state.up)) - level) / member.shape->spacing, 0, 1);
      return state.dynamics->settings().gravity * (-ratio * share) +
             (generator.current - velocity) * min(generator.drag * ratio * share, 1 / seconds);
    }
    default: return {};
  }
}

}  // namespace

bool is_forced(const PoolState& state) {
  bool forced = state.mixed || state.cohesive;
  state.dynamics->generators.for_acting_on(state.space(), state.members[0].body,
                                           [&](const Generator& /*generator*/) { forced = true; });
  return forced;
}

void find_accelerations(const PoolState& state, float seconds) {
  state.for_rows([&](uint32_t row) { state.set(channel::Acceleration, row, state.member_of(row).acceleration); });
  for (const PoolMember& member : state.members) {
    state.dynamics->generators.for_acting_on(state.space(), member.body, [&](const Generator& generator) {
      state.for_rows([&](uint32_t row) {
        const Position place = state.frame + state.vec(channel::Place, row);
        if (&state.member_of(row) == &member && generator.covers(place))
          state.set(channel::Acceleration, row,
                    state.vec(channel::Acceleration, row) + acceleration_by(generator, state, row, place, seconds));
      });
    });
  }
}

}  // namespace tumble::core::TUMBLE_DIM
