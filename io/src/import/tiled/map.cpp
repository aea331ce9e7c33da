// Reads a map's layers, objects, tilesets and templates.
#include "import/tiled/map.hpp"

#include <algorithm>
#include <filesystem>

#include "failure.hpp"
#include "import/strings.hpp"
#include "import/tiled/classes.hpp"
#include "native_path.hpp"
#include "text.hpp"

namespace tumble::io::tiled {
namespace {

constexpr int64_t max_cells = 64'000'000;
constexpr int64_t max_tile_id = 0x0fff'ffff;
/// A template's points are copied to each of its instances.
constexpr size_t max_object_points = 20'000'000;

constexpr json::Choice<ObjectKind> object_kinds[] = {
    {"ellipse", ObjectKind::Ellipse},   {"capsule", ObjectKind::Capsule}, {"polygon", ObjectKind::Polygon},
    {"polyline", ObjectKind::Polyline}, {"point", ObjectKind::Marker},    {"text", ObjectKind::Text},
};
constexpr json::Choice<std::optional<Point<2>>> alignments[] = {
    {"unspecified", std::nullopt},   {"topleft", Point<2>{0, 0}},    {"top", Point<2>{0.5, 0}},
    {"topright", Point<2>{1, 0}},    {"left", Point<2>{0, 0.5}},     {"center", Point<2>{0.5, 0.5}},
    {"right", Point<2>{1, 0.5}},     {"bottomleft", Point<2>{0, 1}}, {"bottom", Point<2>{0.5, 1}},
    {"bottomright", Point<2>{1, 1}},
};

Point<2> pair_of(const Element& element, std::string_view x, std::string_view y, const Point<2>& usual = {}) {
  return {element.number(x, usual.x), element.number(y, usual.y)};
}

/// A size of zero stands for none.
Point<2> size_of(const Element& element, std::string_view width, std::string_view height, const Point<2>& usual) {
  const Point<2> size = pair_of(element, width, height);
  return {size.x > 0 ? size.x : usual.x, size.y > 0 ? size.y : usual.y};
}

std::vector<Point<2>> points_of(const Element& shape) {
  const std::string_view text = shape.string("points");
  std::vector<Point<2>> points;
  for (size_t at = 0; (at = text.find_first_not_of(' ', at)) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find(' ', at) - at);
    const size_t comma = word.find(',');
    const std::optional<double> x = number_in(word.substr(0, comma));
    const std::optional<double> y = comma == std::string_view::npos ? std::nullopt : number_in(word.substr(comma + 1));
    if (!x || !y || std::abs(*x) + std::abs(*y) > 1e9) {
      shape.fail("point " + std::to_string(points.size() + 1) + ": expected x,y, found " + in_quotes(word));
    }
    points.push_back({*x, *y});
    at += word.size();
  }
  return points;
}

class MapReader {
 public:
  explicit MapReader(Job& job) : job_(job), classes_(job) {}

  Map read(std::vector<std::unique_ptr<Source>> sources) {
    map_.sources = std::move(sources);
    const Element& root = map_.sources[0]->root;
    if (root.tag == "tileset" || root.tag == "template") {
      throw Failure("this is a " + root.tag + "; import a map that uses it");
    }
    if (root.tag != "map") throw Failure("this is no Tiled map, LDtk project or glTF model");
    map_.grid = Grid(root);
    map_.palette = read_palette(root);
    read_layers(root, root, {});
    job_.check_picks("layer");
    classes_.check_rules();
    return std::move(map_);
  }

 private:
  /// The root of the file that an attribute of `owner` names. Each file is read once.
  const Element& open(const Element& owner, std::string_view key, const std::string& tag) {
    const std::string_view name = owner.string(key);
    const Element* root = nullptr;
    try {
      const std::string path = find_beside(owner.source->path, name);
      const Element*& known = roots_[native_path(path).lexically_normal().native()];
      if (known == nullptr)
        known = &map_.sources.emplace_back(parse_source(job_.read(path), path, excerpt(name)))->root;
      root = known;
    } catch (const Failure& failure) {
      owner.fail(excerpt(name) + ": " + failure.what());
    }
    if (root->tag != tag) owner.fail(excerpt(name) + ": this is not a " + tag);
    return *root;
  }

