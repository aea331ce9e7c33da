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

TileParts parts_of(const TileUse& use, const Marks& layer, const Marks& own, Reach reach, ImportTiles mode) {
  const Tile& tile = use.tileset->tile(use.id);
  const Marks alone = use.tileset->marks.holding(own), marks = layer.holding(alone);
  TileParts parts{.traits = marks.traits()};
  if (parts.traits.is_not(Trait::Solid)) return parts;
  const auto counts = [&](const Marks& of) { return reach >= Reach::Usual || of.is_marked(); };
  if (tile.shapes.empty()) {
    parts.whole = counts(alone) && (mode == ImportTiles::Marked ? alone.traits() : parts.traits).is(Trait::Solid);
  } else if (mode == ImportTiles::Cells) {
    parts.whole = counts(alone);
  } else {
    for (const MapObject& shape : tile.shapes) {
      const Traits traits = marks.holding(shape.marks).traits();
      if (traits.is_not(Trait::Solid) || !counts(alone.holding(shape.marks))) continue;
      const std::string& name = shape.class_name.empty() ? tile.class_name : shape.class_name;
      parts.shapes.push_back({figure_in_tile(shape, use), name, traits});
    }
  }
  return parts;
}

}  // namespace tumble::io::tiled
