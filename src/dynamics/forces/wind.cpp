#include "dynamics/forces/wind.hpp"

#include "dynamics/forces/shown_area.hpp"

namespace tumble::core::TUMBLE_DIM {

// A face at the angle of attack a shows A sin a. It is dragged by q Cd A sin a, and lifted by q Cl A sin a cos a, where
// q = ρ u² / 2 of the air that passes its middle.
WindLoad find_wind_load(const Space& space, uint32_t body, const Generator& air, const BlownBody& blown) {
  const Rotation into_body = inverse(blown.rotation);
  const Vec flow = into_body * (air.wind - blown.velocity);
  const Angular spin = rotate_angular(into_body, blown.spin);
  const float density = air.density * space.density_scale();
  WindLoad load;
  float stiffness = 0;
  const auto blow = [&](const Exposure& face) {
    const Vec passing = flow - cross(spin, face.center), along = normalized(passing);
    const float sine = -dot(face.normal, along), rate = density * length(passing) * face.area;
    if (!(sine > 0)) return 0.0f;
    const Vec lift = (-face.normal - along * sine) * air.lift_coefficient;
    const Vec own = (along * air.drag_coefficient + lift) * (rate * length(passing) * sine / 2);
    load.force += own;
    load.torque += cross(face.center, own);
    const float turning =
        length_squared(blown.root.scaled_axis(rotate_angular(blown.rotation, cross(face.center, face.normal))));
    const float steepness = 0.6f * air.drag_coefficient * sine + air.lift_coefficient * (1 - square(sine)) / 2;
    stiffness += rate * steepness * (1 / blown.mass + turning);
    return 0.0f;
  };
  const float share = expose(space, body, air.mask, normalized(flow), blow).share;
  // More would carry a very light body past the air's speed within a substep.
  const float scale = share / max(stiffness * share * blown.substep, 1.0f);
  return {blown.rotation * load.force * scale, rotate_angular(blown.rotation, load.torque) * scale};
}

}  // namespace tumble::core::TUMBLE_DIM
