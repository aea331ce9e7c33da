#include "liquid/solver/walls.hpp"

#include "dynamics/solver/kernels.hpp"
#include "liquid/solver/wall_search.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Freedom = std::array<float, MoverLoad::size>;

/// Calls `visit(row, contacts, member)` for each particle that has any.
template <class Visit>
void for_particles(const PoolState& state, ClumpChunk& chunk, const Visit& visit) {
  for (WallContact *first = chunk.contacts.begin(), *end = first; first != chunk.contacts.end(); first = end) {
    while (end != chunk.contacts.end() && end->row == first->row) ++end;
    visit(first->row, std::span(first, end), state.member_of(first->row));
  }
}

TUMBLE_INLINE const Mover* mover_of(const PoolState& state, const Wall& wall) {
  return wall.mover != none ? &state.movers[wall.mover] : nullptr;
}
TUMBLE_INLINE Vec in_pool(const Mover* mover, const Vec& direction) {
  return mover != nullptr ? mover->turned * direction : direction;
}

TUMBLE_INLINE bool has_slid(const WallContact& contact, const Vec& at) {
  const Vec drift = at - contact.base;
  return length_squared(drift) - square(dot(drift, contact.normal)) > square(contact.play);
}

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

void add_load(MoverLoad& load, const Mover& mover, const WallContact& contact, const Vec& arm, const Vec& normal,
              const Vec& change, float mass) {
  const Freedom pushed = jacobian_of(mover, arm, change * -mass);
  for (size_t i = 0; i < pushed.size(); ++i) load.impulse[i] += pushed[i];
  if (contact.along != contact.across)
    add_inertia(load, jacobian_of(mover, arm, normal), (contact.along - contact.across) * mass);
  for (int axis = 0; axis < dim && contact.across > 0; ++axis)
    add_inertia(load, jacobian_of(mover, arm, unit_axis(axis)), contact.across * mass);
}

/// A seam between flush facets, or a wall behind another, must not count twice.
void weigh_contacts(const PoolState& state, const ClumpChunk& chunk, std::span<WallContact> contacts, float spacing) {
  for (WallContact& contact : contacts) {
    contact.weight = contact.gap < smoothing::wall_reach * spacing ? 1 : 0;
    for (const WallContact& other : contacts) {
      if (contact.weight == 0 || !(other.gap < contact.gap || (other.gap == contact.gap && &other < &contact)))
        continue;
      const float cosine = dot(in_pool(mover_of(state, chunk.walls[contact.wall]), contact.normal),
                               in_pool(mover_of(state, chunk.walls[other.wall]), other.normal));
      const bool hidden = other.gap - contact.gap * cosine < tuning::wall_shadow * spacing;
      contact.weight = hidden ? 0 : min(contact.weight, max(1 - cosine, 0.0f));
    }
  }
}

/// The share of its slip that a particle loses, when a wall has changed its speed along the normal by `pressed`.
float friction_share(const PoolState& state, const PoolMember& member, const Wall& wall, float wetness, float pressed,
                     float slip) {
  if (member.shape->is_granular()) return min(wall.friction * max(pressed, 0.0f) * reciprocal_or_zero(slip), 1.0f);
  const float viscous = 2 * member.shape->material.viscosity.value_or(0) * member.viscosity_scale /
                        (member.density * square(member.shape->spacing));
  return min((viscous + tuning::film_drag) * state.pass.substep, 1.0f) * min(4 * wall.friction, 1.0f) * wetness;
}

}  // namespace

// Walls that meet in a corner share a part of it.
void add_wall_densities(const PoolState& state, ClumpChunk& chunk) {
  std::fill(&state.at(channel::Density, chunk.first_row()), &state.at(channel::Density, chunk.end_row()), 0.0f);
  for_particles(state, chunk, [&](uint32_t row, std::span<WallContact> contacts, const PoolMember& member) {
    const Vec place = state.vec(channel::Place, row);
    const float spacing = member.shape->spacing, reach = smoothing::wall_reach * spacing,
                scale = 1 / (smoothing::wall_depth * spacing);
    for (WallContact& contact : contacts) {
      const Wall& wall = chunk.walls[contact.wall];
      contact.at = wall.mover != none ? state.movers[wall.mover].local(place) : place;
      contact.gap = dot(contact.normal, contact.at) - contact.level;
      // The stale plane of the next facet's edge would seem nearer than the floor, and brake the particle.
      if (contacts.size() > 1 && contact.play <= tuning::wall_slide * spacing)
        contact.play = tuning::seam_slide * spacing;
      if (contact.gap < reach && has_slid(contact, contact.at))
        contact.gap = measure(contact, wall.part, contact.at, spacing);
    }
    weigh_contacts(state, chunk, contacts, spacing);
    float open = 1;
    for (WallContact& contact : contacts) {
      if (contact.weight == 0) continue;
      const float depth = (reach - max(contact.gap, tuning::hard_radius * spacing)) * scale;
      const float rise = smoothing::layer * contact.weight * square(depth), left = 1 - rise * depth;
      contact.slope = 3 * rise * scale / left;
      open *= left;
    }
    for (WallContact& contact : contacts) contact.slope = contact.weight > 0 ? contact.slope * open : 0;
    state.at(channel::Density, row) = 1 - open;
  });
}

