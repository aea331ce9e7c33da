#include "liquid/solver/chips.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Of a ball, or of a cylinder in 2D.
constexpr float added_share = dim == 2 ? 1 : 0.5f, drag_coefficient = dim == 2 ? 1 : 0.5f;
/// How fast the sum of the weights rises through a surface, for each spacing.
constexpr float surface_slope = smoothing::weight_sum(0) / smoothing::full;

/// The liquid around a chip.
struct Flow {
  float sum = 0;  ///< Of the weights.
  float squares = 0;
  Vec velocity;
  Vec change;  ///< In this substep,
  Vec fall;    ///< and the part of that which is not by pressure.
  Vec outward;
};

std::span<ChipNeighbour> neighbours_of(PoolState& state, const Chip& chip) {
  return std::span(state.chip_neighbours).subspan(chip.neighbours.begin, chip.neighbours.end - chip.neighbours.begin);
}

Flow flow_at(PoolState& state, const Chip& chip, const Vec& place) {
  const float scale = 1 / state.members[chip.member].shape->spacing;
  Flow flow;
  for (auto& [row, before, weight] : neighbours_of(state, chip)) {
    const Vec offset = (place - state.vec(channel::Place, row)) * scale;
    weight = smoothing::weight_at(offset);
    if (weight == 0) continue;
    // One that lies on a wall has an image, a spacing farther on.
    if (const Vec nearness = state.vec(channel::Nearness, row); nearness != Vec{})
      weight +=
          smoothing::weight_at(offset + normalized(nearness)) * min(length(nearness) / smoothing::half_nearness, 1.5f);
    const Vec velocity = state.vec(channel::Velocity, row);
    flow.sum += weight;
    flow.squares += square(weight);
    flow.velocity += velocity * weight;
    flow.change += (velocity - before) * weight;
    flow.fall += state.acceleration_of(row) * weight;
    flow.outward += offset * weight;
  }
  for (Vec* mean : {&flow.velocity, &flow.change, &flow.fall}) *mean *= reciprocal_or_zero(flow.sum);
  flow.fall *= state.pass.substep;
  return flow;
}

/// Over the slip. Near the surface, bobbing is damped by the waves that it makes.
float drag_on(const Chip& chip, const PoolMember& member, float wetness, float immersed, float slip, float meter) {
  const float radius = chip.radius;
  const float area =
      dim == 2 ? max(chip.volume * 2 / (pi * radius), radius / 2) : max(chip.volume * 0.75f / radius, square(radius));
  const float viscous = member.viscosity * (dim == 2 ? 4 * pi : 6 * pi * radius);
  const float bobbing = tuning::bobbing_damping * sqrt(immersed * 10 * meter / radius) * (1 - immersed);
  return wetness * (viscous + member.density * area * drag_coefficient * slip / 2) +
         member.density * chip.volume * (bobbing + tuning::chip_drag * wetness);
}

/// For a share of the substep, at a place. Returns the impulse of its buoyancy.
Vec push_chip(PoolState& state, Chip& chip, const Vec& place, float share) {
  const PoolMember& member = state.members[chip.member];
  Mover& mover = state.movers[chip.mover];
  const Flow flow = flow_at(state, chip, place);
  const float h = state.pass.substep * share, spacing = member.shape->spacing,
              wetness = min(flow.sum / smoothing::full, 1.0f);
  chip.added_mass = 0;
  if (!(wetness > tuning::least_chip_wetness && length_squared(flow.velocity) + length_squared(flow.change) < 1e24f))
    return {};
  const float immersed =
      clamp(0.5f + (wetness - 0.5f) / (2 * surface_slope * clamp(chip.radius / spacing, 0.3f, 0.7f)), 0, 1);
  const Vec slip = flow.velocity - mover.velocity;
  // The particles around it are no heavier than this.
  const float around = member.mass * square(flow.sum) / flow.squares;
  const auto limited = [&](float mass) { return mass * around / (mass + around); };
  const float displaced = member.density * chip.volume * immersed, added = limited(added_share * displaced);
  const float drag =
      limited(h * drag_on(chip, member, wetness, immersed, length(slip), state.space().units_per_meter()));
  const Vec buoyancy = (flow.change - flow.fall) * (displaced * share);
  Vec impulse = buoyancy + (flow.change * share - mover.acceleration * h) * added + slip * drag;
  for (int axis = 0; axis < dim; ++axis) impulse[axis] /= 1 + mover.inverse_mass[axis] * (added + drag);

  const Vec normal = -normalized(flow.outward == Vec{} ? state.up : flow.outward);
  const float weight = length(impulse) + 1e-20f;
  chip.touch.add({chip.touch.collider, length(impulse), max(-dot(slip, normal), 0.0f), weight,
                  (place + normal * chip.radius) * weight, normal * weight});
  if (!mover.yields()) return {};
  chip.added_mass = added;
  const float slowing = drag * max_coordinate(mover.inverse_mass);
  const Angular spin_kick = mover.spin * (-slowing / (1 + slowing));
  mover.velocity += impulse * mover.inverse_mass;
  mover.gain += impulse * mover.inverse_mass;
  mover.spin += spin_kick;
  mover.spin_gain += spin_kick;
  const Vec recoil = (buoyancy - impulse) / (flow.sum * member.mass);
  for (const ChipNeighbour& neighbour : neighbours_of(state, chip)) {
    if (neighbour.weight > 0)
      state.set(channel::Velocity, neighbour.row,
                state.vec(channel::Velocity, neighbour.row) + recoil * neighbour.weight);
  }
  return buoyancy;
}