  Palette read_palette(const Element& owner) {
    Palette palette;
    for (const Element& entry : owner.children) {
      if (entry.tag != "tileset") continue;
      // Those that begin with a colon are built into the editor.
      const bool external = entry.has("source") && !entry.string("source").starts_with(":/");
      const auto first = uint32_t(entry.whole("firstgid", 1, max_tile_id, 1));
      palette[first] = &read_tileset(external ? open(entry, "source", "tileset") : entry);
    }
    return palette;
  }

  const Tileset& read_tileset(const Element& element) {
    Tileset*& known = tilesets_[&element];
    if (known != nullptr) return *known;
    Tileset& tileset = *(known = &map_.tilesets.emplace_back());
    tileset.plain = {.size = size_of(element, "tilewidth", "tileheight", map_.grid.cell_size())};
    tileset.marks = classes_.marks_of(element);
    tileset.plain.marks.role = std::exchange(tileset.marks.role, Role::None);
    tileset.alignment = element.choose("objectalignment", alignments);
    tileset.fits_grid = element.string("tilerendersize") == "grid";
    tileset.keeps_aspect = element.string("fillmode") == "preserve-aspect-fit";
    if (const Element* offset = element.child("tileoffset")) tileset.offset = pair_of(*offset, "x", "y");
    if (const Element* grid = element.child("grid"); grid != nullptr && grid->string("orientation") == "isometric") {
      tileset.isometric = Grid::isometric_cell(size_of(*grid, "width", "height", tileset.plain.size));
    }
    for (const Element& entry : element.children) {
      if (entry.tag != "tile") continue;
      read_tile(entry,
                tileset.tiles.try_emplace(uint32_t(entry.whole("id", 0, max_tile_id)), tileset.plain).first->second);
    }
    return tileset;
  }

  void read_tile(const Element& element, Tile& tile) {
    if (!class_of(element).empty()) tile.class_name = class_of(element);
    tile.marks = tile.marks.with(classes_.marks_of(element));
    if (const Element* image = element.child("image")) tile.size = size_of(*image, "width", "height", tile.size);
    tile.size = size_of(element, "width", "height", size_of(element, "imagewidth", "imageheight", tile.size));
    if (const Element* group = element.child("objectgroup")) tile.shapes = read_objects(*group, nullptr);
    std::erase_if(tile.shapes, [](const MapObject& shape) { return shape.kind >= ObjectKind::Marker; });
  }

  const MapObject& read_template(const Element& instance) {
    const Element& root = open(instance, "template", "template");
    if (const auto known = templates_.find(&root); known != templates_.end()) return known->second;
    const Element* object = root.child("object");
    if (object == nullptr) root.fail("the template has no object");
    if (++template_depth_ > 8) instance.fail("templates lie too deep within each other");
    const Palette palette = read_palette(root);
    MapObject read = read_object(*object, &palette);
    --template_depth_;
    return templates_[&root] = std::move(read);
  }

