// A shape attached to a body, with its surface and its filter.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
  std::string name;                         ///< For the game's own use.
  Vec<D> position{};                        ///< In the body's frame.
  Rotation<D> rotation{};                   ///< In the body's frame.
  std::optional<float> density;             ///< Mass per area (2D) or volume (3D). Else its material's.
  std::optional<float> friction;            ///< Coulomb's coefficient. Else its material's.
  std::optional<float> restitution;         ///< From 0 (no bounce) to 1 (no loss). Else its material's.
  std::optional<float> rolling_resistance;  ///< Torque over radius × load. Else its material's.
  std::string material;                     ///< The name of one of the world's materials. Else "default".
  /// The materials that the indices of a chain, mesh or heightfield choose from. Other facets have the collider's own.
  std::vector<std::string> facet_materials;
  Vec<D> surface_velocity{};       ///< In its own frame. What rests on it is carried at this velocity.
  bool sensor = false;             ///< It has no mass, blocks nothing, and reports what overlaps it.
  bool response = true;            ///< Without, it blocks nothing but keeps its mass and its contact events.
  uint64_t category = 1;           ///< Two colliders meet when each one's category has a bit of the other's mask.
  uint64_t mask = all_categories;  ///< The categories that it meets.
  int32_t group = 0;               ///< The same positive group always collides, the same negative group never.
  OptionalVector<Vec<D>> one_way;  ///< In its own frame. It blocks only what comes from the side that this points to.
  bool events = false;             ///< Its contacts are reported. Either side's is enough.
  uint64_t event_mask = all_categories;  ///< The categories whose contacts and overlaps with it may be reported.
  bool hooks = false;                    ///< The world's hooks are asked about its pairs. Either side's is enough.
  uint64_t user_data = 0;                ///< For the game's own use.
  std::optional<float> mass;             ///< In place of a density. It stays the same when the shape changes.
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
  /// What it adds to the mass of its body.
  [[nodiscard]] float mass() const;
  /// Gives it a mass in place of a density. Its body's mass follows.
  void set_mass(float mass) const;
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

  /// The torque that resists rolling, over radius × load.
  [[nodiscard]] float rolling_resistance() const;
  /// Sets the rolling resistance, of existing contacts too.
  void set_rolling_resistance(float rolling_resistance) const;
  /// The name of its material.
  [[nodiscard]] std::string material() const;
  /// Gives it a material, whose values replace those that it was given itself.
  void set_material(std::string_view material) const;
  /// The velocity, in its own frame, at which it carries what rests on it.
  [[nodiscard]] Vec<D> surface_velocity() const;
  /// Sets the surface velocity.
  void set_surface_velocity(const Vec<D>& surface_velocity) const;
  /// Whether it only reports what overlaps it.
  [[nodiscard]] bool sensor() const;
  /// Makes it a sensor or not. Its contacts or overlaps end, and its body's mass follows.
  void set_sensor(bool sensor) const;
  /// Whether it blocks what it touches.
  [[nodiscard]] bool response() const;
  /// Turns its response on or off. Its contacts end, and begin anew.
  void set_response(bool response) const;
  /// The only side that it blocks from, as a unit vector in its own frame.
  [[nodiscard]] OptionalVector<Vec<D>> one_way() const;
  /// Makes it one-way, or with none solid from every side.
  void set_one_way(const OptionalVector<Vec<D>>& one_way) const;
  /// Whether it asks for its contacts to be reported.
  [[nodiscard]] bool events() const;
  /// Turns its events on or off. A contact that has begun still gets its end.
  void set_events(bool events) const;
  /// The categories whose contacts and overlaps with it may be reported.
  [[nodiscard]] uint64_t event_mask() const;
  /// Sets the event mask.
  void set_event_mask(uint64_t event_mask) const;
  /// Whether the world's hooks are asked about its pairs.
  [[nodiscard]] bool hooks() const;
  /// Turns the hooks on or off for it. Its pairs are made anew.
  void set_hooks(bool hooks) const;

  /// After the last step, by rising id: of a sensor, all that is in it; of another collider, the sensors that it is in.
  [[nodiscard]] std::vector<Collider<D>> sensor_overlaps() const;

  /// Everything but the shape that `add_collider` needs to make it again as it is now.
  [[nodiscard]] ColliderOptions<D> options() const;
};

}  // namespace nd
}  // namespace tumble