void press_on_walls(const PoolState& state, ClumpChunk& chunk) {
  const float h = state.pass.substep;
  for (MoverLoad& load : chunk.loads) load = {load.mover};
  for_particles(state, chunk, [&](uint32_t row, std::span<WallContact> contacts, const PoolMember& member) {
    const float spacing = member.shape->spacing, push = state.at(channel::Pressure, row) * h / member.density;
    const Vec place = state.vec(channel::Place, row);
    Vec velocity = state.vec(channel::NextVelocity, row), changes;
    for (const WallContact& contact : contacts) {
      if (contact.weight > 0)
        velocity += in_pool(mover_of(state, chunk.walls[contact.wall]), contact.normal) * (push * contact.slope);
    }
    for (WallContact& contact : contacts) {
      if (contact.weight == 0) continue;
      Wall& wall = chunk.walls[contact.wall];
      const Mover* mover = mover_of(state, wall);
      const Vec normal = in_pool(mover, contact.normal);
      const Vec beside = velocity - (mover != nullptr ? mover->velocity_at(place) : Vec{});
      const float rising = dot(beside, normal), least = min(tuning::hard_radius * spacing - contact.gap, 0.0f) / h;
      const bool strikes = rising < least;
      contact.along = contact.weight * (strikes ? 1 : push > 0 && mover != nullptr ? mover->damping : 0);
      const float stopped = contact.along * ((strikes ? least : 0) - rising), pressed = push * contact.slope + stopped;
      const Vec slip = beside - normal * rising - wall.belt;
      const float wetness =
          contact.weight * min((smoothing::wall_reach - contact.gap / spacing) / smoothing::wall_depth, 1.0f);
      contact.across = wall.friction > 0 ? friction_share(state, member, wall, wetness, pressed, length(slip)) /
                                               float(contacts.size() > 1 ? 2 : 1)
                                         : 0;
      const Vec change = normal * stopped - slip * contact.across;
      changes += change;
      if (wall.load != none)
        add_load(chunk.loads[wall.load], *mover, contact, mover->arm_to(place), normal,
                 change + normal * (push * contact.slope), member.mass);
      const float weight = max(pressed, 0.0f) * member.mass + 1e-20f;
      wall.touch.impulse += pressed * member.mass;
      wall.touch.approach_speed = max(wall.touch.approach_speed, -rising);
      wall.touch.weight += weight;
      wall.touch.point += (place - normal * contact.gap) * weight;
      wall.touch.normal += normal * weight;
    }
    state.set(channel::NextVelocity, row, velocity + changes);
  });
}

void kick_movers(PoolState& state, Array<MoverLoad>& sums) {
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
    mover.velocity += mover.kick;
    mover.spin += mover.spin_kick;
  }
}

void follow_movers(const PoolState& state, ClumpChunk& chunk) {
  for (size_t index = 0; index < chunk.contacts.size() && !chunk.loads.empty(); ++index) {
    const WallContact& contact = chunk.contacts[index];
    Wall& wall = chunk.walls[contact.wall];
    if (wall.load == none || contact.weight == 0) continue;
    const Mover& mover = state.movers[wall.mover];
    const Vec normal = mover.turned * contact.normal;
    const Vec kick = mover.kick + cross(mover.spin_kick, mover.arm_to(state.vec(channel::Place, contact.row)));
    const Vec change = kick * contact.across + normal * (dot(kick, normal) * (contact.along - contact.across));
    state.set(channel::NextVelocity, contact.row, state.vec(channel::NextVelocity, contact.row) + change);
    wall.touch.impulse += dot(change, normal) * state.member_of(contact.row).mass;
  }
}

// The plane from where it began holds it off however far it has gone. One from where it ends takes no seam for a wall.
void keep_out_of_walls(const PoolState& state, ClumpChunk& chunk) {
  for_particles(state, chunk, [&](uint32_t row, std::span<WallContact> contacts, const PoolMember& member) {
    const float spacing = member.shape->spacing;
    Vec place = state.vec(channel::Place, row);
    // Out of one wall it may go into another.
    for (int round = 0, moved = 1; round < 4 && std::exchange(moved, 0) != 0; ++round) {
      for (WallContact& contact : contacts) {
        const Wall& wall = chunk.walls[contact.wall];
        const Mover* mover = mover_of(state, wall);
        const Vec at = mover != nullptr ? mover->local(place) : place;
        const float least = min(tuning::hard_radius * spacing, contact.gap + tuning::wall_push * spacing);
        float gap = dot(contact.normal, at) - contact.level;
        if (gap > least - 1e-3f * spacing) continue;
        if (has_slid(contact, at)) {
          WallContact last = contact;
          const float last_gap = measure(last, wall.part, at, spacing);
          if (dot(last.normal, contact.at) - last.level > min(contact.gap, 0.0f) ||
              length(at - contact.at) < contact.gap + last_gap) {
            contact = last;
            gap = last_gap;
          }
        }
        if (!(gap < least)) continue;
        place += in_pool(mover, contact.normal) * (least - gap);
        moved = contacts.size() > 1 ? 1 : 0;
        state.set(channel::Place, row, place);
      }
    }
  });
}

void weigh_movers(PoolState& state) {
  for (Mover& mover : state.movers) mover.damping = 0;
  for (const ClumpChunk& chunk : state.chunks()) {
    for (size_t index = 0; index < chunk.contacts.size() && !chunk.loads.empty(); ++index) {
      const WallContact& contact = chunk.contacts[index];
      const Wall& wall = chunk.walls[contact.wall];
      if (wall.load == none) continue;
      Mover& mover = state.movers[wall.mover];
      const Vec arm = mover.arm_to(state.vec(channel::Place, contact.row));
      for (const float part : jacobian_of(mover, arm, mover.turned * contact.normal))
        mover.damping += square(part) * state.members[wall.member].mass;
    }
  }
  for (Mover& mover : state.movers) mover.damping = clamp(mover.damping / 2 - tuning::heavy_mover, 0, 1);
}

}  // namespace tumble::core::TUMBLE_DIM
