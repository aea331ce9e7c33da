// Materials: surface properties that colliders share by name, and what happens where two of them meet.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tumble/math.hpp"

namespace tumble {

/// How the values of two surfaces give that of their contact. Where their rules differ, the later of this list decides.
enum class Combine : uint8_t {
  Default,        ///< The geometric mean for friction and the maximum for restitution.
  GeometricMean,  ///< The square root of the product.
  Average,        ///< Half the sum.
  Min,            ///< The lesser.
  Multiply,       ///< The product.
  Max,            ///< The greater.
};

/// What colliders are made of.
struct Material {
  std::string name = "default";  ///< Every world has "default", for the colliders that name no material.
  float density = 1;             ///< Mass per area (2D) or volume (3D).
  float friction = 0.5f;         ///< Coulomb's coefficient.
  float restitution = 0;         ///< From 0 (no bounce) to 1 (no loss).
  float rolling_resistance = 0;  ///< Rolling meets a torque of this × radius × load. A pair takes the greater.
  Combine friction_combine = Combine::Default;     ///< How a contact gets its friction.
  Combine restitution_combine = Combine::Default;  ///< How a contact gets its restitution.
};

namespace nd {

/// Overrides for the contacts between two materials. What is left empty is combined as usual.
template <int D>
struct MaterialPair {
  std::string a = "default";                ///< The name of one material.
  std::string b = "default";                ///< The name of the other, which may be the same.
  std::optional<float> friction;            ///< Coulomb's coefficient.
  std::optional<float> restitution;         ///< From 0 to 1.
  std::optional<float> rolling_resistance;  ///< As that of a material.
  float stiffness = 0;                      ///< Force per depth of a soft contact; 0 for a rigid one.
  float damping = 0;                        ///< Force per speed of a soft contact.
  Vec<D> surface_velocity{};                ///< `a` carries `b` at this velocity, in the frame of a's collider.
  float friction_stiffness = 0;             ///< Force per distance that the surfaces shear before they slide.
  float friction_damping = 0;               ///< Force per speed of that. With neither, the grip is rigid.
};

}  // namespace nd
}  // namespace tumble
