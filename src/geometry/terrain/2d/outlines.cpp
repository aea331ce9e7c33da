#include "geometry/terrain/outlines.hpp"

#include "base/sort.hpp"
#include "geometry/builders/hull_builder.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/terrain/2d/slabs.hpp"

namespace tumble::core::in2d {
namespace {

enum Operand : uint8_t { Ground, Tool, Square };

class OutlineEditor {
 public:
  OutlineEditor(const ChunkTree& tree, bool adds)
      : tree_(tree), lattice_(tree.lattice()), size_(lattice_.size.x), adds_(adds) {}

  Array<ChunkTree::Change> changes;
  double added = 0;

  /// The chunks along an axis that an interval of the lattice reaches into.
  [[nodiscard]] std::pair<int, int> reach(double low, double high, int axis) const {
    const auto count = double(lattice_.counts[axis]);
    return {int(clamp(std::floor(low / size_), 0, count)), int(clamp(std::ceil(high / size_), 0, count))};
  }

  /// False if a chunk has become too intricate.
  bool edit_column(int column, std::span<const Slab> tool) {
    struct Entry {
      int row;
      uint32_t slab;
      auto operator<=>(const Entry&) const = default;
    };
    Array<Entry> entries;
    for (uint32_t i = 0; i < tool.size(); ++i) {
      const auto [first, end] = reach(std::ranges::min(tool[i].lower, {}, &Point64::y).y,
                                      std::ranges::max(tool[i].upper, {}, &Point64::y).y, 1);
      for (int row = first; row < end; ++row) entries.push_back({row, i});
    }
    sort_items(entries);
    for (const Entry* entry = entries.begin(); entry != entries.end();) {
      const int row = entry->row;
      const Point64 corner{0, row * size_};
      double covered = 0;
      edges_.clear();
      for (; entry != entries.end() && entry->row == row; ++entry) covered += add_tool(tool[entry->slab], corner);
      if (!edit_chunk({column, row}, covered >= size_ * (1 - 1e-9))) return false;
    }
    return true;
  }

 private:
  /// Returns how much of the chunk's width it covers from bottom to top.
  double add_tool(const Slab& slab, const Point64& corner) {
    for (size_t i = 1; i < slab.lower.size(); ++i)
      edges_.push_back({slab.lower[i - 1] - corner, slab.lower[i] - corner, 1, Tool});
    for (size_t i = 1; i < slab.upper.size(); ++i)
      edges_.push_back({slab.upper[i - 1] - corner, slab.upper[i] - corner, -1, Tool});
    const bool spans = max(slab.lower[0].y, slab.lower.back().y) <= corner.y &&
                       min(slab.upper[0].y, slab.upper.back().y) >= corner.y + size_;
    return spans ? slab.lower.back().x - slab.lower[0].x : 0;
  }

  bool edit_chunk(const Cell& chunk, bool covered) {
    const SharedChunk& old = tree_.leaf(chunk);
    if (!old && !adds_) return true;
    SharedChunk leaf;
    if (covered && adds_) leaf = full_ ? full_ : full_ = full_leaf(lattice_);
    if (!covered && !combine(old.get(), leaf)) return false;
    const double change = double(leaf ? leaf->solid.mass : 0) - (old ? old->solid.mass : 0);
    // Rounding alone must not count as an edit.
    if (abs(change) <= 1e-6 * square(size_) && bool(leaf) == bool(old)) return true;
    added += change;
    changes.push_back({chunk, leaf});
    return true;
  }

  bool combine(const Chunk* old, SharedChunk& leaf) {
    for (size_t index = 0; old != nullptr && index < old->parts.size(); ++index) {
      const Array<Vec>& points = old->parts[index].geometry->hull->vertices;
      for (size_t i = 0; i < points.size(); ++i)
        edges_.push_back(
            SlabEdge::between(cast<double>(points[i]), cast<double>(points[(i + 1) % points.size()]), Ground));
    }
    edges_.push_back({{0, 0}, {size_, 0}, 1, Square});
    edges_.push_back({{0, size_}, {size_, size_}, -1, Square});
    const InsideTest plus = [](const int* in) { return in[Square] > 0 && (in[Ground] > 0 || in[Tool] > 0); };
    const InsideTest minus = [](const int* in) { return in[Square] > 0 && in[Ground] > 0 && in[Tool] <= 0; };
    const std::optional<Array<Slab>> slabs = find_slabs(edges_, size_, adds_ ? plus : minus);
    if (!slabs || slabs->size() > tree_.max_parts()) return false;
    Array<Chunk::Part> parts;
    Array<Vec> points;
    for (const Slab& slab : *slabs) {
      points.clear();
      for (const Array<Point64>* chain : {&slab.lower, &slab.upper}) {
        for (const Point64& point : *chain) points.push_back({float(point.x), float(snapped(point.y))});
      }
      if (std::optional<Chunk::Part> part = polygon_part(points)) parts.push_back(std::move(*part));
    }
    leaf = make_leaf(std::move(parts));
    return true;
  }

