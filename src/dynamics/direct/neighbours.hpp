// Walking the constraint graph from a body.
#pragma once

#include "dynamics/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Calls `visit(entry, side)` for each contact of a body that is being solved. `side` is the body's own.
template <class Visit>
void for_body_contacts(const Dynamics& dynamics, uint32_t body, const Visit& visit) {
  dynamics.space.for_body_pairs(body, [&](uint32_t pair, int side) {
    dynamics.for_contacts(pair, [&](uint32_t contact) {
      const ContactEntry& entry = dynamics.contact_entries[contact];
      if (!entry.disabled) visit(entry, side);
    });
  });
}

/// Likewise for its joints.
template <class Visit>
void for_body_joints(const Dynamics& dynamics, uint32_t body, const Visit& visit) {
  dynamics.for_joints(body, [&](uint32_t joint, int side) {
    if (dynamics.joints[joint].linked) visit(dynamics.joint_entries[joint], side);
  });
}

template <class Entry>
bool is_anchored(const Entry& entry) {
  return entry.color >= first_anchored_color;
}

}  // namespace tumble::core::TUMBLE_DIM
