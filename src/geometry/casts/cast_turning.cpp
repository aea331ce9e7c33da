// The time of impact of two geometries that move and turn. Seen from a, no point of b accelerates by more than a known
// amount, so along any axis the separation sags only so far below the line between its values at two times. That clears
// a slide along a floor in one stride, where a bound on speed would creep.
#include "geometry/casts/cast.hpp"
#include "geometry/casts/impact.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Precise = VecOf<double>;

Rotation turned_by(const Angular& turn, float fraction, const Rotation& start) {
  return turn == Angular{} || fraction == 0 ? start : quick_turn(turn * fraction) * start;
}

/// The path of b's centre of mass and axes in a working frame that moves with a, and has its origin where that centre
/// starts.
class RelativePath {
 public:
  RelativePath(const Sweep& a, const Sweep& b)
      : a_(a),
        b_(b),
        apart_(cast<double>(b.start.position + b.start.rotation * b.local_center) -
               cast<double>(a.start.position + a.start.rotation * a.local_center)),
        drift_(cast<double>(b.translation) - cast<double>(a.translation)),
        origin_(cast<double>(inverse(a.start.rotation)) * apart_),
        start(at(0)),
        end(at(1)) {}

  [[nodiscard]] LocalPose at(float time) const {
    const Rotation back = inverse(turned_by(a_.turn, time, a_.start.rotation));
    return {cast<float>(cast<double>(back) * (apart_ + drift_ * time) - origin_),
            back * turned_by(b_.turn, time, b_.start.rotation)};
  }

  /// The most that a point within `range` of b's centre of mass accelerates.
  [[nodiscard]] float acceleration(float range) const {
    const float spin = length(a_.turn);
    const auto farthest = float(max(length(apart_), length(apart_ + drift_)));
    return spin * (spin * farthest + 2 * float(length(drift_))) + square(spin + length(b_.turn)) * range;
  }

  /// Of a's origin in the working frame.
  [[nodiscard]] Precise origin_of_a() const { return -(origin_ + cast<double>(a_.local_center)); }

  /// The working frame in the world.
  [[nodiscard]] Pose frame_at(float time) const {
    const Pose pose = a_.pose_at(time);
    return {to_position(cast<double>(pose.position) - cast<double>(pose.rotation) * origin_of_a()), pose.rotation};
  }

 private:
  const Sweep &a_, &b_;
  Precise apart_, drift_, origin_;

 public:
  const LocalPose start, end;
};

/// One pair of parts on its way through a sweep.
class Approach {
 public:
  Approach(const Part& a, const Part& b, const RelativePath& path, float acceleration)
      : a_(a), b_(b), path_(path), acceleration_(acceleration) {
    gap = find_exact_gap(a, placed_at(path.start, b), {}, infinity);
  }

  /// Goes on to the first time before `end` at which the parts are within `tolerance` of `target`, if there is one.
  bool reaches(float target, float tolerance, float end) {
    constexpr int max_steps = 100;
    float stride = 1;
    for (int step = 0; step < max_steps && gap.distance > target + tolerance; ++step) {
      stride = min(stride, 1 - time);
      const bool to_end = stride == 1 - time;
      const float later = separation_at(to_end ? path_.end : path_.at(time + stride));
      // The first root of spare - rate t + acceleration t^2 / 2, which the separation stays above within the stride.
      const float spare = gap.distance - target;
      const float rate = (gap.distance - later) / stride + 0.5f * acceleration_ * stride;
      const float discriminant = square(rate) - 2 * acceleration_ * spare;
      const float safe = rate > 0 && discriminant >= 0 ? 2 * spare / (rate + sqrt(discriminant)) : infinity;
      if (safe >= stride && to_end) return false;
      const float taken = min(safe, stride);
      time += taken;
      if (time > end || time >= 1) return false;
      stride = 3 * taken;
      gap = find_exact_gap(a_, placed_at(path_.at(time), b_), gap.normal, infinity);
    }
    return true;
  }

