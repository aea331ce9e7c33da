// The bodies of a map while they are being made, layer by layer.
#pragma once

#include <map>
#include <string>

#include "import/tiled/figure.hpp"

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
  /// Whether the map has a layer for what is solid, so that loose shapes elsewhere are meant as something else.
  bool has_solid_layer = false;

  Draft<2> bodies;
  size_t colliders = 0;
  /// Whether the map itself has marked anything as ground to stand on.
  bool has_ground = false;

  /// Gives the body a collider with these traits, if the figure makes one. A fault is laid at `owner`.
  bool add_collider(DraftBody<2>& body, const Figure& figure, const std::string& name, const Traits& traits,
                    const Element& owner);
  void add_collider(DraftBody<2>& body, DraftCollider<2> collider, const Element& owner);
};

/// A shape of a tile, in the pixels of its picture.
struct TilePart {
  Figure figure;
  std::string name;
  Traits traits;
};

/// The collision shapes of a tile that count, with `traits` under their own.
std::vector<TilePart> parts_of(const TileUse& use, const Traits& traits, ImportTiles mode);

/// Whether a tile with these traits and none of its `parts_of` is taken whole.
bool is_taken_whole(const Tile& tile, const Traits& traits, const Traits& own, ImportTiles mode);

/// `traits` stands in for the layer's own.
Account add_tile_layer(Level& level, const Layer& layer, const Traits& traits);
Account add_object_layer(Level& level, const Layer& layer, const Traits& traits);

}  // namespace tumble::io::tiled
