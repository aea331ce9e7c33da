// What a world tells of its liquids.
#include "geometry/distance/distance.hpp"
#include "geometry/distance/placed.hpp"
#include "world/liquid/liquid_world.hpp"

namespace tumble::core::TUMBLE_DIM {

std::span<const uint32_t> LiquidWorld::particles_near(uint32_t body, const Aabb& box) {
  const LiquidShape& liquid = liquid_in(space_, body);
  if (!overlap(liquid.bounds, box)) return {};
  Slot& own = slot(body);
  if (own.indexed.expired() || own.indexed_at != &liquid) {
    own.indexed = data_of(body);
    own.indexed_at = &liquid;
    own.index.outdate();
  }
  return own.index.find(liquid.particles.positions, box);
}

void LiquidWorld::for_particles_in(uint32_t body, const Geometry& geometry, const Pose& pose, float margin,
                                   const std::function<bool(uint32_t)>& visit) {
  const Position frame = frame_of(space_, body);
  const Placed placed{&geometry, cast<double>(pose.position) - cast<double>(frame), pose.rotation};
  for (const uint32_t particle : particles_near(body, grown(placed.bounds(), margin))) {
    if (find_closest(geometry, pose, frame + liquid_in(space_, body).particles.positions[particle], margin) &&
        !visit(particle))
      return;
  }
}

bool LiquidWorld::is_near(uint32_t body, uint32_t collider, float margin) {
  bool found = false;
  const uint32_t other = space_.collider(collider).body;
  if (!is_own(other)) {
    for_particles_in(body, space_.geometry(collider), space_.collider_pose(collider), margin,
                     [&](uint32_t /*particle*/) { return !(found = true); });
    return found;
  }
  const LiquidShape& liquid = liquid_in(space_, other);
  const Vec shift = frame_of(space_, other) - frame_of(space_, body);
  const float reach = margin + liquid.spacing + liquid.top_speed * space_.time_step();
  return std::ranges::any_of(liquid.particles.positions, [&](const Vec& position) {
    return !particles_near(body, grown({position + shift, position + shift}, reach)).empty();
  });
}

nd::LiquidSample<dim> LiquidWorld::sample(uint32_t body, const Position& place) {
  const LiquidShape& liquid = liquid_in(space_, body);
  const Particles& particles = liquid.particles;
  const Vec at = place - frame_of(space_, body), &up = world_.state.up;
  const float spacing = liquid.spacing;
  nd::LiquidSample<dim> found;
  Tint tint{};
  float sum = 0;
  for (const uint32_t particle : particles_near(body, grown({at, at}, smoothing::support * spacing))) {
    const float weight = smoothing::weight_at((particles.positions[particle] - at) / spacing);
    sum += weight;
    found.velocity += particles.velocities[particle] * weight;
    found.pressure += particles.pressures[particle] * weight;
    for (size_t part = 0; part < tint.size(); ++part) tint[part] += particles.tints[particle][part] * weight;
  }
  if (!(sum > 1e-6f)) return {};
  for (float& part : tint) part /= sum;
  found = {min(sum / smoothing::full, 1.0f), 0,
           space_.body(body).awake ? space_.motion(body).velocity + found.velocity / sum : Vec{}, found.pressure / sum,
           color_of(tint)};

  Array<float> heights;
  const Vec top = at + up * (dot(liquid.bounds.center() - at, up) + dot(liquid.bounds.half(), abs(up)));
  for (const uint32_t particle : particles_near(body, grown({min(at, top), max(at, top)}, spacing))) {
    const Vec offset = particles.positions[particle] - at;
    if (length_squared(offset - up * dot(offset, up)) < square(spacing))
      heights.push_back(dot(offset, up) + spacing / 2);
  }
  sort_items(heights);
  for (const float height : heights)
    found.depth = height <= found.depth + 2 * spacing ? max(found.depth, height) : found.depth;
  return found;
}

const LiquidTouch* LiquidWorld::touch_of(uint32_t pair, int side) const {
  const uint32_t* found = std::ranges::lower_bound(awake_, space_.collider(space_.pair(pair).collider[side]).body);
  const Array<LiquidTouch>& touches = members_[size_t(found - awake_.begin())]->touches;
  const uint32_t other = space_.pair(pair).collider[1 - side];
  const LiquidTouch* touch = std::ranges::lower_bound(touches, other, {}, &LiquidTouch::collider);
  return touch != touches.end() && touch->collider == other ? touch : nullptr;
}

int LiquidWorld::side_in(uint32_t pair) const {
  const auto is_liquid_at = [&](int side) { return is_own(space_.collider(space_.pair(pair).collider[side]).body); };
  return is_liquid_at(1) ? 1 : is_liquid_at(0) ? 0 : -1;
}

bool LiquidWorld::has_pressed(uint32_t pair, int side) const {
  const ColliderRecord &own = space_.collider(space_.pair(pair).collider[side]),
                       &other = space_.collider(space_.pair(pair).collider[1 - side]);
  return own.blocks() && other.blocks() && !is_own(other.body) && std::ranges::binary_search(awake_, own.body);
}

// A sensor holds the particles whose middles lie in it.
bool LiquidWorld::judge(Watch& watch) {
  const int side = side_in(watch.pair);
  if (side < 0) return false;
  const uint32_t body = space_.collider(space_.pair(watch.pair).collider[side]).body,
                 other = space_.pair(watch.pair).collider[1 - side];
  const float margin = space_.collider(other).blocks() ? tuning::wet_reach * liquid_in(space_, body).spacing : 0;
  watch.touched = watch.touching =
      has_pressed(watch.pair, side) ? touch_of(watch.pair, side) != nullptr : is_near(body, other, margin);
  return true;
}

bool LiquidWorld::describe(uint32_t pair, ContactEvent& event) {
  const int side = side_in(pair);
  if (side < 0) return false;
  const uint32_t body = space_.collider(space_.pair(pair).collider[side]).body;
  const LiquidTouch* touch = has_pressed(pair, side) ? touch_of(pair, side) : nullptr;
  const Vec normal = touch != nullptr ? normalized(touch->normal / touch->weight) : Vec{};
  event.point = touch != nullptr ? members_[size_t(std::ranges::lower_bound(awake_, body) - awake_.begin())]->frame +
                                       touch->point / touch->weight
                                 : space_.center(body);
  event.normal = (normal != Vec{} ? normal : world_.state.up) * (side == 1 ? 1.0f : -1.0f);
  event.tangent = perpendicular(event.normal);
  event.impulse = touch != nullptr ? max(touch->impulse, 0.0f) : 0;
  event.approach_speed = touch != nullptr ? touch->approach_speed : 0;
  event.point_count = 1;
  event.points[0] = {event.point, 0};
  return true;
}

float LiquidWorld::error() const {
  float worst = 0;
  for (const uint32_t body : bodies()) worst = max(worst, space_.body(body).awake ? liquid_in(space_, body).error : 0);
  return worst;
}

Deformables::Totals LiquidWorld::totals() const {
  Totals sum;
  for (const uint32_t body : bodies()) {
    const LiquidShape& liquid = liquid_in(space_, body);
    const double mass = double(world_.graph.bodies.mass(body).mass) / max(liquid.particles.size(), 1U);
    for (uint32_t i = 0; i < liquid.particles.size() && space_.body(body).awake; ++i) {
      const VecOf<double> velocity = cast<double>(liquid.particles.velocities[i]);
      sum.kinetic_energy += mass * length_squared(velocity) / 2;
      sum.angular_momentum += cross(cast<double>(liquid.particles.positions[i]) + liquid.offset, velocity * mass);
    }
  }
  return sum;
}

}  // namespace tumble::core::TUMBLE_DIM
