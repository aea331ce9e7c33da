// Writes the section `bodies`, with their colliders, and then the `shapes` that those use.
#include "save/saver.hpp"

namespace tumble::io {
namespace {

template <int D>
void save_collider(Saver<D>& saver, const nd::Collider<D>& collider, bool dynamic) {
  const Members& put = saver.put;
  const nd::ColliderOptions<D> options = collider.options();
  put.always("id", collider.id());
  put.unless("name", options.name);
  put.always("shape", saver.shapes.name_of(collider.shape(), dynamic));
  put.pose(nd::LocalPose<D>{options.position, options.rotation});
  put.unless("material", options.material);
  put.unless("facet_materials", options.facet_materials);
  put.given("density", options.density);
  put.given("friction", options.friction);
  put.given("restitution", options.restitution);
  put.given("rolling_resistance", options.rolling_resistance);
  put.unless("surface_velocity", options.surface_velocity);
  put.unless("sensor", options.sensor);
  put.unless("response", options.response, true);
  put.unless("category", options.category, 1);
  put.unless("mask", options.mask, all_categories);
  put.unless("group", options.group);
  put.given("one_way", options.one_way);
  put.unless("events", options.events);
  put.unless("event_mask", options.event_mask, all_categories);
  put.unless("hooks", options.hooks);
  put.unless("user_data", options.user_data);
}

/// The origin as loading leaves it. The engine keeps the centre of mass, and in the plane the arm to that may change in
/// its last bit.
template <int D>
nd::Position<D> steady_position(const Saver<D>& saver, const nd::Body<D>& body, const nd::BodyOptions<D>& options) {
  if constexpr (D == 2) {
    if (saver.has_dynamics && options.type != BodyType::Static && body.center_of_mass() != options.position) {
      const nd::Vec<2> arm = nd::Rotation<2>::from_angle(steady_angle(options.rotation)) * body.local_center_of_mass();
      return (options.position + arm) - arm;
    }
  }
  return options.position;
}

template <int D>
void save_body(Saver<D>& saver, const nd::Body<D>& body) {
  const Members& put = saver.put;
  const nd::BodyOptions<D> options = body.options(), usual;
  put.always("id", body.id());
  put.always("name", options.name);
  if (options.type != usual.type) put.always("type", word_for(options.type, body_types));
  put.unless("position", steady_position(saver, body, options));
  put.unless("rotation", options.rotation);
  put.unless("velocity", options.velocity);
  put.unless("angular_velocity", options.angular_velocity);
  put.given("mass", options.mass);
  put.given("local_center_of_mass", options.local_center_of_mass);
  put.given("inertia", options.inertia);
  put.unless("linear_damping", options.linear_damping);
  put.unless("angular_damping", options.angular_damping);
  put.unless("gravity_scale", options.gravity_scale, usual.gravity_scale);
  put.unless("linear_factor", options.linear_factor, usual.linear_factor);
  put.unless("angular_factor", options.angular_factor, usual.angular_factor);
  put.unless("max_speed", options.max_speed, usual.max_speed);
  put.unless("bullet", options.bullet);
  put.unless("swept", options.swept, true);
  put.unless("allow_sleep", options.allow_sleep, true);
  put.unless("awake", options.awake, true);
  put.unless("enabled", options.enabled, true);
  put.unless("user_data", options.user_data);
  saver.list("colliders", body.colliders(), [&](const nd::Collider<D>& collider) {
    save_collider(saver, collider, options.type == BodyType::Dynamic);
  });
}

}  // namespace

template <int D>
void save_bodies(Saver<D>& saver) {
  saver.list("bodies", saver.bodies, [&](const nd::Body<D>& body) { save_body(saver, body); });
  saver.shapes.write(saver.to);
}

template void save_bodies(Saver<2>&);
template void save_bodies(Saver<3>&);

}  // namespace tumble::io
