// GJK (Gilbert, Johnson and Keerthi 1988) finds the point of the set b - a nearest to a target outside it. For cores
// that overlap, the target is moved from the origin along the best axis so far until it lies just outside. The normal
// found there overlaps no more than that axis did, so repeating this descends to a least overlap, with no polytope to
// expand.
#include "geometry/distance/3d/gjk.hpp"

namespace tumble::core::in3d {
namespace {

using Precise = VecOf<double>;

struct Vertex {
  Precise point;  ///< On b, minus on a.
  Vec on_b;
};

/// A point of a triangle, as the weights of its corners.
struct Nearest {
  double weight[3];
  Precise point;
};

/// The point of a triangle nearest to the origin, by its Voronoi regions (Ericson 2005).
TUMBLE_INLINE Nearest nearest_on_triangle(const Precise& a, const Precise& b, const Precise& c) {
  const Precise ab = b - a, ac = c - a;
  const double d1 = -dot(ab, a), d2 = -dot(ac, a), d3 = -dot(ab, b), d4 = -dot(ac, b), d5 = -dot(ab, c),
               d6 = -dot(ac, c);
  const double area_a = d3 * d6 - d5 * d4, area_b = d5 * d2 - d1 * d6, area_c = d1 * d4 - d3 * d2;
  if (min(area_a, min(area_b, area_c)) > 0) {
    const double scale = 1 / (area_a + area_b + area_c), v = area_b * scale, w = area_c * scale;
    return {{area_a * scale, v, w}, a + ab * v + ac * w};
  }
  if (area_c <= 0 && d1 > 0 && d3 < 0) {
    const double t = d1 / (d1 - d3);
    return {{1 - t, t, 0}, a + ab * t};
  }
  if (area_b <= 0 && d2 > 0 && d6 < 0) {
    const double t = d2 / (d2 - d6);
    return {{1 - t, 0, t}, a + ac * t};
  }
  if (area_a <= 0 && d4 > d3 && d5 > d6) {
    const double t = (d4 - d3) / ((d4 - d3) + (d5 - d6));
    return {{0, 1 - t, t}, b + (c - b) * t};
  }
  if (d1 <= 0 && d2 <= 0) return {{1, 0, 0}, a};
  if (d3 >= 0 && d4 <= d3) return {{0, 1, 0}, b};
  return {{0, 0, 1}, c};
}

class Simplex {
 public:
  void add(const Vertex& vertex) { vertices_[count_++] = vertex; }

  /// Keeps the vertices that span the point nearest to `target`, and gives the way from `target` to it.
  TUMBLE_INLINE Precise reduce(const Precise& target) {
    const Precise a = vertices_[0].point - target;
    if (count_ == 1) {
      weights_[0] = 1;
      return a;
    }
    const Precise b = vertices_[1].point - target;
    if (count_ == 2) {
      const double t = clamp(-dot(a, b - a) * reciprocal_or_zero(length_squared(b - a)), 0, 1);
      return keep({{1 - t, t, 0}, a + (b - a) * t});
    }
    const Precise c = vertices_[2].point - target;
    if (count_ == 3) return keep(nearest_on_triangle(a, b, c));

    // The target is outside, and the newest vertex is part of the answer: try its faces that the target can see.
    const Precise corners[3] = {a, b, c}, d = vertices_[3].point - target;
    const double volume = dot(cross(a - d, b - d), c - d);
    Nearest best{};
    double least = double(infinity);
    int dropped = -1;
    for (int i = 0; i < 3; ++i) {
      const Precise &p = corners[(i + 1) % 3], &q = corners[(i + 2) % 3];
      if (dot(cross(p - d, q - d), d) * volume < 0) continue;
      const Nearest nearest = nearest_on_triangle(d, p, q);
      if (length_squared(nearest.point) >= least) continue;
      least = length_squared(nearest.point);
      best.point = nearest.point;
      for (int k = 0; k < 3; ++k) best.weight[(i + k) % 3] = nearest.weight[k];
      dropped = i;
    }
    if (dropped < 0) return keep(nearest_on_triangle(a, b, c));
    vertices_[dropped] = vertices_[3];
    return keep(best);
  }

  /// The point of b's core that goes with the last reduction.
  [[nodiscard]] Vec point_on_b() const {
    Vec point = vertices_[0].on_b;
    for (int i = 1; i < count_; ++i) point += (vertices_[i].on_b - vertices_[0].on_b) * float(weights_[i]);
    return point;
  }

