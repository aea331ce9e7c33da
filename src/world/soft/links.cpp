// Which bodies each soft body may touch in a step, and so which wake, share an island and share their substeps.
#include "base/sort.hpp"
#include "geometry/distance/placed.hpp"
#include "world/soft/soft_world.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Whether two solids share a part that is thicker than their contacts can see.
bool are_merged(const SoftEntry& a, const SoftEntry& b) {
  const SoftShape* shapes[2] = {a.shape, b.shape};
  if (!a.shape->encloses || !b.shape->encloses) return false;
  const Vec offset = b.origin - a.origin;
  const Aabb first = turned(a.shape->boxes[0], a.start.at.rotation),
             second = turned(b.shape->boxes[0], b.start.at.rotation);
  const Aabb shared{max(first.min, second.min + offset), min(first.max, second.max + offset)};
  const float depth = tuning::merged_share * max(a.shape->model->edge, b.shape->model->edge);
  if (min_coordinate(shared.half()) < depth) return false;
  for (int corner = 0; corner < 2 * dim; ++corner) {
    const Vec point = shared.center() + unit_axis(corner / 2, corner % 2 == 0 ? depth : -depth);
    const Vec local[2] = {inverse(a.start.at.rotation) * point, inverse(b.start.at.rotation) * (point - offset)};
    for (int side = 0; side < 2; ++side) {
      if (shapes[side]->height_at(local[side]) < 0) return false;
    }
  }
  return true;
}

}  // namespace

bool SoftWorld::reaches(uint32_t body, uint32_t collider) const {
  const SoftShape& shape = soft_of(space_, body);
  const Motion& motion = space_.motion(body);
  const float seconds = space_.time_step(), swing = length(motion.spin) * seconds * length(shape.boxes[0].half());
  const Aabb path =
      swept({space_.fat_bounds(collider).min, space_.fat_bounds(collider).max}, motion.velocity * -seconds);
  const Aabb box = Placed{nullptr, cast<double>(space_.center(body)), motion.at.rotation}.local(
      grown(path, shape.reach(seconds) + swing + shape.model->radius));
  bool found = false;
  shape.model->patches.walk([&](uint32_t node) { return !found && overlap(shape.boxes[node], box); },
                            [&](uint32_t /*leaf*/) { found = true; });
  return found;
}

bool SoftWorld::ignores(uint32_t body, uint32_t other) const {
  const ChosenBody chosen{other, space_.body(other).identity.generation};
  return std::ranges::any_of(soft_of(space_, body).setup.pins,
                             [&](const Pin& pin) { return pin.body == chosen && !pin.collide; });
}

/// Calls `visit(collider, blocks)` for each that has a pair with it, and could block it but for a pin or a hook.
template <class Visit>
void SoftWorld::for_neighbours(uint32_t body, const Visit& visit) const {
  for_blocking(body, [&](uint32_t collider, bool vetoed) {
    const uint32_t other = space_.collider(collider).body;
    if (!is_liquid(space_, other)) visit(collider, !vetoed && !ignores(body, other));
  });
}

/// Of one that sleeps.
bool SoftWorld::is_disturbed(uint32_t body) const {
  bool disturbed = false;
  for_neighbours(body, [&](uint32_t collider, bool blocks) {
    const ColliderRecord& other = space_.collider(collider);
    disturbed = disturbed || (blocks && !other.soft && is_stirring(other.body) && reaches(body, collider));
  });
  const SoftShape& shape = soft_of(space_, body);
  return disturbed || std::ranges::any_of(shape.setup.pins, [&](const Pin& pin) {
           if (pin.body.index == none) return false;
           if (!pin.body.alive(space_) || is_stirring(pin.body.index)) return true;
           if (!space_.body(pin.body.index).enabled) return pin.force != Vec{};
           const Position point =
               space_.body_pose(body).world_point(shape.motion.positions[shape.model->particle_of[pin.point]]);
           const Position anchor = space_.body_pose(pin.body.index).world_point(cast<float>(pin.anchor));
           return length(point - anchor) > pin.max_distance + tuning::slop * space_.units_per_meter();
         });
}

