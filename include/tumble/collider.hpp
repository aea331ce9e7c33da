// A shape attached to a body, with its surface and its filter.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tumble/handle.hpp"
#include "tumble/math.hpp"
#include "tumble/shape.hpp"

namespace tumble {

/// A mask that lets every category through.
inline constexpr uint64_t all_categories = ~uint64_t{0};

namespace nd {

/// How a collider is made.
template <int D>
struct ColliderOptions {
  std::string name;                ///< For the game's own use.
  Vec<D> position{};               ///< In the body's frame.
  Rotation<D> rotation{};          ///< In the body's frame.
  float density = 1;               ///< Mass per area (2D) or volume (3D).
  float friction = 0.5f;           ///< Coulomb's coefficient. A pair takes the geometric mean.
  float restitution = 0;           ///< From 0 (no bounce) to 1 (no loss). A pair takes the greater.
  uint64_t category = 1;           ///< Two colliders meet when each one's category has a bit of the other's mask.
  uint64_t mask = all_categories;  ///< The categories that it meets.
  int32_t group = 0;               ///< The same positive group always collides, the same negative group never.
  uint64_t user_data = 0;          ///< For the game's own use.
};

/// A handle to a collider.
template <int D>
class Collider : public Handle {
 public:
  /// A null handle.
  Collider() = default;

  /// Whether the collider still exists.
  [[nodiscard]] bool valid() const;
  /// Whether the collider still exists.
  explicit operator bool() const { return valid(); }
  /// Whether both name the same collider.
  bool operator==(const Collider& other) const { return compare(other) == 0; }
  /// Orders by id.
  std::strong_ordering operator<=>(const Collider& other) const { return compare(other); }

  /// Takes it off its body, whose mass follows.
  void remove() const;
  /// The body that it is part of.
  [[nodiscard]] Body<D> body() const;

  /// Its name.
  [[nodiscard]] std::string name() const;
  /// Renames it.
  void set_name(std::string_view name) const;
  /// The game's own 64 bits.
  [[nodiscard]] uint64_t user_data() const;
  /// Sets the game's own 64 bits.
  void set_user_data(uint64_t value) const;

  /// Its geometry.
  [[nodiscard]] Shape<D> shape() const;
  /// Gives it other geometry. Its body's mass follows.
  void set_shape(const Shape<D>& shape) const;
  /// Where it is within its body.
  [[nodiscard]] LocalPose<D> local_pose() const;
  /// Moves it within its body, whose centre of mass follows.
  void set_local_pose(const LocalPose<D>& pose) const;
  /// Where it is in the world.
  [[nodiscard]] Pose<D> pose() const;
  /// The box around it in the world.
  [[nodiscard]] Bounds<D> bounds() const;
  /// What it adds to its body at its density, in the body's frame.
  [[nodiscard]] MassProperties<D> mass_properties() const;

  /// Mass per area (2D) or volume (3D).
  [[nodiscard]] float density() const;
  /// Sets the density. Its body's mass follows.
  void set_density(float density) const;
  /// Coulomb's coefficient.
  [[nodiscard]] float friction() const;
  /// Sets the friction, of existing contacts too.
  void set_friction(float friction) const;
  /// How much of its approach speed an impact gives back.
  [[nodiscard]] float restitution() const;
  /// Sets the restitution, of existing contacts too.
  void set_restitution(float restitution) const;

  /// The categories that it belongs to.
  [[nodiscard]] uint64_t category() const;
  /// Sets the category. A filter change acts on existing contacts.
  void set_category(uint64_t category) const;
  /// The categories that it meets.
  [[nodiscard]] uint64_t mask() const;
  /// Sets the mask.
  void set_mask(uint64_t mask) const;
  /// The group, which overrides category and mask.
  [[nodiscard]] int32_t group() const;
  /// Sets the group.
  void set_group(int32_t group) const;
};

}  // namespace nd
}  // namespace tumble
