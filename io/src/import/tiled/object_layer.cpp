// Makes a body of each object of a layer that has to do with physics.
#include <numbers>

#include "import/tiled/level.hpp"

namespace tumble::io::tiled {
namespace {

class ObjectLayer {
 public:
  ObjectLayer(Level& level, const Layer& layer, const Traits& traits)
      : level_(level), layer_(layer), traits_(traits), projection_(level.map.grid.projection()) {}

  Account add_all() {
    for (const MapObject& object : layer_.objects) {
      if (object.kind == ObjectKind::Text) {
        account_.skipped.add("text");
      } else if (object.tile) {
        add_tile(object);
      } else if (object.kind == ObjectKind::Marker) {
        add_marker(object);
      } else {
        add_shape(object);
      }
    }
    return account_;
  }

 private:
  /// A body at a point of the object, which is given on the screen before the object's rotation.
  [[nodiscard]] DraftBody<2> body_at(const MapObject& object, const Point<2>& origin, const std::string& kind) const {
    return {.name = !object.name.empty() ? object.name : (kind.empty() ? layer_.path : kind) + suffix(object),
            .position = level_.to_scene(rotation_of(object, projection_)(origin) + layer_.offset),
            .angle = -std::remainder(object.degrees, 360) * std::numbers::pi / 180,
            .user_data = object.id};
  }

  static std::string suffix(const MapObject& object) { return object.id == 0 ? "" : '#' + std::to_string(object.id); }

  /// The figures are on the screen, before the object's rotation.
  void add_body(const MapObject& object, const Point<2>& origin, const std::string& kind, const Traits& traits,
                const std::vector<TilePart>& parts, bool marked) {
    DraftBody<2> body = body_at(object, origin, kind);
    body.traits = traits;
    const Affine<2> to_body = level_.to_scene * Affine<2>::shift(-origin);
    bool blocks = false;
    for (const TilePart& part : parts) {
      const bool added = level_.add_collider(body, part.figure.moved(to_body), part.name, part.traits, *object.element);
      blocks = blocks || (added && !part.traits.is(Trait::Sensor));
      body.traits = part.traits.with(body.traits);
    }
    if (body.colliders.empty()) return account_.skipped.add("object without an extent");
    const std::string type(body.traits.get(Trait::Type).empty() ? "static" : body.traits.get(Trait::Type));
    if (blocks && marked && type != "dynamic") level_.has_ground = true;
    account_.taken.add(!blocks ? "sensor" : type == "static" ? "object" : "object with a " + type + " body");
    level_.bodies.push_back(std::move(body));
  }

  void add_marker(const MapObject& object) {
    level_.bodies.push_back(body_at(object, projection_(object.position), object.class_name));
    account_.taken.add("point");
  }

  void add_shape(const MapObject& object) {
    Traits traits = traits_.with(object.traits);
    if (traits.is_not(Trait::Solid)) return account_.skipped.add("object marked as not solid");
    const bool marked = traits.is(Trait::Solid);
    if (!marked && traits.get(Trait::Sensor).empty()) {
      const Traits hints = Traits::of_words(object.name, false);
      const bool for_gameplay = traits.is(Trait::Gameplay) || hints.is(Trait::Gameplay) || hints.is(Trait::Sensor);
      const bool for_standing = traits.is(Trait::Ground) || hints.is(Trait::Ground) || hints.is(Trait::Solid);
      if (for_gameplay || (level_.has_solid_layer && !for_standing)) traits.set(Trait::Sensor, "true");
    }
    const Figure figure = figure_of(object, projection_);
    add_body(object, figure.frame.origin, object.class_name, traits, {{figure, object.class_name, traits}}, marked);
  }

  void add_tile(const MapObject& object) {
    const TileUse& use = *object.tile;
    const Tile& tile = use.tileset->tile(use.id);
    const Grid& grid = level_.map.grid;
    const ImportTiles mode = level_.job.options.tiles;
    const Traits own = tile.traits.with(object.traits), traits = traits_.with(own);
    const std::string& kind = object.class_name.empty() ? tile.class_name : object.class_name;

    std::vector<TilePart> parts = parts_of(use, traits, mode);
    if (is_taken_whole(tile, traits, own, mode)) {
      parts.push_back({{.size = tile.size, .frame = Affine<2>::shift(tile.size / 2)}, kind, traits});
    }
    if (parts.empty()) return account_.skipped.add("picture with no collision shape or mark");

    const Point<2> size{object.size.x == 0 ? tile.size.x : object.size.x,
                        object.size.y == 0 ? tile.size.y : object.size.y};
    const Point<2> alignment =
        use.tileset->alignment.value_or(Point<2>{grid.orientation() == Orientation::Isometric ? 0.5 : 0, 1});
    const Affine<2> frame =
        Affine<2>::shift(projection_(object.position) - size * alignment) * picture_frame(use, size, grid);
    for (TilePart& part : parts) {
      part.figure = part.figure.moved(frame);
      if (!object.class_name.empty()) part.name = object.class_name;
    }
    add_body(object, frame(tile.size / 2), kind, traits, parts, traits.is(Trait::Solid));
  }

  Level& level_;
  const Layer& layer_;
  const Traits& traits_;
  Affine<2> projection_;
  Account account_;
};

}  // namespace

Account add_object_layer(Level& level, const Layer& layer, const Traits& traits) {
  return ObjectLayer(level, layer, traits).add_all();
}

}  // namespace tumble::io::tiled
