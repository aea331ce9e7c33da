// Chooses which layers of a map are taken, and which are solid throughout. Tiled has no notion of that, so a map that
// marks nothing is taken with more and more liberty until it gives something.
#include <algorithm>

#include "import/formats.hpp"
#include "import/strings.hpp"
#include "import/tiled/level.hpp"
#include "text.hpp"

namespace tumble::io::tiled {
namespace {

enum class Liberty : uint8_t {
  None,
  Guess,       ///< Tile layers that do not look like a backdrop are solid.
  Everything,  ///< All layers that are shown are solid.
};

/// A layer of tiles with hardly a gap is a floor seen from above, or a sky.
bool is_nearly_full(const Layer& layer) {
  size_t cells = 0, empty = 0;
  for (const Chunk& chunk : layer.chunks) {
    cells += chunk.gids.size();
    empty += size_t(std::ranges::count(chunk.gids, 0U));
  }
  return empty * 10 <= cells;
}

/// Why nothing of a layer is taken; empty if something may be.
std::string_view reason_to_skip(const Job& job, const Layer& layer) {
  if (!job.admits(layer.pick)) return "not chosen";
  if (layer.kind == LayerKind::Image) return "an image";
  if (layer.pick == Pick::Chosen || layer.traits.is(Trait::Solid)) return {};
  if (layer.traits.is_not(Trait::Solid)) return "marked as not solid";
  return layer.parallax ? "it scrolls with parallax" : "";
}

bool is_guessed_solid(const Layer& layer, Liberty liberty) {
  if (liberty == Liberty::None || !layer.visible || layer.traits.is(Trait::Solid)) return false;
  if (liberty == Liberty::Everything) return true;
  return layer.kind == LayerKind::Tiles && !layer.traits.is(Trait::Backdrop) && !layer.traits.is(Trait::Gameplay) &&
         !is_nearly_full(layer);
}

/// Where there are platforms, the map is seen from the side, and its ground is not a floor to walk across.
void make_ground_solid_beside_platforms(Map& map) {
  const bool has_platforms =
      std::ranges::any_of(map.layers, [](const Layer& it) { return fits("*platform*", it.path); });
  for (Layer& layer : map.layers) {
    if (has_platforms && layer.kind == LayerKind::Tiles && layer.traits.is(Trait::Ground) && !layer.parallax &&
        !layer.traits.is(Trait::Backdrop) && layer.traits.get(Trait::Solid).empty() && !is_nearly_full(layer)) {
      layer.traits.set(Trait::Solid, "true");
    }
  }
}

struct Attempt {
  Draft<2> bodies;
  bool has_ground = false;
  bool has_colliders = false;
  bool guessed = false;
  std::vector<std::string> taken;
  std::vector<std::string> skipped;
};

Attempt attempt(Job& job, const Map& map, Liberty liberty) {
  const double scale = job.options.scale.value_or(job.options.units_per_meter / map.grid.cell_size().x);
  Level level{job, map, Affine<2>::scaling({scale, -scale})};
  level.has_solid_layer = std::ranges::any_of(map.layers, [&](const Layer& layer) {
    return reason_to_skip(job, layer).empty() && layer.traits.is(Trait::Solid) && !layer.traits.is(Trait::Sensor);
  });

  Attempt result;
  for (const Layer& layer : map.layers) {
    const std::string lead = "layer " + in_quotes(layer.path) + ": ";
    if (const std::string_view reason = reason_to_skip(job, layer); !reason.empty()) {
      result.skipped.push_back(lead + std::string(reason));
      continue;
    }
    const bool guessed = is_guessed_solid(layer, liberty);
    Traits traits = layer.traits;
    if (guessed || layer.pick == Pick::Chosen) traits.set(Trait::Solid, "true");
    const Account account = (layer.kind == LayerKind::Tiles ? add_tile_layer : add_object_layer)(level, layer, traits);
    const std::string taken = account.taken.text(), skipped = account.skipped.text();
    if (!taken.empty()) result.taken.push_back(lead + taken);
    if (!skipped.empty() || taken.empty()) result.skipped.push_back(lead + (skipped.empty() ? "empty" : skipped));
    result.guessed = result.guessed || (guessed && !taken.empty());
  }
  result.bodies = std::move(level.bodies);
  result.has_ground = level.has_ground;
  result.has_colliders = level.colliders > 0;
  return result;
}

}  // namespace
}  // namespace tumble::io::tiled

namespace tumble::io {

Draft<2> import_map(Job& job, std::string_view bytes) {
  using namespace tiled;
  Map map = read_map(job, bytes);
  make_ground_solid_beside_platforms(map);
  Attempt result = attempt(job, map, Liberty::None);
  if (!result.has_ground && job.options.layers.empty() && job.options.tiles != ImportTiles::Marked) {
    result = attempt(job, map, Liberty::Guess);
    if (!result.has_colliders) result = attempt(job, map, Liberty::Everything);
  }
  if (result.guessed) job.warn("the map marks nothing as solid, so its layers were guessed; name them to be sure");
  if (!result.has_colliders) job.warn("the scene has no colliders");
  job.taken = std::move(result.taken);
  job.skipped = std::move(result.skipped);
  return std::move(result.bodies);
}

}  // namespace tumble::io
