// Tries cuts along a piece's axes and along the faces of its hollows, and looks one cut ahead.
#include "geometry/decomposition/3d/cut_finder.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "base/sort.hpp"
#include "geometry/primitives/moments.hpp"

namespace tumble::core::in3d {
namespace {

constexpr int trial_vertices = 64;
constexpr size_t hollow_plane_count = 5;
/// Of the cuts at hollows, and again of those through the middle.
constexpr size_t finalist_count = 3;
constexpr size_t wall_trial_count = 16;
constexpr float least_wall_share = 0.1f;

/// The principal axes, from the one along which the points spread least.
std::array<Vec, 3> axes_of(std::span<const Vec> points) {
  Moments moments;
  for (const Vec& point : points) moments.add_point(1, cast<double>(point - points[0]));
  const PrincipalInertia<3> inertia = principal(moments.result({}, 1 / moments.mass()).inertia);
  const Matrix<3> axes = to_matrix(inertia.axes);
  const Vec& spin = inertia.moments;
  const int flat = spin.x >= max(spin.y, spin.z) ? 0 : spin.y >= spin.z ? 1 : 2;
  return {normalized(axes.column[flat]), normalized(axes.column[(flat + 1) % 3]),
          normalized(axes.column[(flat + 2) % 3])};
}

std::pair<float, float> range_along(const MeshPiece& piece, const Vec& direction) {
  float low = infinity, high = -infinity;
  for (const Vec& vertex : piece.vertices) {
    low = min(low, dot(direction, vertex));
    high = max(high, dot(direction, vertex));
  }
  return {low, high};
}

bool are_parallel(const Vec& a, const Vec& b) { return abs(dot(a, b)) > 0.97f; }

/// The cut that peels a large flat wall off the outside of a sheet. It gains no volume until few walls are left.
std::optional<Cut> peeling_cut(const MeshPiece& piece, float depth) {
  Array<std::pair<float, uint32_t>> ranking;
  float total = 0;
  for (uint32_t index = 0; index < piece.ends.size(); ++index) {
    ranking.emplace_back(-length(piece.area_vector(index)), index);
    total -= ranking.back().first;
  }
  sort_items(ranking);
  for (size_t i = 0; i < min(ranking.size(), wall_trial_count); ++i) {
    const Vec normal = normalized(piece.area_vector(ranking[i].second));
    const Cut plane{normal, dot(normal, piece.vertices[piece.polygon(ranking[i].second)[0]])};
    const auto [low, high] = range_along(piece, normal);
    const float behind = plane.offset - low, ahead = high - plane.offset;
    if (min(behind, ahead) > depth || max(behind, ahead) < 8 * depth) continue;
    const auto is_in_wall = [&](uint32_t corner) { return abs(plane.height(piece.vertices[corner])) < depth; };
    float area = 0;
    for (const auto& [size, index] : ranking) area -= std::ranges::all_of(piece.polygon(index), is_in_wall) ? size : 0;
    if (area > least_wall_share * total) return Cut{normal, plane.offset + (behind < ahead ? depth : -depth)};
  }
  return {};
}

}  // namespace

Array<Cut> walls_of(const Quickhull& hull, std::span<const Vec> points) {
  Array<Cut> walls;
  for (const Quickhull::Face& face : hull.faces()) {
    if (!face.is_live) continue;
    const Vec normal = cast<float>(normalized(hull.true_normal(face)));
    walls.push_back({normal, dot(normal, points[face.vertex[0]])});
  }
  return walls;
}

void thicken(Array<Vec>& points, float thickness) {
  if (points.empty()) return;
  const Vec step = axes_of(points)[0] * (thickness / 2);
  for (size_t i = 0, count = points.size(); i < count; ++i) {
    points.push_back(points[i] + step);
    points[i] -= step;
  }
}

double CutFinder::hull_volume(Array<Vec>& points) {
  if (hull_.build(points, trial_vertices) == 2) {
    thicken(points, thickness_);
    hull_.build(points, trial_vertices);
  }
  return hull_.volume();
}

CutFinder::Trial CutFinder::try_cut(const MeshPiece& piece, const Cut& cut) {
  clip_points(piece, cut, solid_, behind_, ahead_);
  if (behind_.empty() || ahead_.empty()) return {cut, infinity};
  const double a = hull_volume(behind_), b = hull_volume(ahead_);
  return {cut, a + b + evenness_ * abs(a - b)};
}

CutFinder::Trial CutFinder::slid(const MeshPiece& piece, Trial best) {
  const auto [low, high] = range_along(piece, best.cut.normal);
  for (const float share : {1.0f / 8, 1.0f / 16}) {
    const Cut from = best.cut;
    for (const float step : {-share, share}) {
      const Trial trial = try_cut(piece, {from.normal, from.offset + step * (high - low)});
      // A cut along a face is worth keeping against noise.
      if (trial.volume < 0.995 * best.volume) best = trial;
    }
  }
  return best;
}

/// The planes of the largest polygons that lie deep within the hull.
Array<Cut> CutFinder::hollow_planes(const MeshPiece& piece, Vec& deepest) {
  hull_.build(piece.vertices, trial_vertices);
  const Array<Cut> walls = walls_of(hull_, piece.vertices);
  Array<std::pair<float, uint32_t>> ranking;
  float greatest_depth = 0;
  deepest = piece.vertices[0];
  for (uint32_t index = 0; index < piece.ends.size() && !walls.empty(); ++index) {
    Vec center;
    for (const uint32_t corner : piece.polygon(index)) center += piece.vertices[corner];
    center = center / float(piece.polygon(index).size());
    float depth = infinity;
    for (const Cut& wall : walls) depth = min(depth, -wall.height(center));
    const float weight = depth * length(piece.area_vector(index));
    if (depth > thickness_ && weight > 0) ranking.emplace_back(-weight, index);
    if (depth > greatest_depth) {
      greatest_depth = depth;
      deepest = center;
    }
  }
  sort_items(ranking);
  Array<Cut> planes;
  for (size_t i = 0; i < ranking.size() && planes.size() < hollow_plane_count; ++i) {
    const Vec normal = normalized(piece.area_vector(ranking[i].second));
    const Vec& point = piece.vertices[piece.polygon(ranking[i].second)[0]];
    const auto is_same = [&](const Cut& plane) {
      return are_parallel(plane.normal, normal) && abs(plane.height(point)) < thickness_;
    };
    if (std::ranges::none_of(planes, is_same)) planes.push_back({normal, dot(normal, point)});
  }
  return planes;
}

double CutFinder::volume_after_halving(const MeshPiece& piece) {
  behind_ = piece.vertices;
  double least = hull_volume(behind_);
  if (least == 0) return 0;
  for (const Vec& axis : axes_of(piece.vertices)) {
    const auto [low, high] = range_along(piece, axis);
    least = min(least, try_cut(piece, {axis, (low + high) / 2}).volume);
  }
  return least;
}

Cut CutFinder::best_cut(const MeshPiece& piece) {
  if (solid_.is_sheet()) {
    if (const std::optional<Cut> cut = peeling_cut(piece, thickness_ / 4)) return *cut;
  }
  // Trial hulls of a smooth piece fall short of its volume, which must not make shaving it look like a gain.
  hull_.build(piece.vertices, 4 * trial_vertices);
  const double whole = hull_.volume();
  hull_.build(piece.vertices, trial_vertices);
  evenness_ = 0.003 + (whole > 0 ? 2 * (1 - hull_.volume() / whole) : 0);

  Vec deepest;
  Array<Trial> trials;
  for (const Cut& plane : hollow_planes(piece, deepest)) trials.push_back(try_cut(piece, plane));
  Array<Vec> directions{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (const Vec& axis : axes_of(piece.vertices)) {
    if (max_coordinate(abs(axis)) < 0.99f) directions.push_back(axis);
  }
  Array<Trial> finalists;
  for (const Vec& direction : directions) {
    const auto [low, high] = range_along(piece, direction);
    finalists.push_back(try_cut(piece, {direction, (low + high) / 2}));
    trials.push_back(try_cut(piece, {direction, dot(direction, deepest)}));
  }
  for (Array<Trial>* kind : {&trials, &finalists}) {
    sort_by(*kind, [](const Trial& trial) {
      const auto& [normal, offset] = trial.cut;
      return std::tuple(trial.volume, normal.x, normal.y, normal.z, offset);
    });
    kind->resize(finalist_count);
  }
  finalists.insert(finalists.begin(), trials.begin(), trials.end());

  // No first cut of a ring or a cup gains anything, but the right one lets the second gain.
  Trial best = finalists.back();
  double least = infinity;
  for (const Trial& trial : finalists) {
    if (trial.volume == infinity) continue;
    double volume = trial.volume;
    for (const Cut& side : {trial.cut, trial.cut.reversed()})
      volume += volume_after_halving(clipped(piece, side, solid_));
    if (volume < least) {
      least = volume;
      best = trial;
    }
  }
  return slid(piece, best).cut;
}

}  // namespace tumble::core::in3d