void SoftWorld::link(SoftEntry& entry) {
  Dynamics& graph = world_.graph;
  entry.links.clear();
  entry.apart.clear();
  for_neighbours(entry.body, [&](uint32_t collider, bool blocks) {
    const ColliderRecord& other = space_.collider(collider);
    if (space_.body(other.body).type == BodyType::Static) {
      if (!blocks) entry.apart.push_back(collider);
    } else if (blocks && reaches(entry.body, collider) && (!other.soft || reaches(other.body, entry.collider))) {
      entry.links.push_back({collider});
    }
  });
  sort_by(entry.links, &SoftLink::collider);
  sort_items(entry.apart);
  const auto join = [&](uint32_t other) {
    if (!space_.body(other).enabled) return;
    if (!space_.is_dynamic(other)) return graph.is_moving(other) ? graph.wake(entry.body) : void();
    if (!space_.body(other).awake) graph.wake(other);
    if (graph.ties.empty() || graph.ties.back() != std::array{entry.body, other})
      graph.ties.push_back({entry.body, other});
  };
  for (SoftLink& link : entry.links) {
    join(space_.collider(link.collider).body);
    describe_walker(entry, link);
  }
  for (const Pin& pin : entry.next->soft.setup.pins) {
    if (pin.body.index != none) join(pin.body.index);
  }
}

// Their contacts would lock them together, so they part as wholes.
void SoftWorld::part_merged(SoftEntry& entry) {
  entry.links.erase_if([&](const SoftLink& link) {
    const ColliderRecord& record = space_.collider(link.collider);
    if (!record.soft || record.body < entry.body) return false;
    SoftEntry& other = entries_[slots_[record.body].entry];
    if (!are_merged(entry, other)) return false;
    const Vec way = other.origin != entry.origin ? normalized(other.origin - entry.origin) : world_.state.up;
    const float lack =
        tuning::soft_push_speed * space_.units_per_meter() - dot(other.start.velocity - entry.start.velocity, way);
    const Vec change = way * (max(lack, 0.0f) / (entry.mass + other.mass));
    entry.start.velocity -= change * other.mass;
    other.start.velocity += change * entry.mass;
    return true;
  });
}

// They would hide the load that is to stretch or tear a cloth, and cannot pull on a dynamic body.
void SoftWorld::renew_tethers(SoftShape& shape) {
  const SoftModel& model = *shape.model;
  const SoftMaterial& material = shape.setup.material;
  held_.clear();
  if (model.type() == SoftType::Cloth && material.stretch_stiffness == infinity && material.tear_strength == infinity) {
    for (const Pin& pin : shape.setup.pins) {
      const uint32_t body = pin.body.index;
      if (pin.max_distance == 0 && (body == none || (!space_.is_dynamic(body) && space_.body(body).enabled)))
        held_.push_back(model.particle_of[pin.point]);
    }
    for (uint32_t point = 0; point < model.recipe.skin.size(); ++point) {
      if (model.recipe.skin[point].max_distance == 0) held_.push_back(model.particle_of[point]);
    }
    sort_items(held_);
    held_.erase(std::unique(held_.begin(), held_.end()), held_.end());
  }
  if (held_.empty())
    shape.tethers = nullptr;
  else if (!shape.tethers || shape.tethers->anchors != held_)
    shape.tethers = share<Tethers>(model, held_);
}

void SoftWorld::find_clusters() {
  Dynamics& graph = world_.graph;
  clusters_.reset(entry_count_);
  touched_.clear();
  for (const auto [body, other] : graph.ties) {
    if (!is_own(body)) continue;
    if (space_.is_soft(other))
      clusters_.join(slots_[body].entry, slots_[other].entry);
    else
      touched_.emplace_back(other, slots_[body].entry);
  }
  sort_items(touched_);
  for (size_t i = 1; i < touched_.size(); ++i) {
    if (touched_[i].first == touched_[i - 1].first) clusters_.join(touched_[i].second, touched_[i - 1].second);
  }
  for (uint32_t index = 0; index < entry_count_; ++index) entries_[index].cluster = clusters_.find(index);
}

}  // namespace tumble::core::TUMBLE_DIM
