#include "liquid/solver/seepage.hpp"

#include "geometry/distance/placed.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

bool is_convex(const Space& space, uint32_t body) {
  int count = 0;
  space.for_colliders(body, [&](uint32_t collider) {
    if (space.collider(collider).blocks()) count += space.geometry(collider).form == Form::Convex ? 1 : 2;
  });
  return count == 1;
}

}  // namespace

void Seepage::gather_presses() {
  presses_.clear();
  Aabb bounds;
  for (const PoolMember& member : state_.members) {
    if (member.shape->particles.size() > 0)
      bounds = merged(bounds, {member.shape->bounds.min + member.shift, member.shape->bounds.max + member.shift});
  }
  for (const ClumpChunk& chunk : state_.chunks()) {
    for (size_t index = 0; index < chunk.contacts.size() && !chunk.loads.empty(); ++index) {
      const WallContact& contact = chunk.contacts[index];
      const Wall& wall = chunk.walls[contact.wall];
      const PoolMember& member = state_.members[wall.member];
      if (wall.load == none || !(contact.nearness > 0) || member.shape->is_granular()) continue;
      const Mover& mover = state_.movers[wall.mover];
      // A soft solid is surveyed as a whole.
      if (!mover.spin_response &&
          (mover.facet == none || !state_.space().geometry(wall.touch.collider).surface->encloses))
        continue;
      const Vec fall = state_.acceleration_of(contact.row);
      const float head = dot(fall, state_.vec(channel::Place, contact.row) - bounds.center()) +
                         dot(abs(fall), bounds.half()) + length(fall) * member.shape->spacing / 2;
      const float pressure =
          min(state_.at(channel::Pressure, contact.row), tuning::most_head * member.density * max(head, 0.0f));
      presses_.push_back({mover.whole(wall.mover), uint32_t(presses_.size()), contact.at - contact.normal * contact.gap,
                          contact.normal, contact.push * member.mass / state_.pass.substep,
                          pressure - dot(fall, contact.normal) * member.density * contact.gap, fall * member.density,
                          member.density});
    }
  }
  sort_by(presses_, [](const Press& press) { return std::pair(press.mover, press.order); });
}

bool Seepage::surround(const Mover& mover) {
  const Space& space = state_.space();
  const auto holds_liquid = [&](uint32_t collider) {
    return (!space.collider(collider).soft || space.collider(collider).body == mover.body) &&
           std::ranges::any_of(state_.members,
                               [&](const PoolMember& member) { return member.is_held_by(space, collider); });
  };
  own_.clear();
  box_ = {};
  space.for_colliders(mover.body, [&](uint32_t collider) {
    if (!holds_liquid(collider)) return;
    const LocalPose& pose = space.collider(collider).from_center;
    own_.push_back(collider);
    box_ = merged(box_, Placed{&space.geometry(collider), core::cast<double>(pose.position), pose.rotation}.bounds());
  });
  if (own_.empty()) return false;
  const bool convex = is_convex(space, mover.body);
  volume_ = convex ? space.geometry(own_[0]).solid.mass : volume_of(box_);
  convex_ = convex || space.is_soft(mover.body);

  others_.clear();
  const Aabb around = grown(turned(box_, mover.rotation), tuning::widest_gap * state_.most_spacing);
  for (const auto tree : {BroadPhase::Still, BroadPhase::Moving}) {
    space.broad_phase().tree(tree).query(placed(around, state_.frame + mover.center), [&](uint32_t collider) {
      if (space.collider(collider).body != mover.body && holds_liquid(collider)) others_.push_back(collider);
      return true;
    });
  }
  sort_items(others_);
  return !others_.empty();
}

std::optional<RayResult> Seepage::cast(std::span<const uint32_t> colliders, const Vec& from, const Vec& direction,
                                       float limit, uint32_t& found) const {
  std::optional<RayResult> nearest;
  for (const uint32_t collider : colliders) {
    const std::optional<RayResult> hit = state_.cast_at(collider, from, {.direction = direction, .limit = limit});
    if (!hit || (nearest && hit->distance >= limit)) continue;
    nearest = hit;
    limit = hit->distance;
    found = collider;
  }
  return nearest;
}

