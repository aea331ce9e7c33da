#include "world/api/soft/soft_call.hpp"

namespace tumble::core::TUMBLE_DIM {

bool accepts_point(const Call& call, const char* what, int given, size_t count, uint32_t& point) {
  const int64_t index = given < 0 ? int64_t(count) + given : given;
  point = uint32_t(index);
  return (index >= 0 && index < int64_t(count)) ||
         call.require(false, what,
                      "is " + std::to_string(given) + ", and there are only " + std::to_string(count) + " points");
}

bool accepts_pin(const Call& call, const nd::SoftPin<dim>& given, size_t count,
                 const std::function<Position(uint32_t)>& place_of, Pin& pin) {
  uint32_t body = none;
  if (!accepts_point(call, "the point of one of the pins", given.point, count, pin.point) ||
      !call.limit("max_distance", given.max_distance) || (given.anchor && !call.finite("anchor", *given.anchor)) ||
      (given.body.id() != 0 && !(call.own_body("the body of one of the pins", given.body, body) && call.rigid(body))))
    return false;
  const Space& space = call.space();
  if (body != none) pin.body = {body, space.body(body).identity.generation};
  pin.anchor = given.anchor   ? *given.anchor
               : body != none ? to_position(space.body_pose(body).local_point(place_of(pin.point)))
                              : place_of(pin.point);
  pin.max_distance = given.max_distance;
  pin.collide = given.collide;
  return true;
}

bool accepts_poses(const Call& call, const char* what, std::span<const Pose> given, Array<Pose>& poses) {
  poses.clear();
  for (const auto& [position, rotation] : given) {
    if (!call.finite(what, position) || !call.rotation(what, rotation)) return false;
    poses.push_back({position, renormalized(rotation)});
  }
  return true;
}

bool accepts_material(const Call& call, const SoftModel& model, float mass, SoftMaterial& material) {
  const bool solid = model.type() == SoftType::Solid;
  if (!accepts_fields(call, detail::soft_material_fields, material) ||
      !call.require(material.stretch_stiffness > 0, "stretch_stiffness", "must be positive") ||
      !call.require(material.pressure == 0 || !model.faces.blocks.empty(), "pressure", "needs a closed cloth") ||
      !call.require(material.reel_speed == 0 || model.type() == SoftType::Rope, "reel_speed", "is for a rope") ||
      !call.require(material.tear_strength == infinity || !solid, "tear_strength", "is for a rope or a cloth") ||
      !call.require(!material.young_modulus || solid, "young_modulus", "is for a solid") ||
      !call.require(material.yield_strain == infinity || solid, "yield_strain", "is for a solid"))
    return false;
  // A height h under its own weight is squeezed by ρ g h / 2 E in the mean.
  const double height = sqrt(12.0 * model.gyration / 2),
               weight = 9.81 * call.space().units_per_meter() * mass / model.volume;
  if (solid && !material.young_modulus) material.young_modulus = float(clamp(25 * weight * height, 1e-14, 1e14));
  // About the speed of sound over its size.
  if (!material.internal_damping)
    material.internal_damping =
        solid ? float(min(sqrt(*material.young_modulus * double(model.volume) / mass) / height, 1e6))
        : model.type() == SoftType::Cloth ? 0.5f
                                          : 0;
  return true;
}

void put_pin(Array<Pin>& pins, const Pin& pin) {
  Pin* place = std::ranges::lower_bound(pins, pin.point, {}, &Pin::point);
  if (place != pins.end() && place->point == pin.point)
    *place = pin;
  else
    pins.insert(place, pin);
}

}  // namespace tumble::core::TUMBLE_DIM
