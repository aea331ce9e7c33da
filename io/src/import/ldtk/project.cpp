// Gives an LDtk project the shape of a Tiled map, so that one rule serves both. A level is a group, a value of an
// IntGrid is a tile whose class is the value's name, and an entity is a rectangle.
#include <algorithm>
#include <map>

#include "failure.hpp"
#include "import/formats.hpp"
#include "import/marks.hpp"
#include "import/strings.hpp"
#include "text.hpp"

namespace tumble::io::ldtk {
namespace {

using json::Object;
using json::Reader;

constexpr int64_t max_cells = 64'000'000;
/// Global ids: a range for the values of each IntGrid, and one for the tiles of each tileset.
constexpr int32_t ids_in_range = 1 << 18, max_ranges = 1000;

/// LDtk writes null for what is not set.
std::optional<Reader> given(const Reader& owner, std::string_view key) {
  const std::optional<Reader> value = Object(owner).find(key);
  return value && value->node().kind != json::Kind::Null ? value : std::nullopt;
}

Reader::Range list_in(const Reader& owner, std::string_view key) {
  const std::optional<Reader> list = given(owner, key);
  return list ? list->items() : Reader::Range{};
}

template <class T>
T value_in(const Reader& owner, std::string_view key, const T& usual = {}) {
  const std::optional<Reader> value = given(owner, key);
  return value ? value->as<T>() : usual;
}

template <class T>
void set(Element& element, std::string_view key, const T& value) {
  if constexpr (std::is_arithmetic_v<T>)
    element.attributes.emplace_back(key, json::Writer().value(value).text());
  else
    element.attributes.emplace_back(key, value);
}

Element& add_child(Element& owner, std::string_view tag) {
  return owner.children.emplace_back(Element{.source = owner.source, .at = owner.at, .tag = std::string(tag)});
}

void add_property(Element& owner, std::string_view name, const std::string& value) {
  Element& property = add_child(add_child(owner, "properties"), "property");
  set(property, "name", name);
  set(property, "value", value);
}

/// A layer of collisions often holds other things too.
void mark_value(Element& tile, const std::string& name) {
  const Marks marks = Marks::of_name(name, NameOf::Class);
  const bool hazard = mentions(name, " water lava acid liquid spike hazard damage death kill rope vine ");
  if (marks.is_picture() || mentions(name, " air empty ")) {
    add_property(tile, "solid", "false");
  } else if (marks.role == Role::Gameplay || (hazard && marks.role == Role::None)) {
    add_property(tile, "sensor", "true");
  }
}

class Converter {
 public:
  explicit Converter(Job& job) : job_(job) {}

  std::vector<std::unique_ptr<Source>> convert(std::string_view bytes) {
    Source& source = open(bytes, job_.path, "");
    const Reader root(source.document);
    if (given(root, "layerInstances")) throw Failure("this is one level; import the .ldtk project that it belongs to");
    map_ = element_at(source, root, "map");
    const Reader definitions = Object(root).at("defs");
    for (const Reader layer : list_in(definitions, "layers")) define_layer(source, layer);
    for (const Reader tileset : list_in(definitions, "tilesets")) define_tileset(source, tileset);
    set_cell(map_, cell_size_ > 0 ? cell_size_ : value_in<int32_t>(root, "defaultGridSize", 16));
    add_world(source, root);
    for (const Reader world : list_in(root, "worlds")) add_world(source, world);
    source.root = std::move(map_);
    return std::move(sources_);
  }

 private:
  struct Definition {
    int32_t first_id = 0;
    bool parallax = false;
  };

  Source& open(std::string_view bytes, const std::string& path, const std::string& name) {
    return *sources_.emplace_back(
        std::make_unique<Source>(Source{.path = path, .name = name, .document = json::parse(bytes)}));
  }

  static void set_cell(Element& element, int32_t size) {
    set(element, "tilewidth", size);
    set(element, "tileheight", size);
  }

  Element& add_tileset(const Source& source, const Reader& from) {
    if (++ranges_ > max_ranges) from.fail("there are more than the limit of 1,000 IntGrids and tilesets");
    definitions_[Object(from).get<int32_t>("uid")].first_id = ranges_ * ids_in_range;
    Element& tileset = map_.children.emplace_back(element_at(source, from, "tileset"));
    set(tileset, "firstgid", ranges_ * ids_in_range);
    return tileset;
  }

