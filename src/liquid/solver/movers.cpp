#include "liquid/solver/movers.hpp"

#include "dynamics/solver/kernels.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Freedom = std::array<float, MoverLoad::size>;

/// How fast a point of a mover goes along a direction, for a unit of each of its scaled freedoms.
Freedom jacobian_of(const Mover& mover, const Vec& arm, const Vec& direction) {
  Freedom found;
  Angular turning = mover.root.scaled_axis(cross(arm, direction));
  for (int i = 0; i < MoverLoad::size; ++i)
    found[size_t(i)] = i < dim ? direction[i] * sqrt(mover.inverse_mass[i]) : component(turning, i - dim);
  return found;
}

void add_inertia(MoverLoad& load, const Freedom& jacobian, float mass) {
  for (size_t i = 0; i < jacobian.size(); ++i) {
    for (size_t k = 0; k <= i; ++k) load.inertia[i][k] += jacobian[i] * jacobian[k] * mass;
  }
}

/// Whether a particle feels a wall, or will within so many seconds.
bool is_met(const WallContact& contact, float approach, float seconds, const PoolMember& member) {
  return contact.gap - max(approach, 0.0f) * seconds < smoothing::wall_reach * member.shape->spacing;
}

}  // namespace

// A facet does not feel the rest of its body here, and a light one would be swept away. So it takes on a weightless
// mass, which it keeps in the soft body's step. That comes at the speed of the whole, since a flapping facet's own
// would add energy, or at that of the particles as far as they would carry the whole along or brake it.
void burden_facets(PoolState& state, float earliness) {
  if (std::ranges::all_of(state.movers, [](const Mover& mover) { return mover.facet == none; })) return;
  const float meter = state.space().units_per_meter();
  for (Mover& mover : state.movers) {
    mover.near_mass = mover.oncoming_mass = 0;
    mover.near_momentum = {};
  }
  for (ClumpChunk& chunk : state.chunks()) {
    for_particles(state, chunk, [&](uint32_t row, std::span<WallContact> contacts, const PoolMember& member) {
      for (const WallContact& contact : contacts) {
        if (chunk.walls[contact.wall].load == none) continue;
        const uint32_t index = chunk.walls[contact.wall].mover;
        Mover& mover = state.movers[index];
        if (mover.facet == none) continue;
        const float mass = member.mass / float(contacts.size()),
                    approach = dot(mover.velocity - state.vec(channel::Velocity, row), contact.facing);
        if (!is_met(contact, approach, state.pass.substep, member)) continue;
        mover.near_mass += mass;
        mover.near_momentum += state.vec(channel::Velocity, row) * mass;
        state.movers[mover.whole(index)].near_mass += mass;
        mover.oncoming_mass += mass * clamp(approach / (tuning::oncoming_speed * meter), 0, 1);
      }
    });
  }
  for (uint32_t index = 0; index < state.movers.size(); ++index) {
    Mover& mover = state.movers[index];
    if (mover.facet == none || mover.near_mass == 0) continue;
    mover.met_mass = max(mover.near_mass, mover.met_mass);
    const float borne = mover.support * length(mover.reaction.linear) / (mover.inverse_mass.x * 10 * meter);
    const float wanted =
        clamp(max(tuning::facet_burden * borne,
                  tuning::most_facet_burden * max(mover.support, tuning::least_support) * mover.oncoming_mass),
              tuning::least_facet_burden * mover.near_mass, mover.most_burden * mover.near_mass);
    if (!(wanted > mover.reaction.burden)) continue;
    mover.joined += wanted - mover.reaction.burden;
    const float kept = 1 / (1 + (wanted - std::exchange(mover.reaction.burden, wanted)) * mover.inverse_mass.x);
    for (Vec* each : {&mover.inverse_mass, &mover.gain, &mover.kicks, &mover.early, &mover.spared, &mover.acceleration,
                      &mover.reaction.linear})
      *each *= kept;
    const float around = state.movers[mover.whole(index)].near_mass;
    const Vec flow = mover.near_momentum / mover.near_mass - mover.whole_velocity;
    const float braked = clamp(-dot(mover.whole_velocity, flow) * reciprocal_or_zero(length_squared(flow)), 0, 1);
    const float own = state.dynamics->bodies.mass(mover.body).mass, burdens = around * wanted / mover.near_mass;
    const Vec carried = flow * max((1 - mover.support) * around / (around + own), braked * burdens / (burdens + own));
    const Vec change = (mover.whole_velocity + carried - mover.velocity) * (1 - kept);
    mover.early += carried * ((1 - kept) * earliness);
    mover.gain += change;
    mover.velocity += change;
  }
}

void weigh_movers(PoolState& state, float horizon) {
  for (Mover& mover : state.movers) {
    mover.damping = 0;
    if (mover.facet == none) mover.met_mass = 0;
  }
  for (const ClumpChunk& chunk : state.chunks()) {
    for (size_t index = 0; index < chunk.contacts.size() && !chunk.loads.empty(); ++index) {
      const WallContact& contact = chunk.contacts[index];
      const Wall& wall = chunk.walls[contact.wall];
      if (wall.load == none) continue;
      Mover& mover = state.movers[wall.mover];
      const Vec place = state.vec(channel::Place, contact.row), arm = mover.arm_to(place);
      const float approach = dot(mover.velocity_at(place) - state.vec(channel::Velocity, contact.row), contact.facing);
      if (!is_met(contact, approach, horizon, state.members[wall.member])) continue;
      const float mass = state.members[wall.member].mass;
      if (mover.facet == none) mover.met_mass += mass;
      for (const float part : jacobian_of(mover, arm, contact.facing)) mover.damping += square(part) * mass;
    }
  }
  for (Mover& mover : state.movers) {
    const bool free = mover.spin_response && mover.heft == 1;
    mover.damping =
        clamp(free ? mover.damping / tuning::heavy_body - 1 : mover.damping / 2 - tuning::heavy_mover, 0, 1);
  }
}