  /// Without a palette it is a collision shape, which cannot be a tile.
  MapObject read_object(const Element& element, const Palette* palette) {
    MapObject object = element.has("template") ? read_template(element) : MapObject();
    object.element = &element;
    object.id = uint32_t(element.whole("id", 0, UINT32_MAX, 0));
    if (element.has("name")) object.name = element.string("name");
    if (!class_of(element).empty()) object.class_name = class_of(element);
    object.marks = object.marks.with(classes_.marks_of(element));
    object.position = pair_of(element, "x", "y");
    const Point<2> size = pair_of(element, "width", "height");
    if (!element.has("template") || (size.x > 0 && size.y > 0)) object.size = size;
    object.degrees = element.number("rotation", object.degrees);
    if (const int64_t gid = element.whole("gid", INT32_MIN, UINT32_MAX, 0); gid != 0 && palette != nullptr) {
      object.tile = tile_of(uint32_t(gid), *palette, element);
    }
    for (const auto& [tag, kind] : object_kinds) {
      const Element* shape = element.child(tag);
      if (shape == nullptr) continue;
      object.kind = kind;
      object.points = points_of(*shape);
    }
    object_points_ += object.points.size();
    if (object_points_ > max_object_points) {
      element.fail("the map's objects are over the limit of 20 million points");
    }
    // Before Tiled 1.1, a point was a rectangle without a size.
    if (object.kind <= ObjectKind::Capsule && object.size == Point<2>{} && !object.tile)
      object.kind = ObjectKind::Marker;
    // melonJS and its followers draw one-way platforms so.
    if (object.kind == ObjectKind::Polyline && lower_case(object.class_name) == "platform") {
      object.marks.words.set(Trait::OneWay, "up");
    }
    return object;
  }

  std::vector<MapObject> read_objects(const Element& group, const Palette* palette) {
    std::vector<MapObject> objects;
    for (const Element& element : group.children) {
      if (element.tag == "object") objects.push_back(read_object(element, palette));
    }
    return objects;
  }

  void read_layers(const Element& root, const Element& owner, const Layer& outer) {
    for (const Element& element : owner.children) {
      const std::string& tag = element.tag;
      if (tag != "layer" && tag != "objectgroup" && tag != "imagelayer" && tag != "group") continue;
      const std::string name(element.string("name"));
      Layer layer{
          .element = &element,
          .kind = tag == "layer"         ? LayerKind::Tiles
                  : tag == "objectgroup" ? LayerKind::Objects
                                         : LayerKind::Image,
          .path = outer.path.empty() ? name : outer.path + '/' + name,
          .offset = outer.offset + pair_of(element, "offsetx", "offsety"),
          .visible = outer.visible && element.flag("visible", true),
          .parallax = outer.parallax || pair_of(element, "parallaxx", "parallaxy", {1, 1}) != Point<2>{1, 1},
          .holds_values = element.has("values"),
          .elsewhere = outer.elsewhere || element.string("level") == "elsewhere",
          .grid = element.has("tilewidth") ? Grid(element) : map_.grid,
      };
      const Marks own = classes_.marks_of(element, name);
      layer.marks = outer.marks.holding(own);
      // A group may be named after a place, such as "Castle walls", and still hold a background.
      if (own.is_picture() || own.role == Role::Gameplay) layer.marks.role = own.role;
      const Pick pick = job_.pick(layer.path, job_.pick(name, Pick::Unnamed));
      layer.pick = std::max(pick, outer.pick);
      layer.chosen = outer.chosen || (pick == Pick::Chosen && !element.has("level"));
      if (pick == Pick::Chosen && element.has("level")) layer.elsewhere = false;
      if (tag == "layer") layer.chunks = read_chunks(element, root, cell_budget_);
      if (tag == "objectgroup") layer.objects = read_objects(element, &map_.palette);
      if (tag == "group") {
        read_layers(root, element, layer);
      } else {
        map_.layers.push_back(std::move(layer));
      }
    }
  }

  Job& job_;
  Classes classes_;
  Map map_;
  std::map<std::filesystem::path::string_type, const Element*> roots_;
  std::map<const Element*, Tileset*> tilesets_;
  std::map<const Element*, MapObject> templates_;
  int template_depth_ = 0;
  int64_t cell_budget_ = max_cells;
  size_t object_points_ = 0;
};

}  // namespace

Map read_map(Job& job, std::vector<std::unique_ptr<Source>> sources) { return MapReader(job).read(std::move(sources)); }

}  // namespace tumble::io::tiled
