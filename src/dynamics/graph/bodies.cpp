// Mass, and what changes a body's motion between steps.
#include "base/tuning.hpp"
#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

template <class T>
T without_locked(const T& value, const T& factor) {
  if constexpr (std::is_same_v<T, float>) {
    return factor > 0 ? value : 0;
  } else {
    T result;
    for (int axis = 0; axis < dim; ++axis) result[axis] = without_locked(value[axis], factor[axis]);
    return result;
  }
}

/// What has overflowed stays a number, and a far too large one, so that the next step sets the body aside.
template <class T>
T kept_finite(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return abs(value) < 1e30f ? value : 1e30f;
  } else {
    for (int axis = 0; axis < dim; ++axis) value[axis] = kept_finite(value[axis]);
    return value;
  }
}

}  // namespace

void Dynamics::restore(const DynamicsState& state) {
  DynamicsState::operator=(state);
  mark_joints_changed();
}

void Dynamics::set_settings(const DynamicsSettings& given) {
  const DynamicsSettings before = std::exchange(settings_, given);
  if (before.gravity != given.gravity || (before.sleep && !given.sleep)) wake_all();
  if (before.sleep_speed == given.sleep_speed) return;
  for (uint32_t body = 0; body < bodies.size(); ++body) {
    if (space.is_dynamic(body)) bodies.update_sleep_speed(space, body, given.sleep_speed);
  }
}

void Dynamics::body_added(uint32_t body) {
  bodies.add(space, body);
  awake.add(body);
  contacts.add_body(body);
  joints.add_body(body);
  islands.isolate(body);
  if (is_asleep(space.body(body))) list_awake(body);
}

void Dynamics::set_up_body(uint32_t body, const BodyOptions& options) {
  BodySettings given;
  detail::body_settings(detail::CopyField(), options, given);
  bodies.set_settings(body, given);
  space.set_dominance(body, given.dominance);
  give_mass(body, {options.mass, options.local_center_of_mass, options.inertia});
  if (options.type == BodyType::Static) return;
  set_velocity(body, options.velocity, options.angular_velocity);
  if (!options.awake) sleep_now(body);
}

void Dynamics::body_ending(uint32_t body) {
  for_joints(body, [&](uint32_t joint, int /*side*/) { remove_joint(joint); });
  body_leaving(body);
}

void Dynamics::body_leaving(uint32_t body) {
  if (bodies.is_mass_outdated(body)) update_masses();
  targets.cancel(body);
  wake(body);
  for_joints(body, [&](uint32_t joint, int /*side*/) { unlink_joint(joint); });
  if (!space.body(body).awake) return;
  islands.mark_damaged();
  awake.unlist(space, body);
  outdate_plan();
}

void Dynamics::body_joined(uint32_t body) {
  if (is_asleep(space.body(body))) list_awake(body);
  update_mass(body);
  for_joints(body, [&](uint32_t joint, int /*side*/) { link_joint(joint); });
}

void Dynamics::give_mass(uint32_t body, const GivenMass& given) {
  bodies.give_mass(body, given);
  update_mass(body);
}

void Dynamics::set_body_settings(uint32_t body, const BodySettings& given) {
  bodies.set_settings(body, given);
  space.set_dominance(body, given.dominance);
  update_response(body);
}

void Dynamics::update_mass(uint32_t body) {
  // A level may have a great many colliders on one static body, which needs no mass until it changes its type.
  if (space.body(body).type == BodyType::Static) return;
  const Vec center = bodies.update_mass(space, body).local_center_of_mass;
  mark_untried(body);
  const Vec velocity = space.motion(body).velocity;
  space.set_local_center(body, center);
  if (bodies.is_new(space, body)) space.write_motions().edit(body).velocity = velocity;
  for_joints(body, [&](uint32_t joint, int side) { joints.update_anchor(space, joint, side); });
  update_response(body);
}

void Dynamics::outdate_mass(uint32_t body) {
  if (space.body(body).type == BodyType::Static || bodies.is_mass_outdated(body)) return;
  // A spinning body's velocity changes with its centre of mass, and a sleeping one may have to wake.
  const bool may_wait = bodies.is_new(space, body) || (space.motion(body).spin == Angular{} && space.body(body).awake);
  may_wait ? bodies.outdate_mass(body) : update_mass(body);
}

void Dynamics::update_masses() {
  if (!bodies.any_outdated() || std::exchange(updating_masses_, true)) return;
  bodies.take_outdated([&](uint32_t body) { update_mass(body); });
  updating_masses_ = false;
}

void Dynamics::update_response(uint32_t body) {
  if (space.body(body).type == BodyType::Static) return;
  if (bodies.update_response(space, body)) bodies.set_length_scale(body, plain_length_scale(body));
  bodies.update_sleep_speed(space, body, settings_.sleep_speed);
  const bool starts_asleep =
      bodies.is_new(space, body) && bodies.settings(body).allow_sleep && is_asleep(space.body(body));
  if (!starts_asleep) set_velocity(body, space.motion(body).velocity, space.motion(body).spin);
}

float Dynamics::plain_length_scale(uint32_t body) const {
  const float thickness = bodies.effort(body).thickness;
  if (joints.colors(body) == 0) return thickness;
  return min(tuning::jointed_thickness * thickness, tuning::jointed_length_scale * space.units_per_meter());
}

void Dynamics::mark_untried(uint32_t body) {
  if (!space.is_dynamic(body) || bodies.effort(body).untried != 0) return;
  bodies.edit_effort(body).untried = 1;
  if (joints.colors(body) != 0) bodies.edit_effort(body).linked = tuning::linkage_reviews;
  outdate_plan();
}

void Dynamics::set_velocity(uint32_t body, const Vec& velocity, const Angular& spin) {
  TUMBLE_ASSERT(space.body(body).type != BodyType::Static);
  if (bodies.is_mass_outdated(body)) update_masses();
  Motion& motion = space.write_motions().edit(body);
  const bool dynamic = space.is_dynamic(body);
  motion.velocity = dynamic ? without_locked(velocity, bodies.settings(body).linear_factor) : velocity;
  motion.spin = dynamic ? without_locked(spin, bodies.settings(body).angular_factor) : spin;
  space.touch(body);
  wake(body);
}

void Dynamics::apply_impulse(uint32_t body, const Vec& impulse, const Angular& torque) {
  if (!space.is_dynamic(body) || (impulse == Vec{} && torque == Angular{})) return;
  update_masses();
  const Motion& motion = space.motion(body);
  const auto root = InertiaRootOf<float>::of(bodies.response(body).spin, motion.at.rotation);
  set_velocity(body, kept_finite(motion.velocity + bodies.response(body).inverse_mass * impulse),
               kept_finite(motion.spin + root.spin(root.scaled_axis(torque))));
}

void Dynamics::apply_force(uint32_t body, const Vec& force, const Angular& torque) {
  if (!space.is_dynamic(body) || (force == Vec{} && torque == Angular{})) return;
  bodies.add_force(body, force, torque);
  wake(body);
}

}  // namespace tumble::core::TUMBLE_DIM
