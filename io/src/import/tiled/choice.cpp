// Decides for each layer of a map how much of it is taken, by the rule in docs/importing.md. Editors have no notion of
// what is solid, so a map that gives no ground is taken with more and more liberty.
#include <algorithm>
#include <unordered_set>

#include "import/formats.hpp"
#include "import/strings.hpp"
#include "import/tiled/level.hpp"
#include "import/tiled/source.hpp"
#include "text.hpp"

namespace tumble::io::tiled {
namespace {

enum class Liberty : uint8_t {
  None,
  Cells,             ///< Of the tile layers that do not look like a picture.
  ForegroundShapes,  ///< Many a map calls its main layer that.
  ForegroundCells,
  LooseShapes,
  Everything,
};

struct Verdict {
  Reach reach = Reach::Nothing;
  std::string_view reason;
  bool solid = false;  ///< Throughout.
  bool guessed = false;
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

class Judge {
 public:
  Judge(const Job& job, const Map& map) : job_(job), map_(map) {
    for (const Layer& layer : map.layers) {
      if (!job.admits(layer.pick)) continue;
      has_platforms_ |= mentions(layer.path, " platform ");
      has_solid_values_ |= layer.holds_values && (layer.marks.suggests_solid() || layer.marks.is_marked());
    }
  }

  [[nodiscard]] Verdict verdict(const Layer& layer, Liberty liberty) const {
    if (const std::optional<Verdict> certain = by_marks(layer)) return *certain;
    const bool tiles = layer.kind == LayerKind::Tiles, front = layer.marks.role == Role::Foreground;
    const Liberty needed = !tiles || !may_be_ground(layer) ? Liberty::Everything
                           : front                         ? Liberty::ForegroundCells
                                                           : Liberty::Cells;
    if (liberty >= needed) return {Reach::Usual, "guessed to be solid", true, true};
    if (front && liberty >= Liberty::ForegroundShapes) return {Reach::Usual, "the only ground", false, true};
    if (layer.marks.is_picture()) return {Reach::Marked, front ? "a foreground" : "a background"};
    if (!tiles && liberty >= Liberty::LooseShapes) return {Reach::Shapes, "guessed to be solid", false, true};
    if (!tiles && layer.marks.role == Role::Ground) return {Reach::Usual, "named for terrain"};
    return {Reach::Usual, "not marked"};
  }

  /// One door or lift is no ground: that must span half the columns in which ground could be guessed.
  [[nodiscard]] double least_ground() const {
    std::unordered_set<int64_t> columns;
    for (const Layer& layer : map_.layers) {
      if (layer.kind != LayerKind::Tiles || by_marks(layer) || !may_be_ground(layer)) continue;
      for (const Chunk& chunk : layer.chunks) {
        for (int64_t column = 0; column < chunk.columns; ++column) {
          auto cell = size_t(column);
          while (cell < chunk.gids.size() && chunk.gids[cell] == 0) cell += size_t(chunk.columns);
          if (cell < chunk.gids.size()) columns.insert(chunk.column + column);
        }
      }
    }
    return double(columns.size()) * map_.grid.cell_size().x / 2;
  }

 private:
  static bool may_be_ground(const Layer& layer) {
    return layer.marks.role != Role::Background && layer.marks.role != Role::Gameplay && !is_nearly_full(layer);
  }

  /// The verdict that no liberty changes, if there is one.
  [[nodiscard]] std::optional<Verdict> by_marks(const Layer& layer) const {
    const Traits traits = layer.marks.traits();
    if (!job_.admits(layer.pick)) return Verdict{.reason = "not chosen"};
    if (layer.elsewhere) return Verdict{.reason = "its level lies at another depth, or in another world"};
    if (layer.kind == LayerKind::Image) return Verdict{.reason = "an image"};
    if (layer.chosen) return Verdict{Reach::Usual, "chosen", true};
    if (layer.marks.is_marked()) return Verdict{Reach::Usual, "marked by a property"};
    if (traits.is_not(Trait::Solid)) return Verdict{.reason = "marked as not solid"};
    if (!layer.visible && mentions(layer.path, " draft old unused backup ")) return Verdict{.reason = "a hidden draft"};
    if (traits.is(Trait::Solid))
      return Verdict{Reach::Usual, traits.is(Trait::Sensor) ? "named for sensors" : "named for collision"};
    if (layer.parallax) return Verdict{.reason = "it scrolls with parallax"};
    const bool unnamed = layer.marks.role == Role::None || layer.marks.role == Role::Ground;
    if (layer.holds_values && unnamed && !has_solid_values_) return Verdict{Reach::Usual, "an IntGrid", true};
    if (!layer.visible) return Verdict{Reach::Marked, "hidden"};
    // Where there are platforms, the map is seen from the side, and its ground is not a floor to walk across.
    if (has_platforms_ && layer.kind == LayerKind::Tiles && layer.marks.role == Role::Ground && may_be_ground(layer))
      return Verdict{Reach::Usual, "ground beside platforms", true};
    return std::nullopt;
  }

