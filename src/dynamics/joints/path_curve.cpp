#include "dynamics/joints/path_curve.hpp"

#include "dynamics/joints/kinds/frames.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Rotation roll_by(float angle) { return dim == 3 ? Rotation::from_angle(axle(Rotation{}) * angle) : Rotation{}; }

/// The roll about a frame's X that brings its Y nearest to `up`.
float roll_towards(const Rotation& frame, const Vec& up) {
  const Vec local = inverse(frame) * up;
  return dim == 3 ? arc_tangent(local[dim - 1], local.y) : 0;
}

}  // namespace

const char* PathCurve::find_fault(std::span<const Vec> points, std::span<const Vec> normals, bool loop) {
  if (points.size() < (loop ? 3U : 2U)) return "path needs 2 points, and a loop 3";
  if (points.size() > max_path_points) return "path has more than 100000 points";
  if (!normals.empty() && normals.size() != points.size()) return "path_normals needs one for each point of path";
  for (size_t i = 0; i < points.size(); ++i) {
    const Vec &point = points[i], &next = points[(i + 1) % points.size()];
    if (!(nd::length(point) < 1e9f)) return "path has a point that is not finite or too far out";
    if ((loop || i + 1 < points.size()) && nd::length(next - point) < 1e-6f)
      return "path has the same point twice in a row";
    if (!normals.empty() && !is_finite(normals[i])) return "path_normals has one that is not finite";
  }
  return nullptr;
}

std::shared_ptr<const PathCurve> PathCurve::make(std::span<const Vec> points, std::span<const Vec> normals, bool loop) {
  const auto curve = share<PathCurve>();
  curve->points.assign(points.begin(), points.end());
  curve->normals.assign(normals.begin(), normals.end());
  curve->loop = loop;
  curve->lay_arcs();
  curve->lay_frames();
  return curve;
}

// Each tangent is that of the circle through a point and its neighbours, and its length makes a cubic follow an arc of
// that circle. So points on a circle give that circle, however they are spaced.
void PathCurve::lay_arcs() {
  const size_t count = points.size(), arc_count = loop ? count : count - 1;
  const auto chord = [&](size_t arc) {
    return cast<double>(points[(arc + 1) % count]) - cast<double>(points[arc % count]);
  };
  const auto inner_tangent = [&](size_t i) {
    const Precise before = chord(i + count - 1), after = chord(i);
    const Precise sum = before / length_squared(before) + after / length_squared(after);
    return normalized(length_squared(sum) * length_squared(after) > 1e-12 ? sum : perpendicular(normalized(after)));
  };
  const auto tangent = [&](size_t i) {
    if (loop || (i > 0 && i + 1 < count)) return inner_tangent(i);
    const Precise along = normalized(chord(i == 0 ? 0 : i - 1));
    if (count == 2) return along;
    const Precise other = inner_tangent(i == 0 ? 1 : i - 1);
    return dot(other, along) > 0 ? along * (2 * dot(other, along)) - other : along;
  };
  for (size_t i = 0; i < arc_count; ++i) {
    const Precise span = chord(i);
    const auto stretched = [&](const Precise& unit) {
      return unit * (2 * nd::length(span) / (1 + max(dot(unit, normalized(span)), 0.0)));
    };
    const Precise from = stretched(tangent(i)), to = stretched(tangent(i + 1));
    arcs_.push_back({{cast<double>(points[i]), from, span * 3 - from * 2 - to, from + to - span * 2}, length_});
    length_ += arcs_.back().length_to(1);
  }
}

void PathCurve::lay_frames() {
  const Vec up = normals.empty() ? unit_vector<float>(1) : normals[0];
  Rotation frame = rotation_between(unit_vector<float>(0), cast<float>(arcs_[0].rate(0)));
  frame = frame * roll_by(roll_towards(frame, up));
  const auto carry = [&] {
    for (size_t i = 0; i < arcs_.size(); ++i) {
      Arc& arc = arcs_[i];
      arc.rotation = i == 0 ? frame : arcs_[i - 1].rotation_at(1);
      if (!normals.empty()) arc.roll = roll_towards(arc.rotation_at(1), normals[(i + 1) % normals.size()]);
    }
  };
  carry();
  if (!loop || !normals.empty()) return;
  // A loop that leaves its plane comes round with a twist, which is spread along it.
  const float twist = roll_towards(arcs_.back().rotation_at(1), frame * unit_vector<float>(1));
  for (Arc& arc : arcs_) arc.roll = twist * float(arc.length_to(1) / length_);
  carry();
}

