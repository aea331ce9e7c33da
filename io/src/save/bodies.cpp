// Writes the section `bodies`, with their colliders, and then the `shapes` that those use.
#include <algorithm>

#include "failure.hpp"
#include "save/saver.hpp"

namespace tumble::io {
namespace {

template <int D>
void save_collider(Saver<D>& saver, const nd::Collider<D>& collider, bool dynamic) {
  const Members& put = saver.put;
  const nd::ColliderOptions<D> options = collider.options();
  put.always("id", collider.id());
  put.always("shape", saver.shapes.name_of(rigid_shape(collider.shape()), dynamic));
  put.unless("material", options.material);
  put.unless("facet_materials", options.facet_materials);
  put.changed_fields(fields::collider_fields, options);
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
  nd::BodyOptions<D> options = body.options();
  options.position = steady_position(saver, body, options);
  // A liquid's mass may lie beyond what a body can be given. Loading works it out again from the particles.
  if (options.mass && nd::liquid_of(body)) options.mass = std::clamp(*options.mass, 1e-15f, 1e15f);
  // The engine keeps only its centre of mass within range.
  for (int axis = 0; axis < D; ++axis) {
    if (std::abs(options.position[axis]) > 1e15)
      throw Failure("the origin of body " + std::to_string(body.id()) + " lies beyond the limit of 1e15");
  }
  put.always("id", body.id());
  put.always("name", options.name);
  put.changed_fields(fields::body_state, options);
  put.changed_fields(fields::body_settings, options);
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
