// One import: its options, the files that it reads and the account that it gives.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "import/affine.hpp"
#include "json/reader.hpp"
#include "tumble/io/import.hpp"

namespace tumble::io {

inline constexpr json::Choice<ImportTiles> tile_modes[] = {
    {"auto", ImportTiles::Auto}, {"marked", ImportTiles::Marked}, {"cells", ImportTiles::Cells}};
inline constexpr json::Choice<ImportShape> import_shapes[] = {{"mesh", ImportShape::Mesh},
                                                              {"hull", ImportShape::Hull},
                                                              {"parts", ImportShape::Parts},
                                                              {"outline", ImportShape::Outline},
                                                              {"heightfield", ImportShape::Heightfield},
                                                              {"ragdoll", ImportShape::Ragdoll}};

/// What the options `layers` and `skip` say of a layer or a node. A later value wins over an earlier one.
enum class Pick : uint8_t { Unnamed, Chosen, Skipped };

class Job {
 public:
  Job(std::string_view its_path, const ImportOptions& its_options) : path(its_path), options(its_options) {}

  /// The bytes of a file, which becomes one of the `sources`.
  std::string read(const std::string& file);

  /// What the options say of `name`, within something of which they say `outer`.
  Pick pick(const std::string& name, Pick outer);
  /// Whether the options leave room for something with this pick.
  [[nodiscard]] bool admits(Pick pick) const {
    return pick == Pick::Chosen || (pick == Pick::Unnamed && options.layers.empty());
  }
  /// Refuses a name in the options that matched nothing. `things` is "layer" or "node".
  void check_picks(std::string_view things) const;

  /// Whether a further warning would be shown. Finding a place is slow, so ask first.
  [[nodiscard]] bool has_room_to_warn() const;
  void warn(std::string warning);

  /// The file's name without its folder and its ending.
  [[nodiscard]] std::string stem() const;
  /// From the pixels of a 2D level, of which so many make a metre by default, to the scene.
  [[nodiscard]] Affine<2> from_screen(double pixels_in_meter = 100) const;
  /// The scene's length for a unit of a model, or a pixel of a heightfield.
  [[nodiscard]] double unit_size() const { return options.scale.value_or(options.units_per_meter); }

  const std::string path;
  const ImportOptions& options;
  std::vector<std::string> taken;
  std::vector<std::string> skipped;
  std::vector<std::string> warnings;
  std::vector<std::string> sources;

 private:
  std::set<std::string> names_;
  std::set<std::string> matched_;
  size_t warnings_given_ = 0;
};

}  // namespace tumble::io
