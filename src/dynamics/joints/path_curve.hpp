// The curve of a path joint: cubic arcs through its points, with a frame that follows them.
#pragma once

#include <memory>
#include <span>

#include "base/array.hpp"
#include "dynamics/joints/kinds/rows.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Its knots must stay exact to a small part of an arc.
inline constexpr size_t max_path_points = 100'000;

class PathCurve {
 public:
  /// Why these make no curve, or null.
  static const char* find_fault(std::span<const Vec> points, std::span<const Vec> normals, bool loop);
  static std::shared_ptr<const PathCurve> make(std::span<const Vec> points, std::span<const Vec> normals, bool loop);

  Array<Vec> points;
  Array<Vec> normals;
  bool loop = false;

  [[nodiscard]] float length() const { return float(length_); }
  /// The place nearest to a point, going on from a knot, so that a path may cross itself. With a knot of `-unbounded`
  /// the whole is searched. Beyond its ends an open path runs straight on.
  [[nodiscard]] PathPlace nearest(const Vec& point, float knot) const;
  [[nodiscard]] PathPlace place_at(double knot) const;

 private:
  using Precise = VecOf<double>;

  struct Arc {
    Precise terms[4];   ///< Of the powers of its parameter, which runs from 0 to 1.
    double start = 0;   ///< The distance before it.
    Rotation rotation;  ///< At its start.
    float roll = 0;     ///< What it adds to the least turning.

    [[nodiscard]] Precise at(double t) const { return terms[0] + (terms[1] + (terms[2] + terms[3] * t) * t) * t; }
    [[nodiscard]] Precise rate(double t) const { return terms[1] + (terms[2] * 2 + terms[3] * (3 * t)) * t; }
    [[nodiscard]] double length_to(double t) const;
    [[nodiscard]] Rotation rotation_at(double t) const;
  };
  struct Spot {
    const Arc& arc;
    double t;
    double laps;
    double beyond;  ///< The parameter past an end.
  };

  void lay_arcs();
  void lay_frames();
  [[nodiscard]] Spot spot_of(double knot) const;

  Array<Arc> arcs_;
  double length_ = 0;
};

/// For the kernels, which may inline nothing of the standard library.
void follow_path(const std::shared_ptr<const PathCurve>* paths, uint32_t joint, const Vec& point, PathPlace& place);

}  // namespace tumble::core::TUMBLE_DIM
