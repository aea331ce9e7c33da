// What custom properties say about physics.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "tumble/body.hpp"

namespace tumble::io {

enum class Trait : uint8_t {
  // Of a collider.
  Sensor,
  OneWay,  ///< "up", "down", "left", "right" or "false".
  Material,
  Density,
  Friction,
  Restitution,
  RollingResistance,
  // Of a body.
  Type,
  Mass,
  GravityScale,
  LinearDamping,
  AngularDamping,
  FixedRotation,
  Bullet,
  // For the importer alone.
  Solid,  ///< It is taken, if only as a sensor.
  Merge,
  Implied,  ///< A property that is not `solid` says that it is taken.
  Path,     ///< It is a line for the game to read, and meets nothing.
};

/// As a scene file spells it.
inline std::string_view word_of(BodyType type) {
  return type == BodyType::Static ? "static" : type == BodyType::Dynamic ? "dynamic" : "kinematic";
}

/// Values are spelled in one way each, so equal traits compare equal.
class Traits {
 public:
  /// Whether a property of this name means anything.
  static bool knows(std::string_view property);
  /// The key of a scene file that takes the value as it is, if there is one.
  static std::string_view scene_key(Trait trait);

  /// Takes in a custom property, if it knows the name. For a value that makes no sense, it gives what was expected.
  std::optional<std::string_view> read(std::string_view property, std::string_view value);
  /// Whether it has a body type or a mass, is a sensor or is one-way.
  [[nodiscard]] bool implies_solid() const;

  /// Its value; empty if it has none.
  [[nodiscard]] std::string_view get(Trait trait) const;
  [[nodiscard]] bool has(Trait trait) const { return !get(trait).empty(); }
  [[nodiscard]] bool is(Trait trait) const { return get(trait) == "true"; }
  [[nodiscard]] bool is_not(Trait trait) const { return get(trait) == "false"; }
  void set(Trait trait, std::string_view value) { values_[trait] = value; }
  void erase(Trait trait) { values_.erase(trait); }
  /// These, with those of `inner` in the place of any that both have.
  [[nodiscard]] Traits with(const Traits& inner) const;
  /// Those from `first` to `last` that have an effect.
  [[nodiscard]] Traits only(Trait first, Trait last) const;

  [[nodiscard]] auto begin() const { return values_.begin(); }
  [[nodiscard]] auto end() const { return values_.end(); }
  bool operator<(const Traits& other) const { return values_ < other.values_; }

 private:
  std::map<Trait, std::string> values_;
};

}  // namespace tumble::io
