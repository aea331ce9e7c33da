// The API of terrain.
#include <bit>

#include "geometry/builders/hull_builder.hpp"
#include "geometry/builders/samples.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/distance/distance.hpp"
#include "geometry/primitives/shape_bounds.hpp"
#include "geometry/terrain/grid.hpp"
#include "geometry/terrain/loose.hpp"
#include "geometry/terrain/outlines.hpp"
#include "world/common/call.hpp"
#include "world/fracture/fracture.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

Cell to_cell(int x, int y, int z) {
  Cell cell{x, y};
  if (dim == 3) cell[dim - 1] = z;
  return cell;
}

/// Why a block and its values do not fit a shape, or nothing.
std::string check_block(const ChunkTree* tree, const CellBox& box, size_t values) {
  if (tree == nullptr || !tree->lattice().is_grid()) return "the shape is not a grid";
  const Cell low = to_cell(box.x, box.y, box.z), counts = to_cell(box.columns, box.rows, box.layers);
  if (min_coordinate(min(low, counts)) < 0 ||
      max_coordinate(counts - (tree->lattice().cells - min(low, tree->lattice().cells))) > 0 ||
      (dim == 2 && (box.z != 0 || box.layers != 1)))
    return "the box does not lie within the grid";
  if (values == 1 || int64_t(values) == volume_of(counts)) return {};
  return "there are " + std::to_string(values) + " values for " + std::to_string(volume_of(counts)) + " cells";
}

Edited with_cells(const ChunkTree& tree, const CellBox& box, std::span<const uint8_t> values) {
  const Cell low = to_cell(box.x, box.y, box.z), counts = to_cell(box.columns, box.rows, box.layers);
  GridEditor editor(tree);
  const auto touches = [&](const Cell& chunk) { return values.size() > 1 || values[0] != 0 || tree.leaf(chunk); };
  if (volume_of(counts) > 0)
    editor.edit(low, low + counts, touches, [&](const Cell& cell, uint8_t /*old*/) {
      return values[values.size() == 1 ? 0 : size_t(place_of(cell - low, counts))];
    });
  return {editor.finish(), editor.added()};
}

Edited paint_cells(const ChunkTree& tree, const Geometry& tool, const Pose<dim>& pose, uint8_t value) {
  const Lattice& lattice = tree.lattice();
  const Aabb box = placed(bounds_at(tool, pose.rotation), pose.position);
  Cell low, high;
  for (int axis = 0; axis < dim; ++axis) {
    const auto index = [&](float at) {
      return int(clamp(std::round(double(at) / lattice.cell_size[axis]), 0, lattice.cells[axis]));
    };
    low[axis] = index(box.min[axis]);
    high[axis] = index(box.max[axis]);
  }
  const auto is_near = [&](const Vec<dim, double>& point, float limit) {
    return find_closest(tool, pose, to_position(point), limit).has_value();
  };
  const auto touches = [&](const Cell& chunk) {
    return (value != 0 || tree.leaf(chunk)) &&
           is_near(lattice.corner(chunk) + lattice.size / 2, float(length(lattice.size) / 2));
  };
  GridEditor editor(tree);
  editor.edit(low, high, touches, [&](const Cell& cell, uint8_t old) {
    return old != value &&
                   is_near((cast<double>(cell) + Vec<dim, double>::all(0.5)) * cast<double>(lattice.cell_size), 0)
               ? value
               : old;
  });
  return {editor.finish(), editor.added()};
}

template <int D>
Result<Edited> paint(const ChunkTree& tree, const Shape<D>& tool, const Pose<D>& pose, uint8_t value) {
  if constexpr (D == 2) {
    if (!tree.lattice().is_grid()) {
      std::vector<ShapePart<dim>> parts = tool.parts();
      if (parts.empty()) parts.push_back({tool});
      Array<Contour> rings;
      for (const auto& [part, within] : parts) {
        const Result<Hull> hull =
            part.volume() > 0 ? build_hull(samples_of(ShapeData::of(part)->convex, 8), max_hull_vertices) : Error{};
        if (!hull) continue;
        rings.emplace_back();
        for (const Vec<dim>& point : hull->vertices)
          rings.back().push_back(cast<double>(pose.position) +
                                 cast<double>(pose.rotation) * cast<double>(within.position + within.rotation * point));
      }
      return edit_outlines(tree, rings, false, value != 0);
    }
  }
  return paint_cells(tree, *ShapeData::of(tool), pose, value);
}

