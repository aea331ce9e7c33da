// The API of a collider.
#include "geometry/builders/shape_builder.hpp"
#include "geometry/primitives/mass.hpp"
#include "world/common/call.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
bool Collider<D>::valid() const {
  const WorldBase* world = world_of(*this);
  return world != nullptr && is_alive(*this, world->space.colliders());
}

template <int D>
void Collider<D>::remove() const {
  const Call call = edit(*this, "Collider::remove");
  if (!call || !call.rigid(call.collider().body)) return;
  call.space().remove_collider(call.index());
}

template <int D>
Body<D> Collider<D>::body() const {
  const Call call = read(*this, "Collider::body");
  return call ? call.world().body_handle(call.collider().body) : Body<D>();
}

template <int D>
std::string Collider<D>::name() const {
  const Call call = read(*this, "Collider::name");
  return call ? std::string(call.space().name_of(call.collider().identity)) : std::string();
}

template <int D>
void Collider<D>::set_name(std::string_view name) const {
  const Call call = edit(*this, "Collider::set_name");
  if (!call) return;
  call.space().label_collider(call.index(), name, call.collider().identity.user_data);
}

template <int D>
uint64_t Collider<D>::user_data() const {
  const Call call = read(*this, "Collider::user_data");
  return call ? call.collider().identity.user_data : 0;
}

template <int D>
void Collider<D>::set_user_data(uint64_t value) const {
  const Call call = edit(*this, "Collider::set_user_data");
  if (!call) return;
  call.space().label_collider(call.index(), call.space().name_of(call.collider().identity), value);
}

template <int D>
Shape<D> Collider<D>::shape() const {
  const Call call = read(*this, "Collider::shape");
  return call ? call.space().shapes().shape(call.collider().shape) : Shape<D>();
}

template <int D>
void Collider<D>::set_shape(const Shape<D>& shape) const {
  const Call call = edit(*this, "Collider::set_shape");
  if (!call || !call.shape_for(call.collider().body, shape)) return;
  call.space().reshape(call.index(), facing(shape, call.space().is_in_pixels()), local_pose());
}

template <int D>
LocalPose<D> Collider<D>::local_pose() const {
  const Call call = read(*this, "Collider::local_pose");
  return call ? LocalPose<D>{call.collider().local_position, call.collider().from_center.rotation} : LocalPose<D>();
}

template <int D>
void Collider<D>::set_local_pose(const LocalPose<D>& pose) const {
  const Call call = edit(*this, "Collider::set_local_pose");
  if (!call || !call.rigid(call.collider().body) || !call.finite("position", pose.position) ||
      !call.rotation("rotation", pose.rotation))
    return;
  call.space().reshape(call.index(), shape(), {pose.position, renormalized(pose.rotation)});
}

template <int D>
Pose<D> Collider<D>::pose() const {
  const Call call = read(*this, "Collider::pose");
  return call ? call.space().collider_pose(call.index()) : Pose<D>();
}

template <int D>
Bounds<D> Collider<D>::bounds() const {
  const Call call = read(*this, "Collider::bounds");
  return call ? shape().bounds(pose()) : Bounds<D>();
}

template <int D>
MassProperties<D> Collider<D>::mass_properties() const {
  const Call call = read(*this, "Collider::mass_properties");
  return call ? transformed(call.space().collider_mass(call.index()), local_pose()) : MassProperties<D>();
}

template <int D>
float Collider<D>::mass() const {
  return mass_properties().mass;
}

template <int D>
void Collider<D>::set_mass(float mass) const {
  const Call call = edit(*this, "Collider::set_mass");
  if (!call || !call.not_negative("mass", mass)) return;
  call.space().set_mass(call.index(), mass);
}

template <int D>
float Collider<D>::density() const {
  const Call call = read(*this, "Collider::density");
  if (!call) return 0;
  const float volume = call.space().geometry(call.index()).solid.mass * call.space().density_scale();
  return call.collider().density * (call.collider().given.mass ? reciprocal_or_zero(volume) : 1);
}

template <int D>
void Collider<D>::set_density(float density) const {
  const Call call = edit(*this, "Collider::set_density");
  if (!call || !call.not_negative("density", density)) return;
  call.space().set_density(call.index(), density);
}

template <int D>
float Collider<D>::friction() const {
  const Call call = read(*this, "Collider::friction");
  return call ? call.collider().friction : 0;
}

template <int D>
void Collider<D>::set_friction(float friction) const {
  const Call call = edit(*this, "Collider::set_friction");
  if (!call || !call.not_negative("friction", friction)) return;
  call.space().set_friction(call.index(), friction);
}

template <int D>
float Collider<D>::restitution() const {
  const Call call = read(*this, "Collider::restitution");
  return call ? call.collider().restitution : 0;
}

template <int D>
void Collider<D>::set_restitution(float restitution) const {
  const Call call = edit(*this, "Collider::set_restitution");
  if (!call || !call.fraction("restitution", restitution)) return;
  call.space().set_restitution(call.index(), restitution);
}

template <int D>
uint64_t Collider<D>::category() const {
  const Call call = read(*this, "Collider::category");
  return call ? call.collider().filter.category : 0;
}

template <int D>
void Collider<D>::set_category(uint64_t category) const {
  const Call call = edit(*this, "Collider::set_category");
  if (!call) return;
  const Filter before = call.collider().filter;
  call.space().set_filter(call.index(), {category, before.mask, before.group});
  if (category != before.category) call.world().layers_changed(call.collider().body);
  call.world().watches.consider_collider(call.index());
}

template <int D>
uint64_t Collider<D>::mask() const {
  const Call call = read(*this, "Collider::mask");
  return call ? call.collider().filter.mask : 0;
}

template <int D>
void Collider<D>::set_mask(uint64_t mask) const {
  const Call call = edit(*this, "Collider::set_mask");
  if (!call) return;
  call.space().set_filter(call.index(), {category(), mask, group()});
}

template <int D>
int32_t Collider<D>::group() const {
  const Call call = read(*this, "Collider::group");
  return call ? call.collider().filter.group : 0;
}

template <int D>
void Collider<D>::set_group(int32_t group) const {
  const Call call = edit(*this, "Collider::set_group");
  if (!call) return;
  call.space().set_filter(call.index(), {category(), mask(), group});
  call.world().watches.consider_collider(call.index());
}

TUMBLE_INSTANTIATE(Collider)

}  // namespace tumble::nd
