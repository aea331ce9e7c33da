// Tiled maps and OBJ and glTF models, turned into scenes. Link `tumble::import`. Paths are in UTF-8.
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

/// What a model becomes.
enum class ImportShape : uint8_t {
  Mesh,   ///< Its triangles. Not for a dynamic body.
  Hull,   ///< Its convex hull.
  Parts,  ///< Convex parts that follow it. They are stored, so loading decomposes nothing.
};

/// A custom property that a map need not hold itself. It wins over the map's own.
struct ImportRule {
  std::string name;      ///< The class, or the name of a layer, that gets it. `*` stands for any text.
  std::string property;  ///< Such as "friction", "body_type" or "one_way".
  std::string value;     ///< As it would be typed in Tiled.
};

/// How a file is imported. An option that its format has no use for is an error.
struct ImportOptions {
  /// The scene's length for one pixel of a map or one unit of a model. Else a tile's width, or a unit, is a metre.
  std::optional<double> scale;
  float units_per_meter = 1;  ///< Of the scene's world.
  /// The names of the only layers or glTF nodes to take, with all that they hold. `*` stands for any text.
  std::vector<std::string> layers;
  std::vector<std::string> skip;  ///< The names of layers or glTF nodes to leave out.

  ImportTiles tiles = ImportTiles::Auto;  ///< Of a map.
  std::vector<ImportRule> rules;          ///< For a map.
  std::string project;                    ///< The Tiled project file that holds the defaults of a map's classes.

  std::optional<ImportShape> shape;   ///< Of a model. Else a mesh, or parts for a dynamic body.
  std::optional<BodyType> body_type;  ///< Of a model. Else static for a mesh, and dynamic for a hull or parts.
  bool z_up = false;                  ///< The model's Z is up, and is turned to Y.
  ConvexOptions hull;                 ///< For `ImportShape::Hull`.
  DecomposeOptions parts;             ///< For `ImportShape::Parts`.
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

/// Reads a Tiled map (TMX or JSON) as a 2D scene, or an OBJ, glTF or GLB model as a 3D one. An error names the file,
/// the place and the cause.
Result<ImportedScene> import_scene(std::string_view path, const ImportOptions& options = {});

}  // namespace tumble::io
