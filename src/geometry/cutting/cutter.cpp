#include "geometry/cutting/cutter.hpp"

#include "base/disjoint_sets.hpp"
#include "base/sort.hpp"
#include "geometry/builders/hull_builder.hpp"
#include "geometry/builders/samples.hpp"
#include "geometry/distance/distance.hpp"
#include "geometry/primitives/shape_bounds.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// SplitMix64, which is the same everywhere.
class Dice {
 public:
  explicit Dice(uint32_t seed) : state_(seed) {}

  /// From 0 up to 1.
  double roll() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return double((bits ^ bits >> 31) >> 11) * 0x1p-53;
  }

 private:
  uint64_t state_;
};

Aabb box_of(const Geometry::Child& part) {
  return placed(tight_bounds_at(*part.geometry, part.pose.rotation), to_position(part.pose.position));
}

Aabb box_of(const Polytope& polytope) {
  Aabb box;
  for (const Polytope::Point& point : polytope.points) box = merged(box, cast<float>(point));
  return box;
}

bool holds(const Geometry& solid, const Vec& point) {
  const Hull* hull = solid.convex.hull;
  if (hull == nullptr || solid.convex.radius > 0) return find_closest(solid, {}, to_position(point), 0).has_value();
#if TUMBLE_DIMENSIONS == 2
  for (size_t i = 0; i < hull->normals.size(); ++i) {
    if (dot(hull->normals[i], point - hull->vertices[i]) > 0) return false;
  }
  return true;
#else
  return std::ranges::all_of(hull->faces,
                             [&](const Hull::Face& face) { return dot(face.normal, point) <= face.offset; });
#endif
}

Polytope polytope_of(const Geometry::Child& solid) {
  const Convex& convex = solid.geometry->convex;
  if (convex.hull != nullptr && convex.radius == 0) return {*convex.hull, solid.pose};
  const Result<Hull> hull = build_hull(samples_of(convex, dim == 2 ? 8 : 6), 256);
  return hull ? Polytope(*hull, solid.pose) : Polytope();
}

}  // namespace

Cutter::Cutter(std::span<const Geometry::Child> solids) : solids_(solids) {
  for (const Geometry::Child& solid : solids) {
    polytopes_.push_back(polytope_of(solid));
    boxes_.push_back(box_of(solid));
    box_ = merged(box_, boxes_.back());
  }
  // It must outweigh the rounding of corners, which goes by how far they lie from the body's origin.
  tolerance_ = 4e-6 * length(box_.half()) + 5e-7 * length(box_.center());
  groups_ = find_groups(solids);
}

Array<uint32_t> Cutter::find_groups(std::span<const Geometry::Child> parts) const {
  Array<uint32_t> groups(parts.size());
  if (parts.size() == 1) return groups;
  const auto reach = float(8 * tolerance_);
  Array<Aabb> boxes;
  for (const Geometry::Child& part : parts) boxes.push_back(grown(box_of(part), reach));
  Tree tree;
  tree.build(boxes);
  DisjointSets sets(parts.size());
  for (uint32_t i = 0; i < parts.size(); ++i) {
    tree.query(boxes[i], [&](uint32_t other) {
      const Geometry::Child &a = parts[i], &b = parts[other];
      if (other < i && sets.find(i) != sets.find(other) &&
          overlaps(*a.geometry, Pose{} * a.pose, *b.geometry, Pose{} * b.pose, reach))
        sets.join(i, other);
      return true;
    });
  }
  for (uint32_t i = 0; i < parts.size(); ++i) groups[i] = sets.find(i);
  return groups;
}

void Cutter::keep(uint32_t solid, bool cut) {
  if (work_.points.empty()) return;
  Shard shard{{{solid, solids_[solid]}}};
  if (cut) {
    const Vec origin = box_of(work_).center();
    const std::shared_ptr<ShapeData> geometry = work_.geometry(origin);
    if (!geometry || !(geometry->solid.mass > 0) || geometry->outer_radius < 1e-6f) return;
    shard.fragments[0].part = {geometry, {origin}};
    work_.add_cut_faces(shard.faces);
  }
  cell_.push_back(std::move(shard));
}

// What touches is one shard. Solids that never did touch were held together all the same, and still are.
void Cutter::end_cell() {
  if (cell_.empty()) return;
  ++cell_count_;
  Array<Geometry::Child> parts;
  for (const Shard& shard : cell_) parts.push_back(shard.fragments[0].part);
  const Array<uint32_t> touching = find_groups(parts);
  Map<uint32_t, uint32_t> firsts;
  Array<uint32_t> places(cell_.size());
  for (uint32_t i = 0; i < cell_.size(); ++i) {
    const bool is_first = cell_.size() > 1 && firsts.try_emplace(groups_[cell_[i].fragments[0].solid], i).second;
    const uint32_t leader = is_first ? 0 : touching[i];
    places[i] = leader == i ? uint32_t(shards_.size()) : places[leader];
    if (leader == i) {
      shards_.push_back(std::move(cell_[i]));
      continue;
    }
    Shard& shard = shards_[places[i]];
    shard.fragments.push_back(cell_[i].fragments[0]);
    shard.faces.insert(shard.faces.end(), cell_[i].faces.begin(), cell_[i].faces.end());
  }
  cell_.clear();
}

