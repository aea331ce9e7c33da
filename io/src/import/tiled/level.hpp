// The bodies of a map while they are being made, layer by layer.
#pragma once

#include <map>
#include <string>

#include "import/tiled/placing.hpp"

namespace tumble::io::tiled {

/// How often each of several things has happened, in the order of their first times.
class Tally {
 public:
  void add(std::string_view what, size_t count = 1);
  /// "2 boxes, 1 tile without a shape": the first word of each takes the plural.
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::pair<std::string, size_t>> counts_;
};

/// What a layer gave, and what it did not.
struct Account {
  Tally taken;
  Tally skipped;
};

struct Level {
  Job& job;
  const Map& map;
  Affine<2> to_scene;  ///< From the screen.

  Draft<2> draft;
  size_t colliders = 0;
  /// The summed widths of all that blocks and stays in place, on the screen.
  double ground_width = 0;

  /// Gives the body a collider with these traits, if the figure makes one. A fault is laid at `owner`.
  bool add_collider(DraftBody<2>& body, const Figure& figure, const std::string& name, const Traits& traits,
                    const Element& owner);
  void add_collider(DraftBody<2>& body, DraftCollider<2> collider, const Element& owner);
};

/// How much of a layer is taken.
enum class Reach : uint8_t {
  Nothing,
  Marked,  ///< Only what its own properties mark. Other shapes are sensors.
  Usual,   ///< Also tiles' collision shapes, and what is named as solid.
  Shapes,  ///< Also shapes that are not named for gameplay.
};

/// A shape of a tile, in the pixels of its picture.
struct TilePart {
  Figure figure;
  std::string name;
  Traits traits;
};

/// What a tile gives: those of its collision shapes that count, or else perhaps the whole of it.
struct TileParts {
  std::vector<TilePart> shapes;
  bool whole = false;
  Traits traits;
};

/// `own` is said of the tile, or of it and the object that shows it.
TileParts parts_of(const TileUse& use, const Marks& layer, const Marks& own, Reach reach, ImportTiles mode);

/// `marks` stand in for the layer's own.
Account add_tile_layer(Level& level, const Layer& layer, const Marks& marks, Reach reach);
Account add_object_layer(Level& level, const Layer& layer, const Marks& marks, Reach reach);

}  // namespace tumble::io::tiled