// Gauss's rule with five points.
double PathCurve::Arc::length_to(double t) const {
  constexpr double places[] = {0, 0.5384693101056831, 0.906179845938664};
  constexpr double weights[] = {0.28444444444444444, 0.47862867049936647, 0.23692688505618908};
  double sum = 0;
  for (int i = 0; i < 3; ++i)
    sum += weights[i] * (nd::length(rate(t * (1 - places[i]) / 2)) + nd::length(rate(t * (1 + places[i]) / 2)));
  return sum * t / 2;
}

Rotation PathCurve::Arc::rotation_at(double t) const {
  const Rotation swing = rotation_between(rotation * unit_vector<float>(0), cast<float>(rate(t)));
  return normalized(swing * rotation * roll_by(roll * float(t)));
}

PathCurve::Spot PathCurve::spot_of(double knot) const {
  const auto count = double(arcs_.size());
  const double laps = loop ? std::floor(knot / count) : 0, within = clamp(knot - laps * count, 0, count);
  const size_t index = min(size_t(within), arcs_.size() - 1);
  return {arcs_[index], within - double(index), laps, loop ? 0 : knot - within};
}

PathPlace PathCurve::place_at(double knot) const {
  const auto& [arc, t, laps, beyond] = spot_of(knot);
  const Precise rate = arc.rate(t);
  const double speed = nd::length(rate), per_speed = reciprocal_or_zero(speed);
  const Rotation rotation = arc.rotation_at(t);
  Angular bend{};
  if (beyond == 0) {
    // The least turn from the arc's start also rolls, by the area that it sweeps on the sphere of directions.
    const Vec tangent = cast<float>(rate * per_speed), first = arc.rotation * unit_vector<float>(0);
    bend = cross(tangent, cast<float>((arc.terms[2] * 2 + arc.terms[3] * (6 * t)) * square(per_speed)));
    if constexpr (dim == 3) {
      const float swept = dot(axle(arc.rotation), bend) / max(1 + dot(first, tangent), 0.1f);
      bend = bend + axle(rotation) * (arc.roll * float(per_speed) - swept);
    }
  }
  return {cast<float>(arc.at(t) + rate * beyond), rotation, bend,
          float(laps * length_ + arc.start + arc.length_to(t) + beyond * speed), float(knot)};
}

PathPlace PathCurve::nearest(const Vec& point, float start) const {
  const Precise goal = cast<double>(point);
  double knot = start;
  if (!(abs(start) < 1e9f)) {
    double least = infinity;
    knot = 0;
    for (size_t i = 0; i < arcs_.size() * 8; ++i) {
      const double distance = length_squared(arcs_[i / 8].at(double(i % 8) / 8) - goal);
      if (distance < least) knot = double(i) / 8;
      least = min(distance, least);
    }
  }
  // Gauss-Newton, half an arc at a time. It must keep up with the fastest body.
  for (int step = 0; step < 1000 && is_finite(point); ++step) {
    const auto& [arc, t, laps, beyond] = spot_of(knot);
    const Precise rate = arc.rate(t), offset = goal - (arc.at(t) + rate * beyond);
    const double bending = beyond == 0 ? -dot(offset, arc.terms[2] * 2 + arc.terms[3] * (6 * t)) : 0;
    const double change = dot(offset, rate) * reciprocal_or_zero(length_squared(rate) + max(bending, 0.0));
    const bool outward = beyond * change > 0;
    knot += outward ? clamp(change, -1e6, 1e6) : clamp(change, -0.5, 0.5);
    if (abs(change) < 1e-6 || outward) break;
  }
  return place_at(knot);
}

void follow_path(const std::shared_ptr<const PathCurve>* paths, uint32_t joint, const Vec& point, PathPlace& place) {
  place = paths[joint]->nearest(point, place.knot);
}

}  // namespace tumble::core::TUMBLE_DIM
