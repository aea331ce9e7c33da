// The API of a body: its mass, and how it answers to what acts on it.
#include "world/common/call.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

const BodyTraits& traits_of(const Call& call) { return call.dynamics().traits[call.index()]; }
BodyTraits& traits(const Call& call) { return call.dynamics().traits.edit(call.index()); }

}  // namespace

template <int D>
MassProperties<D> Body<D>::mass_properties() const {
  const Call call = read_dynamics(*this, "Body::mass_properties");
  return call ? call.dynamics().mass_of(call.index()) : MassProperties<D>();
}

template <int D>
Position<D> Body<D>::center_of_mass() const {
  const Call call = read_dynamics(*this, "Body::center_of_mass");
  return call ? pose().world_point(mass_properties().local_center_of_mass) : Position<D>();
}

template <int D>
void Body<D>::set_mass(std::optional<float> mass) const {
  const Call call = edit_dynamics(*this, "Body::set_mass");
  if (!call || (mass && !call.positive("mass", *mass))) return;
  traits(call).mass_given = mass.has_value();
  if (mass) traits(call).mass.mass = *mass;
  call.dynamics().update_mass(call.index());
}

template <int D>
Vec<D> Body<D>::local_center_of_mass() const {
  const Call call = read_dynamics(*this, "Body::local_center_of_mass");
  return call ? mass_properties().local_center_of_mass : Vec<D>();
}

template <int D>
void Body<D>::set_local_center_of_mass(const OptionalVector<Vec<D>>& center) const {
  const Call call = edit_dynamics(*this, "Body::set_local_center_of_mass");
  if (!call || (center && !call.finite("local_center_of_mass", *center))) return;
  traits(call).center_given = center.has_value();
  if (center) traits(call).mass.local_center_of_mass = *center;
  call.dynamics().update_mass(call.index());
}

template <int D>
void Body<D>::set_inertia(std::optional<Inertia<D>> inertia) const {
  const Call call = edit_dynamics(*this, "Body::set_inertia");
  if (!call || (inertia && !call.inertia("inertia", *inertia))) return;
  traits(call).inertia_given = inertia.has_value();
  if (inertia) traits(call).mass.inertia = *inertia;
  call.dynamics().update_mass(call.index());
}

template <int D>
float Body<D>::linear_damping() const {
  const Call call = read_dynamics(*this, "Body::linear_damping");
  return call ? traits_of(call).linear_damping : 0;
}

template <int D>
void Body<D>::set_linear_damping(float damping) const {
  const Call call = edit_dynamics(*this, "Body::set_linear_damping");
  if (!call || !call.not_negative("linear_damping", damping)) return;
  traits(call).linear_damping = damping;
  call.dynamics().update_response(call.index());
}

template <int D>
float Body<D>::angular_damping() const {
  const Call call = read_dynamics(*this, "Body::angular_damping");
  return call ? traits_of(call).angular_damping : 0;
}

template <int D>
void Body<D>::set_angular_damping(float damping) const {
  const Call call = edit_dynamics(*this, "Body::set_angular_damping");
  if (!call || !call.not_negative("angular_damping", damping)) return;
  traits(call).angular_damping = damping;
  call.dynamics().update_response(call.index());
}

template <int D>
float Body<D>::gravity_scale() const {
  const Call call = read_dynamics(*this, "Body::gravity_scale");
  return call ? traits_of(call).gravity_scale : 0;
}

template <int D>
void Body<D>::set_gravity_scale(float scale) const {
  const Call call = edit_dynamics(*this, "Body::set_gravity_scale");
  if (!call || !call.finite("gravity_scale", scale)) return;
  traits(call).gravity_scale = scale;
  call.dynamics().update_response(call.index());
}

template <int D>
Vec<D> Body<D>::linear_factor() const {
  const Call call = read_dynamics(*this, "Body::linear_factor");
  return call ? traits_of(call).linear_factor : Vec<D>();
}

template <int D>
void Body<D>::set_linear_factor(const Vec<D>& factor) const {
  const Call call = edit_dynamics(*this, "Body::set_linear_factor");
  if (!call || !call.not_negative("linear_factor", factor)) return;
  traits(call).linear_factor = factor;
  call.dynamics().update_response(call.index());
}

template <int D>
Angular<D> Body<D>::angular_factor() const {
  const Call call = read_dynamics(*this, "Body::angular_factor");
  return call ? traits_of(call).angular_factor : Angular<D>();
}

template <int D>
void Body<D>::set_angular_factor(const Angular<D>& factor) const {
  const Call call = edit_dynamics(*this, "Body::set_angular_factor");
  if (!call || !call.not_negative("angular_factor", factor)) return;
  traits(call).angular_factor = factor;
  call.dynamics().update_response(call.index());
}

template <int D>
float Body<D>::max_speed() const {
  const Call call = read_dynamics(*this, "Body::max_speed");
  return call ? traits_of(call).max_speed : 0;
}

template <int D>
void Body<D>::set_max_speed(float speed) const {
  const Call call = edit_dynamics(*this, "Body::set_max_speed");
  if (!call || !call.limit("max_speed", speed)) return;
  traits(call).max_speed = speed;
  call.dynamics().update_response(call.index());
}

template <int D>
bool Body<D>::bullet() const {
  const Call call = read_dynamics(*this, "Body::bullet");
  return call ? traits_of(call).bullet : false;
}

template <int D>
void Body<D>::set_bullet(bool bullet) const {
  const Call call = edit_dynamics(*this, "Body::set_bullet");
  if (!call) return;
  traits(call).bullet = bullet;
  call.dynamics().update_response(call.index());
}

template <int D>
bool Body<D>::swept() const {
  const Call call = read_dynamics(*this, "Body::swept");
  return call ? traits_of(call).swept : false;
}

template <int D>
void Body<D>::set_swept(bool swept) const {
  const Call call = edit_dynamics(*this, "Body::set_swept");
  if (!call) return;
  traits(call).swept = swept;
  call.dynamics().update_response(call.index());
}

template <int D>
bool Body<D>::allow_sleep() const {
  const Call call = read_dynamics(*this, "Body::allow_sleep");
  return call ? traits_of(call).allow_sleep : false;
}

template <int D>
void Body<D>::set_allow_sleep(bool allow) const {
  const Call call = edit_dynamics(*this, "Body::set_allow_sleep");
  if (!call) return;
  traits(call).allow_sleep = allow;
  call.dynamics().update_response(call.index());
}

template <int D>
BodyOptions<D> Body<D>::options() const {
  const Call call = read(*this, "Body::options");
  if (!call) return {};
  BodyOptions<D> options{.name = name(),
                         .type = type(),
                         .position = position(),
                         .rotation = rotation(),
                         .velocity = velocity(),
                         .angular_velocity = angular_velocity(),
                         .enabled = enabled(),
                         .user_data = user_data()};
  if (call.world().dynamics == nullptr) return options;
  const BodyTraits& given = traits_of(call);
  if (given.mass_given) options.mass = given.mass.mass;
  if (given.center_given) options.local_center_of_mass = given.mass.local_center_of_mass;
  if (given.inertia_given) options.inertia = given.mass.inertia;
  copy_traits(given, options);
  options.awake = call.body().awake || options.type == BodyType::Static || !options.enabled;
  return options;
}

template <int D>
float Body<D>::mass() const {
  return mass_properties().mass;
}

template <int D>
Inertia<D> Body<D>::inertia() const {
  return mass_properties().inertia;
}

TUMBLE_INSTANTIATE(Body)

}  // namespace tumble::nd
