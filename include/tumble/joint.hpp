// A constraint between two bodies, or between a body and the world.
#pragma once

#include "tumble/body.hpp"

namespace tumble {

/// What a joint allows.
enum class JointType : uint8_t {
  Hinge,  ///< 2D: turning about the anchor.
  Ball,   ///< 3D: turning every way about the anchor.
};

namespace nd {

/// How a joint is made. Anchors are in the world, with the bodies where they are now.
template <int D>
struct JointOptions {
  std::string name;                   ///< For the game's own use.
  JointType type = JointType::Hinge;  ///< What it allows.
  Body<D> a;                          ///< Null for the world.
  Body<D> b;                          ///< The other body.
  std::optional<Position<D>> anchor;  ///< The point that both bodies share. Else the origin of `b`.
  bool collide = false;               ///< Whether the two bodies still collide with each other.
  uint64_t user_data = 0;             ///< For the game's own use.
};

/// A handle to a joint.
template <int D>
class Joint : public Handle {
 public:
  /// A null handle.
  Joint() = default;

  /// Whether the joint still exists. It goes with either of its bodies.
  [[nodiscard]] bool valid() const;
  /// Whether the joint still exists.
  explicit operator bool() const { return valid(); }
  /// Whether both name the same joint.
  bool operator==(const Joint& other) const { return compare(other) == 0; }
  /// Orders by id.
  std::strong_ordering operator<=>(const Joint& other) const { return compare(other); }

  /// Removes it and wakes its bodies.
  void remove() const;
  /// What it allows.
  [[nodiscard]] JointType type() const;
  /// The first body; null for the world.
  [[nodiscard]] Body<D> a() const;
  /// The second body.
  [[nodiscard]] Body<D> b() const;

  /// Its name.
  [[nodiscard]] std::string name() const;
  /// Renames it.
  void set_name(std::string_view name) const;
  /// The game's own 64 bits.
  [[nodiscard]] uint64_t user_data() const;
  /// Sets the game's own 64 bits.
  void set_user_data(uint64_t value) const;

  /// The force that it put on `b` in the last step.
  [[nodiscard]] Vec<D> force() const;
};

}  // namespace nd
}  // namespace tumble
