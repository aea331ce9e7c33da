// What tile layers and object layers share as they become bodies.
#include "import/tiled/level.hpp"

#include <algorithm>
#include "import/strings.hpp"

namespace tumble::io::tiled {
namespace {

constexpr size_t max_colliders = 1'000'000;

}  // namespace

void Tally::add(std::string_view what, size_t count) {
  if (count == 0) return;
  const auto known = std::ranges::find_if(counts_, [&](const auto& entry) { return entry.first == what; });
  (known == counts_.end() ? counts_.emplace_back(what, 0) : *known).second += count;
}

std::string Tally::text() const {
  std::string text;
  for (const auto& [what, count] : counts_) {
    const size_t space = std::min(what.find(' '), what.size());
    text.append(text.empty() ? "" : ", ").append(counted(count, what.substr(0, space))).append(what.substr(space));
  }
  return text;
}

bool Level::add_collider(DraftBody<2>& body, const Figure& figure, const std::string& name, const Traits& traits,
                         const Element& owner) {
  std::optional<DraftCollider<2>> collider = collider_of(figure);
  if (!collider) {
    if (job.has_room_to_warn()) job.warn(owner.place() + ": a shape is too small or too large, and is left out");
    return false;
  }
  collider->name = name;
  collider->traits = traits;
  add_collider(body, *std::move(collider), owner);
  return true;
}

void Level::add_collider(DraftBody<2>& body, DraftCollider<2> collider, const Element& owner) {
  if (++colliders > max_colliders) owner.fail("the map is over the limit of a million colliders");
  body.colliders.push_back(std::move(collider));
}

std::vector<TilePart> parts_of(const TileUse& use, const Traits& traits, ImportTiles mode) {
  const Tile& tile = use.tileset->tile(use.id);
  std::vector<TilePart> parts;
  for (const MapObject& shape : tile.shapes) {
    const Traits own = traits.with(shape.traits);
    if (mode == ImportTiles::Cells || traits.is_not(Trait::Solid) || own.is_not(Trait::Solid)) continue;
    parts.push_back({figure_in_tile(shape, use), shape.class_name.empty() ? tile.class_name : shape.class_name, own});
  }
  return parts;
}

bool is_taken_whole(const Tile& tile, const Traits& traits, const Traits& own, ImportTiles mode) {
  if (!tile.shapes.empty()) return mode == ImportTiles::Cells && !traits.is_not(Trait::Solid);
  return (mode == ImportTiles::Marked ? own : traits).is(Trait::Solid);
}

}  // namespace tumble::io::tiled