// No ray meets the inside of a bucket. So unless two bodies are convex, the smaller sees to the gap for both.
void Seepage::survey(const Mover& mover, Side& side) const {
  const float spacing = state_.most_spacing, sunk = tuning::wedged_radius * spacing;
  const Vec size = box_.max - box_.min;
  side.cell_area = 1;
  for (int step = 1; step < dim; ++step) side.cell_area *= size[(side.axis + step) % dim] / cells_across;
  for (int index = 0; index < cell_count; ++index) {
    Cell& cell = side.cells[index] = {};
    Vec place = box_.center();
    for (int step = 1, left = index; step < dim; ++step, left /= cells_across) {
      const int axis = (side.axis + step) % dim;
      place[axis] = box_.min[axis] + size[axis] * ((float(left % cells_across) + 0.5f) / cells_across);
    }
    const float depth = size[side.axis] / 2 + spacing;
    const Vec from = mover.center + mover.rotation * place + side.outward * depth;
    uint32_t collider = none;
    const std::optional<RayResult> hit = cast(own_, from, -side.outward, 2 * depth, collider);
    if (!hit) continue;
    cell = {from - side.outward * hit->distance, hit->normal};
    const std::optional<RayResult> across =
        cast(others_, cell.point - cell.normal * sunk, cell.normal, tuning::widest_gap * spacing, collider);
    if (!across || !state_.space().blocks_from(collider, across->normal)) continue;
    const uint32_t body = state_.space().collider(collider).body;
    const Mover* other = std::ranges::lower_bound(state_.movers, body, {}, &Mover::body);
    if (other != state_.movers.end() && other->body == body && other->spin_response &&
        !(convex_ && is_convex(state_.space(), body))) {
      if (std::pair(other->extent, body) < std::pair(mover.extent, mover.body)) continue;
      cell.beyond = uint32_t(other - state_.movers.data());
    }
    cell.narrowness = min(tuning::widest_gap - across->distance / spacing, 1.0f);
    cell.across = across->normal;
    cell.roomy = across->distance > tuning::roomy_gap * spacing;
  }
}

const Seepage::Cell& Seepage::cell_at(const Mover& mover, const Side& side, const Vec& point) const {
  const Vec place = inverse(mover.rotation) * (point - mover.center);
  int index = 0;
  for (int step = dim - 1; step > 0; --step) {
    const int axis = (side.axis + step) % dim;
    const float share = (place[axis] - box_.min[axis]) * reciprocal_or_zero(box_.max[axis] - box_.min[axis]);
    index = index * cells_across + int(min(max(share * cells_across, 0.0f), cells_across - 1.0f));
  }
  return side.cells[index];
}

// What has room for particles but holds none is sealed, as a pit under a hatch is.
void Seepage::leave_out_hollows(const Mover& mover, Side& side, std::span<const Press> presses) const {
  if (std::ranges::any_of(presses, [&](const Press& press) {
        return dot(press.normal, side.outward) > 0.5f && cell_at(mover, side, press.point).roomy;
      }))
    return;
  for (Cell& cell : side.cells) cell.narrowness = cell.roomy ? 0 : cell.narrowness;
}

// The particles in a gap and around it wet it, but not those within the body.
void Seepage::read_presses(const Mover& mover, Side& side, std::span<const Press> presses) const {
  const float spacing = state_.most_spacing, slack = tuning::wedged_radius * spacing;
  Vec middle, normal;
  float cells = 0, spread = 0;
  for (const Cell& cell : side.cells) {
    middle += cell.point * cell.narrowness;
    normal += cell.normal * cell.narrowness;
    cells += cell.narrowness;
  }
  if (!(cells > 0)) return;
  middle = middle / cells;
  normal = normalized(normal);
  for (const Cell& cell : side.cells)
    spread = max(spread, cell.narrowness > 0 ? abs(dot(middle - cell.point, normal)) : 0);

  float count = 0, rim = 0;
  for (const Press& press : presses) {
    const float facing = dot(press.normal, side.outward);
    const Vec way = middle - press.point;
    side.whole += press.force * facing;
    if (facing > 0) side.in_gap += press.force * facing * cell_at(mover, side, press.point).narrowness;
    const bool beside =
        dot(press.normal, normal) > -0.3f && dot(way, press.normal) < slack && dot(way, normal) > -spread - slack;
    if (!beside && !convex_) continue;
    side.pressure += press.pressure + dot(press.gradient, mover.center - press.point);
    side.gradient += press.gradient;
    count += 1;
    rim += beside && dot(way, normal) < spread + tuning::gap_rim * spacing ? 1 : 0;
  }
  if (count == 0) return;
  side.gradient = side.gradient / count;
  // A drop at its foot lifts nothing.
  side.pressure = side.pressure / count - length(side.gradient) * spacing / 2;
  float wet_area = 0;
  for (Cell& cell : side.cells) {
    cell.force =
        cell.narrowness * side.cell_area * max(side.pressure + dot(side.gradient, cell.point - mover.center), 0.0f);
    side.wanted += cell.force;
    wet_area += cell.force > 0 ? cell.narrowness * side.cell_area : 0;
  }
  if (side.wanted > 0) side.wetness = min(dim == 2 ? rim : rim * spacing / (tuning::least_rim * sqrt(wet_area)), 1.0f);
}

