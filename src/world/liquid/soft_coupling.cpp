// How liquids and soft bodies move each other. Each facet is a mover of its own.
#include "liquid/solver/crossings.hpp"
#include "world/liquid/liquid_world.hpp"
#include "world/liquid/reactions.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// A soft body is held by a force from outside that has this share of its weight with its burden.
constexpr float held_share = 0.05f;

Vec middle_of(const SoftSurface& surface, uint32_t facet) {
  Vec sum;
  for (const Vec& corner : surface.facet(facet).corner) sum += corner;
  return sum / float{dim};
}

Vec fall_of(const Dynamics& graph, uint32_t body) {
  return graph.settings().gravity * graph.bodies.response(body).gravity_scale;
}

}  // namespace

void LiquidWorld::add_soft_movers(PoolState& state, Mover whole) {
  if (const Reaction* known = find_reaction(state, whole.reaction))
    whole.reaction = *known;
  else if (space_.body(whole.body).awake)
    whole.reaction.linear = fall_of(world_.graph, whole.body);
  state.movers.push_back(whole);
  const SoftSurface& surface = soft_surface(space_.geometry(space_.body(whole.body).first_collider));
  const float mass = space_.body(whole.body).awake ? world_.graph.bodies.mass(whole.body).mass : 0;
  float swing = 0;
  for (uint32_t facet = 0; facet < surface.facet_count(); ++facet) {
    const SoftSurface::FacetMotion own = surface.motion_of(facet);
    Mover mover{.body = whole.body,
                .facet = facet,
                .center = whole.center + whole.rotation * middle_of(surface, facet),
                .reaction = {whole.reaction.body, facet, whole.reaction.linear},
                .support = whole.reaction.support,
                .drift = whole.reaction.linear};
    const Facet found = surface.facet(facet);
    for (size_t corner = 0; corner < dim; ++corner)
      mover.corners[corner] = whole.center + whole.rotation * found.corner[corner];
    if (const Reaction* known = find_reaction(state, mover.reaction)) mover.reaction = *known;
    if (mass > 0) {
      mover.inverse_mass = Vec::all(reciprocal_or_zero(mass * own.mass_share + mover.reaction.burden));
      mover.acceleration = mover.reaction.linear;
      mover.whole_velocity = whole.velocity;
      mover.velocity = whole.velocity + whole.rotation * own.velocity;
    }
    swing = max(swing, length(own.velocity));
    state.movers.push_back(mover);
  }
  state.movers[state.movers.size() - surface.facet_count() - 1].extent = 2 * swing * space_.time_step();
}

// Where nothing holds a soft body, its burden keeps up with the liquid, or a bag of water would float down.
void LiquidWorld::compare_whole(const PoolState& state, const Mover& whole) {
  const SoftSurface& surface = soft_surface(space_.geometry(space_.body(whole.body).first_collider));
  const float rate = 1 / space_.time_step();
  const Vec fall = fall_of(world_.graph, whole.body);
  Vec outside;
  float sum = 0, gross = 0;
  for (const Mover& mover : std::span(&whole + 1, state.movers.end())) {
    if (mover.body != whole.body || mover.facet >= surface.facet_count() || !mover.yields()) break;
    const float mass = 1 / mover.inverse_mass.x, burden = mover.reaction.burden;
    const Vec velocity = space_.motion(whole.body).velocity + surface.motion_of(mover.facet).velocity;
    outside += (mover.acceleration + (velocity - mover.velocity) * rate) * mass - fall * (mass - burden) -
               mover.drift * burden;
    gross += length(mover.gain) * mass * rate;
    sum += mass;
  }
  if (!(sum > 0 && is_finite(outside))) return;
  VecOf<double> flow;
  for (uint32_t row = 0; row < state.rows; ++row) flow += cast<double>(state.vec(channel::Velocity, row));
  const Vec drift = state.rows > 0 ? (cast<float>(flow / double(state.rows)) - state.pass.mean_velocity) * rate : fall;
  const float held = min(length(outside) / (held_share * sum * 10 * space_.units_per_meter()), 1.0f);
  reactions_.push_back({whole.reaction.body,
                        none,
                        at_most(drift, 2 * length(fall)) * (1 - held),
                        {},
                        0,
                        min(max(2 * length(outside) * reciprocal_or_zero(gross), held), 1.0f),
                        {whole.gap_forces[0], whole.gap_forces[1]}});
}

void LiquidWorld::keep_out_of_soft_bodies(PoolState& state) {
  for (const Mover *whole = state.movers.begin(), *end = whole; whole != state.movers.end(); whole = end) {
    while (end != state.movers.end() && end->body == whole->body) ++end;
    const std::span facets(whole + 1, end);
    if (!facets.empty() && facets[0].yields() &&
        facets.size() == soft_surface(space_.geometry(space_.body(whole->body).first_collider)).facet_count())
      undo_crossings(state, whole->body, facets);
  }
}

Vec LiquidWorld::compare_facet(const PoolState& state, Mover& mover) {
  const Motion& motion = space_.motion(mover.body);
  const SoftSurface& surface = soft_surface(space_.geometry(space_.body(mover.body).first_collider));
  // A rope that is reeled has other facets by now.
  const uint32_t facet = min(mover.facet, surface.facet_count() - 1);
  const Vec velocity = motion.velocity + surface.motion_of(facet).velocity;
  Reaction& reaction = mover.reaction;
  if (mover.yields() && mover.wet_mass + reaction.burden > 0) {
    const float rate = 1 / space_.time_step(), gravity = length(world_.graph.settings().gravity),
                load = length(mover.gain) * rate;
    const float mass = 1 / mover.inverse_mass.x, own = mass - reaction.burden;
    const Vec force =
        at_most(reaction.linear + (velocity - mover.velocity) * rate, most_reaction * (load + gravity * own / mass)) *
        mass;
    reaction.burden *= burden_kept;
    reaction.linear = force / (own + reaction.burden);
    if (reaction.burden > 0.01f * own && reaction.burden < 1e15f && is_finite(reaction.linear))
      reactions_.push_back(reaction);
  }
  return (space_.center(mover.body) - state.frame) + motion.at.rotation * middle_of(surface, facet);
}

}  // namespace tumble::core::TUMBLE_DIM