  static int32_t local_id(const Reader& value) {
    const auto id = value.as<int32_t>();
    if (id < 0 || id >= ids_in_range) value.fail_expecting("a number from 0 to 262143");
    return id;
  }

  void define_layer(const Source& source, const Reader& layer) {
    definitions_[Object(layer).get<int32_t>("uid")].parallax =
        value_in<double>(layer, "parallaxFactorX") != 0 || value_in<double>(layer, "parallaxFactorY") != 0;
    if (value_in<std::string>(layer, "__type") != "IntGrid") return;
    const bool solid = Marks::of_name(value_in<std::string>(layer, "identifier"), NameOf::Layer).suggests_solid();
    if (cell_size_ == 0 || (solid && !has_solid_grid_)) cell_size_ = Object(layer).get<int32_t>("gridSize");
    has_solid_grid_ |= solid;
    Element& tileset = add_tileset(source, layer);
    for (const Reader value : list_in(layer, "intGridValues")) {
      Element& tile = tileset.children.emplace_back(element_at(source, value, "tile"));
      const auto name = value_in<std::string>(value, "identifier");
      set(tile, "id", local_id(Object(value).at("value")));
      set(tile, "class", name);
      mark_value(tile, name);
    }
  }

  void define_tileset(const Source& source, const Reader& from) {
    Element& tileset = add_tileset(source, from);
    for (const Reader tag : list_in(from, "enumTags")) {
      for (const Reader id : list_in(tag, "tileIds")) {
        Element& tile = tileset.children.emplace_back(element_at(source, id, "tile"));
        set(tile, "id", local_id(id));
        set(tile, "class", value_in<std::string>(tag, "enumValueId"));
      }
    }
  }

  void add_world(const Source& source, const Reader& world) {
    const auto layout = value_in<std::string>(world, "worldLayout");
    const bool first_world = !first_depth_;
    Point<2> next{};
    for (const Reader level : list_in(world, "levels")) {
      Point<2> place{value_in<double>(level, "worldX"), value_in<double>(level, "worldY")};
      // Levels in a row have no places of their own.
      if (layout.starts_with("Linear")) place = next;
      if (layout == "LinearHorizontal") next.x += value_in<double>(level, "pxWid");
      if (layout == "LinearVertical") next.y += value_in<double>(level, "pxHei");
      const auto depth = value_in<int32_t>(level, "worldDepth");
      if (!first_depth_) first_depth_ = depth;

      Element group = element_at(source, level, "group");
      set(group, "name", value_in<std::string>(level, "identifier"));
      set(group, "level", first_world && depth == *first_depth_ ? "here" : "elsewhere");
      set(group, "offsetx", place.x);
      set(group, "offsety", place.y);
      add_layers(group, source, level);
      map_.children.push_back(std::move(group));
    }
  }

  void add_layers(Element& group, const Source& source, const Reader& level) {
    const std::optional<Reader> file = given(level, "externalRelPath");
    if (!file || given(level, "layerInstances")) {
      for (const Reader layer : list_in(level, "layerInstances")) group.children.push_back(layer_of(source, layer));
      return;
    }
    try {
      const std::string path = find_beside(source.path, file->string());
      const Source& own = open(job_.read(path), path, excerpt(file->string()));
      for (const Reader layer : list_in(Reader(own.document), "layerInstances"))
        group.children.push_back(layer_of(own, layer));
    } catch (const Failure& failure) {
      file->fail(excerpt(file->string()) + ": " + failure.what());
    }
  }

  const Definition& definition_of(const Reader& uid) const {
    const auto found = definitions_.find(uid.as<int32_t>());
    if (found == definitions_.end()) uid.fail("nothing in \"defs\" has this uid");
    return found->second;
  }

