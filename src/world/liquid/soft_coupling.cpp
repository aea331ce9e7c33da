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

/// What has acted on a soft body in a step, beside gravity and the liquids.
struct Backing {
  Vec force;
  float mass = 0;  ///< With its burdens.
  float load = 0;  ///< The sum of the liquids' forces on its facets, whatever their directions.

  /// How far it is held, up to 1.
  [[nodiscard]] float share(float meter) const {
    return min(length(force) * reciprocal_or_zero(held_share * mass * 10 * meter), 1.0f);
  }
};

/// `movers` begin with those of the body's facets.
Backing backing_of(const Dynamics& graph, std::span<const Mover> movers, uint32_t body) {
  const Space& space = graph.space;
  const SoftSurface& surface = soft_surface(space.geometry(space.body(body).first_collider));
  const float rate = 1 / space.time_step();
  const Vec fall = fall_of(graph, body);
  Backing backing;
  for (const Mover& mover : movers) {
    if (mover.body != body || mover.facet >= surface.facet_count() || !mover.yields()) break;
    const float mass = 1 / mover.inverse_mass.x, burden = mover.reaction.burden;
    const Vec velocity = space.motion(body).velocity + surface.motion_of(mover.facet).velocity;
    backing.force += (mover.acceleration + (velocity - mover.velocity) * rate) * mass - fall * (mass - burden) -
                     mover.drift * burden - mover.seepage;
    backing.load += length(mover.kicks) * mass * rate;
    backing.mass += mass;
  }
  return backing;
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
  // A facet with no burden that would leave the body behind in a step is about to swing back.
  const float most_flap = space_.extent(space_.body(whole.body).first_collider).radius / space_.time_step();
  float swing = 0;
  for (uint32_t facet = 0; facet < surface.facet_count(); ++facet) {
    const SoftSurface::FacetMotion own = surface.motion_of(facet);
    Mover mover{.body = whole.body,
                .facet = facet,
                .center = whole.center + whole.rotation * middle_of(surface, facet),
                .reaction = {whole.reaction.body, facet, whole.reaction.linear},
                .support = whole.reaction.support,
                .most_burden = surface.encloses ? tuning::least_facet_burden : tuning::most_facet_burden,
                .drift = whole.reaction.linear};
    const Facet found = surface.facet(facet);
    for (size_t corner = 0; corner < dim; ++corner)
      mover.corners[corner] = whole.center + whole.rotation * found.corner[corner];
    if (const Reaction* known = find_reaction(state, mover.reaction)) mover.reaction = *known;
    if (mass > 0) {
      mover.inverse_mass = Vec::all(reciprocal_or_zero(mass * own.mass_share + mover.reaction.burden));
      mover.acceleration = mover.reaction.linear;
      mover.whole_velocity = whole.velocity;
      mover.flap = at_most(whole.rotation * own.velocity, mover.reaction.burden > 0 ? infinity : most_flap);
      mover.velocity = whole.velocity + mover.flap;
    }
    swing = max(swing, length(own.velocity));
    state.movers.push_back(mover);
  }
  state.movers[state.movers.size() - surface.facet_count() - 1].extent = 2 * swing * space_.time_step();
}

// By mass, since the facets in a gap have no burden, and its pressure would shoot them through the body.
void LiquidWorld::share_seepage(PoolState& state) {
  for (Mover *whole = state.movers.begin(), *end = whole; whole != state.movers.end(); whole = end) {
    while (end != state.movers.end() && end->body == whole->body) ++end;
    const std::span facets(whole + 1, end);
    float mass = 0;
    for (const Mover& facet : facets) mass += reciprocal_or_zero(facet.inverse_mass.x);
    for (Mover& facet : facets) facet.seepage = whole->seepage * reciprocal_or_zero(facet.inverse_mass.x * mass);
  }
}

// The soft body itself takes out the flapping that the new burden has no part in.
void LiquidWorld::load_facet(const Mover& mover) {
  const float inverse_mass = mover.inverse_mass.x;
  const Vec impulse = impulse_on(mover) + mover.flap * mover.joined;
  const Vec start = mover.whole_velocity + mover.flap * (1 - mover.joined * inverse_mass);
  const Vec first = first_part(impulse * inverse_mass, mover.early, start) * reciprocal_or_zero(inverse_mass);
  DeformableSet::of(world_).facet_loads.push_back(
      {mover.body, mover.facet, first,
       (impulse - first) / space_.time_step() + mover.seepage + mover.drift * mover.reaction.burden,
       mover.reaction.burden, mover.joined});
}

// Where nothing holds a soft body, its burden keeps up with the liquid, or a bag of water would float down. Soft
// bodies that only hold each other count as free.
void LiquidWorld::compare_wholes(const PoolState& state) {
  const auto for_wholes = [&](const auto& visit) {
    for (const Mover& whole : state.movers) {
      if (whole.facet != none || !space_.is_soft(whole.body)) continue;
      const Backing backing = backing_of(world_.graph, {&whole + 1, state.movers.end()}, whole.body);
      if (backing.mass > 0 && is_finite(backing.force)) visit(whole, backing);
    }
  };
  const float meter = space_.units_per_meter();
  Backing all;
  bool any = false;
  for_wholes([&](const Mover& /*whole*/, const Backing& backing) {
    all.force += backing.force;
    all.mass += backing.mass * backing.share(meter);
    any = true;
  });
  if (!any) return;
  VecOf<double> flow;
  for (uint32_t row = 0; row < state.rows; ++row) flow += cast<double>(state.vec(channel::Velocity, row));
  const Vec change = cast<float>(flow / double(max(state.rows, 1U))) - state.pass.mean_velocity;
  for_wholes([&](const Mover& whole, const Backing& backing) {
    const Vec fall = fall_of(world_.graph, whole.body), drift = state.rows > 0 ? change / space_.time_step() : fall;
    const float held = backing.share(meter);
    reactions_.push_back({whole.reaction.body,
                          none,
                          at_most(drift, 2 * length(fall)) * (1 - min(held, all.share(meter))),
                          {},
                          0,
                          min(max(2 * length(backing.force) * reciprocal_or_zero(backing.load), held), 1.0f),
                          {whole.gap_forces[0], whole.gap_forces[1]}});
  });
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
                load = length(mover.kicks) * rate;
    const float mass = 1 / mover.inverse_mass.x, own = mass - reaction.burden;
    reaction.burden = min(reaction.burden * burden_kept, mover.most_burden * mover.met_mass);
    reaction.linear =
        at_most(reaction.linear + (velocity - mover.velocity) * rate, most_reaction * (load + gravity * own / mass)) *
        rescaled(mass, own + reaction.burden);
    if (reaction.burden > 0.01f * own && reaction.burden < 1e15f && is_finite(reaction.linear))
      reactions_.push_back(reaction);
  }
  return (space_.center(mover.body) - state.frame) + motion.at.rotation * middle_of(surface, facet);
}

}  // namespace tumble::core::TUMBLE_DIM