  /// Parts must meet those of the next chunk exactly.
  [[nodiscard]] double snapped(double y) const { return y < 1e-5 * size_ ? 0 : y > size_ * (1 - 1e-5) ? size_ : y; }

  const ChunkTree& tree_;
  const Lattice& lattice_;
  double size_;
  bool adds_;
  Array<SlabEdge> edges_;
  SharedChunk full_;
};

}  // namespace

std::optional<Chunk::Part> polygon_part(std::span<const Vec> points) {
  Result<Hull> hull = build_hull(points, max_hull_vertices);
  if (!hull) return std::nullopt;
  return Chunk::Part{hull_data(std::move(*hull))};
}

SharedChunk full_leaf(const Lattice& lattice) {
  const auto size = float(lattice.size.x);
  const Vec corners[] = {{0, 0}, {size, 0}, {size, size}, {0, size}};
  return make_leaf({*polygon_part(corners)});
}

Result<Lattice> outline_lattice(const Aabb& box, double chunk_size) {
  Lattice lattice{.size = Point64::all(chunk_size)};
  for (int axis = 0; axis < dim; ++axis) {
    const double low = std::floor(box.min[axis] / chunk_size), high = std::ceil(box.max[axis] / chunk_size);
    const double room = max((high - low) / 2, 64.0);
    if (!(abs(low) + abs(high) < 1e9 && high - low < double(max_chunks)))
      return Error{"chunk_size is too small for these outlines"};
    lattice.first[axis] = int(low - room);
    lattice.counts[axis] = int(high - low + 2 * room);
  }
  if (volume_of(lattice.counts) > max_chunks) return Error{"chunk_size is too small for these outlines"};
  return lattice;
}

Result<Edited> edit_outlines(const ChunkTree& tree, std::span<const Contour> rings, bool odd, bool adds) {
  const Lattice& lattice = tree.lattice();
  const Point64 origin = lattice.corner({}), extent = cast<double>(lattice.counts) * lattice.size;
  OutlineEditor editor(tree, adds);
  Array<SlabEdge> all;
  Array<std::pair<int, uint32_t>> by_column;
  for (const Contour& ring : rings) {
    for (size_t i = 0; i < ring.size(); ++i) {
      const Point64 from = ring[i] - origin;
      if (adds && (min_coordinate(from) < 0 || max_coordinate(from - extent) > 0))
        return Error{"it lies beyond the room that the terrain has to grow in"};
      all.push_back(SlabEdge::between(from, ring[(i + 1) % ring.size()] - origin, Ground));
      const auto [first, end] = editor.reach(all.back().left.x, all.back().right.x, 0);
      for (int column = first; column < end; ++column) by_column.emplace_back(column, uint32_t(all.size() - 1));
    }
  }
  sort_items(by_column);
  const InsideTest in_odd = [](const int* in) { return in[Ground] % 2 != 0; };
  const InsideTest in_any = [](const int* in) { return in[Ground] != 0; };
  Array<SlabEdge> edges;
  for (const auto* entry = by_column.begin(); entry != by_column.end();) {
    const int column = entry->first;
    const Point64 corner{column * lattice.size.x, 0};
    edges.clear();
    for (; entry != by_column.end() && entry->first == column; ++entry) {
      const SlabEdge& edge = all[entry->second];
      edges.push_back({edge.left - corner, edge.right - corner, edge.winding, Ground});
    }
    const std::optional<Array<Slab>> tool = find_slabs(edges, lattice.size.x, odd ? in_odd : in_any);
    if (!tool || !editor.edit_column(column, *tool)) return Error{"it is too intricate for the terrain's chunk_size"};
  }
  Edited edited{tree, float(editor.added)};
  edited.tree.apply(editor.changes);
  return edited;
}

}  // namespace tumble::core::in2d
