// Terrain to its stored form, and back.
#include "base/float_mode.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/terrain/grid.hpp"
#include "geometry/terrain/outlines.hpp"
#include "tumble/detail/terrain.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Contents = detail::TerrainContents<dim>;

void add_run(std::vector<uint32_t>& runs, uint32_t value, uint32_t count) {
  if (runs.empty() || runs.end()[-2] != value) runs.insert(runs.end(), {value, 0});
  runs.back() += count;
}

bool is_full(const Chunk& leaf, const Lattice& lattice) {
  const Array<Vec>& points = leaf.parts[0].geometry->hull->vertices;
  const auto is_corner = [&](const Vec& point) { return point * (point - cast<float>(lattice.size)) == Vec{}; };
  return leaf.parts.size() == 1 && points.size() == 4 && std::ranges::all_of(points, is_corner);
}

class RunReader {
 public:
  explicit RunReader(std::span<const uint32_t> runs) : runs_(runs) {}

  [[nodiscard]] bool sum_to(int64_t total) const {
    for (size_t i = 1; i < runs_.size(); i += 2) total -= runs_[i];
    return total == 0 && runs_.size() % 2 == 0;
  }
  /// Takes up to `most` items of one value. Gives that and their count.
  std::pair<uint32_t, uint32_t> take(uint32_t most) {
    for (; taken_ == runs_[1]; taken_ = 0) runs_ = runs_.subspan(2);
    const uint32_t count = min(most, runs_[1] - taken_);
    taken_ += count;
    return {runs_[0], count};
  }

 private:
  std::span<const uint32_t> runs_;
  uint32_t taken_ = 0;
};

Result<Shape> grid_of(const Contents& contents, const Cell& counts) {
  const Result<Lattice> lattice = grid_lattice(counts, contents.size);
  if (!lattice) return Error{lattice.error()};
  RunReader runs(contents.runs);
  if (!runs.sum_to(volume_of(lattice->counts) * chunk_cells))
    return Error{"runs do not add up to the cells of its chunks"};
  GridEditor editor{ChunkTree(*lattice)};
  Array<uint8_t> cells;
  bool sound = true;
  for_cells({}, lattice->counts, [&](const Cell& chunk) {
    const Cell inside = counts - chunk * chunk_side;
    for (cells.clear(); cells.size() < chunk_cells;) {
      const auto [value, count] = runs.take(uint32_t(chunk_cells - cells.size()));
      sound &= value < 256;
      if (count == chunk_cells && value == 0) return;
      if (count == chunk_cells && min_coordinate(inside) >= chunk_side) return editor.fill(chunk, uint8_t(value));
      cells.resize(cells.size() + count, uint8_t(value));
    }
    for_cells({}, Cell::all(chunk_side), [&](const Cell& cell) {
      sound &= max_coordinate(cell - inside) < 0 || cells[size_t(place_of(cell, Cell::all(chunk_side)))] == 0;
    });
    if (sound) editor.put(chunk, cells);
  });
  if (!sound) return Error{"runs have a value above 255, or one past the rim that is not 0"};
  return editor.finish().shape();
}

Result<Shape> outlines_of([[maybe_unused]] const Contents& contents, [[maybe_unused]] const Lattice& lattice) {
#if TUMBLE_DIMENSIONS == 2
  const Vec& size = contents.size;
  const Vec farthest = (abs(cast<float>(lattice.first)) + cast<float>(lattice.counts)) * size;
  if (min_coordinate(lattice.counts) < 1 || volume_of(lattice.counts) > max_chunks || size.x != size.y ||
      !check_size("", size.x).empty() || max_coordinate(abs(cast<double>(lattice.first))) > 1.1e9 ||
      !(max_coordinate(farthest) <= 1000 * max_shape_size))
    return Error{"its chunks are too many, too far out, or not square"};
  RunReader runs(contents.runs);
  if (!runs.sum_to(volume_of(lattice.counts))) return Error{"runs do not add up to its chunks"};
  ChunkTree tree(lattice);
  const SharedChunk full = full_leaf(lattice);
  Array<ChunkTree::Change> changes;
  std::span<const std::vector<Vec>> left = contents.parts;
  bool sound = true;
  for_cells({}, lattice.counts, [&](const Cell& chunk) {
    const uint32_t value = runs.take(1).first;
    if (value == 0) return changes.push_back({chunk, full});
    sound &= value - 1 <= min(left.size(), tree.max_parts());
    Array<Chunk::Part> parts;
    for (; sound && parts.size() < value - 1; left = left.subspan(1)) {
      const auto is_within = [&](const Vec& point) {
        return point.x >= 0 && point.y >= 0 && max_coordinate(point) <= size.x;
      };
      const auto part =
          left[0].size() >= 3 && std::ranges::all_of(left[0], is_within) ? polygon_part(left[0]) : std::nullopt;
      sound = part.has_value();
      if (part) parts.push_back(*part);
    }
    if (!parts.empty()) changes.push_back({chunk, make_leaf(std::move(parts))});
  });
  if (!sound || !left.empty()) return Error{"parts do not match runs, or one is flat or leaves its chunk"};
  tree.apply(changes);
  return tree.shape();
#else
  return Error{"outlines are for 2D"};
#endif
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::detail {

using namespace core::TUMBLE_DIM;

template <int D>
TerrainContents<D> contents_of(const nd::Shape<D>& terrain) {
  const ChunkTree& tree = *ChunkTree::of(terrain);
  const Lattice& lattice = tree.lattice();
  TerrainContents<D> contents{.is_grid = lattice.is_grid(),
                              .size = lattice.is_grid() ? lattice.cell_size : core::cast<float>(lattice.size)};
  for (int axis = 0; axis < D; ++axis) {
    contents.first[size_t(axis)] = lattice.first[axis];
    contents.counts[size_t(axis)] = (lattice.is_grid() ? lattice.cells : lattice.counts)[axis];
  }
  for_cells({}, lattice.counts, [&](const Cell& chunk) {
    const SharedChunk& leaf = tree.leaf(chunk);
    if (!leaf) return lattice.is_grid() ? add_run(contents.runs, 0, chunk_cells) : add_run(contents.runs, 1, 1);
    for (const uint8_t value : leaf->cells) add_run(contents.runs, value, 1);
    if (lattice.is_grid()) return;
    if (is_full(*leaf, lattice)) return add_run(contents.runs, 0, 1);
    add_run(contents.runs, uint32_t(leaf->parts.size()) + 1, 1);
    for (const Chunk::Part& part : leaf->parts)
      contents.parts.emplace_back(part.geometry->hull->vertices.begin(), part.geometry->hull->vertices.end());
  });
  return contents;
}

template <int D>
Result<nd::Shape<D>> terrain_of(const TerrainContents<D>& contents) {
  const core::StandardFloatMode float_mode;
  Lattice lattice{.size = core::cast<double>(contents.size)};
  for (int axis = 0; axis < D; ++axis) {
    lattice.first[axis] = contents.first[size_t(axis)];
    lattice.counts[axis] = contents.counts[size_t(axis)];
  }
  return contents.is_grid ? grid_of(contents, lattice.counts) : outlines_of(contents, lattice);
}

template TerrainContents<dim> contents_of(const nd::Shape<dim>&);
template Result<nd::Shape<dim>> terrain_of(const TerrainContents<dim>&);

}  // namespace tumble::detail