void Seepage::fill_gap(uint32_t index, const Side& side, float force) {
  if (!(force > 0 && side.wanted > 0)) return;
  for (const Cell& cell : side.cells) {
    if (!(cell.force > 0)) continue;
    // Any error along the wall, or about a ball's centre, would drive the body on for ever.
    const float size = force * (cell.force / side.wanted);
    const Vec push = cell.across * (-size * dot(side.outward, cell.across));
    Mover& mover = state_.movers[index];
    mover.seepage += push;
    mover.seepage_torque += cross(cell.point - mover.center, cell.normal) * dot(push, cell.normal);
    if (cell.beyond == none) continue;
    Mover& other = state_.movers[cell.beyond];
    other.seepage -= push;
    other.seepage_torque += cross(other.center - cell.point, push);
  }
}

void Seepage::seep_around(uint32_t index, std::span<const Press> presses) {
  Mover& mover = state_.movers[index];
  if (!surround(mover)) return;
  Side sides[2 * dim];
  float wettest = 0;
  for (int which = 0; which < 2 * dim; ++which) {
    Side& side = sides[which];
    side.axis = which / 2;
    side.outward = mover.rotation * unit_axis(side.axis, which % 2 == 0 ? 1.0f : -1.0f);
    survey(mover, side);
    leave_out_hollows(mover, side, presses);
    read_presses(mover, side, presses);
    wettest = max(side.wetness, wettest);
  }
  // One gap leads to the next, as under a crate that is packed among others.
  const auto lack_of = [&](const Side& side) {
    return tuning::gap_allowance * (convex_ ? wettest : side.wetness) * side.wanted - side.in_gap;
  };
  const float taken = 1 - decay(min(state_.space().time_step() / tuning::seepage_time, 1e6f));
  // It gets no more in all than Archimedes would give, since a coarse grid errs by a share of the whole pressure. A
  // light one gets less, or it would be thrown.
  const float own = state_.dynamics->bodies.mass(mover.body).mass / presses[0].density;
  const float wetting = float(presses.size()) * square(state_.least_spacing) * (dim == 3 ? state_.least_spacing : 1);
  const float volume = min(volume_, 2 * own + wetting);
  for (int which = 0; which < 2 * dim; ++which) {
    const Side& side = sides[which];
    const float lift = volume * max(dot(side.gradient, side.outward), 0.0f);
    const float margin = lift > 0 && own > volume_ ? tuning::sinker_margin * side.wanted : 0;
    const float now = min(lack_of(side), lift - side.whole + max(lack_of(sides[which ^ 1]), 0.0f) - margin);
    const float before = min(mover.reaction.gap_forces[which % 2][side.axis], tuning::gap_allowance * side.wanted);
    if (side.wanted > 0 && abs(now) + abs(before) < 1e15f)
      fill_gap(index, side, mover.gap_forces[which % 2][side.axis] = before + (now - before) * taken);
  }
}

void Seepage::run() {
  gather_presses();
  for (const Press *first = presses_.begin(), *end = first; first != presses_.end(); first = end) {
    while (end != presses_.end() && end->mover == first->mover) ++end;
    seep_around(first->mover, {first, end});
  }
}

}  // namespace tumble::core::TUMBLE_DIM
