// What a Tiled map holds that matters to physics, with its tilesets and templates filled in.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "import/job.hpp"
#include "import/marks.hpp"
#include "import/outlines/figure.hpp"
#include "import/tiled/grid.hpp"

namespace tumble::io::tiled {

struct Tileset;

/// A tile of a tileset, as a cell or an object shows it.
struct TileUse {
  const Tileset* tileset = nullptr;
  uint32_t id = 0;
  bool flip_x = false;
  bool flip_y = false;
  bool flip_diagonal = false;  ///< In a hexagonal map, a turn by 60 degrees.
  bool turn_120 = false;       ///< In a hexagonal map only.
};

struct MapObject {
  const Element* element = nullptr;
  uint32_t id = 0;
  std::string name;
  std::string class_name;
  ObjectKind kind = ObjectKind::Rectangle;
  Point<2> position{};
  Point<2> size{};
  double degrees = 0;
  std::vector<Point<2>> points;
  std::optional<TileUse> tile;
  Marks marks;
};

struct Tile {
  std::string class_name;
  Point<2> size{};
  std::vector<MapObject> shapes;
  Marks marks;
};

struct Tileset {
  Marks marks;
  Point<2> offset{};
  /// Where in its picture a tile object has its position, from 0 to 1. Else it depends on the map.
  std::optional<Point<2>> alignment;
  bool fits_grid = false;  ///< In a layer, a tile has the size of a cell.
  bool keeps_aspect = false;
  std::optional<Grid> isometric;  ///< The cell in which its collision shapes are drawn.
  Tile plain;                     ///< Any that has no entry of its own.
  std::map<uint32_t, Tile> tiles;

  [[nodiscard]] const Tile& tile(uint32_t id) const {
    const auto found = tiles.find(id);
    return found == tiles.end() ? plain : found->second;
  }
};

/// Tilesets by their first global ids.
using Palette = std::map<uint32_t, const Tileset*>;

/// The tile that a global id names, or none for an empty cell. A fault is laid at `owner`.
std::optional<TileUse> tile_of(uint32_t gid, const Palette& palette, const Element& owner);

/// A rectangle of cells.
struct Chunk {
  int64_t column = 0;
  int64_t row = 0;
  int64_t columns = 0;
  std::vector<uint32_t> gids;
};

/// The cells of a tile layer, in whatever encoding. `budget` is how many more the map may have.
std::vector<Chunk> read_chunks(const Element& layer, const Element& map, int64_t& budget);

enum class LayerKind : uint8_t { Tiles, Objects, Image };

/// A layer, with all that its groups hand down.
struct Layer {
  const Element* element = nullptr;
  LayerKind kind = LayerKind::Tiles;
  std::string path;  ///< "Group/Layer"
  Point<2> offset{};
  bool visible = true;
  bool parallax = false;
  bool holds_values = false;  ///< It is one of LDtk's grids of numbers, which are not pictures.
  bool elsewhere = false;     ///< Its level lies over or under the first one.
  Pick pick = Pick::Unnamed;
  bool chosen = false;  ///< The options name it or a group of it, and not only its level.
  Marks marks;
  Grid grid;
  std::vector<Chunk> chunks;
  std::vector<MapObject> objects;
};

struct Map {
  Grid grid;
  Palette palette;
  std::vector<Layer> layers;
  std::deque<Tileset> tilesets;
  std::vector<std::unique_ptr<Source>> sources;
};

/// Reads the map that is the root of the first source, and the files that it names.
Map read_map(Job& job, std::vector<std::unique_ptr<Source>> sources);

}  // namespace tumble::io::tiled
