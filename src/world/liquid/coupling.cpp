// How liquids and other bodies move each other.
//
// In a liquid's step a body is free, but for the reaction that its contacts and joints had in the last. In the rigid
// step it gets the force that gives that motion, and carries the particles that wet it, so that a light one is not
// thrown if the reaction was wrong. Those particles then get what it has done beside that. So the momentum is kept.
#include "world/liquid/liquid_world.hpp"
#include "world/liquid/reactions.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// A character stands on sand that bears this share of its weight.
constexpr float least_footing = 0.1f;

float mean_moment(const Inertia& inertia) {
#if TUMBLE_DIMENSIONS == 2
  return inertia;
#else
  return (inertia.xx + inertia.yy + inertia.zz) / 3;
#endif
}

/// How many times its mass and its inertia a body has with the particles that wet it.
std::pair<float, float> burden_of(const Mover& mover, const MassProperties& own) {
  return {mover.heft + mover.wet_mass * reciprocal_or_zero(own.mass),
          mover.heft + mover.wet_inertia * reciprocal_or_zero(mean_moment(own.inertia))};
}

// The particles' part is even. Else it would precess, and the liquid take that for a torque on the light body.
Inertia burdened_inertia(const Mover& mover, const MassProperties& own) {
  Inertia inertia = own.inertia * mover.heft;
#if TUMBLE_DIMENSIONS == 2
  inertia += mover.wet_inertia;
#else
  for (float* moment : {&inertia.xx, &inertia.yy, &inertia.zz}) *moment += mover.wet_inertia;
#endif
  return inertia;
}

/// A hollow shape keeps the liquid out of its box.
float displaced_by(const Geometry& geometry) {
  return geometry.solid.mass > 0 ? geometry.solid.mass : volume_of(geometry.core_bounds);
}

/// Sand bears even the smallest.
bool is_chip(const Space& space, const Mover& mover, const LiquidShape& liquid) {
  return space.is_dynamic(mover.body) && !space.is_soft(mover.body) && !liquid.is_granular() &&
         mover.extent < tuning::chip_radius * liquid.spacing;
}

}  // namespace

uint32_t LiquidWorld::add_mover(PoolState& state, uint32_t body) {
  const Dynamics& graph = world_.graph;
  const Motion& motion = space_.motion(body);
  Mover mover{.body = body,
              .center = space_.center(body) - state.frame,
              .rotation = motion.at.rotation,
              .reaction = {{body, space_.body(body).identity.generation}},
              .velocity = motion.velocity};
  const auto index = uint32_t(state.movers.size());
  if (space_.is_soft(body)) {
    add_soft_movers(state, mover);
    return index;
  }
  mover.spin = motion.spin;
  space_.for_colliders(body, [&](uint32_t collider) {
    mover.extent = max(mover.extent, length(space_.extent(collider).center) + space_.extent(collider).radius);
  });
  if (space_.is_dynamic(body) && space_.body(body).awake) {
    const Response& response = graph.bodies.response(body);
    const Vec fall = graph.settings().gravity * response.gravity_scale + response.force * response.inverse_mass;
    const Reaction* known = find_reaction(state, mover.reaction);
    mover.reaction = known != nullptr ? *known : Reaction{mover.reaction.body, none, -fall};
    const MassProperties& own = graph.bodies.mass(body);
    mover.heft = 1 + min(mover.reaction.burden * reciprocal_or_zero(own.mass), 1e9f);
    mover.inverse_mass = response.inverse_mass / mover.heft;
    mover.spin_response = mover.heft > 1
                              ? spin_response(own.inertia * mover.heft, graph.bodies.settings(body).angular_factor)
                              : response.spin;
    mover.root = InertiaRootOf<float>::of(*mover.spin_response, mover.rotation);
    mover.acceleration = fall / mover.heft + mover.reaction.linear;
  } else if (const uint32_t walker = world_.controllers.characters.find(body); walker != none) {
    // It has moved already, so what it is given meets the gravity of the next step.
    const Characters& characters = world_.controllers.characters;
    const CharacterRecord& character = characters.records[walker];
    mover.inverse_mass = Vec::all(reciprocal_or_zero(character.limits.mass));
    if (character.ground.collider.find(space_) == none)
      mover.acceleration = character.up * -characters.gravity_of(character);
  }
  state.movers.push_back(mover);
  return index;
}