class TerrainCall : public Call {
 public:
  TerrainCall(const Collider<dim>& terrain, const char* name, const TerrainEditOptions& options)
      : Call(terrain, name, options.drop_loose ? Editing | Simulation : Editing), options_(options) {
    if (!*this) return;
    shape_ = space().shapes().shape(collider().shape);
    if (require(ChunkTree::of(shape_) != nullptr, "the collider's shape is not terrain") &&
        not_negative("max_search", options.max_search))
      tree = ChunkTree::of(shape_);
  }

  /// Null if the call was refused.
  const ChunkTree* tree = nullptr;

  [[nodiscard]] TerrainChange<dim> paint_with(const Shape<dim>& tool, const Pose<dim>& pose, uint8_t value) const {
    if (tree == nullptr || !shape(tool) || !finite("position", pose.position) || !rotation("rotation", pose.rotation) ||
        !require(tool.volume() > 0, "shape", "must have a volume"))
      return {};
    const Result<Edited> edited =
        paint(*tree, tool, relative_pose(space().collider_pose(index()), {pose.position, renormalized(pose.rotation)}),
              value);
    return require(bool(edited), "the shape does not fit:", edited.error()) ? commit(*edited) : TerrainChange<dim>();
  }

  [[nodiscard]] TerrainChange<dim> commit(Edited edited) const {
    const Aabb changed = edited.tree.changes_since(*tree);
    if (changed == Aabb{}) return {};
    const Array<Islet> islets =
        options_.drop_loose ? take_loose(edited.tree, changed, size_t(options_.max_search)) : Array<Islet>();
    const Aabb all = edited.tree.changes_since(*tree);
    TerrainChange<dim> change{edited.added, Bounds<dim>{to_position(all.min), to_position(all.max)}};
    if (!islets.empty()) dynamics().update_masses();
    for (const Islet& islet : islets) change.loose.push_back(set_loose(islet));
    space().reshape(index(), edited.tree.shape(), {collider().local_position, collider().from_center.rotation});
    return change;
  }

 private:
  [[nodiscard]] Body<dim> set_loose(const Islet& islet) const {
    const uint32_t from = collider().body;
    const Pose<dim> pose = space().collider_pose(index());
    const uint32_t body =
        add_body_like(world(), from,
                      {to_position(cast<double>(pose.position) + cast<double>(pose.rotation) * islet.origin),
                       renormalized(pose.rotation)},
                      true);
    ColliderRecord record = collider_like(space(), index(), body, {{}, collider().from_center.rotation});
    record.from_center.rotation = {};
    if (record.given.mass) record.density *= islet.shape.volume() * reciprocal_or_zero(shape_.volume());
    add_collider_like(space(), index(), record, islet.shape);
    dynamics().update_masses();
    const Motion motion = space().motion(from);
    dynamics().set_velocity(body, motion.velocity + cross(motion.spin, space().center(body) - space().center(from)),
                            motion.spin);
    return world().body_handle(body);
  }

  const TerrainEditOptions& options_;
  Shape<dim> shape_;
};

/// A power of two, so that the chunks' corners are exact.
[[maybe_unused]] double usual_chunk_size(std::span<const Contour> rings, const Aabb& box) {
  double perimeter = 0, edges = 0;
  for (const Contour& ring : rings) {
    for (size_t i = 0; i < ring.size(); ++i) perimeter += length(ring[(i + 1) % ring.size()] - ring[i]);
    edges += double(ring.size());
  }
  const double coarsest = max(min_coordinate(box.half()) / 2, max_coordinate(box.half()) / 16);
  const auto size = float(max(min(16 * perimeter / edges, coarsest), 1e-4));
  return std::bit_cast<float>(std::bit_cast<uint32_t>(size * 1.4f) & 0x7f800000U);
}

}  // namespace

template <int D>
Result<Shape<D>> Terrain<D>::grid(List<uint8_t> cells, const GridOptions<D>& options) {
  const StandardFloatMode float_mode;
  const Result<Lattice> lattice =
      grid_lattice(to_cell(options.columns, options.rows, options.layers), options.cell_size);
  if (!lattice) return Error{"grid: " + lattice.error()};
  if (D == 2 && options.layers != 1) return Error{"grid: layers are for 3D"};
  const ChunkTree empty(*lattice);
  const CellBox all{0, 0, 0, options.columns, options.rows, options.layers};
  if (const std::string fault = check_block(&empty, all, cells.size()); !fault.empty()) return Error{"grid: " + fault};
  return with_cells(empty, all, cells).tree.shape();
}