Array<Shard> Cutter::finish() {
  if (cell_count_ < 2) return {};
  Array<double> volumes(solids_.size());
  for (const Shard& shard : shards_) {
    for (const Fragment& fragment : shard.fragments) volumes[fragment.solid] += fragment.part.geometry->solid.mass;
  }
  for (Shard& shard : shards_) {
    for (Fragment& fragment : shard.fragments)
      fragment.share = float(fragment.part.geometry->solid.mass / volumes[fragment.solid]);
  }
  return std::move(shards_);
}

Array<Shard> Cutter::slice(const Point& point, const Point& normal) {
  Array<uint8_t> taken(solids_.size());
  for (const Point& outward : {normal, -normal}) {
    for (uint32_t solid = 0; solid < solids_.size(); ++solid) {
      if (taken[solid] != 0) continue;
      work_ = polytopes_[solid];
      const bool cut = work_.clip(outward, dot(outward, point), tolerance_, spare_);
      taken[solid] = cut ? 0 : 1;
      keep(solid, cut);
    }
    end_cell();
  }
  return finish();
}

// Each site is the nearest to the point of a few that are drawn evenly, so it lies inside however concave that is.
Array<Cutter::Point> Cutter::draw_sites(const Vec& point, int count, float focus, uint32_t seed) const {
  Array<double> volumes;
  for (const Geometry::Child& solid : solids_)
    volumes.push_back(solid.geometry->solid.mass + (volumes.empty() ? 0 : volumes.back()));
  Dice dice(seed);
  const auto draw = [&] {
    const auto solid =
        size_t(std::lower_bound(volumes.begin(), volumes.end() - 1, dice.roll() * volumes.back()) - volumes.begin());
    const Geometry::Child& part = solids_[solid];
    const Aabb box = grown(part.geometry->core_bounds, part.geometry->rounding);
    for (int attempt = 0; attempt < 32; ++attempt) {
      Vec local;
      for (int axis = 0; axis < dim; ++axis) local[axis] = box.min[axis] + 2 * box.half()[axis] * float(dice.roll());
      if (holds(*part.geometry, local)) return cast<double>(part.pose * local);
    }
    // A sliver that lies askew fills next to nothing of its box.
    const Array<Point>& corners = polytopes_[solid].points;
    Point site = cast<double>(part.pose * part.geometry->solid.local_center_of_mass);
    for (int i = 0; i < dim && !corners.empty(); ++i) {
      const Point& corner = corners[size_t(dice.roll() * double(corners.size()))];
      site += (corner - site) * (0.8 * dice.roll());
    }
    return site;
  };
  Array<Point> sites(size_t(count), Point{});
  for (Point& site : sites) {
    const int draws = 1 + int(8 * square(focus) + dice.roll());
    for (int i = 0; i < draws; ++i) {
      const Point drawn = draw();
      if (i == 0 || length_squared(drawn - cast<double>(point)) < length_squared(site - cast<double>(point)))
        site = drawn;
    }
  }
  return sites;
}

// Nearest first. A site that is more than twice as far as any corner can cut nothing.
bool Cutter::clip_to_cell(std::span<const Point> sites, uint32_t site) {
  bool cut = false;
  double reach = infinity;
  for (size_t i = 0; i < neighbours_.size() && !work_.points.empty(); ++i) {
    if (i == sorted_) {
      sorted_ = min(2 * sorted_ + (dim == 2 ? 12 : 32), neighbours_.size());
      std::nth_element(neighbours_.begin() + i, neighbours_.begin() + sorted_ - 1, neighbours_.end());
      sort_items(std::span(neighbours_).subspan(i, sorted_ - i));
    }
    const auto [squared, other] = neighbours_[i];
    if (squared > 4 * reach) break;
    if (squared == 0 && other < site) work_.points.clear();
    const Point normal = normalized(sites[other] - sites[site]);
    if (squared == 0 || !work_.clip(normal, dot(normal, sites[other] + sites[site]) / 2, tolerance_, spare_)) continue;
    cut = true;
    reach = 0;
    for (const Point& corner : work_.points) reach = max(reach, length_squared(corner - sites[site]));
  }
  return cut;
}

Array<Shard> Cutter::shatter(const Vec& point, int count, float focus, uint32_t seed) {
  const Array<Point> sites = draw_sites(point, count, focus, seed);
  const Polytope whole(box_hull(box_.half()), {box_.center()});
  Tree tree;
  tree.build(boxes_);
  Array<uint32_t> near;
  for (uint32_t site = 0; site < sites.size(); ++site) {
    neighbours_.clear();
    sorted_ = 0;
    for (uint32_t other = 0; other < sites.size(); ++other) {
      if (other != site) neighbours_.emplace_back(length_squared(sites[other] - sites[site]), other);
    }
    work_ = whole;
    if (solids_.size() > 2) clip_to_cell(sites, site);
    near.clear();
    tree.query(box_of(work_), [&](uint32_t solid) {
      near.push_back(solid);
      return true;
    });
    sort_items(near);
    for (const uint32_t solid : near) {
      work_ = polytopes_[solid];
      keep(solid, clip_to_cell(sites, site));
    }
    end_cell();
  }
  return finish();
}

}  // namespace tumble::core::TUMBLE_DIM
