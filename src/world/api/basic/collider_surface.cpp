// The API of how a collider touches: its material, its response and what it reports.
#include "world/api/basic/materials.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
float Collider<D>::rolling_resistance() const {
  const Call call = read(*this, "Collider::rolling_resistance");
  return call ? call.collider().rolling_resistance : 0;
}

template <int D>
void Collider<D>::set_rolling_resistance(float rolling_resistance) const {
  const Call call = edit(*this, "Collider::set_rolling_resistance");
  if (!call || !call.not_negative("rolling_resistance", rolling_resistance)) return;
  call.edit_collider().rolling_resistance = rolling_resistance;
  call.edit_collider().given.rolling_resistance = true;
  call.space().invalidate_pairs(call.index());
}

template <int D>
std::string Collider<D>::material() const {
  const Call call = read(*this, "Collider::material");
  return call ? material_name(call.space(), call.collider().material) : std::string();
}

template <int D>
void Collider<D>::set_material(std::string_view material) const {
  const Call call = edit(*this, "Collider::set_material");
  uint32_t index = 0;
  if (!call || !find_material(call, "material", material, index)) return;
  call.edit_collider().material = index;
  call.edit_collider().given = {};
  follow_material(call.world(), call.index());
}

template <int D>
Vec<D> Collider<D>::surface_velocity() const {
  const Call call = read(*this, "Collider::surface_velocity");
  return call ? call.collider().surface_velocity : Vec<D>();
}

template <int D>
void Collider<D>::set_surface_velocity(const Vec<D>& surface_velocity) const {
  const Call call = edit(*this, "Collider::set_surface_velocity");
  if (!call || !call.finite("surface_velocity", surface_velocity)) return;
  if (std::exchange(call.edit_collider().surface_velocity, surface_velocity) != surface_velocity)
    call.space().invalidate_pairs(call.index());
}

template <int D>
bool Collider<D>::sensor() const {
  const Call call = read(*this, "Collider::sensor");
  return call && call.collider().sensor;
}

template <int D>
void Collider<D>::set_sensor(bool sensor) const {
  const Call call = edit(*this, "Collider::set_sensor");
  if (!call || std::exchange(call.edit_collider().sensor, sensor) == sensor) return;
  call.space().sensor_count += sensor ? 1 : -1;
  call.space().renew_pairs(call.index());
  call.world().mass_changed(call.collider().body);
}

template <int D>
bool Collider<D>::response() const {
  const Call call = read(*this, "Collider::response");
  return call && call.collider().response;
}

template <int D>
void Collider<D>::set_response(bool response) const {
  const Call call = edit(*this, "Collider::set_response");
  if (call && std::exchange(call.edit_collider().response, response) != response)
    call.space().renew_pairs(call.index());
}

template <int D>
OptionalVector<Vec<D>> Collider<D>::one_way() const {
  const Call call = read(*this, "Collider::one_way");
  return call && call.collider().is_one_way() ? std::optional(call.collider().one_way) : std::nullopt;
}

template <int D>
void Collider<D>::set_one_way(const OptionalVector<Vec<D>>& one_way) const {
  const Call call = edit(*this, "Collider::set_one_way");
  if (!call || (one_way && !call.direction("one_way", *one_way))) return;
  call.edit_collider().one_way = one_way ? renormalized(*one_way) : Vec<D>{};
  call.space().invalidate_pairs(call.index());
}

template <int D>
bool Collider<D>::events() const {
  const Call call = read(*this, "Collider::events");
  return call && call.collider().events;
}

template <int D>
void Collider<D>::set_events(bool events) const {
  const Call call = edit(*this, "Collider::set_events");
  if (!call) return;
  call.edit_collider().events = events;
  call.world().watches.consider_collider(call.index());
}

template <int D>
uint64_t Collider<D>::event_mask() const {
  const Call call = read(*this, "Collider::event_mask");
  return call ? call.collider().event_mask : 0;
}

template <int D>
void Collider<D>::set_event_mask(uint64_t event_mask) const {
  const Call call = edit(*this, "Collider::set_event_mask");
  if (!call) return;
  call.edit_collider().event_mask = event_mask;
  call.world().watches.consider_collider(call.index());
}

template <int D>
bool Collider<D>::hooks() const {
  const Call call = read(*this, "Collider::hooks");
  return call && call.collider().hooks;
}

template <int D>
void Collider<D>::set_hooks(bool hooks) const {
  const Call call = edit(*this, "Collider::set_hooks");
  if (call && std::exchange(call.edit_collider().hooks, hooks) != hooks) call.space().renew_pairs(call.index());
}

TUMBLE_INSTANTIATE(Collider)

}  // namespace tumble::nd
