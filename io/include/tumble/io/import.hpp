// Maps, models, drawings and images, turned into scenes. Link `tumble::import`. Paths are in UTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tumble/io/scene.hpp"

namespace tumble::io {

/// What the tiles of a map's layers become.
enum class ImportTiles : uint8_t {
  Auto,    ///< Their collision shapes. In a solid layer, a tile without any fills its cell.
  Marked,  ///< Only tiles that have collision shapes, or are marked as solid themselves, are taken.
  Cells,   ///< Each tile that is taken fills its cell, whatever shapes it has.
};

/// What a model or an image becomes.
enum class ImportShape : uint8_t {
  Mesh,         ///< Its triangles. Not for a dynamic body.
  Hull,         ///< Its convex hull.
  Parts,        ///< Convex parts that follow it. They are stored, so loading decomposes nothing.
  Outline,      ///< Of an image: polygons around what is opaque.
  Heightfield,  ///< Of an image: ground that is higher where it is lighter.
  Ragdoll,      ///< Of glTF: a ragdoll for each skin, whose bones are the skin's joints in their order.
};

/// A custom property that a map need not hold itself. It wins over the map's own.
struct ImportRule {
  std::string name;      ///< The class, or the name of a layer, that gets it. `*` stands for any text.
  std::string property;  ///< Such as "friction", "body_type" or "one_way".
  std::string value;     ///< As it would be typed in Tiled.
};

/// How a file is imported. An option that its format has no use for is an error.
struct ImportOptions {
  /// The scene's length for one pixel, or one unit of a model. Else a metre is a map's cell, a model's unit, a pixel
  /// of a heightfield, or 100 pixels of a drawing or a sprite.
  std::optional<double> scale;
  float units_per_meter = 1;  ///< Of the scene's world.
  /// The names of the only layers, groups or nodes to take, with all that they hold. `*` stands for any text.
  std::vector<std::string> layers;
  std::vector<std::string> skip;  ///< The names of layers, groups or nodes to leave out.

  ImportTiles tiles = ImportTiles::Auto;  ///< Of a map.
  std::vector<ImportRule> rules;          ///< For a map.
  std::string project;                    ///< The Tiled project file that holds the defaults of a map's classes.

  /// Of a model or an image. With this or `body_type`, a model is one body whatever its file says of physics.
  std::optional<ImportShape> shape;
  /// Not of a map. Else it is dynamic for a hull, parts or an outline, and static for the rest.
  std::optional<BodyType> body_type;
  bool z_up = false;       ///< The model's Z is up, and is turned to Y.
  ConvexOptions hull;      ///< For `ImportShape::Hull`.
  DecomposeOptions parts;  ///< For `ImportShape::Parts`.

  /// How many pixels an outline may be off. Else 1 for a sprite, and a quarter for a drawing's curves.
  std::optional<double> simplify;
  std::optional<double> height;  ///< Of white in a heightfield, in the scene. Else a tenth of its longer side.
  /// For a world with this option: a 2D level lies as its editor draws it, with Y down, and `scale` is 1 unless given.
  std::optional<float> pixels_per_meter;
};

/// An imported file, and an account of it for people to read.
struct ImportedScene {
  SceneFile file;                     ///< For `load_world` and `add_scene`.
  std::string text;                   ///< The same as a scene file, which needs no other file.
  std::vector<std::string> taken;     ///< A line for each thing that is in the scene.
  std::vector<std::string> skipped;   ///< A line for each thing that is not, with the reason.
  std::vector<std::string> warnings;  ///< What was odd and was passed over, each with its place.
  std::vector<std::string> sources;   ///< The paths of all files that were read.

  /// Writes `text` to a file that is not among `sources`. If it fails, a file that was there is left whole.
  Result<> save(std::string_view path) const;
};

/// Reads a Tiled map, an LDtk project, an SVG drawing or a PNG sprite as a 2D scene, or an OBJ, STL, glTF or GLB model
/// or a PNG of heights as a 3D one. An error names the file, the place and the cause.
Result<ImportedScene> import_scene(std::string_view path, const ImportOptions& options = {});

}  // namespace tumble::io