void LiquidWorld::add_movers(PoolState& state) {
  shared_.clear();
  for (PoolMember& member : state.members) {
    for_blocking(member.body, [&](uint32_t collider, bool vetoed) {
      const uint32_t other = space_.collider(collider).body;
      if (vetoed) {
        member.apart.push_back(collider);
      } else if (space_.body(other).type != BodyType::Static && !is_own(other)) {
        member.neighbours.emplace_back(collider, other);
        shared_.emplace_back(other, 0);
      }
    });
    sort_items(member.apart);
    sort_items(member.neighbours);
  }
  sort_items(shared_);
  shared_.erase(std::unique(shared_.begin(), shared_.end()), shared_.end());
  state.movers.clear();
  for (auto& [body, mover] : shared_) mover = add_mover(state, body);
  state.chips.clear();
  for (uint32_t kind = 0; kind < state.members.size(); ++kind) {
    PoolMember& member = state.members[kind];
    for (auto& [collider, index] : member.neighbours) {
      index = std::ranges::lower_bound(shared_, std::pair(index, 0U))->second;
      Mover& mover = state.movers[index];
      if (is_chip(space_, mover, *member.shape))
        state.chips.push_back({kind,
                               std::exchange(index, none),
                               displaced_by(space_.geometry(collider)),
                               max(space_.extent(collider).radius, 1e-3f * member.shape->spacing),
                               {collider}});
      else
        mover.is_wall = true;
    }
    member.neighbours.erase_if([](const std::pair<uint32_t, uint32_t>& neighbour) { return neighbour.second == none; });
  }
}

// What it touches sleeps and wakes with it.
void LiquidWorld::tie_touched(const PoolState& state) {
  Dynamics& graph = world_.graph;
  for (const PoolMember& member : state.members) {
    if (&member != state.members.data()) graph.ties.push_back({member.body, state.members[0].body});
    for (const LiquidTouch& touch : member.touches) {
      const uint32_t other = space_.collider(touch.collider).body;
      if (!space_.is_dynamic(other)) continue;
      if (!space_.body(other).awake) graph.wake(other);
      graph.ties.push_back({member.body, other});
    }
  }
}

void LiquidWorld::load_body(Mover& mover) {
  BodyTable& bodies = world_.graph.bodies;
  const MassProperties& own = bodies.mass(mover.body);
  const auto [heavier, slower] = burden_of(mover, own);
  const float rate = 1 / space_.time_step();
  // A light body that has left the liquid behind must not be thrown by the pressure that it had.
  // So seepage may undo what the particles gave it, but not double it.
  const float opposed = max(-dot(mover.gain, normalized(mover.seepage)), 0.0f);
  const float most = own.mass * (opposed * mover.heft * rate + heavier * 20 * space_.units_per_meter());
  const float seeping = min(most * reciprocal_or_zero(length(mover.seepage)), 1.0f);
  const Motion& start = space_.motion(mover.body);
  const Vec first = first_part(mover.gain, mover.early, start.velocity);
  const Angular first_spin = first_part(mover.spin_gain, mover.spin_early, start.spin);
  const Vec force = ((mover.gain - first) * (heavier * rate) + mover.acceleration * (heavier - mover.heft)) * own.mass +
                    mover.seepage * seeping;
  const Inertia inertia = burdened_inertia(mover, own);
  const Angular torque = rotate_inertia<dim, float>(mover.rotation, inertia) * ((mover.spin_gain - first_spin) * rate) +
                         mover.reaction.angular * mover.wet_inertia + mover.seepage_torque * seeping;
  if (!(length(force) + length(torque) + heavier + slower < 1e18f)) return;
  Motion& motion = space_.write_motions().edit(mover.body);
  motion.velocity += first;
  motion.spin += first_spin;
  Response& response = bodies.edit_response(mover.body);
  burdened_.push_back({mover.body, response});
  response.inverse_mass = response.inverse_mass / heavier;
  response.gravity_scale = response.gravity_scale / heavier;
  response.linear_damping /= heavier;
  response.spin = spin_response(inertia, bodies.settings(mover.body).angular_factor);
  response.angular_damping /= slower;
  response.force += force;
  response.torque += torque;
}

// It keeps its ground until it is lifted. Sand that bears it is ground too, on which it has a foothold.
void LiquidWorld::load_character(const PoolState& state, const Mover& mover, Vec impulse) {
  Characters& characters = world_.controllers.characters;
  CharacterRecord& character = characters.records.edit(characters.find(mover.body));
  const float weight = character.limits.mass * characters.gravity_of(character) * space_.time_step();
  const float lift = dot(impulse, character.up);
  if (character.ground.collider.find(space_) != none && lift < weight) impulse -= character.up * lift;
  characters.apply_impulse(character, impulse);
  if (weight == 0) return;
  for (const PoolMember& member : state.members) {
    for (const LiquidTouch& touch :
         member.shape->is_granular() ? std::span(member.touches) : std::span<const LiquidTouch>()) {
      const Vec normal = -normalized(touch.normal);
      if (space_.collider(touch.collider).body != mover.body ||
          !(touch.impulse * dot(normal, character.up) > least_footing * weight))
        continue;
      if (character.ground.collider.find(space_) != none) {
        character.air_velocity = {};
        continue;
      }
      character.ground = {ColliderRef::to(space_, member.collider), state.frame + touch.point / touch.weight,
                          character.up};
      character.ground_level = dot(character.ground.point - space_.body_pose(mover.body).position, character.up);
      character.air_velocity =
          character.up * dot(character.air_velocity - space_.motion(member.body).velocity, character.up);
    }
  }
}

