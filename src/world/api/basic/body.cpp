// The API of a body as a frame that carries colliders. A CollisionWorld links this, and with it every inline member of
// Body, so none of those may call into the dynamics.
#include "world/common/call.hpp"
#include "world/common/turns.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
bool Body<D>::valid() const {
  const WorldBase* world = world_of(*this);
  return world != nullptr && is_alive(*this, world->space.bodies());
}

template <int D>
void Body<D>::remove() const {
  const Call call = edit(*this, "Body::remove");
  if (!call) return;
  call.space().remove_body(call.index());
}

template <int D>
std::vector<Collider<D>> Body<D>::colliders() const {
  std::vector<Collider<D>> found;
  if (const Call call = read(*this, "Body::colliders")) {
    call.space().for_colliders(call.index(),
                               [&](uint32_t collider) { found.push_back(call.world().collider_handle(collider)); });
  }
  return found;
}

template <int D>
std::string Body<D>::name() const {
  const Call call = read(*this, "Body::name");
  return call ? std::string(call.space().name_of(call.body().identity)) : std::string();
}

template <int D>
void Body<D>::set_name(std::string_view name) const {
  const Call call = edit(*this, "Body::set_name");
  if (!call) return;
  call.space().label_body(call.index(), name, call.body().identity.user_data);
}

template <int D>
uint64_t Body<D>::user_data() const {
  const Call call = read(*this, "Body::user_data");
  return call ? call.body().identity.user_data : 0;
}

template <int D>
void Body<D>::set_user_data(uint64_t value) const {
  const Call call = edit(*this, "Body::set_user_data");
  if (!call) return;
  call.space().label_body(call.index(), call.space().name_of(call.body().identity), value);
}

template <int D>
BodyType Body<D>::type() const {
  const Call call = read(*this, "Body::type");
  return call ? call.body().type : BodyType::Static;
}

template <int D>
void Body<D>::set_type(BodyType type) const {
  const Call call = edit(*this, "Body::set_type");
  if (!call || !call.body_type(type) || !call.rigid(call.index())) return;
  bool boundless = false;
  call.space().for_colliders(call.index(),
                             [&](uint32_t collider) { boundless |= is_boundless(call.space().geometry(collider)); });
  if (!call.require(type != BodyType::Dynamic || !boundless, "a body with a plane or a heightfield cannot be dynamic"))
    return;
  call.space().set_mode(call.index(), type, call.body().enabled);
}

template <int D>
bool Body<D>::enabled() const {
  const Call call = read(*this, "Body::enabled");
  return call ? call.body().enabled : false;
}

template <int D>
void Body<D>::set_enabled(bool enabled) const {
  const Call call = edit(*this, "Body::set_enabled");
  if (!call) return;
  call.space().set_mode(call.index(), call.body().type, enabled);
}

template <int D>
Pose<D> Body<D>::pose() const {
  const Call call = read(*this, "Body::pose");
  return call ? call.space().body_pose(call.index()) : Pose<D>();
}

template <int D>
void Body<D>::set_pose(const Pose<D>& pose) const {
  const Call call = edit(*this, "Body::set_pose");
  if (!call || !call.finite("position", pose.position) || !call.rotation("rotation", pose.rotation)) return;
  call.space().teleport(call.index(), {pose.position, renormalized(pose.rotation)});
}

template <int D>
void Body<D>::set_position(const Position<D>& position) const {
  const Call call = edit(*this, "Body::set_position");
  if (!call || !call.finite("position", position)) return;
  call.space().teleport(call.index(), {position, rotation()});
}

template <int D>
void Body<D>::set_rotation(const Rotation<D>& rotation) const {
  const Call call = edit(*this, "Body::set_rotation");
  if (!call || !call.rotation("rotation", rotation)) return;
  call.space().teleport(call.index(), {position(), renormalized(rotation)});
}

template <int D>
double Body<D>::read_angle() const {
  const Call call = read(*this, "Body::angle");
  if constexpr (D == 2) {
    if (call) return double(rotation().angle()) + full_turn * turns_of(call.space().motion(call.index()));
  }
  return 0;
}

template <int D>
void Body<D>::write_angle([[maybe_unused]] double angle) const {
  if constexpr (D == 2) {
    const Call call = edit(*this, "Body::set_angle");
    if (!call || !call.require(abs(angle) <= 1e6 * full_turn, "angle", "must be within 1e6 turns")) return;
    set_rotation(Rotation<D>::from_angle(angle));
    call.space().add_turns(call.index(), int(std::floor((angle - read_angle()) / full_turn + 0.5)));
  }
}

template <int D>
Bounds<D> Body<D>::bounds() const {
  const Call call = read(*this, "Body::bounds");
  if (!call) return {};
  if (call.body().first_collider == none) return {position(), position()};
  Vec<D, double> low = Vec<D, double>::all(infinity), high = -low;
  for (const Collider<D>& collider : colliders()) {
    const Bounds<D> part = collider.bounds();
    low = min(low, cast<double>(part.min));
    high = max(high, cast<double>(part.max));
  }
  return {to_position(low), to_position(high)};
}

template <int D>
Vec<D> Body<D>::velocity() const {
  const Call call = read(*this, "Body::velocity");
  return call ? call.space().motion(call.index()).velocity : Vec<D>();
}

template <int D>
Angular<D> Body<D>::angular_velocity() const {
  const Call call = read(*this, "Body::angular_velocity");
  return call ? call.space().motion(call.index()).spin : Angular<D>();
}

template <int D>
Vec<D> Body<D>::velocity_at(const Position<D>& point) const {
  const Call call = read(*this, "Body::velocity_at");
  return call ? velocity() + cross(angular_velocity(), point - call.world().center_of(call.index())) : Vec<D>();
}

TUMBLE_INSTANTIATE(Body)

}  // namespace tumble::nd
