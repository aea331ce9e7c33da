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
  call.space().set_rolling_resistance(call.index(), rolling_resistance);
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
  call.space().set_material(call.index(), index);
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
  call.space().set_surface_velocity(call.index(), surface_velocity);
}

template <int D>
bool Collider<D>::sensor() const {
  const Call call = read(*this, "Collider::sensor");
  return call && call.collider().sensor;
}

template <int D>
void Collider<D>::set_sensor(bool sensor) const {
  const Call call = edit(*this, "Collider::set_sensor");
  if (call) call.space().set_sensor(call.index(), sensor);
}

template <int D>
bool Collider<D>::response() const {
  const Call call = read(*this, "Collider::response");
  return call && call.collider().response;
}

template <int D>
void Collider<D>::set_response(bool response) const {
  const Call call = edit(*this, "Collider::set_response");
  if (call) call.space().set_response(call.index(), response);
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
  call.space().set_one_way(call.index(), one_way ? renormalized(*one_way) : Vec<D>{});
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
  call.space().set_events(call.index(), events, call.collider().event_mask);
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
  call.space().set_events(call.index(), call.collider().events, event_mask);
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
  if (call) call.space().set_hooks(call.index(), hooks);
}

TUMBLE_INSTANTIATE(Collider)

}  // namespace tumble::nd
