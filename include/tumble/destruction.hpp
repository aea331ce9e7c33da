// Cutting bodies apart, and terrain that can be dug and built.
#pragma once

#include <optional>
#include <vector>

#include "tumble/events.hpp"

namespace tumble {

/// How a body is shattered.
struct ShatterOptions {
  int pieces = 12;     ///< From 2 to 1,000. A concave body may give more.
  float focus = 0.5f;  ///< From 0, for pieces of even size, to 1, for far smaller ones near the point.
  uint32_t seed = 0;   ///< Each gives another pattern.
};

/// A block of a grid's cells. Their values are listed along X first, then Y, then Z.
struct CellBox {
  int x = 0;        ///< Its first column.
  int y = 0;        ///< Its first row.
  int z = 0;        ///< Its first layer.
  int columns = 1;  ///< Along X.
  int rows = 1;     ///< Along Y.
  int layers = 1;   ///< Along Z.
};

/// Options of `Terrain::outlines`.
struct OutlineOptions {
  /// An edit works on the squares of this size that it touches. Else about 16 usual edges, and less in a small shape.
  std::optional<float> chunk_size{};
};

/// How terrain is edited.
struct TerrainEditOptions {
  uint8_t value = 1;        ///< What `build` puts into the cells of a grid.
  bool drop_loose = false;  ///< What no longer hangs on the rest becomes a dynamic body.
  int max_search = 4096;    ///< The search for that ends after so many parts, and what it has not surrounded stays.
};

namespace nd {

/// Cuts a body by the line or plane through `point`, and puts its pieces in its place. If that misses, there are none
/// and the body stays. Pieces keep its mass, momentum, options and user data, and each joint goes with its anchor.
template <int D>
std::vector<Piece<D>> slice(const Body<D>& body, const Position<D>& point, const Vec<D>& normal);

/// As `slice`, into the Voronoi cells of points that lie within the body.
template <int D>
std::vector<Piece<D>> shatter(const Body<D>& body, const Position<D>& point, const ShatterOptions& options = {});

/// Options of `Terrain::grid`.
template <int D>
struct GridOptions {
  int columns = 0;                    ///< Along X.
  int rows = 0;                       ///< Along Y.
  int layers = 1;                     ///< Along Z.
  Vec<D> cell_size = Vec<D>::all(1);  ///< The first cell reaches from the shape's origin to here.
};

/// What an edit of terrain has done.
template <int D>
struct TerrainChange {
  float volume = 0;  ///< That was added; negative if it was dug. What came loose does not count.
  std::optional<Bounds<D>>
      bounds;                  ///< Around the parts that are new or gone, in the shape's frame. Else nothing changed.
  std::vector<Body<D>> loose;  ///< Each has one collider, whose shape is terrain of the same kind.
};

/// Solid shapes that can be edited, at a cost that goes by the edit and not by their size. Any type of body can have
/// one.
template <int D>
class Terrain {
 public:
  /// Tiles or voxels. A cell of 0 is empty; one of 1 has its collider's first `facet_materials`, if there are any, and
  /// so on. `cells` has a value for each cell, or one for all.
  static Result<Shape<D>> grid(List<uint8_t> cells, const GridOptions<D>& options);
  /// All that lies within an odd number of the outlines, which may be of either winding and may cross.
  static Result<Shape<D>> outlines(List<std::vector<Vec<D>>> outlines, const OutlineOptions& options = {})
    requires(D == 2)
  {
    return make_outlines(outlines, options);
  }

  /// Takes a solid shape, at a pose in the world, out of a collider's terrain. Of a grid, the cells whose middles it
  /// holds.
  static TerrainChange<D> dig(const Collider<D>& terrain, const Shape<D>& shape, const Pose<D>& pose,
                              const TerrainEditOptions& options = {});
  /// Adds one. A grid ends where its cells do.
  static TerrainChange<D> build(const Collider<D>& terrain, const Shape<D>& shape, const Pose<D>& pose,
                                const TerrainEditOptions& options = {});
  /// Replaces a block of a grid's cells. `cells` has a value for each, or one for all.
  static TerrainChange<D> set_cells(const Collider<D>& terrain, const CellBox& box, List<uint8_t> cells,
                                    const TerrainEditOptions& options = {});

  /// The values of a block of a grid's cells.
  static Result<std::vector<uint8_t>> cells(const Shape<D>& grid, const CellBox& box);
  /// The counts and the size of a grid's cells; the defaults for any other shape.
  static GridOptions<D> grid_options(const Shape<D>& grid);
  /// The convex parts that reach into a box in the shape's frame, for drawing what has changed.
  static std::vector<ShapePart<D>> parts_in(const Shape<D>& terrain, const Bounds<D>& box);

 private:
  // Compilers give constrained functions different symbols, so the library exports this instead.
  static Result<Shape<D>> make_outlines(List<std::vector<Vec<D>>> outlines, const OutlineOptions& options);
};

}  // namespace nd
}  // namespace tumble