// The ground pushes back only as hard as it is pressed. So a reaction is cut once it would throw the body, or it
// would do work on the liquid.
void accelerate_movers(PoolState& state, float elapsed) {
  const float h = state.pass.substep, most = tuning::most_throw * state.space().units_per_meter();
  for (Mover& mover : state.movers) {
    const Vec push = mover.reaction.linear * h;
    const float size = length(push);
    Vec spared;
    if (elapsed > 0 && size > 0) {
      const Vec change = mover.gain + mover.kick + mover.acceleration * (elapsed + h) - mover.spared;
      spared = push * clamp((dot(change, push) / size - most * (elapsed + h)) / size, 0, 1);
    }
    mover.spared += spared;
    mover.velocity += mover.acceleration * h - spared;
    mover.spin += mover.reaction.angular * h;
  }
}

void add_load(MoverLoad& load, const Mover& mover, const WallContact& contact, const Vec& arm, const Vec& normal,
              const Vec& change, float mass) {
  const Freedom pushed = jacobian_of(mover, arm, change * -mass);
  for (size_t i = 0; i < pushed.size(); ++i) load.impulse[i] += pushed[i];
  if (contact.along != contact.across)
    add_inertia(load, jacobian_of(mover, arm, normal), (contact.along - contact.across) * mass);
  for (int axis = 0; axis < dim && contact.across > 0; ++axis)
    add_inertia(load, jacobian_of(mover, arm, unit_axis(axis)), contact.across * mass);
}

void kick_movers(PoolState& state, Array<MoverLoad>& sums, float earliness) {
  constexpr int size = MoverLoad::size;
  sums.resize(state.movers.size());
  for (const ClumpChunk& chunk : state.chunks()) {
    for (const MoverLoad& load : chunk.loads) sums[load.mover] = {none};
  }
  for (const ClumpChunk& chunk : state.chunks()) {
    for (const MoverLoad& load : chunk.loads) {
      MoverLoad& sum = sums[load.mover];
      for (int i = 0; i < size; ++i) {
        sum.impulse[i] += load.impulse[i];
        for (int k = 0; k <= i; ++k) sum.inertia[i][k] += load.inertia[i][k];
      }
    }
  }
  for (uint32_t index = 0; index < state.movers.size(); ++index) {
    Mover& mover = state.movers[index];
    mover.kick = {};
    mover.spin_kick = {};
    if (std::exchange(sums[index].mover, 0) != none) continue;
    SkylineSystem& system = state.mover_system;
    system.set_identity();
    double change[size];
    for (uint32_t i = 0; i < size; ++i) {
      change[i] = sums[index].impulse[i];
      for (uint32_t k = 0; k <= i; ++k) *system.at(i, k) += sums[index].inertia[i][k];
    }
    system.factor();
    system.solve(change);
    Angular scaled{};
    for (int i = 0; i < size; ++i)
      (i < dim ? mover.kick[i] : component(scaled, i - dim)) =
          float(change[i]) * (i < dim ? sqrt(mover.inverse_mass[i]) : 1);
    mover.spin_kick = mover.root.spin(scaled);
    mover.gain += mover.kick;
    mover.spin_gain += mover.spin_kick;
    mover.kicks += mover.kick;
    mover.early += mover.kick * earliness;
    mover.spin_early += mover.spin_kick * earliness;
    mover.velocity += mover.kick;
    mover.spin += mover.spin_kick;
  }
}

void follow_movers(const PoolState& state, ClumpChunk& chunk) {
  for (size_t index = 0; index < chunk.contacts.size() && !chunk.loads.empty(); ++index) {
    const WallContact& contact = chunk.contacts[index];
    Wall& wall = chunk.walls[contact.wall];
    if (wall.load == none || contact.wetness == 0) continue;
    const Mover& mover = state.movers[wall.mover];
    const Vec& normal = contact.facing;
    const Vec kick = mover.kick + cross(mover.spin_kick, mover.arm_to(state.vec(channel::Place, contact.row)));
    const Vec change = kick * contact.across + normal * (dot(kick, normal) * (contact.along - contact.across));
    state.set(channel::Velocity, contact.row, state.vec(channel::Velocity, contact.row) + change);
    wall.touch.impulse += dot(change, normal) * state.member_of(contact.row).mass;
  }
}

void move_movers(PoolState& state, float seconds) {
  for (Mover& mover : state.movers) {
    mover.last_travel = std::exchange(mover.travel, mover.travel + mover.velocity * seconds);
    mover.last_turned = mover.turned;
    if (mover.spin == Angular{}) continue;
    mover.turned = normalized(safe_turn(mover.spin * seconds) * mover.turned);
    if (mover.spin_response) mover.root = InertiaRootOf<float>::of(*mover.spin_response, mover.turned * mover.rotation);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
