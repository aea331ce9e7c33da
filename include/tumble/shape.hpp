// Immutable geometry, shared by any number of colliders and worlds.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tumble/math.hpp"
#include "tumble/result.hpp"

namespace tumble {

namespace detail {
template <int D>
struct ShapeData;
}

/// Which function made a shape.
enum class ShapeType : uint8_t {
  Ball,
  Box,
  Capsule,
  Convex,
  Plane,
  Particle,
  Segment,
  Heightfield,
  Polygon,
  Chain,
  Cylinder,
  Cone,
  Mesh,
  Compound,
};

namespace nd {

/// Geometry in its own frame. Copies are cheap and share the data; any thread may read it.
///
/// A simple shape with a bad size, such as `ball(-1)`, carries its error to `add_collider`. A shape made from data
/// comes in a `Result`.
template <int D>
class Shape {
 public:
  /// No shape.
  Shape() = default;

  /// A circle or a sphere.
  static Shape ball(float radius);
  /// A centred box of these full extents.
  static Shape box(const Vec<D>& size);
  /// A capsule along Y. `length` lies between the centres of its caps.
  static Shape capsule(float radius, float length);
  /// Everything below y = 0.
  static Shape plane();

  /// Which function made it.
  [[nodiscard]] ShapeType type() const;
  /// Why it cannot be used; empty if it can.
  [[nodiscard]] const std::string& error() const;

 private:
  friend struct detail::ShapeData<D>;
  explicit Shape(std::shared_ptr<const detail::ShapeData<D>> data) : data_(std::move(data)) {}

  std::shared_ptr<const detail::ShapeData<D>> data_;
};

}  // namespace nd
}  // namespace tumble
