// The keys that each type of force takes, listed once for the loader and the writer.
#pragma once

#include "tumble/force.hpp"

namespace tumble::io {

/// Calls `visit(key, field)` with a pointer to each member of `ForceOptions` that the type reads.
template <int D, class Visit>
void for_force_keys(ForceType type, const Visit& visit) {
  using Options = nd::ForceOptions<D>;
  if (type == ForceType::Constant) {
    visit("force", &Options::force);
    visit("torque", &Options::torque);
    visit("local", &Options::local);
    visit("local_point", &Options::local_point);
  } else if (type == ForceType::Drag) {
    visit("linear", &Options::linear);
    visit("quadratic", &Options::quadratic);
    visit("wind", &Options::wind);
  } else if (type == ForceType::Buoyancy) {
    visit("level", &Options::level);
    visit("density", &Options::density);
    visit("drag", &Options::drag);
    visit("current", &Options::current);
  } else if (type == ForceType::Wind) {
    visit("wind", &Options::wind);
    visit("density", &Options::density);
    visit("drag_coefficient", &Options::drag_coefficient);
    visit("lift_coefficient", &Options::lift_coefficient);
  } else {
    visit("position", &Options::position);
    visit("strength", &Options::strength);
    visit("radius", &Options::radius);
  }
}

}  // namespace tumble::io
