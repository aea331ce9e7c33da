// What a contact gets from its colliders beyond plain friction and restitution: the materials of facets and of pairs,
// rolling resistance and surface velocity.
#pragma once

#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

struct ContactRules {
  bool enabled = true;
  float friction = 0;
  float restitution = 0;
  float friction_stiffness = 0;
  float friction_damping = 0;
  ContactExtras extras;
};

/// For two colliders that meet with these parts. The rolling resistance is still to be multiplied by a radius.
ContactRules find_rules(const Space& space, const uint32_t collider[2], const uint32_t part[2]);

/// The friction of a part of a collider, or that of its pair with `material` if there is one.
float surface_friction(const Space& space, uint32_t collider, uint32_t part, uint32_t material);

/// Makes the next solve follow them.
void apply_rules(Dynamics& dynamics, uint32_t contact, const Vec& normal, ContactRules rules);

/// Leaves out, for the next solve, the points of a contact whose bits are set. Returns whether any is left.
bool drop_points(Dynamics& dynamics, uint32_t contact, uint32_t dropped);

}  // namespace tumble::core::TUMBLE_DIM