  Element layer_of(const Source& source, const Reader& from) {
    Object fields(from);
    const auto type = fields.get<std::string>("__type");
    const Definition& definition = definition_of(fields.at("layerDefUid"));
    Element layer = element_at(source, from, type == "Entities" ? "objectgroup" : "layer");
    set(layer, "name", fields.get<std::string>("__identifier"));
    set(layer, "offsetx", value_in<double>(from, "__pxTotalOffsetX"));
    set(layer, "offsety", value_in<double>(from, "__pxTotalOffsetY"));
    set(layer, "visible", value_in<bool>(from, "visible", true));
    if (definition.parallax) set(layer, "parallaxx", 0);
    for (const Reader entity : list_in(from, "entityInstances")) layer.children.push_back(object_of(source, entity));
    if (type == "Entities") return layer;

    const auto size = fields.get<int32_t>("__gridSize");
    const int64_t columns = fields.get<int32_t>("__cWid"), rows = fields.get<int32_t>("__cHei");
    if (size < 1 || columns < 0 || rows < 0) from.fail("its size is negative");
    cells_ += columns * rows;
    if (cells_ > max_cells) from.fail("the layers are over the limit of 64 million cells");
    set_cell(layer, size);
    set(layer, "width", columns);
    set(layer, "height", rows);
    std::vector<int32_t> ids;
    if (type == "IntGrid") {
      set(layer, "values", true);
      for (const Reader value : fields.at("intGridCsv").items())
        ids.push_back(local_id(value) == 0 ? 0 : definition.first_id + local_id(value));
    } else {
      ids = tile_ids(from, size, columns, rows);
    }
    std::string& text = add_child(layer, "data").text;
    for (const int32_t id : ids) text.append(std::to_string(id)).append(",");
    return layer;
  }

  std::vector<int32_t> tile_ids(const Reader& layer, int32_t size, int64_t columns, int64_t rows) const {
    std::vector<int32_t> ids(size_t(columns * rows));
    const std::optional<Reader> tileset = given(layer, "__tilesetDefUid");
    if (!tileset) return ids;
    const int32_t first_id = definition_of(*tileset).first_id;
    for (const std::string_view key : {"autoLayerTiles", "gridTiles"}) {
      for (const Reader tile : list_in(layer, key)) {
        const auto [x, y] = Object(tile).get<std::array<int32_t, 2>>("px");
        if (x >= 0 && y >= 0 && x / size < columns && y / size < rows)
          ids[size_t(y / size * columns + x / size)] = first_id + local_id(Object(tile).at("t"));
      }
    }
    return ids;
  }

  Element object_of(const Source& source, const Reader& entity) {
    Object fields(entity);
    Element object = element_at(source, entity, "object");
    const auto [x, y] = fields.get<std::array<double, 2>>("px");
    const auto [pivot_x, pivot_y] = value_in<std::array<double, 2>>(entity, "__pivot");
    const auto width = value_in<double>(entity, "width"), height = value_in<double>(entity, "height");
    set(object, "id", ++entities_);
    set(object, "class", fields.get<std::string>("__identifier"));
    set(object, "x", x - pivot_x * width);
    set(object, "y", y - pivot_y * height);
    set(object, "width", width);
    set(object, "height", height);
    for (const Reader field : list_in(entity, "fieldInstances")) {
      const std::optional<Reader> value = given(field, "__value");
      if (!value || value->node().kind >= json::Kind::List) continue;
      const auto name = value_in<std::string>(field, "__identifier");
      if (lower_case(name) == "name") set(object, "name", spelling(*value));
      add_property(object, name, spelling(*value));
    }
    if (!object.has("name")) set(object, "name", fields.get<std::string>("__identifier"));
    return object;
  }

  Job& job_;
  std::vector<std::unique_ptr<Source>> sources_;
  Element map_;
  std::map<int32_t, Definition> definitions_;  ///< Of layers and tilesets, by uid.
  std::optional<int32_t> first_depth_;
  int32_t cell_size_ = 0;
  bool has_solid_grid_ = false;
  int32_t ranges_ = 0;
  int64_t cells_ = 0;
  uint32_t entities_ = 0;
};

}  // namespace
}  // namespace tumble::io::ldtk

namespace tumble::io {

Draft<2> import_ldtk(Job& job, std::string_view bytes) { return import_map(job, ldtk::Converter(job).convert(bytes)); }

}  // namespace tumble::io
