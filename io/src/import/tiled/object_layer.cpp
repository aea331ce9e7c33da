// Makes a body of each object of a layer that has to do with physics.
#include <numbers>

#include "import/tiled/level.hpp"

namespace tumble::io::tiled {
namespace {

class ObjectLayer {
 public:
  ObjectLayer(Level& level, const Layer& layer, const Marks& marks, Reach reach)
      : level_(level), layer_(layer), marks_(marks), reach_(reach), projection_(level.map.grid.projection()) {}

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
    return {
        .name = !object.name.empty() ? object.name : (kind.empty() ? layer_.path : kind) + suffix(object),
        .position = level_.to_scene(rotation_of(object, projection_)(origin) + layer_.offset),
        .angle = std::remainder(object.degrees, 360) * std::copysign(std::numbers::pi, level_.to_scene.axes[1].y) / 180,
        .user_data = object.id};
  }

  static std::string suffix(const MapObject& object) { return object.id == 0 ? "" : '#' + std::to_string(object.id); }

  /// The figures are on the screen, before the object's rotation.
  void add_body(const MapObject& object, const Point<2>& origin, const std::string& kind, const Traits& traits,
                const std::vector<TilePart>& parts) {
    DraftBody<2> body = body_at(object, origin, kind);
    body.traits = traits;
    const Affine<2> to_body = level_.to_scene * Affine<2>::shift(-origin);
    const Affine<2> turned = rotation_of(object, projection_);
    bool blocks = false;
    double left = infinity, right = -infinity;
    for (const TilePart& part : parts) {
      const bool added = level_.add_collider(body, part.figure.moved(to_body), part.name, part.traits, *object.element);
      if (added && !part.traits.is(Trait::Sensor)) {
        blocks = true;
        for (const Point<2>& corner : part.figure.moved(turned).corners()) {
          left = std::min(left, corner.x);
          right = std::max(right, corner.x);
        }
      }
      body.traits = part.traits.with(body.traits);
    }
    if (body.colliders.empty()) return account_.skipped.add("object without an extent");
    const std::string type(body.traits.get(Trait::Type).empty() ? "static" : body.traits.get(Trait::Type));
    if (blocks && type == "static") level_.ground_width += right - left;
    const char* open = traits.is(Trait::Path) ? "path" : "sensor";
    account_.taken.add(!blocks ? open : type == "static" ? "object" : "object with a " + type + " body");
    level_.draft.bodies.push_back(std::move(body));
  }

  void add_marker(const MapObject& object) {
    level_.draft.bodies.push_back(body_at(object, projection_(object.position), object.class_name));
    account_.taken.add("point");
  }

  void add_shape(const MapObject& object) {
    Marks own = object.marks;
    // Its name counts only where nothing else has a say.
    if (own.role == Role::None && !marks_.suggests_solid() && marks_.role != Role::Sensor)
      own.role = Marks::of_name(object.name, NameOf::Object).role;
    if (reach_ < Reach::Usual && own.role != Role::Sensor && own.role != Role::NotSolid)
      own = {{}, {}, own.defaults, own.own};
    const Marks marks = marks_.holding(own);
    Traits traits = marks.traits();
    if (traits.is_not(Trait::Solid)) return account_.skipped.add("object marked as not solid");
    const bool has_surface =
        traits.has(Trait::Friction) || traits.has(Trait::Restitution) || traits.has(Trait::Density);
    const bool blocks = traits.is(Trait::Solid) || traits.is_not(Trait::Sensor) || has_surface ||
                        marks.role == Role::Ground || (reach_ == Reach::Shapes && marks.role == Role::None);
    if (!blocks) traits.set(Trait::Sensor, "true");
    if (!blocks && object.kind == ObjectKind::Polyline) traits.set(Trait::Path, "true");
    const Figure figure = figure_of(object, projection_);
    add_body(object, figure.frame.origin, object.class_name, traits, {{figure, object.class_name, traits}});
  }

  void add_tile(const MapObject& object) {
    const TileUse& use = *object.tile;
    const Tile& tile = use.tileset->tile(use.id);
    const Grid& grid = level_.map.grid;
    const std::string& kind = object.class_name.empty() ? tile.class_name : object.class_name;
    TileParts given = parts_of(use, marks_, tile.marks.with(object.marks), reach_, level_.job.options.tiles);
    std::vector<TilePart>& parts = given.shapes;
    const Traits& traits = given.traits;
    if (given.whole) parts.push_back({{.size = tile.size, .frame = Affine<2>::shift(tile.size / 2)}, kind, traits});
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
    add_body(object, frame(tile.size / 2), kind, traits, parts);
  }

  Level& level_;
  const Layer& layer_;
  const Marks& marks_;
  Reach reach_;
  Affine<2> projection_;
  Account account_;
};

}  // namespace

Account add_object_layer(Level& level, const Layer& layer, const Marks& marks, Reach reach) {
  return ObjectLayer(level, layer, marks, reach).add_all();
}

}  // namespace tumble::io::tiled
