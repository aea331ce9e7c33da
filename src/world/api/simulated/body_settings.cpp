// The API of a body: its mass, and how it answers to what acts on it.
#include "world/common/field_checks.hpp"
#include "world/common/turns.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

/// The type of a setter's argument, which some take by reference.
template <class Setter>
struct ArgumentOf;
template <class Argument>
struct ArgumentOf<void (Body<dim>::*)(Argument) const> {
  using Type = Argument;
};

template <class T>
T setting(const Call& call, T BodySettings::* member) {
  return call ? call.dynamics().bodies.settings(call.index()).*member : T();
}

template <class T>
void set_setting(const Call& call, const Field& field, T BodySettings::* member, const T& value) {
  if (!call || !accepts_field(call, field, value)) return;
  BodySettings settings = call.dynamics().bodies.settings(call.index());
  settings.*member = value;
  // It holds none of the points, so it must not take their mean velocity.
  if (call.space().is_soft(call.index())) settings.linear_factor = Vec<dim>::all(1);
  call.dynamics().set_body_settings(call.index(), settings);
}

template <class T>
void give(const Call& call, std::optional<T> GivenMass::* part, const std::optional<T>& value) {
  if (!call.rigid(call.index())) return;
  GivenMass given = call.dynamics().bodies.given_mass(call.index());
  given.*part = value;
  call.dynamics().give_mass(call.index(), given);
}

}  // namespace

template <int D>
MassProperties<D> Body<D>::mass_properties() const {
  const Call call = read_dynamics(*this, "Body::mass_properties");
  return call ? call.dynamics().bodies.find_mass(call.dynamics().space, call.index()) : MassProperties<D>();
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
  give(call, &GivenMass::mass, mass);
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
  give(call, &GivenMass::center, center);
}

template <int D>
void Body<D>::set_inertia(std::optional<Inertia<D>> inertia) const {
  const Call call = edit_dynamics(*this, "Body::set_inertia");
  if (!call || (inertia && !call.inertia("inertia", *inertia))) return;
  give(call, &GivenMass::inertia, inertia);
}

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names.
#define TUMBLE_DEFINE_ACCESSORS(name, range, unit)                                                                  \
  template <>                                                                                                       \
  decltype(BodySettings::name) Body<dim>::name() const {                                                            \
    return setting(read_dynamics(*this, "Body::" #name), &BodySettings::name);                                      \
  }                                                                                                                 \
  template <>                                                                                                       \
  void Body<dim>::set_##name(ArgumentOf<decltype(&Body::set_##name)>::Type value) const {                           \
    set_setting(edit_dynamics(*this, "Body::set_" #name), {#name, detail::valid::range, unit}, &BodySettings::name, \
                value);                                                                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
TUMBLE_BODY_SETTINGS(TUMBLE_DEFINE_ACCESSORS)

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
                         .user_data = user_data(),
                         .turns = turns_of(call.space().motion(call.index()))};
  if (call.world().dynamics == nullptr) return options;
  const BodyTable& bodies = call.dynamics().bodies;
  const GivenMass given = bodies.given_mass(call.index());
  options.mass = given.mass;
  options.local_center_of_mass = given.center;
  options.inertia = given.inertia;
  detail::body_settings(detail::CopyField(), bodies.settings(call.index()), options);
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
