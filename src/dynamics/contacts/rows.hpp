// The hot records of contacts, over a number type: floats in the world's tables, wide floats in a kernel.
#pragma once

#include "collision/records/rows.hpp"
#include "dynamics/bodies/response.hpp"
#include "dynamics/islands/colors.hpp"

namespace tumble::core::TUMBLE_DIM {

inline constexpr int contact_points = dim == 2 ? 2 : 4;

/// A manifold, in a form that stays right while the bodies move a little.
template <class T>
struct TUMBLE_ROW(T) ContactOf {
  struct Point {
    VecOf<T> anchor;  ///< In b's frame, from its centre of mass.
    /// The separation is dot(b - a, normal) - plane + dot(anchor, normal) - offset. Hugely negative if unused.
    T offset{-1e18f};
  };

  VecOf<T> normal;  ///< In a's frame.
  T plane{};
  T radius{};  ///< The point of contact lies this far from the anchor, against the normal.
  T friction{};
  T restitution{};
  T radial{};  ///< 1 if the normal always joins the centres of mass.
  T rides{};   ///< 1 if it lies on a flat face of a, and so goes wherever b does.
  /// How far b moves, in the world's frame, before an impact that was foreseen. It strikes a there, not here.
  VecOf<T> lead;
  Point points[contact_points];
};

/// In the world's frame. `offset` runs from a's centre of mass to b's.
template <class T>
TUMBLE_INLINE VecOf<T> contact_normal(const ContactOf<T>& contact, const PlacementOf<T>& a, const VecOf<T>& offset) {
  const T distance = length(offset);
  return select(contact.radial * distance > T(1e-9f), offset * (T(1.0f) / distance), a.rotation * contact.normal);
}

/// How fast a contact that bore `load` travels over a. Lever arms are taken from the middle of that way: those from its
/// start would send what a turning body carries off along the tangent.
template <class T>
TUMBLE_INLINE VecOf<T> contact_travel(const ContactOf<T>& contact, T load, const VecOf<T>& velocity_a,
                                      const VecOf<T>& velocity_b) {
  return (velocity_b - velocity_a) * select(load > T(0.0f), contact.rides, T(0.0f));
}

/// Friction acts at the middle of the points that touch. This is how much a point counts that lies `above` the nearest.
template <class T>
TUMBLE_INLINE T touch_weight(T above, float slop) {
  return max(T(1.0f) - above * T(1 / slop), T(0.0f));
}

/// What few contacts have.
template <class T>
struct TUMBLE_ROW(T) ContactExtrasOf {
  VecOf<T> surface_velocity;  ///< Friction drives b at this velocity relative to a, in the world's frame.
  T rolling_resistance{};     ///< The most torque for a unit of load: a length.
  T stiffness{};              ///< Of the whole contact. 0 for a rigid one.
  T damping{};
  T friction_drag{};  ///< Force per speed of a grip that is not rigid; else 0.
  T dominance{};      ///< 1 if a is not pushed, and -1 if b is not.
  VecOf<T> shear;     ///< How far that grip's spring has let b move over a.

  /// Whether only the wide kernels can solve it.
  [[nodiscard]] bool is_wide_only() const { return friction_drag != 0 || dominance != 0; }
};

/// On b, in the world's frame.
template <class T>
struct TUMBLE_ROW(T) ContactImpulsesOf {
  // Those of the last substep, which warm-start the next step.
  T normal[contact_points]{};
  VecOf<T> friction;
  AngularOf<T> torque{};
  // Those of the whole last step, bounces included.
  T total_normal{};
  VecOf<T> total_friction;
};

using Contact = ContactOf<float>;
using ContactExtras = ContactExtrasOf<float>;
using ContactImpulses = ContactImpulsesOf<float>;

/// What the solver needs to sort a contact. Body 1 is dynamic.
struct ContactEntry {
  uint32_t id;
  uint32_t body[2];
  uint8_t color;
  uint8_t point_count;
  uint8_t has_extras;
  uint8_t disabled;  ///< It is left out of the solve.
};

}  // namespace tumble::core::TUMBLE_DIM
