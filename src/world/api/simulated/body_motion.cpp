// The API of a body: velocities, forces, impulses and sleep.
#include "dynamics/graph/dynamics.hpp"
#include "world/common/call.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

bool can_move(const Call& call) {
  return call.require(call.body().type != BodyType::Static, "a static body has no velocity");
}

void set_motion(const Call& call, const Vec<dim>& velocity, const Angular<dim>& spin) {
  const bool stays_asleep =
      !call.body().awake && call.body().enabled && velocity == Vec<dim>{} && spin == Angular<dim>{};
  if (!stays_asleep) call.dynamics().set_velocity(call.index(), velocity, spin);
}

}  // namespace

template <int D>
void Body<D>::set_velocity(const Vec<D>& velocity) const {
  const Call call = edit_dynamics(*this, "Body::set_velocity");
  if (!call || !call.finite("velocity", velocity) || !can_move(call)) return;
  call.dynamics().drop_target(call.index());
  set_motion(call, velocity, call.space().motion(call.index()).spin);
}

template <int D>
void Body<D>::set_angular_velocity(const Angular<D>& angular_velocity) const {
  const Call call = edit_dynamics(*this, "Body::set_angular_velocity");
  if (!call || !call.finite("angular_velocity", angular_velocity) || !can_move(call)) return;
  call.dynamics().drop_target(call.index());
  set_motion(call, call.space().motion(call.index()).velocity, angular_velocity);
}

template <int D>
void Body<D>::apply_force(const Vec<D>& force) const {
  const Call call = edit_dynamics(*this, "Body::apply_force");
  if (!call || !call.finite("force", force)) return;
  call.dynamics().apply_force(call.index(), force, {});
}

template <int D>
void Body<D>::apply_force(const Vec<D>& force, const Position<D>& point) const {
  const Call call = edit_dynamics(*this, "Body::apply_force");
  if (!call || !call.finite("force", force) || !call.finite("point", point)) return;
  call.dynamics().update_masses();
  call.dynamics().apply_force(call.index(), force, cross(point - call.space().center(call.index()), force));
}

template <int D>
void Body<D>::apply_local_force(const Vec<D>& local_force) const {
  const Call call = edit_dynamics(*this, "Body::apply_local_force");
  if (!call || !call.finite("force", local_force)) return;
  call.dynamics().apply_force(call.index(), pose().world_vector(local_force), {});
}

template <int D>
void Body<D>::apply_local_force(const Vec<D>& local_force, const Vec<D>& local_point) const {
  const Call call = edit_dynamics(*this, "Body::apply_local_force");
  if (!call || !call.finite("force", local_force) || !call.finite("point", local_point)) return;
  const Vec<D> force = pose().world_vector(local_force);
  call.dynamics().update_masses();
  call.dynamics().apply_force(call.index(), force,
                              cross(pose().world_vector(local_point - call.body().local_center), force));
}

template <int D>
void Body<D>::apply_torque(const Angular<D>& torque) const {
  const Call call = edit_dynamics(*this, "Body::apply_torque");
  if (!call || !call.finite("torque", torque)) return;
  call.dynamics().apply_force(call.index(), {}, torque);
}

template <int D>
void Body<D>::apply_local_torque(const Angular<D>& local_torque) const {
  const Call call = edit_dynamics(*this, "Body::apply_local_torque");
  if (!call || !call.finite("torque", local_torque)) return;
  call.dynamics().apply_force(call.index(), {}, rotate_angular(rotation(), local_torque));
}

template <int D>
void Body<D>::apply_impulse(const Vec<D>& impulse) const {
  const Call call = edit_dynamics(*this, "Body::apply_impulse");
  if (!call || !call.finite("impulse", impulse)) return;
  call.dynamics().apply_impulse(call.index(), impulse, {});
}

template <int D>
void Body<D>::apply_impulse(const Vec<D>& impulse, const Position<D>& point) const {
  const Call call = edit_dynamics(*this, "Body::apply_impulse");
  if (!call || !call.finite("impulse", impulse) || !call.finite("point", point)) return;
  call.dynamics().update_masses();
  call.dynamics().apply_impulse(call.index(), impulse, cross(point - call.space().center(call.index()), impulse));
}

template <int D>
void Body<D>::apply_local_impulse(const Vec<D>& local_impulse) const {
  const Call call = edit_dynamics(*this, "Body::apply_local_impulse");
  if (!call || !call.finite("impulse", local_impulse)) return;
  call.dynamics().apply_impulse(call.index(), pose().world_vector(local_impulse), {});
}

template <int D>
void Body<D>::apply_local_impulse(const Vec<D>& local_impulse, const Vec<D>& local_point) const {
  const Call call = edit_dynamics(*this, "Body::apply_local_impulse");
  if (!call || !call.finite("impulse", local_impulse) || !call.finite("point", local_point)) return;
  const Vec<D> impulse = pose().world_vector(local_impulse);
  call.dynamics().update_masses();
  call.dynamics().apply_impulse(call.index(), impulse,
                                cross(pose().world_vector(local_point - call.body().local_center), impulse));
}

template <int D>
void Body<D>::apply_angular_impulse(const Angular<D>& impulse) const {
  const Call call = edit_dynamics(*this, "Body::apply_angular_impulse");
  if (!call || !call.finite("impulse", impulse)) return;
  call.dynamics().apply_impulse(call.index(), {}, impulse);
}

template <int D>
void Body<D>::apply_local_angular_impulse(const Angular<D>& local_impulse) const {
  const Call call = edit_dynamics(*this, "Body::apply_local_angular_impulse");
  if (!call || !call.finite("impulse", local_impulse)) return;
  call.dynamics().apply_impulse(call.index(), {}, rotate_angular(rotation(), local_impulse));
}

template <int D>
Vec<D> Body<D>::force() const {
  const Call call = read_dynamics(*this, "Body::force");
  return call ? call.dynamics().bodies.response(call.index()).force : Vec<D>();
}

template <int D>
Angular<D> Body<D>::torque() const {
  const Call call = read_dynamics(*this, "Body::torque");
  return call ? call.dynamics().bodies.response(call.index()).torque : Angular<D>();
}

template <int D>
SleepState Body<D>::sleep_state() const {
  const Call call = read_dynamics(*this, "Body::sleep_state");
  if (!call || !call.body().awake) return SleepState::Asleep;
  return call.dynamics().settings().sleep && idle_time() > 0 ? SleepState::Sleepy : SleepState::Awake;
}

template <int D>
float Body<D>::idle_time() const {
  const Call call = read_dynamics(*this, "Body::idle_time");
  return call ? call.dynamics().awake.idle_time(call.index()) : 0;
}

template <int D>
void Body<D>::wake() const {
  const Call call = edit_dynamics(*this, "Body::wake");
  if (!call) return;
  call.dynamics().wake(call.index());
}

template <int D>
void Body<D>::sleep() const {
  const Call call = edit_dynamics(*this, "Body::sleep");
  if (!call) return;
  call.dynamics().sleep_now(call.index());
}

template <int D>
bool Body<D>::awake() const {
  return sleep_state() != SleepState::Asleep;
}

TUMBLE_INSTANTIATE(Body)

}  // namespace tumble::nd
