// The API of a liquid.
#include "liquid/shape/surface.hpp"
#include "world/api/liquid/liquid_call.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
bool Liquid<D>::valid() const {
  const WorldBase* world = world_of(*this);
  return world != nullptr && is_alive(*this, world->space.bodies()) && is_liquid(world->space, uint32_t(id()));
}

template <int D>
void Liquid<D>::remove() const {
  if (const LiquidCall call(*this, "Liquid::remove", Call::Editing); call) call.space().remove_body(call.index());
}

template <int D>
Body<D> Liquid<D>::body() const {
  const LiquidCall call(*this, "Liquid::body");
  if (!call) return {};
  return call.world().body_handle(call.index());
}

template <int D>
Collider<D> Liquid<D>::collider() const {
  const LiquidCall call(*this, "Liquid::collider");
  if (!call) return {};
  return call.world().collider_handle(call.body().first_collider);
}

template <int D>
float Liquid<D>::spacing() const {
  const LiquidCall call(*this, "Liquid::spacing");
  if (!call) return 0;
  return call.shape().spacing;
}

template <int D>
LiquidMaterial Liquid<D>::material() const {
  const LiquidCall call(*this, "Liquid::material");
  if (!call) return {};
  return call.shape().material;
}

template <int D>
void Liquid<D>::set_material(const LiquidMaterial& material) const {
  const LiquidCall call(*this, "Liquid::set_material", Call::Editing);
  LiquidMaterial filled = material;
  if (call && accepts_material(call, filled)) call.edit([&](LiquidState& state) { state.material = filled; });
}

template <int D>
int Liquid<D>::fill(const LiquidFill<D>& fill) const {
  const LiquidCall call(*this, "Liquid::fill", Call::Editing);
  Array<Vec<D>> places;
  if (!call || !accepts_fill(call, fill, call.shape().spacing, max_particles - call.particles().size(), places) ||
      (!call.liquids().is_gone_from(call.index(), fill.position) &&
       !accepts_distance(call, fill.position - call.frame(), call.shape().spacing)))
    return 0;
  return int(pour(call.liquids(), call.space(), call.index(), fill, places));
}

template <int D>
int Liquid<D>::drain(const Shape<D>& shape, const Pose<D>& pose) const {
  const LiquidCall call(*this, "Liquid::drain", Call::Editing);
  if (!call || !call.Call::shape(shape) || !call.finite("position", pose.position) ||
      !call.rotation("rotation", pose.rotation))
    return 0;
  Array<uint32_t> gone;
  call.liquids().for_particles_in(call.index(), *ShapeData::of(shape), {pose.position, renormalized(pose.rotation)}, 0,
                                  [&](uint32_t particle) {
                                    gone.push_back(particle);
                                    return true;
                                  });
  if (!gone.empty()) call.edit([&](LiquidState& state) { state.particles.remove(gone); });
  return int(gone.size());
}

template <int D>
std::vector<Nozzle<D>> Liquid<D>::nozzles() const {
  const LiquidCall call(*this, "Liquid::nozzles");
  std::vector<Nozzle<D>> found;
  if (!call) return found;
  for (const auto& [body, position, velocity, width, color, tag, phase] : call.shape().nozzles) {
    if (body.index == none || body.alive(call.space()))
      found.push_back({position, velocity, width, body.index != none ? call.world().body_handle(body.index) : Body<D>(),
                       color, tag, phase});
  }
  return found;
}

// One that is set anew in each step must keep its pace.
template <int D>
void Liquid<D>::set_nozzles(List<Nozzle<D>> nozzles) const {
  const LiquidCall call(*this, "Liquid::set_nozzles", Call::Editing);
  Array<NozzleRecord> records;
  if (!call || !accepts_nozzles(call, nozzles, call.shape().spacing, records)) return;
  for (size_t i = 0; i < min(records.size(), call.shape().nozzles.size()); ++i) {
    if (records[i].phase == 0) records[i].phase = call.shape().nozzles[i].phase;
  }
  call.edit([&](LiquidState& state) { state.nozzles = std::move(records); });
}

template <int D>
std::vector<Bounds<D>> Liquid<D>::drains() const {
  const LiquidCall call(*this, "Liquid::drains");
  if (!call) return {};
  return {call.shape().drains.begin(), call.shape().drains.end()};
}

template <int D>
void Liquid<D>::set_drains(List<Bounds<D>> drains) const {
  const LiquidCall call(*this, "Liquid::set_drains", Call::Editing);
  if (call && accepts_drains(call, drains))
    call.edit([&](LiquidState& state) { state.drains.assign(drains.begin(), drains.end()); });
}

