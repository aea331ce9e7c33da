// Forces that a world applies by itself in every step, and explosions.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tumble/body.hpp"

namespace tumble {

/// What a force generator does.
enum class ForceType : uint8_t {
  Constant,   ///< A steady force and torque, in the world's frame or the body's.
  Drag,       ///< Air: -(linear + quadratic × |u|) × u, where u is the velocity relative to the wind.
  Buoyancy,   ///< A fluid that lifts the submerged part of each shape.
  Attractor,  ///< An acceleration of strength / r² towards a point.
  Custom,     ///< The game's own function.
  Wind,       ///< Air that drags and lifts each face by the area that it shows, and so turns bodies too.
};

namespace nd {

/// A force at the centre of mass and a torque, both in the world's frame.
template <int D>
struct Wrench {
  Vec<D> force{};       ///< At the centre of mass.
  Angular<D> torque{};  ///< About the centre of mass.
};

/// How a force generator is made. It acts on the dynamic bodies that pass all of `bodies`, `mask` and `region`, and
/// unless it is custom on such characters too. It reads only the fields of its type.
template <int D>
struct ForceOptions {
  std::string name;                            ///< For the game's own use.
  ForceType type = ForceType::Constant;        ///< What it does.
  std::optional<std::vector<Body<D>>> bodies;  ///< Else all, those added later too.
  uint64_t mask = all_categories;              ///< Unless it is all of them, a collider must be in one of these layers.
  std::optional<Bounds<D>> region;             ///< The centre of mass must be within it. It may be endless.

  Vec<D> force{};                      ///< Constant: the force.
  Angular<D> torque{};                 ///< Constant: the torque.
  bool local = false;                  ///< Constant: both are in the body's frame, as thrust is.
  OptionalVector<Vec<D>> local_point;  ///< Constant: where the force acts. Else at the centre of mass.

  float linear = 0;     ///< Drag: force per speed.
  float quadratic = 0;  ///< Drag: force per square of speed.
  Vec<D> wind{};        ///< Drag and wind: the velocity of the air.

  double level = 0;   ///< Buoyancy: the height of the surface, along the world's `up`; in pixels, its y.
  float density = 1;  ///< Buoyancy and wind: of the fluid or the air.
  float drag = 0;     ///< Buoyancy: the rate, per second, at which it slows a body as heavy as the fluid displaced.
  Vec<D> current{};   ///< Buoyancy: the velocity of the fluid.

  Position<D> position{};       ///< Attractor: where it is.
  float strength = 0;           ///< Attractor: the acceleration at a distance of 1. Negative repels.
  std::optional<float> radius;  ///< Attractor: within this the pull fades to nothing, as in a planet. Else 0.05 m.

  /// Custom: called once a step for each awake body, on the thread that steps. It can read the world but not edit it.
  std::function<Wrench<D>(const Body<D>&)> function;
  bool wakes = false;  ///< Custom: sleeping bodies are asked about too, and any answer but zero keeps a body awake.

  bool enabled = true;     ///< It acts.
  uint64_t user_data = 0;  ///< For the game's own use.

  float drag_coefficient = 1;  ///< Wind: the drag is this × density × speed² × the area shown / 2.
  float lift_coefficient = 1;  ///< Wind: the lift of a face is the same with this × the cosine of its angle of attack.
};

/// A handle to a force generator. Adding, changing or removing one wakes the bodies that it concerns.
///
/// A snapshot holds the built-in kinds. A custom one stays with its world, and a restore leaves it alone.
template <int D>
class Force : public Handle {
 public:
  /// A null handle.
  Force() = default;

  /// Whether the generator still exists.
  [[nodiscard]] bool valid() const;
  /// Whether the generator still exists.
  explicit operator bool() const { return valid(); }
  /// Whether both name the same generator.
  bool operator==(const Force& other) const { return compare(other) == 0; }
  /// Orders by id.
  std::strong_ordering operator<=>(const Force& other) const { return compare(other); }

  /// Removes it.
  void remove() const;

  /// Its name.
  [[nodiscard]] std::string name() const;
  /// Renames it.
  void set_name(std::string_view name) const;
  /// The game's own 64 bits.
  [[nodiscard]] uint64_t user_data() const;
  /// Sets the game's own 64 bits.
  void set_user_data(uint64_t value) const;

  /// Whether it acts.
  [[nodiscard]] bool enabled() const;
  /// Turns it on or off.
  void set_enabled(bool enabled) const;
  /// Everything that `add_force` needs to make it again. Bodies that have been removed are left out.
  [[nodiscard]] ForceOptions<D> options() const;
  /// Changes anything but its type. With a bad option nothing changes.
  void set_options(const ForceOptions<D>& options) const;
};

/// A blast that pushes each dynamic body away, at the point of it that is nearest. A liquid's particles in reach share
/// what one body would get.
template <int D>
struct Explosion {
  Position<D> position{};          ///< Its centre.
  float radius = 0;                ///< How far it reaches.
  float impulse = 0;               ///< On a body at its centre. Negative pulls.
  float falloff = 1;               ///< The outer part of the radius, from 0 to 1, over which the impulse fades to 0.
  uint64_t mask = all_categories;  ///< The layers that it pushes.
  uint64_t shield_mask = 0;        ///< The layers whose colliders shield the bodies behind them.
  float impulse_per_area = 0;      ///< Adds this to `impulse` for each unit of area, or in 2D of width, shown to it.
};

}  // namespace nd
}  // namespace tumble
