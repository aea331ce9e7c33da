// Makes one body of a tile layer, on which tiles that behave alike are merged. A dynamic tile is a body of its own.
#include <algorithm>
#include <unordered_map>

#include "import/outlines/regions.hpp"
#include "import/tiled/level.hpp"

namespace tumble::io::tiled {
namespace {

using Shape = nd::Shape<2>;

constexpr double dots_per_pixel = 256;
constexpr size_t max_corners = 8'000'000;

/// The pieces that may merge.
struct Group {
  std::string name;  ///< The class of its tiles, if they share one.
  Outlines solids;
  std::vector<Path> lines;
};

/// The traits, and for sensors the class, since a game tells them apart by it.
using GroupKey = std::pair<Traits, std::string>;

/// What a global id puts into a cell, in pixels from the cell's anchor.
struct Stamp {
  struct Piece {
    Group* group;
    std::vector<Point<2>> corners;
    bool is_line;
  };
  bool is_blank = false;
  bool is_ground = false;
  std::vector<Piece> merging;
  std::vector<TilePart> apart;
  std::vector<TilePart> dynamic;
};

/// The nearest border, half, quarter or third of a side, if that is less than a pixel away.
double snapped(double place, double side, bool on_border) {
  const double reach = std::max(std::min(1.0, side / 8), side / 128);
  for (const double parts : {1, 2, 4, 3}) {
    const double nearest = std::round(place / side * parts) * side / parts;
    if (std::abs(place - nearest) < reach) return nearest;
    // A whole pixel is meant as it is.
    if (!on_border || place == std::round(place)) break;
  }
  return place;
}

/// Shapes that are drawn by hand miss the border of their tile, and where the next tile's shape meets it, by a little.
/// That would leave cracks and lips.
Figure snapped(const Figure& figure, const Point<2>& size) {
  Figure result{figure.kind == ObjectKind::Polyline ? figure.kind : ObjectKind::Polygon, {}, figure.corners(), {}};
  for (Point<2>& point : result.points) {
    for (int axis = 0; axis < 2; ++axis) point[axis] = snapped(point[axis], size[axis], false);
    for (int axis = 0; axis < 2; ++axis)
      point[axis] = snapped(point[axis], size[axis], std::fmod(point[1 - axis], size[1 - axis]) == 0);
  }
  return result;
}

class TileLayer {
 public:
  TileLayer(Level& level, const Layer& layer, const Marks& marks, Reach reach)
      : level_(level), layer_(layer), owner_(*layer.element), marks_(marks), reach_(reach) {}

  Account add_all() {
    for (const Chunk& chunk : layer_.chunks) {
      for (size_t i = 0; i < chunk.gids.size(); ++i) {
        if (chunk.gids[i] == 0) continue;
        add_cell(chunk.gids[i], chunk.column + int64_t(i) % chunk.columns, chunk.row + int64_t(i) / chunk.columns);
      }
    }
    for (const auto& [key, group] : groups_) {
      for (const Region& region : group.solids.merged()) add_region(region, group.name, key.first);
      for (const Path& line : joined(group.lines)) {
        add_figure(line_figure(line).moved(from_dots()), group.name, key.first);
      }
    }
    Account account;
    account.taken.add("tile as " + colliders_text(), fixed_cells_);
    account.taken.add("tile with a dynamic body", dynamic_cells_);
    account.skipped.add("tile with no collision shape or mark", skipped_cells_);
    for (auto& entry : bodies_) level_.draft.bodies.push_back(std::move(entry.second));
    return account;
  }

 private:
  [[nodiscard]] std::string colliders_text() const {
    Tally tally;
    for (const auto& entry : bodies_) {
      for (const DraftCollider<2>& collider : entry.second.colliders) {
        tally.add(collider.traits.is(Trait::Sensor) ? "sensor" : "collider");
      }
    }
    return tally.text().empty() ? "nothing" : tally.text();
  }

  void add_cell(uint32_t gid, int64_t column, int64_t row) {
    auto entry = stamps_.find(gid);
    if (entry == stamps_.end()) entry = stamps_.emplace(gid, make_stamp(gid)).first;
    const Stamp& stamp = entry->second;
    if (stamp.merging.empty() && stamp.apart.empty() && stamp.dynamic.empty()) {
      skipped_cells_ += stamp.is_blank ? 0 : 1;
      return;
    }
    ++(stamp.dynamic.empty() ? fixed_cells_ : dynamic_cells_);
    if (stamp.is_ground) level_.ground_width += layer_.grid.cell_size().x;
    const Point<2> anchor = layer_.grid.anchor(column, row);
    for (const Stamp::Piece& piece : stamp.merging) add_piece(piece, anchor);
    for (const TilePart& part : stamp.apart) {
      add_figure(part.figure.moved(level_.to_scene * Affine<2>::shift(anchor)), part.name, part.traits);
    }
    if (stamp.dynamic.empty()) return;

    const Point<2> center = layer_.grid.cell_size() * Point<2>{0.5, -0.5};
    DraftBody<2> body{.name = layer_.path + ' ' + std::to_string(column) + ',' + std::to_string(row),
                      .position = level_.to_scene(layer_.offset + anchor + center),
                      .traits = stamp.dynamic[0].traits};
    const Affine<2> to_body = level_.to_scene * Affine<2>::shift(-center);
    for (const TilePart& part : stamp.dynamic) {
      level_.add_collider(body, part.figure.moved(to_body), part.name, part.traits, owner_);
    }
    if (!body.colliders.empty()) level_.draft.bodies.push_back(std::move(body));
  }

