#include "geometry/terrain/loose.hpp"

#include "base/disjoint_sets.hpp"
#include "base/sort.hpp"
#include "geometry/terrain/grid.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Vec64 = VecOf<double>;

/// The box around the corners of a part that lie in a plane across an axis, measured from `origin`.
Aabb corners_in(const Chunks::Part& part, const Vec64& origin, int axis, float level, float tolerance) {
  Aabb box;
  for (const Vec& corner : part.geometry->hull->vertices) {
    const Vec point = corner + cast<float>(part.position - origin);
    if (abs(point[axis] - level) <= tolerance) box = merged(box, point);
  }
  return box;
}

/// Parts only ever meet in planes across the axes.
bool share_a_face(const Chunks::Part& a, const Chunks::Part& b, float tolerance) {
  const Aabb& bounds = a.geometry->core_bounds;
  for (int side = 0; side < 2 * dim; ++side) {
    const int axis = side / 2;
    const float level = (side % 2 == 0 ? bounds.min : bounds.max)[axis];
    const Aabb& other = b.geometry->core_bounds;
    if (abs((side % 2 == 0 ? other.max : other.min)[axis] + float(b.position[axis] - a.position[axis]) - level) >
        tolerance)
      continue;
    const Aabb first = corners_in(a, a.position, axis, level, tolerance),
               second = corners_in(b, a.position, axis, level, tolerance);
    Vec shared = min(first.max, second.max) - max(first.min, second.min);
    shared[axis] = infinity;
    if (min_coordinate(shared) > tolerance) return true;
  }
  return false;
}

/// Floods from all the parts near an edit at once. Floods that meet are one, so the work ends as soon as a way round
/// the edit is found.
class Flood {
 public:
  Flood(const ChunkTree& tree, const Aabb& box)
      : tree_(tree), tolerance_(2e-5f * float(min_coordinate(tree.lattice().size))) {
    tree.query(grown(box, tolerance_), [&](uint32_t index) { place_of(index); });
  }

  /// The parts of each loose group.
  Array<Array<uint32_t>> run(size_t max_search) {
    const size_t end = parts_.size() + max_search;
    for (uint32_t next = 0; next < min(parts_.size(), end) && !is_settled(next); ++next) spread(next);
    Array<Array<uint32_t>> groups(parts_.size());
    for (uint32_t i = 0; i < parts_.size(); ++i) {
      const uint32_t root = sets_.find(i);
      if (groups_[root].waiting == 0 && (open_ > 0 || root != largest_closed_)) groups[root].push_back(parts_[i]);
    }
    groups.erase_if([](const Array<uint32_t>& group) { return group.empty(); });
    return groups;
  }

 private:
  struct Group {
    double volume;
    uint32_t waiting;  ///< Parts whose neighbours have yet to be sought.
  };

  bool is_settled(uint32_t next) {
    return open_ == 1 &&
           (largest_closed_ == none || groups_[sets_.find(next)].volume > groups_[largest_closed_].volume);
  }

  uint32_t place_of(uint32_t index) {
    const auto [entry, added] = places_.try_emplace(index, uint32_t(parts_.size()));
    if (added) {
      parts_.push_back(index);
      sets_.add();
      groups_.push_back({tree_.part(index).geometry->solid.mass, 1});
      ++open_;
    }
    return entry->second;
  }

  void spread(uint32_t place) {
    const Chunks::Part own = tree_.part(parts_[place]);
    tree_.query(placed(grown(own.geometry->core_bounds, tolerance_), to_position(own.position)), [&](uint32_t index) {
      const auto known = places_.find(index);
      if (known != places_.end() && (known->second <= place || sets_.find(known->second) == sets_.find(place))) return;
      if (!share_a_face(own, tree_.part(index), tolerance_)) return;
      const uint32_t b = sets_.find(place_of(index)), a = sets_.find(place);
      groups_[sets_.join(a, b)] = {groups_[a].volume + groups_[b].volume, groups_[a].waiting + groups_[b].waiting};
      --open_;
    });
    const uint32_t root = sets_.find(place);
    if (--groups_[root].waiting > 0) return;
    --open_;
    if (largest_closed_ == none || groups_[root].volume > groups_[largest_closed_].volume) largest_closed_ = root;
  }

  const ChunkTree& tree_;
  float tolerance_;
  Array<uint32_t> parts_;
  Map<uint32_t, uint32_t> places_;
  DisjointSets sets_;
  Array<Group> groups_;  ///< By root.
  uint32_t open_ = 0;
  uint32_t largest_closed_ = none;
};

/// `into`, with each chunk that the parts lie in replaced by just those parts of `from`, or else by all its others.
/// Chunks move back by `shift`.
ChunkTree sifted(const ChunkTree& from, Array<uint32_t> parts, bool keeps_them, ChunkTree into, const Cell& shift) {
  sort_items(parts);
  GridEditor grid(into);
  Array<ChunkTree::Change> changes;
  for (const uint32_t* next = parts.begin(); next != parts.end();) {
    const Cell chunk = from.chunk_of(*next);
    const Chunk& old = *from.leaf(chunk);
    Array<Chunk::Part> kept;
    Array<uint8_t> cells(old.cells.size());
    for (uint32_t i = 0; i < old.parts.size(); ++i) {
      const bool listed = next != parts.end() && from.chunk_of(*next) == chunk && from.place_in_chunk(*next) == i;
      next += listed ? 1 : 0;
      if (listed != keeps_them) continue;
      kept.push_back(old.parts[i]);
      if (cells.empty()) continue;
      const auto [low, high] = cells_of(old.parts[i], from.lattice());
      for_cells(low, high,
                [&](const Cell& cell) { cells[size_t(place_of(cell, Cell::all(chunk_side)))] = old.parts[i].value; });
    }
    cells.empty() ? changes.push_back({chunk - shift, make_leaf(std::move(kept))}) : grid.put(chunk - shift, cells);
  }
  if (from.lattice().is_grid()) return grid.finish();
  into.apply(changes);
  return into;
}

// Its origin lies beside it, or its centre of mass would be lost in the rounding of a large level.
Islet islet_of(const ChunkTree& tree, const Array<uint32_t>& parts) {
  Cell low = tree.chunk_of(parts[0]), high = low;
  for (const uint32_t part : parts) {
    low = min(low, tree.chunk_of(part));
    high = max(high, tree.chunk_of(part));
  }
  Lattice lattice = tree.lattice();
  lattice.counts = high - low + Cell::all(1);
  Cell room;
  if (lattice.is_grid())
    lattice.cells = lattice.counts * chunk_side;
  else if (volume_of(lattice.counts + Cell::all(16)) <= volume_of(tree.lattice().counts))
    room = Cell::all(8);
  lattice.first = -room;
  lattice.counts += room * 2;
  ChunkTree empty(lattice);
  empty.boxes = tree.boxes;
  return {sifted(tree, parts, true, empty, low - room).shape(), tree.lattice().corner(low)};
}

}  // namespace

Array<Islet> take_loose(ChunkTree& tree, const Aabb& box, size_t max_search) {
  Array<Islet> islets;
  Array<uint32_t> all;
  for (const Array<uint32_t>& group : Flood(tree, box).run(max_search)) {
    islets.push_back(islet_of(tree, group));
    all.insert(all.end(), group.begin(), group.end());
  }
  tree = sifted(tree, all, false, tree, {});
  return islets;
}

}  // namespace tumble::core::TUMBLE_DIM
