// Where Tiled draws objects, and the shapes of tiles.
#pragma once

#include "import/tiled/map.hpp"

namespace tumble::io::tiled {

/// An object's shape on the screen, before its rotation.
Figure figure_of(const MapObject& object, const Affine<2>& projection);
/// An object's rotation on the screen.
Affine<2> rotation_of(const MapObject& object, const Affine<2>& projection);

/// A collision shape of a tile, in the pixels of the tile's picture.
Figure figure_in_tile(const MapObject& shape, const TileUse& use);
/// From those pixels to the screen, for a picture of `size` whose top left corner is at 0.
Affine<2> picture_frame(const TileUse& use, const Point<2>& size, const Grid& grid);

}  // namespace tumble::io::tiled