  /// How far the nearest point lies from the rim of a triangle, at least.
  [[nodiscard]] float play() const {
    if (count_ < 3) return 0;
    const Vec ab = cast<float>(vertices_[1].point - vertices_[0].point);
    const Vec ac = cast<float>(vertices_[2].point - vertices_[0].point);
    const float longest = max(max(length_squared(ab), length_squared(ac)), length_squared(ac - ab));
    return float(min(weights_[0], min(weights_[1], weights_[2]))) * sqrt(length_squared(cross(ab, ac)) / longest);
  }

 private:
  TUMBLE_INLINE Precise keep(const Nearest& nearest) {
    count_ = 0;
    for (int i = 0; i < 3; ++i) {
      vertices_[count_] = vertices_[i];
      weights_[count_] = nearest.weight[i];
      count_ += int(nearest.weight[i] > 0);
    }
    count_ = max(count_, 1);
    return nearest.point;
  }

  Vertex vertices_[4];
  double weights_[3] = {};
  int count_ = 0;
};

TUMBLE_INLINE Vertex difference(const Vec& on_a, const Vec& on_b) {
  return {cast<double>(on_b) - cast<double>(on_a), on_b};
}

TUMBLE_INLINE Vertex lowest_along(const Part& a, const Part& b, const Vec& axis) {
  const Vec on_b = support(b, -axis);
  return difference(support(a, axis), on_b);
}

/// The three corners of a core that lie farthest along a direction.
struct Summit {
  Vec corner[3];
  /// How far the second and third lie below the first; infinite if there is no such corner.
  float drop[2] = {infinity, infinity};
};

/// The indices of the three greatest values. Each index rides in the last bits of its value, so nothing branches.
class TopThree {
 public:
  static constexpr uint32_t capacity = 64;

  /// The value must be positive, so that its bits sort as it does.
  TUMBLE_INLINE void add(float value, uint32_t index) {
    const uint32_t key = (std::bit_cast<uint32_t>(value) & ~(capacity - 1)) | index;
    keys_[2] = max(keys_[2], min(keys_[1], key));
    keys_[1] = max(keys_[1], min(keys_[0], key));
    keys_[0] = max(keys_[0], key);
  }
  uint32_t operator[](int rank) const { return keys_[rank] & (capacity - 1); }

