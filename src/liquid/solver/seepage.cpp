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
  for (const ClumpChunk& chunk : state_.chunks()) {
    for (size_t index = 0; index < chunk.contacts.size() && !chunk.loads.empty(); ++index) {
      const WallContact& contact = chunk.contacts[index];
      const Wall& wall = chunk.walls[contact.wall];
      const PoolMember& member = state_.members[wall.member];
      if (wall.load == none || !(contact.nearness > 0) || !state_.movers[wall.mover].spin_response ||
          member.shape->is_granular())
        continue;
      const Vec fall = state_.pass.forced ? state_.vec(channel::Acceleration, contact.row) : member.acceleration;
      presses_.push_back(
          {wall.mover, uint32_t(presses_.size()), contact.at - contact.normal * contact.gap, contact.normal,
           contact.push * member.mass / state_.pass.substep,
           state_.at(channel::Pressure, contact.row) - dot(fall, contact.normal) * member.density * contact.gap,
           fall * member.density});
    }
  }
  sort_by(presses_, [](const Press& press) { return std::pair(press.mover, press.order); });
}

bool Seepage::surround(const Mover& mover) {
  const Space& space = state_.space();
  const auto holds_liquid = [&](uint32_t collider) {
    return space.collider(collider).blocks() && !space.collider(collider).soft &&
           std::ranges::any_of(state_.members, [&](const PoolMember& member) {
             return space.filters_allow(member.collider, collider);
           });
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
  volume_ = 1;
  for (int axis = 0; axis < dim; ++axis) volume_ *= box_.max[axis] - box_.min[axis];
  if (is_convex(space, mover.body)) volume_ = space.geometry(own_[0]).solid.mass;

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
  const Space& space = state_.space();
  std::optional<RayResult> nearest;
  for (const uint32_t collider : colliders) {
    const Pose pose = space.collider_pose(collider);
    const std::optional<RayResult> hit =
        cast_ray(space.geometry(collider), {to_position(pose.position - state_.frame), pose.rotation},
                 {.origin = to_position(from), .direction = direction, .limit = limit, .skip_inside = true});
    if (!hit || (nearest && hit->distance >= limit)) continue;
    nearest = hit;
    limit = hit->distance;
    found = collider;
  }
  return nearest;
}

// No ray meets the inside of a bucket. So unless two bodies are convex, the smaller sees to the gap for both.
bool Seepage::survey(const Mover& mover, Side& side) const {
  const float spacing = state_.most_spacing, sunk = tuning::wedged_radius * spacing;
  const Vec size = box_.max - box_.min;
  side.cell_area = 1;
  for (int step = 1; step < dim; ++step) side.cell_area *= size[(side.axis + step) % dim] / cells_across;
  bool any = false;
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
    if (!across) continue;
    const uint32_t body = state_.space().collider(collider).body;
    const Mover* other = std::ranges::lower_bound(state_.movers, body, {}, &Mover::body);
    if (other != state_.movers.end() && other->body == body && other->spin_response &&
        !(is_convex(state_.space(), body) && is_convex(state_.space(), mover.body))) {
      if (std::pair(other->extent, body) < std::pair(mover.extent, mover.body)) continue;
      cell.beyond = uint32_t(other - state_.movers.data());
    }
    cell.narrowness = min(tuning::widest_gap - across->distance / spacing, 1.0f);
    any |= cell.narrowness > 0;
  }
  return any;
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

// The gap has the pressure of the particles in it and around it, but not of those within the body.
void Seepage::find_lack(const Mover& mover, Side& side, std::span<const Press> presses) const {
  const float spacing = state_.most_spacing;
  Vec middle, normal;
  float cells = 0, spread = 0;
  for (const Cell& cell : side.cells) {
    middle += cell.point * cell.narrowness;
    normal += cell.normal * cell.narrowness;
    cells += cell.narrowness;
  }
  middle = middle / cells;
  normal = normalized(normal);
  for (const Cell& cell : side.cells)
    spread = max(spread, cell.narrowness > 0 ? abs(dot(middle - cell.point, normal)) : 0);

  Vec gradient;
  float pressure = 0, witnesses = 0, in_gap = 0, whole = 0;
  for (const Press& press : presses) {
    const float facing = dot(press.normal, side.outward);
    const Vec way = middle - press.point;
    whole += press.force * facing;
    if (facing > 0) in_gap += press.force * facing * cell_at(mover, side, press.point).narrowness;
    if (dot(press.normal, normal) < -0.3f || dot(way, press.normal) > tuning::wedged_radius * spacing ||
        dot(way, normal) < -spread - tuning::wedged_radius * spacing ||
        dot(way, normal) > spread + tuning::gap_rim * spacing)
      continue;
    pressure += press.pressure + dot(press.gradient, way);
    gradient += press.gradient;
    witnesses += 1;
  }
  if (witnesses == 0) return;
  gradient = gradient / witnesses;
  // A drop at its foot lifts nothing.
  pressure = pressure / witnesses - length(gradient) * spacing / 2;
  float wanted = 0, wet_area = 0;
  for (Cell& cell : side.cells) {
    cell.share = cell.narrowness * side.cell_area * max(pressure + dot(gradient, cell.point - middle), 0.0f);
    wanted += cell.share;
    wet_area += cell.share > 0 ? cell.narrowness * side.cell_area : 0;
  }
  if (!(wanted > 0)) return;
  for (Cell& cell : side.cells) cell.share /= wanted;
  const float surrounded = dim == 2 ? 1 : min(witnesses * spacing / (tuning::least_rim * sqrt(wet_area)), 1.0f);
  side.lack = max(tuning::gap_allowance * surrounded * wanted - in_gap, 0.0f);
  side.most = volume_ * max(dot(gradient, side.outward), 0.0f) - whole;
}

void Seepage::fill_gap(Mover& mover, const Side& side, float force) {
  if (!(force > 0 && force < 1e15f)) return;
  for (const Cell& cell : side.cells) {
    mover.add_seepage(side.outward * (-force * cell.share), cell.point);
    if (cell.beyond != none) state_.movers[cell.beyond].add_seepage(side.outward * (force * cell.share), cell.point);
  }
}

void Seepage::run() {
  gather_presses();
  for (const Press *first = presses_.begin(), *end = first; first != presses_.end(); first = end) {
    while (end != presses_.end() && end->mover == first->mover) ++end;
    Mover& mover = state_.movers[first->mover];
    if (!surround(mover)) continue;
    for (int axis = 0; axis < dim; ++axis) {
      const Vec outward = mover.rotation * unit_axis(axis);
      Side sides[2] = {{axis, outward}, {axis, -outward}};
      for (Side& side : sides) {
        if (survey(mover, side)) find_lack(mover, side, {first, end});
      }
      // It gets no more in all than Archimedes would give, since a coarse grid errs by a share of the whole pressure.
      for (int i = 0; i < 2; ++i) fill_gap(mover, sides[i], min(sides[i].lack, sides[i].most + sides[1 - i].lack));
    }
  }
}

}  // namespace tumble::core::TUMBLE_DIM