void LiquidWorld::load_movers(Pool& pool) {
  PoolState& state = pool.state;
  pool.for_wetting([&](uint32_t row, Mover& mover) {
    const float mass = state.member_of(row).mass;
    mover.wet_mass += mass;
    mover.wet_inertia +=
        mass * length_squared(mover.arm_to(state.vec(channel::Place, row))) * (dim == 2 ? 1 : 2.0f / 3);
  });
  share_seepage(state);
  for (Mover& mover : state.movers) {
    if (!mover.yields() || (mover.gain == Vec{} && mover.seepage == Vec{} && mover.spin_gain == Angular{} &&
                            mover.wet_mass + mover.reaction.burden == 0))
      continue;
    if (mover.facet != none)
      load_facet(mover);
    else if (mover.spin_response)
      load_body(mover);
    else
      load_character(state, mover, impulse_on(mover));
  }
}

void LiquidWorld::put_back_responses() {
  for (const auto& [body, before] : burdened_) {
    Response& response = world_.graph.bodies.edit_response(body);
    const float length_scale = response.length_scale;
    response = before;
    response.length_scale = length_scale;
  }
  burdened_.clear();
}

void LiquidWorld::compare(const PoolState& state, Mover& mover) {
  const Motion& motion = space_.motion(mover.body);
  const float rate = 1 / space_.time_step();
  const Vec center = mover.facet != none ? compare_facet(state, mover) : space_.center(mover.body) - state.frame;
  Reaction& reaction = mover.reaction;
  mover.kick = mover.spin_response ? motion.velocity - mover.velocity : Vec{};
  mover.spin_kick = mover.spin_response ? motion.spin - mover.spin : Angular{};
  const float load = length(mover.gain) * rate;
  if (mover.spin_response) {
    const float heavier = burden_of(mover, world_.graph.bodies.mass(mover.body)).first;
    const Angular turning =
        mover.spin_kick + mover.root.spin(mover.root.scaled_axis(mover.spin_kick * mover.wet_inertia));
    reaction.linear = at_most(reaction.linear + mover.kick * (heavier / mover.heft * rate),
                              most_reaction * (load + length(mover.acceleration - reaction.linear)));
    reaction.angular = at_most(reaction.angular + turning * rate, most_reaction * length(mover.spin_gain) * rate);
    // What bears a load is as heavy as that. A light cup would else be thrown by any error in its reaction.
    const float own = world_.graph.bodies.mass(mover.body).mass, mass = own * mover.heft;
    const float borne = min(length(reaction.linear) * mass / (10 * space_.units_per_meter()), mover.wet_mass);
    const float kept = clamp(most_burden * borne, idle_burden_kept * reaction.burden, burden_kept * reaction.burden);
    reaction.burden = max(borne - own, min(kept, most_burden * mover.met_mass));
    if (!(reaction.burden > 0.01f * own && reaction.burden < 1e15f)) reaction.burden = 0;
    const float scale = own > 0 ? rescaled(mass, own + reaction.burden) : 1;
    reaction.linear *= scale;
    reaction.angular *= scale;
    std::ranges::copy(mover.gap_forces, reaction.gap_forces);
    reactions_.push_back(reaction);
  }
  // From here on it goes from where it was foreseen to where it is.
  const Rotation foreseen = mover.turned * mover.rotation;
  mover.travel += std::exchange(mover.center, center) - center;
  mover.turned = space_.is_soft(mover.body) ? Rotation{} : normalized(foreseen * inverse(motion.at.rotation));
  mover.velocity = -mover.travel;
  mover.spin = inverse(mover.turned).angle();
}

void LiquidWorld::reconcile(Pool& pool) {
  PoolState& state = pool.state;
  reactions_.clear();
  compare_wholes(state);
  float farthest = 0, bending = 0;
  for (Mover& mover : state.movers) {
    const bool is_whole = mover.facet == none && space_.is_soft(mover.body);
    compare(state, mover);
    if (!is_whole && (mover.is_wall || mover.facet != none))
      farthest = max(farthest, length(mover.travel) + length(mover.spin) * mover.extent);
    if (mover.facet != none) bending = max(bending, length(mover.travel));
  }
  for (Mover& mover : state.movers) {
    if (mover.facet == none && space_.is_soft(mover.body))
      mover = {.body = mover.body, .center = mover.center, .extent = bending};
  }
  sort_items(reactions_, comes_first);
  if (state.rows == 0) return;
  pool.for_wetting([&](uint32_t row, const Mover& mover) {
    const Vec arm = mover.arm_to(state.vec(channel::Place, row)), velocity = state.vec(channel::Velocity, row);
    const Vec kick = mover.kick + cross(mover.spin_kick, arm);
    if (kick == Vec{}) return;
    // One that is already on its way would be thrown on beyond the body.
    const Motion& motion = space_.motion(mover.body);
    const float behind = dot(motion.velocity + cross(motion.spin, arm) - velocity, normalized(kick));
    state.set(channel::Velocity, row,
              velocity + at_most(kick, max(behind, 0.0f) +
                                           tuning::most_overshoot * space_.units_per_meter() * space_.time_step()));
  });
  if (farthest > tuning::least_sweep * state.least_spacing)
    pool.sweep(min(farthest, tuning::most_travel * state.least_spacing));
  keep_out_of_soft_bodies(state);
}

}  // namespace tumble::core::TUMBLE_DIM
