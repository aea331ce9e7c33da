// What the maker of a level has said of a thing: by properties, which decide, and by the words of names, which suggest.
#pragma once

#include "import/traits.hpp"

namespace tumble::io {

/// What a name suggests.
enum class Role : uint8_t {
  None,
  Collision,  ///< It is there to say what collides.
  Solid,      ///< Walls, platforms, blocks.
  Ground,     ///< Solid only if it is seen from the side.
  Sensor,
  Gameplay,  ///< An area or an actor of the game.
  Background,
  Foreground,
  NotSolid,
};

enum class NameOf : uint8_t { Group, Layer, Class, Object };

struct Marks {
  Role role = Role::None;
  Traits words;     ///< What else its names suggest.
  Traits defaults;  ///< Of its class.
  Traits own;

  static Marks of_name(std::string_view name, NameOf what);

  /// Of one thing that is described twice, as by a template and its instance.
  [[nodiscard]] Marks with(const Marks& later) const;
  /// Of something within this, as a tile is within a layer.
  [[nodiscard]] Marks holding(const Marks& inner) const;

  [[nodiscard]] bool is_picture() const { return role == Role::Background || role == Role::Foreground; }
  [[nodiscard]] bool suggests_solid() const { return role == Role::Collision || role == Role::Solid; }
  /// Whether properties alone say that it is taken.
  [[nodiscard]] bool is_marked() const;
  /// The outcome. `Solid` is there only if something has said so, or the opposite.
  [[nodiscard]] Traits traits() const;
};

/// Whether the name has one of these words, or its plural. The list is as for `listed`.
bool mentions(std::string_view name, std::string_view list);

}  // namespace tumble::io
