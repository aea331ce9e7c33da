// The keys of the sections `spare_ids` and `progress`, listed once for the loader and the writer.
// Each `keys` calls `visit(key, field)`; a field that is absent from the file is zero, false or empty.
#pragma once

#include <type_traits>

#include "tumble/detail/progress.hpp"

namespace tumble::io {

namespace saved = ::tumble::detail;

template <class Visit>
void keys(saved::IdLists& ids, const Visit& visit) {
  visit("bodies", ids.bodies);
  visit("colliders", ids.colliders);
  visit("joints", ids.joints);
  visit("characters", ids.characters);
  visit("vehicles", ids.vehicles);
  visit("forces", ids.forces);
}

template <int D, class Visit>
void keys(nd::Pose<D>& pose, const Visit& visit) {
  visit("position", pose.position);
  visit("rotation", pose.rotation);
}

template <class Visit>
void keys(saved::Touch::Side& side, const Visit& visit) {
  visit("collider", side.collider);
  visit("body", side.body);
  visit("category", side.category);
  visit("group", side.group);
}

template <class Visit>
void keys(saved::Touch& touch, const Visit& visit) {
  bool silent = !touch.reported;
  visit("a", touch.a);
  visit("b", touch.b);
  visit("sensor", touch.sensor);
  visit("passing", touch.passing);
  visit("silent", silent);
  touch.reported = !silent;
}

/// Whether it sleeps is a key of the body itself.
template <int D, class Visit>
void keys(saved::BodyProgress<D>& body, const Visit& visit) {
  visit("id", body.id);
  visit("idle_time", body.idle_time);
  visit("force", body.force);
  visit("torque", body.torque);
  visit("target_pose", body.target_pose);
  visit("effort", body.effort);
  visit("direct", body.direct);
}

template <class Visit>
void keys(saved::JointProgress& joint, const Visit& visit) {
  visit("id", joint.id);
  visit("rough_angle", joint.rough_angle);
  visit("tooth", joint.tooth);
  visit("impulses", joint.impulses);
}

template <int D, class Visit>
void keys(saved::CharacterProgress<D>& character, const Visit& visit) {
  visit("id", character.id);
  visit("ground", character.ground);
  visit("point", character.point);
  visit("normal", character.normal);
  visit("ground_level", character.ground_level);
  visit("ground_rise", character.ground_rise);
  visit("load", character.load);
  visit("carried", character.carried);
  visit("shove", character.shove);
  visit("dropping", character.dropping);
  visit("at_wall", character.at_wall);
  visit("at_ceiling", character.at_ceiling);
  visit("crushed", character.crushed);
}

template <int D, class Visit>
void keys(saved::WheelProgress<D>& wheel, const Visit& visit) {
  visit("ground", wheel.ground);
  visit("point", wheel.point);
  visit("normal", wheel.normal);
  visit("compression", wheel.compression);
  visit("steering_angle", wheel.steering_angle);
  visit("spin", wheel.spin);
  visit("roll_angle", wheel.roll_angle);
  visit("load", wheel.load);
  visit("forward_force", wheel.forward_force);
  visit("side_force", wheel.side_force);
  visit("forward_creep", wheel.forward_creep);
  visit("side_creep", wheel.side_creep);
  visit("forward_slip", wheel.forward_slip);
  visit("side_slip", wheel.side_slip);
  visit("skidding", wheel.skidding);
  visit("torque", wheel.torque);
}

template <int D, class Visit>
void keys(saved::VehicleProgress<D>& vehicle, const Visit& visit) {
  visit("id", vehicle.id);
  visit("steering_angle", vehicle.steering_angle);
  visit("wheels", vehicle.wheels);
  visit("rpm", vehicle.rpm);
  visit("gear", vehicle.gear);
  visit("shift_left", vehicle.shift_left);
}

template <int D, class Visit>
void keys(saved::Progress<D>& progress, const Visit& visit) {
  visit("step_count", progress.step_count);
  visit("step_fraction", progress.step_fraction);
  visit("bodies", progress.bodies);
  visit("joints", progress.joints);
  visit("characters", progress.characters);
  visit("vehicles", progress.vehicles);
  visit("touches", progress.touches);
}

struct IgnoreKey {
  template <class T>
  void operator()(const char* /*key*/, T& /*field*/) const {}
};

template <class T>
concept HasKeys = requires(T record) { keys(record, IgnoreKey()); };
template <class T>
concept IsList = std::is_same_v<T, std::vector<typename T::value_type>>;
template <class T>
concept IsOptional = std::is_same_v<T, std::optional<typename T::value_type>>;

}  // namespace tumble::io
