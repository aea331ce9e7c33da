// Gives Tiled's JSON files, of every version, the shape of its XML files.
#include <algorithm>

#include "failure.hpp"
#include "import/tiled/source.hpp"
#include "text.hpp"

namespace tumble::io::tiled {
namespace {

using json::Kind;
using json::Object;
using json::Reader;

/// The lists that matter, and the tags of their items. A layer's comes from its type.
constexpr json::Choice<std::string_view> item_tags[] = {
    {"tilesets", "tileset"},           {"tiles", "tile"}, {"objects", "object"},
    {"propertyTypes", "propertytype"}, {"layers", ""},
};

/// The objects that matter. Others, such as the old "propertytypes", have the game's own names for keys.
constexpr std::string_view object_tags[] = {"objectgroup", "object", "tileset", "tileoffset", "grid", "text"};

bool is_object(const Reader& value) { return value.node().kind == Kind::Object; }

class Converter {
 public:
  explicit Converter(const Source& source) : source_(source) {}

  [[nodiscard]] Element element_of(const Reader& value, std::string_view tag) const {
    Element element = blank(value, tag);
    for (const Reader member : value.members()) {
      if (member.node().kind != Kind::Null) add_member(element, member);
    }
    if (tag.empty()) element.tag = element.string("type") == "tilelayer" ? "layer" : element.string("type");
    if (element.tag == "layer") add_cells(element, Object(value));
    return element;
  }

  void add_items(Element& element, const Reader& list, std::string_view tag) const {
    for (const Reader item : list.items()) element.children.push_back(element_of(item, tag));
  }

 private:
  [[nodiscard]] Element blank(const Reader& value, std::string_view tag) const {
    return element_at(source_, value, tag);
  }

  void add_member(Element& element, const Reader& member) const {
    const std::string_view key = member.key();
    if (key == "properties" || key == "members") return element.children.push_back(properties(member));
    if (key == "polygon" || key == "polyline") return element.children.push_back(points(member));
    if (key == "ellipse" || key == "capsule" || key == "point") {
      if (member.as<bool>()) element.children.push_back(blank(member, key));
      return;
    }
    if ((key == "tiles" || key == "tileproperties") && is_object(member)) return add_old_tiles(element, member);
    for (const auto& [list, tag] : item_tags) {
      if (key == list) return add_items(element, member, tag);
    }
    if (is_object(member) && std::ranges::count(object_tags, key) > 0)
      element.children.push_back(element_of(member, key));
    if (key != "data" && key != "text") element.attributes.emplace_back(key, spelling(member));
  }

  /// Before Tiled 1.2, tiles and their properties lay in two objects, with their ids for keys.
  void add_old_tiles(Element& tileset, const Reader& tiles) const {
    for (const Reader entry : tiles.members()) {
      const bool only_properties = tiles.key() == "tileproperties";
      Element& tile = tileset.children.emplace_back(only_properties ? blank(entry, "tile") : element_of(entry, "tile"));
      if (only_properties) tile.children.push_back(properties(entry));
      tile.attributes.emplace_back("id", entry.key());
    }
  }

  /// From a list of properties or, as in a class's value and before Tiled 1.2, an object of plain values.
  [[nodiscard]] Element properties(const Reader& source) const {
    Element all = blank(source, "properties");
    for (const Reader entry : source.is_list() ? source.items() : source.members()) {
      Element& property = all.children.emplace_back(blank(entry, "property"));
      std::optional<Reader> value = entry;
      if (source.is_list()) {
        Object fields(entry);
        value = fields.find("value");
        property.attributes.emplace_back("name", spelling(fields.at("name")));
        for (const std::string_view key : {"propertytype", "propertyType"}) {
          if (const auto type = fields.find(key)) property.attributes.emplace_back("propertytype", spelling(*type));
        }
      } else {
        property.attributes.emplace_back("name", entry.key());
      }
      if (value && is_object(*value)) property.children.push_back(properties(*value));
      if (value && value->node().kind < Kind::List) property.attributes.emplace_back("value", spelling(*value));
    }
    return all;
  }

  [[nodiscard]] Element points(const Reader& list) const {
    std::string text;
    for (const Reader point : list.items()) {
      Object fields(point);
      text += spelling(fields.at("x")) + ',' + spelling(fields.at("y")) + ' ';
    }
    Element element = blank(list, list.key());
    element.attributes.emplace_back("points", std::move(text));
    return element;
  }

  static std::string cells_text(const Reader& data) {
    if (data.is_string()) return data.as<std::string>();
    std::string text;
    for (const Reader cell : data.items()) text.append(spelling(cell)).append(",");
    return text;
  }

  void add_cells(Element& layer, Object fields) const {
    const std::optional<Reader> cells = fields.find("data");
    Element data = blank(cells.value_or(fields.value()), "data");
    bool packed = cells && cells->is_string();
    if (cells) data.text = cells_text(*cells);
    for (const Reader chunk : fields.items("chunks")) {
      const Reader own = Object(chunk).at("data");
      data.children.emplace_back(element_of(chunk, "chunk")).text = cells_text(own);
      packed = own.is_string();
    }
    if (packed) {
      data.attributes = {{"encoding", "base64"}, {"compression", std::string(layer.string("compression"))}};
    }
    if (cells || !data.children.empty()) layer.children.push_back(std::move(data));
  }

  const Source& source_;
};

void convert_json(Source& source) {
  const Converter converter(source);
  const Reader root(source.document);
  if (root.is_list()) {
    // Property types that were exported from a project.
    source.root = {.source = &source};
    return converter.add_items(source.root, root, "propertytype");
  }
  // Old files do not say what they are.
  Object keys(root);
  const bool is_map = keys.find("layers") || keys.find("orientation");
  const char* tag = is_map ? "map" : keys.find("object") ? "template" : keys.find("tilewidth") ? "tileset" : "unknown";
  source.root = converter.element_of(root, tag);
}

}  // namespace

std::unique_ptr<Source> parse_source(std::string_view bytes, const std::string& path, const std::string& name) {
  auto source = std::make_unique<Source>(Source{.path = path, .name = name});
  std::string converted;
  const std::string_view text = as_utf8(bytes, converted);
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) throw Failure("the file is empty");
  if (text[first] == '<') {
    source->xml = text;
    convert_xml(*source);
  } else {
    source->document = json::parse(text);
    convert_json(*source);
  }
  return source;
}

}  // namespace tumble::io::tiled
