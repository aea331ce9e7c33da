// What `set_options` starts from, in languages where a caller gives only the changes.
#pragma once

#include "tumble/joint.hpp"

namespace tumble::bindings {

template <class Self>
auto present_options(const Self& self) {
  return self.options();
}

/// Without the placement, which then stays as it is unless a new one is given.
template <int D>
nd::JointOptions<D> present_options(const nd::Joint<D>& self) {
  nd::JointOptions<D> options = self.options();
  options.anchor_a.reset();
  options.frame_a.reset();
  options.frame_b.reset();
  options.suspension_axis.reset();
  options.rack_axis.reset();
  return options;
}

}  // namespace tumble::bindings
