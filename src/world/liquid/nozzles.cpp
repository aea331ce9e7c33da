// The jets of nozzles.
#include "controllers/sensing/loads.hpp"
#include "world/liquid/liquid_world.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// A nozzle gives no more in a step.
constexpr int most_layers = 64;

/// Across a jet, in spacings. There are as many as its section has room for.
Array<Vec> section_of(const Vec& direction, float width) {
  const Vec across = perpendicular(direction);
  const auto count = size_t(max(std::lround(dim == 2 ? width : pi / 4 * square(width)), 1L));
  const int side = dim == 2 ? int(count) : count > 1 ? int(std::ceil(width - 1e-3f)) : 1;
  Array<std::pair<float, Vec>> places;
  for (int node = 0; node < (dim == 2 ? side : side * side); ++node) {
    const int row = node / side;
    const float x = float(node % side) - float(side - 1) / 2, y = dim == 2 ? 0 : float(row) - float(side - 1) / 2;
    Vec place = across * x;
#if TUMBLE_DIMENSIONS == 3
    place += cross(direction, across) * y;
#endif
    places.emplace_back(square(x) + square(y), place);
  }
  sort_items(places, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : comes_before(a.second, b.second);
  });
  Array<Vec> found;
  for (size_t i = 0; i < min(count, places.size()); ++i) found.push_back(places[i].second);
  return found;
}

}  // namespace

void LiquidWorld::emit(uint32_t body) {
  const LiquidState& liquid = liquid_in(space_, body);
  if (liquid.nozzles.empty()) return;
  // Its `error` is a step older, in which a fast jet may overfill a flask.
  double squeeze = 0;
  for (uint32_t i = 0; i < liquid.particles.size(); ++i)
    squeeze += liquid.particles.slacks[i] + liquid.particles.pressures[i] * reciprocal_or_zero(liquid.stiffness);
  const bool squeezed =
      squeeze > double(tuning::full_error * world_.graph.settings().tolerance) * liquid.particles.size();
  for (size_t index = 0, count = liquid.nozzles.size(); index < count; ++index) emit(body, index, squeezed);
}

// Each layer begins as far ahead as it would have come, had it been let out on time, but not beyond a wall.
void LiquidWorld::emit(uint32_t body, size_t index, bool squeezed) {
  const NozzleRecord nozzle = liquid_in(space_, body).nozzles[index];
  const bool carried = nozzle.body.index != none;
  const float spacing = liquid_in(space_, body).spacing, speed = length(nozzle.velocity);
  if (speed == 0 || (carried && !(nozzle.body.alive(space_) && space_.body(nozzle.body.index).enabled))) return;
  const Pose pose = carried ? space_.body_pose(nozzle.body.index) : Pose{};
  const Position mouth = carried ? pose.world_point(cast<float>(nozzle.position)) : nozzle.position;
  const Vec direction = pose.rotation * normalized(nozzle.velocity);
  Vec velocity = direction * speed;
  if (carried) velocity += velocity_at(space_, nozzle.body.index, mouth);
  aim_frame(body, mouth);

  const float phase = min(nozzle.phase + speed * space_.time_step() / spacing, float{most_layers});
  const auto layers = int(phase);
  const float rest = phase - float(layers);
  places_.clear();
  for (const Vec& across : layers > 0 ? section_of(direction, nozzle.width / spacing) : Array<Vec>()) {
    const Vec start = (mouth - frame_of(space_, body)) + across * spacing;
    float clear = 0;
    while (clear < phase && has_room(body, start + direction * ((clear + 0.5f) * spacing), 0)) clear += 0.5f;
    for (int layer = layers - 1; layer >= 0; --layer) {
      if (rest + float(layer) <= clear) places_.push_back(start + direction * ((rest + float(layer)) * spacing));
    }
  }
  // A jet forces its way into a liquid, unless that is hemmed in.
  for (Vec& place : places_) {
    const Vec aimed = place;
    if (!has_room(body, aimed, 0)) continue;
    for (int side = 0; side < 2 * dim && !squeezed && !has_room(body, place, tuning::jet_clearance); ++side)
      place = aimed + unit_axis(side / 2, (side % 2 == 0 ? tuning::jet_sidestep : -tuning::jet_sidestep) * spacing);
  }
  add_particles(body, places_, velocity, nozzle.color, nozzle.tag,
                squeezed ? tuning::clearance : tuning::jet_clearance);
  edit(body).liquid.nozzles[index].phase = rest;
  world_.graph.wake(body);
}

}  // namespace tumble::core::TUMBLE_DIM
