#include "liquid/solver/wall_search.hpp"

#include "dynamics/collide/contact_rules.hpp"
#include "geometry/distance/gap.hpp"

namespace tumble::core::TUMBLE_DIM {

float measure(WallContact& contact, const Part& part, const Vec& at, float spacing) {
  const Gap gap = find_exact_gap(part, {.origin = at}, {}, infinity);
  contact.normal = contact.facing = gap.normal;
  contact.level = dot(gap.normal, at) - gap.distance;
  contact.base = at;
  contact.play = part.core == Core::Plane ? far_away : max(gap.play, tuning::wall_slide * spacing);
  return gap.distance;
}

Aabb WallSearch::reach_of(const Group& group, const Mover* mover) const {
  const float reach = smoothing::wall_reach * state_->members[group.member].shape->spacing + margin_;
  const Vec own = mover != nullptr ? mover->velocity : Vec{};
  const Aabb box = grown({group.places.min + min(group.velocities.min - own, Vec{}) * horizon_,
                          group.places.max + max(group.velocities.max - own, Vec{}) * horizon_},
                         reach);
  if (mover == nullptr) return box;
  const Aabb arms{mover->arm_to(box.min), mover->arm_to(box.max)};
  const float farthest = min(length(arms.center()) + length(arms.half()), mover->extent);
  const Aabb local = turned(grown(arms, min(length(mover->spin) * horizon_, 2.0f) * farthest), inverse(mover->turned));
  return {local.min + mover->center, local.max + mover->center};
}

void WallSearch::add_wall(const Group& group, const FoundPart& found, uint32_t collider, uint32_t mover) {
  const Space& space = state_->space();
  Wall& wall =
      chunk_->walls.emplace_back(Wall{.part = found.part, .member = group.member, .mover = mover, .touch = {collider}});
  const uint32_t colliders[2] = {collider, state_->members[group.member].collider}, parts[2] = {found.index, none};
  const ColliderRecord &a = space.collider(colliders[0]), &b = space.collider(colliders[1]);
  wall.friction = space.grip(a, b).friction;
  if (space.has_rules(a, b)) {
    const ContactRules rules = find_rules(space, colliders, parts);
    wall.friction = rules.friction;
    wall.belt = rules.extras.surface_velocity;
  }
  if (mover == none || !state_->movers[mover].yields()) return;
  Array<MoverLoad>& loads = chunk_->loads;
  wall.load = uint32_t(std::ranges::find(loads, mover, &MoverLoad::mover) - loads.begin());
  if (wall.load == loads.size()) loads.push_back({mover});
}

void WallSearch::search_part(const Group& group, const FoundPart& found, uint32_t collider, uint32_t index) {
  const Mover* mover = index != none ? &state_->movers[index] : nullptr;
  const float spacing = state_->members[group.member].shape->spacing, reach = smoothing::wall_reach * spacing + margin_;
  const auto local = [&](const Vec& place) { return mover != nullptr ? mover->local(place) : place; };
  // The plane from the middle bounds every gap, and over a wide face it serves for all.
  WallContact middle{.wall = uint32_t(chunk_->walls.size())};
  measure(middle, found.part, local(group.places.center()), spacing);
  const float radius = length(group.places.half());
  const bool one_way = state_->space().collider(collider).is_one_way();
  const size_t before = found_.size();
  for (const uint32_t row : std::span(group.rows, group.count)) {
    const Vec place = state_->vec(channel::Place, row);
    Vec path = velocity_of(row) * horizon_;
    float bend = 0;
    if (mover != nullptr) {
      // However fast a body spins, it reaches no farther. Its planes would, and carry the particle around it.
      if (mover->facet == none &&
          length(mover->arm_to(place)) - length(path - mover->velocity * horizon_) > mover->extent + reach)
        continue;
      path = inverse(mover->turned) * (path - mover->velocity_at(place) * horizon_);
      bend = length(path) * min(length(mover->spin) * horizon_, 2.0f);
    }
    WallContact contact = middle;
    contact.row = row;
    contact.at = local(place);
    contact.gap = dot(contact.normal, contact.at) - contact.level;
    const auto is_near = [&] { return contact.gap + min(dot(path, contact.normal), 0.0f) < reach + bend; };
    if (!is_near() || found.is_open_to(contact.at)) continue;
    // One that has been caught in a soft solid, or crushed by one, may leave.
    if (found.surface != nullptr && found.surface->encloses &&
        (dot(contact.at - found.part.center(), front_of(found.part)) < 0 || state_->is_crushed(row)))
      continue;
    if (middle.play < radius || contact.gap < 0) contact.gap = measure(contact, found.part, contact.at, spacing);
    if (is_near() && (!one_way || (contact.gap > 0 && state_->space().blocks_from(collider, contact.normal))))
      found_.push_back(contact);
  }
  if (found_.size() > before) add_wall(group, found, collider, index);
}

void WallSearch::search_collider(const Group& group, uint32_t collider, uint32_t mover, const Aabb& box) {
  if (probing_ && hit_) return;
  const Space& space = state_->space();
  const Pose pose = space.collider_pose(collider);
  const Placed placed{&space.geometry(collider), cast<double>(pose.position) - cast<double>(state_->frame),
                      pose.rotation};
  if (!overlap(placed.bounds(), box)) return;
  parts_.clear();
  search_parts(placed, NearSearch{box}, 0, [&](const FoundPart& found) {
    if (found.part.core == Core::Plane &&
        find_exact_gap(found.part, {.origin = box.center()}, {}, infinity).distance > length(box.half()))
      return 0.0f;
    hit_ = true;
    if (!probing_) parts_.push_back(found);
    return probing_ ? -1.0f : 0.0f;
  });
  // A tree's arrangement must decide nothing.
  sort_items(parts_, [](const FoundPart& a, const FoundPart& b) {
    return a.index != b.index ? a.index < b.index : comes_before(a.part.center(), b.part.center());
  });
  // Each facet of a soft body has a mover of its own, after that of the whole, unless a reel has only now let it out.
  for (const FoundPart& found : parts_) {
    const uint32_t own = space.collider(collider).soft ? mover + 1 + found.index : mover;
    if (own == mover || (own < state_->movers.size() && state_->movers[own].body == state_->movers[mover].body))
      search_part(group, found, collider, own);
  }
}

// What cannot move comes last, and so has the last word.
void WallSearch::search_group(const Group& group) {
  const Space& space = state_->space();
  const PoolMember& member = state_->members[group.member];
  for (const auto& [collider, index] : member.neighbours) {
    const Mover& mover = state_->movers[index];
    const Aabb box = reach_of(group, &mover);
    if (space.collider(collider).soft)
      search_collider(group, collider, index, grown(box, mover.extent));
    else if (overlap(box, grown({mover.center, mover.center}, mover.extent)))
      search_collider(group, collider, index, box);
  }
  if (!space.collider(member.collider).blocks()) return;
  const Aabb box = reach_of(group, nullptr);
  colliders_.clear();
  space.broad_phase().tree(BroadPhase::Still).query(placed(box, state_->frame), [&](uint32_t collider) {
    if (member.is_held_by(space, collider)) colliders_.push_back(collider);
    return true;
  });
  sort_items(colliders_);
  for (const uint32_t collider : colliders_) search_collider(group, collider, none, box);
}

RowRange WallSearch::list_obstacles(uint32_t first_wall) {
  const Array<Wall>& walls = chunk_->walls;
  const auto begin = uint32_t(chunk_->obstacles.size());
  for (uint32_t wall = first_wall; wall < walls.size(); ++wall) {
    const auto key = [&](uint32_t index) { return std::pair(walls[index].member, walls[index].touch.collider); };
    if ((wall == first_wall || key(wall) != key(wall - 1)) && !state_->space().collider(key(wall).second).soft)
      chunk_->obstacles.push_back(wall);
  }
  return {begin, uint32_t(chunk_->obstacles.size())};
}

void WallSearch::keep_nearest(uint32_t first_wall) {
  sort_by(found_, [](const WallContact& contact) { return std::tuple(contact.row, contact.gap, contact.wall); });
  Array<WallContact>& kept = chunk_->contacts;
  const size_t first = kept.size();
  std::optional<RowRange> obstacles;
  for (size_t i = 0; i < found_.size(); ++i) {
    const uint32_t row = found_[i].row;
    if (i < tuning::most_walls || found_[i - tuning::most_walls].row != row) {
      kept.push_back(found_[i]);
    } else if (chunk_->crowded.empty() || chunk_->crowded.back().row != row) {
      if (!obstacles) obstacles = list_obstacles(first_wall);
      chunk_->crowded.push_back({row, *obstacles});
    }
  }
  sort_by(std::span(kept).subspan(first),
          [](const WallContact& contact) { return std::pair(contact.row, contact.wall); });
  found_.clear();
}

bool WallSearch::probe(RowRange rows) {
  Group group{.places = state_->bounds_of(channel::Place, rows),
              .velocities = still_ ? Aabb{{}, {}} : state_->bounds_of(channel::Velocity, rows)};
  hit_ = !(length_squared(group.places.half()) + length_squared(group.places.center()) +
               length_squared(group.velocities.half()) + length_squared(group.velocities.center()) <
           1e24f);
  probing_ = true;
  for (; group.member < state_->members.size() && !hit_; ++group.member) {
    if (!state_->mixed || std::find(&state_->at(channel::Kind, rows.begin), &state_->at(channel::Kind, rows.end),
                                    float(group.member)) != &state_->at(channel::Kind, rows.end))
      search_group(group);
  }
  probing_ = false;
  return hit_;
}

void WallSearch::search_clump(const Clump& clump) {
  const PoolState& state = *state_;
  for (uint32_t left = (1U << clump.count) - 1; left != 0;) {
    Group group{state.kind_of(clump.first + uint32_t(std::countr_zero(left)))};
    for (uint32_t lane = 0, row = clump.first; lane < clump.count; ++lane, ++row) {
      if (state.kind_of(row) != group.member) continue;
      left &= ~(1U << lane);
      const Vec place = state.vec(channel::Place, row), velocity = velocity_of(row);
      if (!(length_squared(place) + length_squared(velocity) < 1e24f)) continue;
      group.rows[group.count++] = row;
      group.places = merged(group.places, place);
      group.velocities = merged(group.velocities, velocity);
    }
    if (group.count > 0) search_group(group);
  }
}

void WallSearch::run(const PoolState& state, ClumpChunk& chunk, float horizon, float margin, bool still) {
  state_ = &state;
  chunk_ = &chunk;
  horizon_ = horizon;
  margin_ = margin;
  still_ = still;
  chunk.walls.clear();
  chunk.contacts.clear();
  chunk.crowded.clear();
  chunk.obstacles.clear();
  chunk.loads.clear();
  constexpr size_t batch = 8;
  for (size_t first = 0; first < chunk.clumps.size(); first += batch) {
    const std::span clumps(&chunk.clumps[first], min(batch, chunk.clumps.size() - first));
    const bool near = probe({clumps[0].first, clumps.back().first + clumps.back().count});
    for (Clump& clump : clumps) {
      const auto first_wall = uint32_t(chunk.walls.size());
      if (near) search_clump(clump);
      clump.walled = !found_.empty();
      if (clump.walled) keep_nearest(first_wall);
    }
  }
}

}  // namespace tumble::core::TUMBLE_DIM
