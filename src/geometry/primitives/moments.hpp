// Sums the mass, centre and inertia of simple pieces, in double precision.
#pragma once

#include <initializer_list>

#include "geometry/primitives/convex.hpp"

namespace tumble::core::TUMBLE_DIM {

using Vec64 = VecOf<double>;

/// Pieces should be given relative to a point near them all, which `result` adds back.
class Moments {
 public:
  void add_point(double mass, const Vec64& point) {
    mass_ += mass;
    add_shift(point * mass);
    add_spread(mass, point);
  }

  /// Adds to the first moment alone.
  void add_shift(const Vec64& moment) { first_ += moment; }
  /// Adds `weight` times the outer square of `v` to the second moment alone.
  void add_spread(double weight, const Vec64& v) { inertia_ = inertia_ + point_inertia(v) * weight; }
  /// The same for the symmetric part of the outer product of `a` and `b`.
  void add_spread(double weight, const Vec64& a, const Vec64& b) {
    add_spread(weight / 4, a + b);
    add_spread(-weight / 4, a - b);
  }

  /// Spreads `mass` evenly over a line, a triangle or a tetrahedron.
  void add_simplex(double mass, std::initializer_list<Vec64> corners) {
    const auto count = double(corners.size());
    Vec64 center;
    for (const Vec64& corner : corners) center += corner / count;
    add_point(mass, center);
    for (const Vec64& corner : corners) add_spread(mass / (count * (count + 1)), corner - center);
  }

  /// The sector of a disc about `apex` between two unit vectors, times `weight`. Returns its mass.
  double add_sector(double weight, const Vec64& apex, double radius, const Vec64& from, const Vec64& to) {
    const double angle = angle_between(from, to), chord = length(to - from), sine = length(cross(from, to));
    const Vec64 middle = normalized(from + to), across = normalized(to - from);
    const double mass = weight * angle * square(radius) / 2, second = weight * square(square(radius)) / 8;
    const Vec64 first = middle * (weight * chord * radius * square(radius) / 3);
    add_point(mass, apex);
    add_shift(first);
    add_spread(2, apex, first);
    add_spread(second * (angle + sine), middle);
    add_spread(second * (angle - sine), across);
    return mass;
  }

  static double angle_between(const Vec64& a, const Vec64& b) { return exact::atan2(length(cross(a, b)), dot(a, b)); }

  [[nodiscard]] double mass() const { return mass_; }

  [[nodiscard]] MassProperties result(const Vec64& origin, double density = 1) const {
    if (mass_ <= 0) return {};
    const Vec64 center = first_ / mass_;
    return {float(mass_ * density), cast<float>(origin + center),
            narrowed((inertia_ + point_inertia(center) * -mass_) * density)};
  }

 private:
  static float narrowed(double inertia) { return float(inertia); }
  static nd::Tensor<float> narrowed(const nd::Tensor<double>& m) {
    return {float(m.xx), float(m.yy), float(m.zz), float(m.xy), float(m.xz), float(m.yz)};
  }

  double mass_ = 0;
  Vec64 first_;
  nd::Inertia<dim, double> inertia_{};
};

/// The mass of a convex part at density 1.
MassProperties solid_mass(const Convex& convex);

}  // namespace tumble::core::TUMBLE_DIM