/// A collider that may stand between a chip and the particles.
struct Screen {
  uint32_t collider;
  const Mover* mover;
};

void find_screens(const PoolState& state, const Chip& chip, const Aabb& box, Array<Screen>& found) {
  const Space& space = state.space();
  const PoolMember& member = state.members[chip.member];
  found.clear();
  for (const auto& [collider, index] : member.neighbours) {
    const Mover& mover = state.movers[index];
    const Vec center = mover.center + mover.travel;
    if (space.collider(collider).soft || overlap(box, grown({center, center}, mover.extent)))
      found.push_back({collider, &mover});
  }
  space.broad_phase().tree(BroadPhase::Still).query(placed(box, state.frame), [&](uint32_t collider) {
    if (member.is_held_by(space, collider)) found.push_back({collider, nullptr});
    return true;
  });
  // A liquid is all of a piece through a one-way platform.
  found.erase_if([&](const Screen& screen) { return space.collider(screen.collider).is_one_way(); });
}

bool is_hidden_by(const PoolState& state, const Screen& screen, Vec from, Vec to) {
  if (screen.mover != nullptr) {
    from = screen.mover->local(from);
    to = screen.mover->local(to);
  }
  return state
      .cast_at(screen.collider, from, {.direction = normalized(to - from), .limit = length(to - from), .any = true})
      .has_value();
}

}  // namespace

void search_chips(PoolState& state, const NeighbourSearch& neighbours, float horizon, float margin) {
  state.chip_neighbours.clear();
  Array<RowRange> ranges;
  Array<Screen> screens;
  for (Chip& chip : state.chips) {
    const Mover& mover = state.movers[chip.mover];
    const Vec from = mover.center + mover.travel, path = (mover.velocity - state.pass.mean_velocity) * horizon;
    const float spacing = state.members[chip.member].shape->spacing, reach = smoothing::support * spacing + margin;
    chip.neighbours.begin = uint32_t(state.chip_neighbours.size());
    const Aabb box = grown({min(from, from + path), max(from, from + path)}, reach);
    ranges.clear();
    neighbours.find_rows(spacing, box, ranges);
    if (!ranges.empty()) find_screens(state, chip, box, screens);
    for (const RowRange& range : ranges) {
      for (uint32_t row = range.begin; row < range.end; ++row) {
        const Vec offset = state.vec(channel::Place, row) - from;
        const float along = clamp(dot(offset, path) * reciprocal_or_zero(length_squared(path)), 0, 1);
        if (length_squared(offset - path * along) < square(reach) && state.kind_of(row) == chip.member &&
            std::ranges::none_of(
                screens, [&](const Screen& screen) { return is_hidden_by(state, screen, from, from + offset); }))
          state.chip_neighbours.push_back({row});
      }
    }
    chip.neighbours.end = uint32_t(state.chip_neighbours.size());
  }
}

void watch_chips(PoolState& state) {
  for (ChipNeighbour& neighbour : state.chip_neighbours) neighbour.before = state.vec(channel::Velocity, neighbour.row);
}

// The whole pool bears their buoyancy. If the particles beside a chip did, it would drive a current for ever.
void push_chips(PoolState& state) {
  if (state.chips.empty()) return;
  Vec buoyancy;
  for (Chip& chip : state.chips) {
    // A bullet is sampled along its way.
    Mover& mover = state.movers[chip.mover];
    const float h = state.pass.substep, spacing = state.members[chip.member].shape->spacing;
    const float spacings = length(mover.velocity - state.pass.mean_velocity) * h / spacing;
    const int samples = 1 + int(spacings < tuning::most_chip_samples ? spacings : tuning::most_chip_samples);
    const float share = 1 / float(samples);
    Vec way;
    for (int sample = 0; sample < samples && chip.neighbours.end > chip.neighbours.begin; ++sample) {
      buoyancy += push_chip(state, chip, mover.center + mover.travel + way, share);
      way += (mover.velocity - state.pass.mean_velocity) * (h * share);
    }
    if (way != Vec{}) mover.travel += way - (mover.velocity - state.pass.mean_velocity) * h;
  }
  float mass = 0;
  for (const PoolMember& member : state.members) mass += member.mass * float(member.shape->particles.size());
  state.pass.recoil = buoyancy * -reciprocal_or_zero(mass);
}

void end_chips(PoolState& state) {
  if (const Vec recoil = std::exchange(state.pass.recoil, {}); recoil != Vec{})
    state.for_rows(
        [&](uint32_t row) { state.set(channel::Velocity, row, state.vec(channel::Velocity, row) + recoil); });
  for (const Chip& chip : state.chips) {
    Mover& mover = state.movers[chip.mover];
    mover.wet_mass += chip.added_mass;
    mover.wet_inertia += chip.added_mass * square(chip.radius) / 2;
    if (chip.touch.weight > 0) state.members[chip.member].add_touch(chip.touch);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