template <int D>
void Liquid<D>::stir(const Position<D>& place, float radius, const Vec<D>& velocity) const {
  const LiquidCall call(*this, "Liquid::stir", Call::Editing);
  if (!call || !call.finite("place", place) || !call.positive("radius", radius) || !call.finite("velocity", velocity))
    return;
  const Vec<D> at = place - call.frame(), wanted = velocity - call.space().motion(call.index()).velocity;
  const std::span<const uint32_t> near = call.liquids().particles_near(call.index(), grown({at, at}, radius));
  if (near.empty()) return;
  call.edit([&](LiquidState& state) {
    for (const uint32_t particle : near) {
      Vec<D>& own = state.particles.velocities[particle];
      own += (wanted - own) * max(1 - length_squared((state.particles.positions[particle] - at) / radius), 0.0f);
    }
  });
}

// It neither wakes the liquid nor walks its particles, since a game may mark them all.
template <int D>
void Liquid<D>::mark(int particle, const Color& color, uint64_t tag) const {
  const LiquidCall call(*this, "Liquid::mark", Call::Editing);
  if (!call || !call.require(particle >= 0 && uint32_t(particle) < call.particles().size(), "particle",
                             "is not one that it has"))
    return;
  LiquidShape& liquid = call.liquids().edit(call.index()).liquid;
  Tint& tint = liquid.particles.tints[size_t(particle)];
  liquid.motley |= tint != tint_of(color);
  tint = tint_of(color);
  liquid.particles.tags[size_t(particle)] = tag;
}

template <int D>
int Liquid<D>::particle_count() const {
  const LiquidCall call(*this, "Liquid::particle_count");
  if (!call) return 0;
  return int(call.particles().size());
}

template <int D>
std::vector<Position<D>> Liquid<D>::points() const {
  const LiquidCall call(*this, "Liquid::points");
  std::vector<Position<D>> found;
  if (!call) return found;
  const Position<D> frame = call.frame();
  for (const Vec<D>& position : call.particles().positions) found.push_back(frame + position);
  return found;
}

template <int D>
std::vector<Vec<D>> Liquid<D>::velocities() const {
  const LiquidCall call(*this, "Liquid::velocities");
  std::vector<Vec<D>> found;
  if (!call) return found;
  for (const Vec<D>& own : call.particles().velocities)
    found.push_back(call.body().awake ? call.space().motion(call.index()).velocity + own : Vec<D>{});
  return found;
}

template <int D>
std::vector<uint64_t> Liquid<D>::tags() const {
  const LiquidCall call(*this, "Liquid::tags");
  if (!call) return {};
  return {call.particles().tags.begin(), call.particles().tags.end()};
}

template <int D>
std::vector<uint32_t> Liquid<D>::particles_in(const Collider<D>& collider) const {
  const LiquidCall call(*this, "Liquid::particles_in");
  std::vector<uint32_t> found;
  if (!call || !call.require(collider.valid() && world_of(collider) == &call.world(), "the collider",
                             "is not one of this world"))
    return found;
  const auto index = uint32_t(collider.id());
  call.liquids().for_particles_in(call.index(), call.space().geometry(index), call.space().collider_pose(index), 0,
                                  [&](uint32_t particle) {
                                    found.push_back(particle);
                                    return true;
                                  });
  return found;
}

template <int D>
int Liquid<D>::count_in(const Collider<D>& collider) const {
  return int(particles_in(collider).size());
}

template <int D>
LiquidSample<D> Liquid<D>::sample(const Position<D>& place) const {
  const LiquidCall call(*this, "Liquid::sample");
  return call && call.finite("place", place) ? call.liquids().sample(call.index(), place) : LiquidSample<D>();
}

template <int D>
List<Vec<D>> Liquid<D>::vertices(const Position<D>& origin) const {
  const LiquidCall call(*this, "Liquid::vertices");
  if (!call || !call.finite("origin", origin)) return {};
  Array<Vec<D>>& found = call.liquids().slot(call.index()).vertices;
  call.find_drawn(call.frame() - origin, found);
  return found;
}

template <int D>
List<float> Liquid<D>::colors() const {
  const LiquidCall call(*this, "Liquid::colors");
  if (!call || call.particles().size() == 0) return {};
  return std::span(call.particles().tints[0].data(), Tint().size() * call.particles().size());
}

template <int D>
LiquidSurface<D> Liquid<D>::surface(const Position<D>& origin) const {
  const LiquidCall call(*this, "Liquid::surface");
  if (!call || !call.finite("origin", origin)) return {};
  Array<Vec<D>> drawn;
  call.find_drawn({}, drawn);
  return find_surface(drawn, call.shape().spacing, call.frame() - origin);
}

TUMBLE_INSTANTIATE(Liquid)

}  // namespace tumble::nd