  Stamp make_stamp(uint32_t gid) {
    const std::optional<TileUse> use = tile_of(gid, level_.map.palette, owner_);
    if (!use) return {.is_blank = true};
    const Tile& tile = use->tileset->tile(use->id);
    const Grid& grid = layer_.grid;
    const auto [shapes, whole, traits] = parts_of(*use, marks_, tile.marks, reach_, level_.job.options.tiles);
    Stamp stamp;
    if (whole) {
      const Point<2> size = grid.cell_size();
      const Figure cell{ObjectKind::Polygon, {}, grid.cell_outline(), {}};
      const Figure box{.size = size, .frame = Affine<2>::shift(size * Point<2>{0.5, -0.5})};
      add_part(stamp, {grid.orientation() == Orientation::Orthogonal ? box : cell, tile.class_name, traits}, cell);
    }
    const Point<2> size = use->tileset->fits_grid ? grid.cell_size() : tile.size;
    const Affine<2> frame = Affine<2>::shift({0, -size.y}) * picture_frame(*use, size, grid);
    for (const TilePart& part : shapes) {
      add_part(stamp, {part.figure.moved(frame), part.name, part.traits}, snapped(part.figure, tile.size).moved(frame));
    }
    return stamp;
  }

  /// `outline` is the part's figure as it would be merged.
  void add_part(Stamp& stamp, const TilePart& part, const Figure& outline) {
    if (part.traits.get(Trait::Type) == "dynamic") return stamp.dynamic.push_back(part);
    const bool is_sensor = part.traits.is(Trait::Sensor), is_line = outline.kind == ObjectKind::Polyline;
    stamp.is_ground |= !is_sensor && part.traits.get(Trait::Type) != "kinematic";
    const bool is_round = part.figure.kind == ObjectKind::Ellipse || part.figure.kind == ObjectKind::Capsule;
    const std::vector<Point<2>> corners = outline.corners();
    if (is_round || part.traits.is_not(Trait::Merge) ||
        !(is_line ? corners.size() > 1 : bool(Shape::polygon(narrowed(corners, {}))))) {
      return stamp.apart.push_back(part);
    }
    GroupKey key{part.traits.only(Trait::Sensor, Trait::Type), is_sensor ? part.name : ""};
    if (key.first.get(Trait::Type) == "static") key.first.erase(Trait::Type);
    const auto [entry, added] = groups_.try_emplace(key, Group{part.name});
    if (entry->second.name != part.name) entry->second.name.clear();
    stamp.merging.push_back({&entry->second, corners, is_line});
  }

  void add_piece(const Stamp::Piece& piece, const Point<2>& anchor) {
    const auto on_lattice = [&](double corner, double shift) {
      // Rounded apart, so that a shape is the same in every cell.
      const double dots = std::round(corner * dots_per_pixel) + std::round(shift * dots_per_pixel);
      if (std::abs(dots) > Dot::max_coordinate) owner_.fail("a tile lies over the limit of 4 million pixels from 0");
      return int64_t(dots);
    };
    Path path;
    path.reserve(piece.corners.size());
    for (const Point<2>& corner : piece.corners) {
      path.push_back({on_lattice(corner.x, anchor.x), on_lattice(corner.y, anchor.y)});
    }
    if (piece.is_line) {
      corners_ += piece.group->lines.emplace_back(std::move(path)).size();
    } else {
      const size_t before = piece.group->solids.corner_count();
      piece.group->solids.add(std::move(path));
      corners_ += piece.group->solids.corner_count() - before;
    }
    if (corners_ > max_corners) owner_.fail("the layer is over the limit of 8 million corners");
  }

  /// From the lattice to the layer's body.
  [[nodiscard]] Affine<2> from_dots() const {
    return level_.to_scene * Affine<2>::scaling(Point<2>::all(1 / dots_per_pixel));
  }

  DraftBody<2>& body_for(const Traits& traits) {
    const bool kinematic = traits.get(Trait::Type) == "kinematic";
    const auto [entry, added] = bodies_.try_emplace(kinematic);
    if (added) entry->second = {.name = layer_.path, .position = level_.to_scene(layer_.offset), .traits = traits};
    return entry->second;
  }

  void add_figure(const Figure& figure, const std::string& name, const Traits& traits) {
    level_.add_collider(body_for(traits), figure, name, traits, owner_);
  }

  void add_region(const Region& region, const std::string& name, const Traits& traits) {
    Result<std::vector<DraftCollider<2>>> colliders = colliders_of(region, from_dots());
    if (!colliders) owner_.fail("its tiles cannot be merged (" + colliders.error() + "); give it merge = false");
    for (DraftCollider<2>& collider : *colliders) {
      collider.name = name;
      collider.traits = traits;
      level_.add_collider(body_for(traits), std::move(collider), owner_);
    }
  }

  Level& level_;
  const Layer& layer_;
  const Element& owner_;
  const Marks& marks_;
  Reach reach_;
  std::unordered_map<uint32_t, Stamp> stamps_;
  std::map<GroupKey, Group> groups_;
  std::map<bool, DraftBody<2>> bodies_;  ///< The static one, and the kinematic one.
  size_t corners_ = 0;
  size_t fixed_cells_ = 0;
  size_t dynamic_cells_ = 0;
  size_t skipped_cells_ = 0;
};

}  // namespace

Account add_tile_layer(Level& level, const Layer& layer, const Marks& marks, Reach reach) {
  return TileLayer(level, layer, marks, reach).add_all();
}

}  // namespace tumble::io::tiled