  float time = 0;
  Gap gap;

 private:
  [[nodiscard]] float separation_at(const LocalPose& pose) const {
    const Part b = placed_at(pose, b_);
    return a_.core == Core::Plane ? find_gap(a_, b, {}, infinity).distance : separation_along(a_, b, gap.normal);
  }

  const Part &a_, &b_;
  const RelativePath& path_;
  float acceleration_;
};

void sweep_part(const FoundPart& a, const FoundPart& b, const RelativePath& path, float acceleration,
                const SweepInput& input, EarliestImpact& earliest) {
  if (a.is_open_to(path.start * b.part.center())) return;
  Approach approach(a.part, b.part, path, acceleration);
  const float start = approach.gap.distance;
  const float thickness = b.part.inner_radius > 0 ? b.part.inner_radius : min(a.part.inner_radius, b.part.size);
  const float rounding = 2e-6f * (a.part.size + b.part.size + length(path.end.position));
  // An overlap with a facet is deepest at the inner radius, so the depth that counts stays short of that.
  float sink = min(input.graze, 0.25f * thickness);
  const float level = min(min(input.target, start), 0.0f);
  if (level > -thickness) sink = min(sink, 0.5f * (thickness + level));
  const float deep = level - sink, tolerance = 0.02f * sink + rounding;
  if (start <= deep + tolerance) return;

  const bool at_start = start <= input.target + tolerance;
  if (!approach.reaches(at_start ? deep : input.target, tolerance, earliest.when())) return;
  const float time = approach.time;
  const Gap gap = approach.gap;
  if (!at_start && !approach.reaches(deep, tolerance, 1)) return;
  if (b.surface != nullptr && b.surface->one_sided && dot(gap.normal, path.at(time).rotation * front_of(b.part)) > 0) {
    return;
  }
  earliest.consider(time, gap, a, b, at_start);
}

}  // namespace

Sweep Sweep::between(const Pose& from, const Pose& to, const Vec& local_center) {
  return {from, local_center, to.world_point(local_center) - from.world_point(local_center),
          from.rotation == to.rotation ? Angular{} : (to.rotation * inverse(from.rotation)).angle()};
}

Pose Sweep::pose_at(float fraction) const {
  const Rotation rotation = turned_by(turn, fraction, start.rotation);
  return {start.position + (translation * fraction + (start.rotation * local_center - rotation * local_center)),
          rotation};
}

std::optional<Impact> time_of_impact(const Geometry& a, const Sweep& sweep_a, const Geometry& b, const Sweep& sweep_b,
                                     const SweepInput& input) {
  if (is_smaller(a, b)) return reversed(time_of_impact(b, sweep_b, a, sweep_a, input));
  if (is_ground(b)) return std::nullopt;
  const RelativePath path(sweep_a, sweep_b);
  const Placed placed_a{&a, path.origin_of_a(), {}};
  EarliestImpact earliest(min(input.limit, 1.0f));
  for_each_part({&b, -cast<double>(sweep_b.local_center), {}}, [&](const FoundPart& part_b) {
    const Aabb core = grown(bounds_of(part_b.part), -part_b.part.radius);
    const float acceleration = path.acceleration(length(max(abs(core.min), abs(core.max))));
    const Aabb from = bounds_of(placed_at(path.start, part_b.part)), to = bounds_of(placed_at(path.end, part_b.part));
    const Vec half = max(from.half(), to.half()) + Vec::all(acceleration / 8 + max(input.target, 0.0f));
    const SweptSearch search{{from.center() - half, from.center() + half}, to.center() - from.center()};
    search_parts(placed_a, search, earliest.when(), [&](const FoundPart& part_a) {
      sweep_part(part_a, part_b, path, acceleration, input, earliest);
      return earliest.when();
    });
    return true;
  });
  if (!earliest.found()) return std::nullopt;
  return earliest.result(path.frame_at(earliest.when()));
}

}  // namespace tumble::core::TUMBLE_DIM
