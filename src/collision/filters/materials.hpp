// A world's materials and the overrides for pairs of them. A material is never removed, so its index is stable.
#pragma once

#include <algorithm>
#include <optional>

#include "base/names.hpp"
#include "math/dimension.hpp"
#include "tumble/material.hpp"

namespace tumble::core::TUMBLE_DIM {

struct MaterialRecord {
  uint32_t name = Names::unnamed;  ///< Unnamed for the default.
  float density = 1;
  float friction = 0.5f;
  float restitution = 0;
  float rolling_resistance = 0;
  Combine friction_combine = Combine::Default;
  Combine restitution_combine = Combine::Default;
};

struct MaterialPairRecord {
  /// Marks a value that is combined as usual.
  static constexpr float combined = -1;

  uint32_t a = 0;
  uint32_t b = 0;
  float friction = combined;
  float restitution = combined;
  float rolling_resistance = combined;
  float stiffness = 0;
  float damping = 0;
  Vec surface_velocity;
  float friction_stiffness = 0;
  float friction_damping = 0;

  [[nodiscard]] uint64_t key() const { return uint64_t{min(a, b)} << 32 | max(a, b); }
};

/// A run of `Materials::lists`.
struct MaterialList {
  uint32_t first = 0;
  uint32_t count = 0;
};

struct Materials {
  /// The first is the default.
  Table<MaterialRecord> records{1};
  /// By rising key.
  Table<MaterialPairRecord> pairs;
  /// The materials of colliders' facets. Equal lists share their place.
  Table<uint32_t> lists;

  /// The override for two materials in either order, or null.
  [[nodiscard]] const MaterialPairRecord* find_pair(uint32_t a, uint32_t b) const;
  void set_pair(const MaterialPairRecord& pair);
  MaterialList store(std::span<const uint32_t> list);
};

/// `usual` stands in for `Combine::Default`.
inline float combine(float a, Combine rule_a, float b, Combine rule_b, Combine usual) {
  const Combine rule = std::max(rule_a, rule_b);
  switch (rule == Combine::Default ? usual : rule) {
    case Combine::Average: return (a + b) / 2;
    case Combine::Min: return min(a, b);
    case Combine::Multiply: return a * b;
    case Combine::Max: return max(a, b);
    default: return sqrt(a * b);
  }
}

/// Of a contact.
struct Grip {
  float friction;
  float restitution;
};

}  // namespace tumble::core::TUMBLE_DIM