  const Job& job_;
  const Map& map_;
  bool has_platforms_ = false;
  bool has_solid_values_ = false;
};

struct Attempt {
  Draft<2> draft;
  double ground_width = 0;
  bool has_colliders = false;
  bool is_certain = false;  ///< Some layer is there to say what collides.
  bool guessed = false;
  std::vector<std::string> taken;
  std::vector<std::string> skipped;
};

Attempt attempt(Job& job, const Map& map, const Judge& judge, Liberty liberty) {
  Level level{job, map, job.from_screen(map.grid.cell_size().x)};
  Attempt result;
  for (const Layer& layer : map.layers) {
    const Verdict verdict = judge.verdict(layer, liberty);
    const std::string name = "layer " + in_quotes(layer.path);
    if (verdict.reach == Reach::Nothing) {
      result.skipped.push_back(name + ": " + std::string(verdict.reason));
      continue;
    }
    Marks marks = layer.marks;
    if (verdict.solid && marks.role != Role::Sensor) marks.role = Role::Collision;
    if (layer.chosen) {
      for (Traits* given : {&marks.defaults, &marks.own}) given->erase(Trait::Solid);
    }
    const double before = level.ground_width;
    const auto add = layer.kind == LayerKind::Tiles ? add_tile_layer : add_object_layer;
    const Account account = add(level, layer, marks, verdict.reach);
    const bool gave_ground = level.ground_width > before;
    const std::string lead = name + " (" + std::string(verdict.reason) + "): ";
    const std::string taken = account.taken.text(), skipped = account.skipped.text();
    if (!taken.empty()) result.taken.push_back(lead + taken);
    if (!skipped.empty() || taken.empty()) result.skipped.push_back(lead + (skipped.empty() ? "empty" : skipped));
    result.guessed |= verdict.guessed && gave_ground;
    result.is_certain |= layer.chosen || (gave_ground && (layer.holds_values || layer.marks.role == Role::Collision));
  }
  result.draft = std::move(level.draft);
  result.ground_width = level.ground_width;
  result.has_colliders = level.colliders > 0;
  return result;
}

}  // namespace
}  // namespace tumble::io::tiled

namespace tumble::io {

Draft<2> import_map(Job& job, std::vector<std::unique_ptr<Source>> sources) {
  using namespace tiled;
  using enum Liberty;
  const Map map = read_map(job, std::move(sources));
  const Judge judge(job, map);
  Attempt result = attempt(job, map, judge, None);
  const double least_ground = result.is_certain || job.options.tiles == ImportTiles::Marked ? -1 : judge.least_ground();
  for (const Liberty liberty : {Cells, ForegroundShapes, ForegroundCells, LooseShapes, Everything}) {
    if (least_ground < 0 || (result.ground_width > 0 && result.ground_width >= least_ground)) break;
    if (liberty != Everything || !result.has_colliders) result = attempt(job, map, judge, liberty);
  }
  if (result.guessed) job.warn("the map marks no ground, so its layers were guessed; name them to be sure");
  if (!result.has_colliders) job.warn("the scene has no colliders");
  job.taken = std::move(result.taken);
  job.skipped = std::move(result.skipped);
  return std::move(result.draft);
}

Draft<2> import_tiled(Job& job, std::string_view bytes) {
  std::vector<std::unique_ptr<Source>> sources;
  sources.push_back(tiled::parse_source(bytes, job.path, ""));
  return import_map(job, std::move(sources));
}

}  // namespace tumble::io