template <int D>
Result<Shape<D>> Terrain<D>::make_outlines([[maybe_unused]] List<std::vector<Vec<D>>> outlines,
                                           [[maybe_unused]] const OutlineOptions& options) {
  if constexpr (D == 2) {
    const StandardFloatMode float_mode;
    std::string fault = check_count("outlines", outlines.size(), 1);
    if (fault.empty() && options.chunk_size) fault = check_size("chunk_size", *options.chunk_size);
    Array<Contour> rings;
    Aabb box;
    for (size_t i = 0; i < outlines.size() && fault.empty(); ++i) {
      fault = check_count("points in an outline", outlines[i].size(), 3);
      if (fault.empty()) fault = check_points("outlines[" + std::to_string(i) + "]", outlines[i]);
      box = merged(box, bounds_of_points(outlines[i]));
      rings.emplace_back();
      for (const Vec<D>& point : outlines[i]) rings.back().push_back(cast<double>(point));
    }
    if (!fault.empty()) return Error{"outlines: " + fault};
    double size = options.chunk_size ? *options.chunk_size : usual_chunk_size(rings, box);
    while (!options.chunk_size && !outline_lattice(box, size)) size *= 2;
    const Result<Lattice> lattice = outline_lattice(box, size);
    const Result<Edited> edited =
        lattice ? edit_outlines(ChunkTree(*lattice), rings, true, true) : Error{lattice.error()};
    if (!edited) return Error{"outlines: " + edited.error()};
    return edited->tree.shape();
  } else {
    return Error{"outlines are for 2D"};
  }
}

template <int D>
TerrainChange<D> Terrain<D>::dig(const Collider<D>& terrain, const Shape<D>& shape, const Pose<D>& pose,
                                 const TerrainEditOptions& options) {
  return TerrainCall(terrain, "Terrain::dig", options).paint_with(shape, pose, 0);
}

template <int D>
TerrainChange<D> Terrain<D>::build(const Collider<D>& terrain, const Shape<D>& shape, const Pose<D>& pose,
                                   const TerrainEditOptions& options) {
  const TerrainCall call(terrain, "Terrain::build", options);
  if (call.tree == nullptr || !call.require(options.value != 0, "value", "must not be 0, which is empty")) return {};
  return call.paint_with(shape, pose, options.value);
}

template <int D>
TerrainChange<D> Terrain<D>::set_cells(const Collider<D>& terrain, const CellBox& box, List<uint8_t> cells,
                                       const TerrainEditOptions& options) {
  const TerrainCall call(terrain, "Terrain::set_cells", options);
  if (call.tree == nullptr) return {};
  const std::string fault = check_block(call.tree, box, cells.size());
  return call.require(fault.empty(), fault) ? call.commit(with_cells(*call.tree, box, cells)) : TerrainChange<D>();
}

template <int D>
Result<std::vector<uint8_t>> Terrain<D>::cells(const Shape<D>& grid, const CellBox& box) {
  const ChunkTree* tree = ChunkTree::of(grid);
  if (const std::string fault = check_block(tree, box, 1); !fault.empty()) return Error{"cells: " + fault};
  const Cell low = to_cell(box.x, box.y, box.z);
  std::vector<uint8_t> values;
  for_cells(low, low + to_cell(box.columns, box.rows, box.layers), [&](const Cell& cell) {
    const SharedChunk& leaf = tree->leaf(cell / chunk_side);
    values.push_back(leaf ? leaf->cells[size_t(place_of(cell - cell / chunk_side * chunk_side, Cell::all(chunk_side)))]
                          : 0);
  });
  return values;
}

template <int D>
GridOptions<D> Terrain<D>::grid_options(const Shape<D>& grid) {
  if (!grid || grid.type() != ShapeType::Grid) return {};
  const Lattice& lattice = ChunkTree::of(grid)->lattice();
  return {lattice.cells.x, lattice.cells.y, D == 3 ? lattice.cells[D - 1] : 1, lattice.cell_size};
}

template <int D>
std::vector<ShapePart<D>> Terrain<D>::parts_in(const Shape<D>& terrain, const Bounds<D>& box) {
  const StandardFloatMode float_mode;
  const Call call("Terrain::parts_in");
  if (!call.require(ChunkTree::of(terrain) != nullptr, "the shape is not terrain") || !call.finite("box", box.min) ||
      !call.finite("box", box.max))
    return {};
  return parts_within(*ChunkTree::of(terrain), {cast<float>(box.min), cast<float>(box.max)});
}

template class Terrain<dim>;

}  // namespace tumble::nd