 private:
  uint32_t keys_[3] = {};
};

TUMBLE_INLINE Summit summit_of(const Part& part, const Vec& direction) {
  Summit summit;
  const Vec local = transposed_times(part.axes, direction);
  if (part.core == Core::Hull && part.hull->vertices.size() <= TopThree::capacity) {
    const Hull& hull = *part.hull;
    const float lift = 2 * part.size - dot(hull.vertices[0], local);
    float heights[TopThree::capacity];
    float* next = heights;
    for (const FourVecs& four : hull.wide_vertices) {
      (Float4::load(four.x) * local.x + Float4::load(four.y) * local.y + Float4::load(four.z) * local.z).store(next);
      next += 4;
    }
    TopThree top;
    for (uint32_t i = 0; i < hull.vertices.size(); ++i) top.add(abs(heights[i] + lift), i);
    for (int i = 0; i < 3; ++i) summit.corner[i] = part.origin + part.axes * hull.vertices[top[i]];
    for (int i = 0; i < 2; ++i) summit.drop[i] = heights[top[0]] - heights[top[i + 1]];
  } else if (part.core == Core::Box) {
    const Vec arms[3] = {part.axes.column[0] * std::copysign(part.half.x, local.x),
                         part.axes.column[1] * std::copysign(part.half.y, local.y),
                         part.axes.column[2] * std::copysign(part.half.z, local.z)};
    const float rises[3] = {abs(local.x) * part.half.x, abs(local.y) * part.half.y, abs(local.z) * part.half.z};
    TopThree top;
    for (uint32_t i = 0; i < 3; ++i) top.add(rises[i], i);
    summit.corner[0] = part.origin + (arms[0] + arms[1] + arms[2]);
    for (int i = 0; i < 2; ++i) {
      summit.corner[i + 1] = summit.corner[0] - arms[top[2 - i]] * 2.0f;
      summit.drop[i] = 2 * rises[top[2 - i]];
    }
  } else if (part.core == Core::Triangle) {
    const float heights[3] = {local.x, local.y, local.z}, lowest = min_coordinate(local);
    TopThree top;
    for (uint32_t i = 0; i < 3; ++i) top.add(abs(heights[i] - lowest), i);
    for (int i = 0; i < 3; ++i) summit.corner[i] = part.origin + part.axes.column[top[i]];
    for (int i = 0; i < 2; ++i) summit.drop[i] = heights[top[0]] - heights[top[i + 1]];
  } else {
    summit.corner[0] = support(part, direction);
    if (part.core == Core::Segment) {
      summit.corner[1] = part.origin - (summit.corner[0] - part.origin);
      summit.drop[0] = 2 * abs(dot(part.half, direction));
    }
  }
  return summit;
}

/// Starts from the three lowest corners of b - a. If the axis is nearly right, they span the face that is sought.
TUMBLE_INLINE void seed(const Summit& a, const Summit& b, const Vec& axis, Simplex& simplex) {
  if (a.drop[1] < b.drop[0] || b.drop[0] == infinity) {
    for (int i = 0; i < 3 && (i == 0 || a.drop[i - 1] < infinity); ++i)
      simplex.add(difference(a.corner[i], b.corner[0]));
  } else if (b.drop[1] < a.drop[0] || a.drop[0] == infinity) {
    for (int i = 0; i < 3 && (i == 0 || b.drop[i - 1] < infinity); ++i)
      simplex.add(difference(a.corner[0], b.corner[i]));
  } else {
    // Two edges span a parallelogram: take the half that holds the origin.
    const Vec first = b.corner[0] - a.corner[1], diagonal = b.corner[1] - a.corner[0] - first;
    const Vec across = cross(diagonal, axis);
    const int half = int(dot(across, first) * dot(across, a.corner[1] - a.corner[0]) > 0);
    simplex.add(difference(a.corner[half], b.corner[half]));
    simplex.add(difference(a.corner[1], b.corner[0]));
    simplex.add(difference(a.corner[0], b.corner[1]));
  }
}

}  // namespace

Gap gjk(const Part& a, const Part& b, const Vec& axis, float limit) {
  constexpr int max_steps = 96;
  const float radii = a.radius + b.radius;
  const double core_limit = double(limit) + radii;
  const double tolerance = 4e-7 * (a.size + b.size) + 1e-15;
  const double clearance = 2e-4 * min(a.size, b.size) + 10 * tolerance;

  Precise best_axis = cast<double>(axis);
  const Summit of_a = summit_of(a, axis), of_b = summit_of(b, -axis);
  // The order of corners is known only to the bits that their indices leave.
  const double doubt = -min(min(of_a.drop[0], of_a.drop[1]), 0.0f) - min(min(of_b.drop[0], of_b.drop[1]), 0.0f);
  double best = dot(difference(of_a.corner[0], of_b.corner[0]).point, best_axis) - doubt;
  if (best > core_limit) return {axis, float(best) - radii, {}, false};

  Simplex simplex;
  seed(of_a, of_b, axis, simplex);
  double shift = min(best - clearance, 0.0);
  Precise target = best_axis * shift, way = simplex.reduce(target);
  for (int step = 0; step < max_steps; ++step) {
    const double squared = length_squared(way);
    if (!(squared > 1e-60)) break;
    const double distance = sqrt(squared);
    const Precise direction = way * (1 / distance);
    // Unnormalised, the support need not wait for the root and the division.
    const Vertex vertex = lowest_along(a, b, cast<float>(way));
    const double separation = dot(vertex.point, direction);
    if (separation > core_limit) return {cast<float>(direction), float(separation) - radii, {}, false};
    const bool converged = separation - dot(target, direction) >= distance - tolerance;
    if (separation > (converged ? best - tolerance : best)) {
      best = separation;
      best_axis = direction;
    }
    if (!converged) {
      simplex.add(vertex);
      way = simplex.reduce(target);
      if (length_squared(way) < squared) continue;
    }
    if (shift == 0) break;
    const double last_shift = shift;
    shift = min(best - clearance, 0.0);
    target = best_axis * shift;
    way = simplex.reduce(target);
    const bool same_normal = square(dot(way, best_axis)) >= length_squared(way) * (1 - 1e-9);
    if (same_normal || shift - last_shift < tolerance) break;
  }
  return {cast<float>(best_axis), float(best) - radii, simplex.point_on_b(), true, simplex.play()};
}

Vec separating_axis(const Part& a, const Part& b, const Vec& first_guess) {
  Simplex simplex;
  Precise way = cast<double>(first_guess);
  Precise best_axis = way;
  double squared = double(infinity), best = -double(infinity);
  for (int step = 0; step < 32; ++step) {
    const Vertex vertex = lowest_along(a, b, cast<float>(way));
    if (const double separation = dot(vertex.point, normalized(way)); separation > best) {
      best = separation;
      best_axis = normalized(way);
    }
    if (best > 0) break;
    simplex.add(vertex);
    way = simplex.reduce({});
    if (!(length_squared(way) < squared && length_squared(way) > 1e-40)) break;
    squared = length_squared(way);
  }
  return cast<float>(best_axis);
}

}  // namespace tumble::core::in3d
