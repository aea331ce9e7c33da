// Changes to liquids between steps: filling, blasting, and what follows any change.
#include "geometry/distance/distance.hpp"
#include "world/liquid/liquid_world.hpp"

namespace tumble::core::TUMBLE_DIM {

// The lattice is stretched a little to fit the shape's box, and its layers make up for what the other axes round off.
std::optional<Array<Vec>> places_in(const Geometry& geometry, const Rotation& rotation, float spacing, size_t most) {
  const Aabb box = grown(geometry.core_bounds, geometry.rounding);
  VecOf<double> counts = cast<double>(box.max - box.min) / double(spacing);
  double volume = geometry.solid.mass, nodes = 1;
  for (int axis = 0; axis < dim; ++axis) {
    const double whole = max(std::round(counts[axis]), 1.0);
    if (axis == 1) continue;
    counts[1] *= counts[axis] / whole;
    counts[axis] = whole;
  }
  counts[1] = max(std::round(counts[1]), 1.0);
  for (int axis = 0; axis < dim; ++axis) {
    volume /= spacing;
    nodes *= counts[axis];
  }
  if (!(volume <= double(most) && nodes <= 8.0 * max_particles)) return std::nullopt;
  Array<Vec> found;
  for (uint32_t node = 0; node < uint32_t(nodes); ++node) {
    Vec place;
    for (uint32_t axis = 0, left = node; axis < dim; left /= uint32_t(counts[int(axis++)])) {
      const auto count = uint32_t(counts[int(axis)]);
      place[int(axis)] = (float(left % count) + 0.5f) / float(count);
    }
    place = box.min + (box.max - box.min) * place;
    if (!find_closest(geometry, {}, to_position(place), 0)) continue;
    if (found.size() == most) return std::nullopt;
    found.push_back(rotation * place);
  }
  return found;
}

void LiquidWorld::equip(SimulatedWorld& world) {
  of(world);
  world.state.equip[kind] = equip;
}

void LiquidWorld::install(uint32_t body, const std::shared_ptr<LiquidData>& data, bool recenters) {
  equip(world_);
  data->refresh();
  give_shape(body, ShapeData::wrap(data));
  if (recenters) return renew(body, *data);
  renew_bounds(body, *data);
  space_.teleport(body, space_.body_pose(body));
  space_.touch(body);
}

LiquidData& LiquidWorld::edit(uint32_t body) {
  Slot& own = slot(body);
  own.index.outdate();
  const std::shared_ptr<const ShapeData> present = data_of(body);
  // If only the world and this call hold it, nothing could see it change.
  if (present.use_count() == 2) return const_cast<LiquidData&>(static_cast<const LiquidData&>(*present));
  std::shared_ptr<LiquidData> data = own.spare.use_count() == 1 ? std::move(own.spare) : share<LiquidData>();
  static_cast<LiquidState&>(data->liquid) = liquid_in(*present);
  data->refresh();
  // A game that rolls back lets go of the oldest first.
  if (!own.spare) own.spare = std::const_pointer_cast<LiquidData>(std::static_pointer_cast<const LiquidData>(present));
  space_.deform(space_.body(body).first_collider, ShapeData::wrap(data), data->liquid.reach(space_.time_step()));
  return *data;
}

// Its body takes the mean of the velocities, and its frame moves only once the liquid has left it far behind.
std::pair<VecOf<double>, Vec> LiquidWorld::recenter(uint32_t body, LiquidData& data) {
  LiquidState& liquid = data.liquid;
  Particles& particles = liquid.particles;
  if (particles.size() == 0) return {{}, -space_.motion(body).velocity};
  VecOf<double> center, drift;
  float nearest = infinity;
  for (uint32_t i = 0; i < particles.size(); ++i) {
    center += cast<double>(particles.positions[i]);
    drift += cast<double>(particles.velocities[i]);
    nearest = min(nearest, length_squared(particles.positions[i]));
  }
  center = center / double(particles.size());
  const Vec mean = cast<float>(drift / double(particles.size()));
  for (Vec& velocity : particles.velocities) velocity -= mean;
  const VecOf<double> shift = liquid.offset + center;
  if (nearest > square(256 * liquid.spacing)) {
    const Vec jump = particles.positions[0];
    for (Vec& position : particles.positions) position -= jump;
    liquid.offset += cast<double>(jump);
  }
  return {shift, mean};
}

void LiquidWorld::renew_bounds(uint32_t body, LiquidData& data) {
  data.refresh();
  const LiquidShape& liquid = data.liquid;
  const float mass = float(max(liquid.particles.size(), 1U)) * liquid.particle_volume() *
                     liquid.material.density.value_or(0) * space_.density_scale();
  const uint32_t collider = space_.body(body).first_collider;
  space_.deform(collider, space_.shapes().shape(space_.collider(collider).shape), liquid.reach(space_.time_step()));
  if (mass != world_.graph.bodies.mass(body).mass || !world_.graph.bodies.given_mass(body).mass)
    world_.graph.give_mass(body, {mass});
}

void LiquidWorld::renew(uint32_t body, LiquidData& data) {
  const Position before = space_.center(body);
  const auto [shift, gain] = recenter(body, data);
  const Vec velocity = space_.motion(body).velocity + gain;
  space_.teleport(body, {to_position(cast<double>(before) + shift)});
  data.liquid.offset -= cast<double>(space_.center(body)) - cast<double>(before);
  world_.graph.set_velocity(body, velocity, {});
  renew_bounds(body, data);
  // Queries and fills must find its new bounds before the next step.
  space_.teleport(body, space_.body_pose(body));
  space_.touch(body);
  world_.graph.wake(body);
}

bool LiquidWorld::has_room(uint32_t body, const Vec& place, float clearance) {
  const uint32_t own = space_.body(body).first_collider;
  const float spacing = liquid_in(space_, body).spacing;
  const Position frame = frame_of(space_, body);
  const auto is_crowded_by = [&](uint32_t other) {
    const LiquidShape& liquid = liquid_in(space_, other);
    const Vec there = place + (frame - frame_of(space_, other));
    const float least = clearance * (spacing + liquid.spacing) / 2;
    return clearance > 0 &&
           std::ranges::any_of(particles_near(other, grown({there, there}, least)), [&](uint32_t particle) {
             return length_squared(liquid.particles.positions[particle] - there) < square(least);
           });
  };
  bool free = !is_crowded_by(body);
  for (const auto tree : {BroadPhase::Still, BroadPhase::Moving}) {
    space_.broad_phase().tree(tree).query(placed(grown({place, place}, spacing), frame), [&](uint32_t collider) {
      const ColliderRecord& record = space_.collider(collider);
      if (free && collider != own && record.blocks() && space_.filters_allow(own, collider) && !record.is_one_way())
        free = is_own(record.body) ? !is_crowded_by(record.body)
                                   : !find_closest(space_.geometry(collider), space_.collider_pose(collider),
                                                   frame + place, tuning::wall_clearance * spacing);
      return free;
    });
  }
  return free;
}

uint32_t LiquidWorld::add_particles(uint32_t body, std::span<const Vec> places, const Vec& velocity,
                                    const std::optional<Color>& color, uint64_t tag, float clearance) {
  const float spacing = liquid_in(space_, body).spacing;
  const uint32_t room = max_particles - liquid_in(space_, body).particles.size();
  Array<Vec> kept;
  for (const Vec& place : places) {
    if (kept.size() < room && max_coordinate(abs(place)) < max_stray * spacing && has_room(body, place, clearance))
      kept.push_back(place);
  }
  if (kept.empty()) return 0;
  LiquidData& data = edit(body);
  for (const Vec& place : kept)
    data.liquid.particles.add(place, velocity - space_.motion(body).velocity, color.value_or(data.liquid.color), tag);
  renew(body, data);
  return uint32_t(kept.size());
}

// They show the area of a square or a cube that holds them.
bool LiquidWorld::explode(uint32_t body, const nd::Explosion<dim>& blast,
                          const std::function<float(const Vec&)>& reach_of) {
  const LiquidShape& liquid = liquid_in(space_, body);
  const Vec center = blast.position - frame_of(space_, body);
  Array<std::pair<uint32_t, Vec>> pushes;
  for (const uint32_t particle : particles_near(body, grown({center, center}, blast.radius))) {
    const Vec offset = liquid.particles.positions[particle] - center;
    if (const float share = reach_of(offset); share > 0) pushes.emplace_back(particle, normalized(offset) * share);
  }
  float side = 1;
  while (side * side * (dim == 3 ? side : 1) < float(pushes.size())) side += 1;
  const float area = dim == 2 ? side * liquid.spacing : square(side * liquid.spacing);
  const float impulse = blast.impulse + blast.impulse_per_area * area;
  if (pushes.empty() || impulse == 0) return false;
  const float mass = world_.graph.bodies.mass(body).mass * float(pushes.size()) / float(liquid.particles.size());
  LiquidData& data = edit(body);
  for (const auto& [particle, push] : pushes)
    data.liquid.particles.velocities[particle] += push * clamp(impulse / mass, -1e12f, 1e12f);
  renew(body, data);
  return true;
}

bool LiquidWorld::is_gone_from(uint32_t body, const Position& place) {
  const LiquidShape& liquid = liquid_in(space_, body);
  if (liquid.particles.size() == 0) return true;
  const Vec away = frame_of(space_, body) - place;
  bool gone = length(away) >= max_stray / 2 * liquid.spacing && dot(away, space_.motion(body).velocity) > 0;
  const Aabb box = placed(grown(liquid.bounds, liquid.spacing), frame_of(space_, body));
  for (const auto tree : {BroadPhase::Still, BroadPhase::Moving}) {
    if (!gone) break;
    space_.broad_phase().tree(tree).query(box, [&](uint32_t collider) {
      const ColliderRecord& record = space_.collider(collider);
      return gone = !record.blocks() || is_own(record.body) || !is_near(body, collider, liquid.spacing);
    });
  }
  return gone;
}

void LiquidWorld::aim_frame(uint32_t body, const Position& place) {
  if (frame_of(space_, body) == place || !is_gone_from(body, place)) return;
  LiquidData& data = edit(body);
  data.liquid.particles = {};
  data.liquid.offset = {};
  space_.teleport(body, {place});
  renew_bounds(body, data);
}

}  // namespace tumble::core::TUMBLE_DIM
